using Harness.Workloads.Desktops.Windows;

namespace Harness.Workloads.Desktops;

internal static class WindowSystems
{
    /// <exception cref="InvalidOperationException">This session has no desktop that the agent can use.</exception>
    public static IWindowSystem Open() =>
        OperatingSystem.IsWindows()
            ? new Win32WindowSystem()
            : OptionalLibrary.Create<IWindowSystem>("Harness.LinuxDesktop", "X11WindowSystem");
}
