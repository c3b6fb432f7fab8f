using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using Microsoft.Win32;

namespace Harness.Agent.Machine;

/// <summary>What Windows tells through its base libraries.</summary>
[SupportedOSPlatform("windows")]
internal static partial class WindowsApi
{
    private const uint EWX_LOGOFF = 0;
    private const uint EWX_FORCE = 0x4;
    private const int SW_HIDE = 0;
    private const int STATUS_SUCCESS = 0;
    private const int SystemProcessorPerformanceInformation = 8;
    private const int MostProcessorsInGroup = 64;

    // SYSTEM_PROCESSOR_PERFORMANCE_INFORMATION, in words of eight bytes.
    private const int WordsPerProcessor = 6;
    private const int IdleTime = 0;
    private const int KernelTime = 1;
    private const int UserTime = 2;

    /// <summary>The handle that GetCurrentThread always gives.</summary>
    private const nint CurrentThread = -2;

    /// <returns>Null when the logoff has begun; otherwise the error.</returns>
    public static string? LogOff()
    {
        var hasBegun = ExitWindowsEx(EWX_LOGOFF | EWX_FORCE, reason: 0);
        if (hasBegun)
            return null;

        var code = Marshal.GetLastPInvokeError();
        var message = Marshal.GetPInvokeErrorMessage(code).TrimEnd('.', ' ', '\r', '\n');
        return $"error {code} ({message})";
    }

    /// <summary>
    /// For a logon task that starts the console program, and not vdi-harness-agentw.exe. Windows Terminal ignores it.
    /// </summary>
    public static void HideOwnConsole()
    {
        var processes = new int[2];
        var isOnlyOurs = GetConsoleProcessList(processes, processes.Length) == 1;
        if (isOnlyOurs)
            _ = ShowWindow(GetConsoleWindow(), SW_HIDE);
    }

    /// <summary>
    /// Asks group by group, because GetSystemTimes would cover only one group of up to 64 processors.
    /// </summary>
    public static CpuTimes? Cpu()
    {
        var processors = new List<long[]>();
        var words = new long[MostProcessorsInGroup * WordsPerProcessor];
        for (ushort group = 0; group < GetActiveProcessorGroupCount(); group++)
        {
            var status = NtQuerySystemInformationEx(
                SystemProcessorPerformanceInformation,
                in group,
                sizeof(ushort),
                words,
                words.Length * sizeof(long),
                out var bytes
            );
            if (status != STATUS_SUCCESS)
                return null;

            processors.AddRange(words.Take(bytes / sizeof(long)).Chunk(WordsPerProcessor));
        }

        var user = processors.Sum(times => times[UserTime]);
        var idle = processors.Sum(times => times[IdleTime]);

        // Windows counts idle time as kernel time.
        var privileged = processors.Sum(times => times[KernelTime] - times[IdleTime]);
        return new CpuTimes(user, privileged, idle, Stolen: null);
    }

    public static MemoryState? Memory()
    {
        var status = new MemoryStatus { Length = MemoryStatus.Size };
        var isRead = GlobalMemoryStatusEx(ref status);
        return isRead ? new MemoryState(status.TotalPhysical, status.AvailablePhysical) : null;
    }

    public static string? Processor()
    {
        const string FirstProcessor = @"HKEY_LOCAL_MACHINE\HARDWARE\DESCRIPTION\System\CentralProcessor\0";
        var name = Registry.GetValue(FirstProcessor, "ProcessorNameString", null) as string;
        return name?.Trim();
    }

    public static TimeSpan ThreadCpu()
    {
        var isRead = GetThreadTimes(CurrentThread, out _, out _, out var kernel, out var user);
        return isRead ? TimeSpan.FromTicks(kernel + user) : TimeSpan.Zero;
    }

    [LibraryImport("kernel32")]
    private static partial int GetConsoleProcessList([Out] int[] processes, int room);

    [LibraryImport("kernel32")]
    private static partial nint GetConsoleWindow();

    [LibraryImport("user32")]
    private static partial int ShowWindow(nint window, int how);

    [LibraryImport("user32", SetLastError = true)]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool ExitWindowsEx(uint flags, uint reason);

    [LibraryImport("kernel32")]
    private static partial ushort GetActiveProcessorGroupCount();

    [LibraryImport("ntdll")]
    private static partial int NtQuerySystemInformationEx(
        int kind,
        in ushort group,
        int groupBytes,
        [Out] long[] words,
        int bytes,
        out int returned
    );

    [LibraryImport("kernel32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool GetThreadTimes(
        nint thread,
        out long created,
        out long exited,
        out long kernel,
        out long user
    );

    [LibraryImport("kernel32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool GlobalMemoryStatusEx(ref MemoryStatus status);

    /// <summary>MEMORYSTATUSEX.</summary>
    [StructLayout(LayoutKind.Explicit, Size = Size)]
    private struct MemoryStatus
    {
        public const int Size = 64;

        [FieldOffset(0)]
        public uint Length;

        [FieldOffset(8)]
        public ulong TotalPhysical;

        [FieldOffset(16)]
        public ulong AvailablePhysical;
    }
}
