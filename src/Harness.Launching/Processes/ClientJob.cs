using System.Diagnostics;
using System.Runtime.InteropServices;
using Harness.Logging;

namespace Harness.Launching.Processes;

/// <summary>A Windows job object that ends its processes when this one ends, even if this one is killed.</summary>
internal static partial class ClientJob
{
    private const int JobObjectExtendedLimitInformation = 9;
    private const uint JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000;

    /// <summary>It is never closed, and no child inherits it.</summary>
    private static readonly Lazy<nint> Handle = new(Create);

    /// <summary>What the process starts from now on is in the job too.</summary>
    public static void Add(Process process)
    {
        if (!OperatingSystem.IsWindows() || Handle.Value == 0)
            return;
        var isAdded = AssignProcessToJobObject(Handle.Value, process.Handle);
        var error = Marshal.GetLastPInvokeErrorMessage();
        if (!isAdded && !process.HasExited)
            Logs.Launchers.Warn($"Process {process.Id} would outlive this program if it were killed: {error}");
    }

    private static nint Create()
    {
        var job = CreateJobObjectW(0, 0);
        var limits = new ExtendedLimits { LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE };
        var size = Marshal.SizeOf<ExtendedLimits>();
        if (job != 0 && SetInformationJobObject(job, JobObjectExtendedLimitInformation, in limits, size))
            return job;
        Logs.Launchers.Warn(
            $"Clients would outlive this program if it were killed: {Marshal.GetLastPInvokeErrorMessage()}"
        );
        return 0;
    }

    [LibraryImport("kernel32", SetLastError = true)]
    private static partial nint CreateJobObjectW(nint security, nint name);

    [LibraryImport("kernel32", SetLastError = true)]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool SetInformationJobObject(nint job, int kind, in ExtendedLimits limits, int size);

    [LibraryImport("kernel32", SetLastError = true)]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool AssignProcessToJobObject(nint job, nint process);

    /// <summary>JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64-bit Windows.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 144)]
    private struct ExtendedLimits
    {
        [FieldOffset(16)]
        public uint LimitFlags;
    }
}
