using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using Microsoft.Win32;

namespace Harness.Agent.Machine;

/// <summary>What Windows tells through its base libraries.</summary>
[SupportedOSPlatform("windows")]
internal static partial class WindowsApi
{
    private const uint LogOffAndForce = 0x4;
    private const int ProcessorPerformance = 8;
    private const int WordsPerProcessor = 6;
    private const nint CurrentThread = -2;

    /// <returns>Null when the logoff has begun; otherwise the error.</returns>
    public static string? LogOff()
    {
        if (ExitWindowsEx(LogOffAndForce, 0))
            return null;
        var code = Marshal.GetLastPInvokeError();
        return $"error {code} ({Marshal.GetPInvokeErrorMessage(code).TrimEnd('.', ' ', '\r', '\n')})";
    }

    /// <summary>For a logon task that starts the console program, and not vdi-harness-agentw.exe. Windows Terminal ignores it.</summary>
    public static void HideOwnConsole() =>
        _ = GetConsoleProcessList([0, 0], 2) == 1 ? ShowWindow(GetConsoleWindow(), 0) : 0;

    /// <summary>Windows counts idle time as kernel time. GetSystemTimes would cover only one group of up to 64 processors.</summary>
    public static CpuTimes? Cpu()
    {
        var all = new List<long[]>();
        var words = new long[64 * WordsPerProcessor];
        for (ushort group = 0; group < GetActiveProcessorGroupCount(); group++)
        {
            if (
                NtQuerySystemInformationEx(
                    ProcessorPerformance,
                    in group,
                    sizeof(ushort),
                    words,
                    words.Length * sizeof(long),
                    out var bytes
                ) != 0
            )
            {
                return null;
            }

            all.AddRange(words.Take(bytes / sizeof(long)).Chunk(WordsPerProcessor));
        }
        return new(all.Sum(cpu => cpu[2]), all.Sum(cpu => cpu[1] - cpu[0]), all.Sum(cpu => cpu[0]), null);
    }

    public static MemoryState? Memory()
    {
        var status = new MemoryStatus { Length = 64 };
        return GlobalMemoryStatusEx(ref status) ? new(status.TotalPhysical, status.AvailablePhysical) : null;
    }

    public static string? Processor() =>
        (
            Registry.GetValue(
                @"HKEY_LOCAL_MACHINE\HARDWARE\DESCRIPTION\System\CentralProcessor\0",
                "ProcessorNameString",
                null
            ) as string
        )?.Trim();

    public static TimeSpan ThreadCpu() =>
        GetThreadTimes(CurrentThread, out _, out _, out var kernel, out var user) ? new(kernel + user) : default;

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

    [StructLayout(LayoutKind.Explicit, Size = 64)]
    private struct MemoryStatus
    {
        [FieldOffset(0)]
        public uint Length;

        [FieldOffset(8)]
        public ulong TotalPhysical;

        [FieldOffset(16)]
        public ulong AvailablePhysical;
    }
}
