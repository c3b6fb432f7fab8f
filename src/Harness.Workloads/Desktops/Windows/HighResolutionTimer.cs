using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Harness.Workloads.Desktops.Windows;

/// <summary>
/// An ordinary wait on Windows lasts until the next tick of 15.6 ms.
/// Raising the tick's rate would change the host that is measured.
/// </summary>
internal sealed partial class HighResolutionTimer : WaitHandle
{
    private const uint CREATE_WAITABLE_TIMER_HIGH_RESOLUTION = 2;
    private const uint TIMER_ALL_ACCESS = 0x1F0003;

    public HighResolutionTimer() =>
        SafeWaitHandle = CreateWaitableTimerExW(
            security: 0,
            name: 0,
            CREATE_WAITABLE_TIMER_HIGH_RESOLUTION,
            TIMER_ALL_ACCESS
        );

    public void Sleep(double ms, CancellationToken cancel)
    {
        var isSet = TrySetTimer(ms);
        if (isSet)
            WaitAny([this, cancel.WaitHandle]);
        else
            WaitAny([cancel.WaitHandle], (int)ms);
    }

    private bool TrySetTimer(double ms)
    {
        // Windows has had such timers since 1803 and Server 2019.
        if (SafeWaitHandle.IsInvalid)
            return false;

        // A negative time counts from now.
        var due = -(long)(ms * TimeSpan.TicksPerMillisecond);
        return SetWaitableTimer(SafeWaitHandle, due, period: 0, routine: 0, argument: 0, resume: 0) != 0;
    }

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
