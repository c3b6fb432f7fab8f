using System.Drawing;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>
/// All that desktop steps ask of Windows or of X11. The steps' logic is above it and exists once, so that what runs on
/// one system also holds for the other. No method but <see cref="Pause"/> and <see cref="Responds"/> waits.
/// </summary>
internal interface IWindowSystem : IDisposable
{
    IInput Input { get; }

    IProgramControl Programs { get; }

    /// <summary>The window that would get a key; 0 when there is none.</summary>
    nint Front { get; }

    /// <summary>The top-level windows that are shown or minimised, from the top down.</summary>
    IReadOnlyList<Window> Windows();

    /// <summary>Whether it handles a message within a quarter of a second.</summary>
    bool Responds(nint window);

    /// <summary>Only asks. See <see cref="Front"/> for the answer.</summary>
    void BringForward(nint window);

    void AskToClose(nint window);

    /// <summary>The window's client area, in pixels of the screen.</summary>
    Rectangle Bounds(nint window);

    /// <summary>The process whose window would get a click there.</summary>
    int ProcessAt(Point point);

    /// <returns>Null when a user could begin to work.</returns>
    string? WhyShellIsNotReady();

    /// <summary>A session that is not drawn gives a black picture, or none.</summary>
    void SaveScreen(string png);

    IDesktopDriver CreateDriver(DesktopDriver? wanted);

    void Pause(double ms, CancellationToken cancel);
}
