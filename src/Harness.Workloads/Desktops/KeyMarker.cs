using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops.Windows;

namespace Harness.Workloads.Desktops;

/// <summary>The session's side of <see cref="KeyToFrame"/>.</summary>
public static class KeyMarker
{
    /// <summary>
    /// Shows the marker until the process ends.
    /// Where there is no screen it does nothing, and the run's findings say that no key was timed.
    /// </summary>
    public static void Start(TimeSpan delay)
    {
        ThreadStart show = OperatingSystem.IsWindows() ? () => Win32Marker.Show(delay) : () => X11Marker.Show(delay);
        var thread = new Thread(show) { IsBackground = true };
        thread.Start();
    }

    /// <summary>On Windows: starts the marker, and presses each of its keys.</summary>
    public static bool AnswersEachKey()
    {
        Start(delay: TimeSpan.Zero);
        if (!ComesToShow(key: 0))
            return false;

        // It begins with the colours of key 0, so that key comes last.
        for (var key = KeyToFrame.Keys - 1; key >= 0; key--)
        {
            Win32Input.Press([(ushort)(Win32Marker.FirstKey + key)]);
            if (!ComesToShow(key))
                return false;
        }

        return true;
    }

    private static bool ComesToShow(int key) =>
        SpinWait.SpinUntil(() => Win32Marker.Shown == key, TimeSpan.FromSeconds(10));
}
