using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Harness.Workloads.Desktops.Windows;

/// <summary>An ordinary wait on Windows lasts until the next tick of 15.6 ms. Raising the tick's rate would change the host that is measured.</summary>
internal sealed partial class FinePause : WaitHandle
{
    private const uint HighResolution = 2;
    private const uint AllAccess = 0x1F0003;

    public FinePause() => SafeWaitHandle = CreateWaitableTimerExW(0, 0, HighResolution, AllAccess);

    public void Take(double ms, CancellationToken cancel) =>
        // Windows has had such timers since 1803 and Server 2019.
        _ =
            !SafeWaitHandle.IsInvalid
            && SetWaitableTimer(SafeWaitHandle, -(long)(ms * TimeSpan.TicksPerMillisecond), 0, 0, 0, 0) != 0
                ? WaitAny([this, cancel.WaitHandle])
                : WaitAny([cancel.WaitHandle], (int)ms);

    [LibraryImport("kernel32")]
    private static partial SafeWaitHandle CreateWaitableTimerExW(nint security, nint name, uint flags, uint access);

    [LibraryImport("kernel32")]
    private static partial int SetWaitableTimer(
        SafeWaitHandle timer,
        in long due,
        int period,
        nint routine,
        nint argument,
        int resume
    );
}
