using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops.Windows;

namespace Harness.Workloads.Desktops;

/// <summary>The session's side of <see cref="KeyToFrame"/>.</summary>
public static class KeyMarker
{
    /// <summary>Shows it until the process ends. Where there is no screen it does nothing, and the run's findings say that no key was timed.</summary>
    public static void Start(TimeSpan delay) =>
        new Thread(OperatingSystem.IsWindows() ? () => Win32Marker.Show(delay) : () => X11Marker.Show(delay))
        {
            IsBackground = true,
        }.Start();

    /// <summary>On Windows: starts it, and presses each key.</summary>
    public static bool AnswersEachKey()
    {
        static bool Shows(int key) => SpinWait.SpinUntil(() => Win32Marker.Shown == key, TimeSpan.FromSeconds(10));
        Start(default);
        return Shows(0)
            && Enumerable
                .Range(0, KeyToFrame.Keys)
                .Reverse()
                .All(key =>
                {
                    Win32Input.Press([(ushort)(Win32Marker.FirstKey + key)]);
                    return Shows(key);
                });
    }
}
