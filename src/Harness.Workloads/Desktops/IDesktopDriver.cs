using System.Drawing;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>
/// Looks inside a window. Windows, processes and keys are the same for every driver. No method waits or sleeps.
/// </summary>
public interface IDesktopDriver : IDisposable
{
    /// <returns>Null while there is no such control.</returns>
    Control? Find(nint window, Locator locator);

    /// <summary>Lists the window's controls, in the order in which <see cref="Find"/> comes to them.</summary>
    IReadOnlyList<ListedControl> List(nint window) => [];

    /// <summary>Chooses a menu item. It is called again and again until it gives true.</summary>
    /// <param name="depth">How many items of the path have been chosen. It starts at 0.</param>
    bool Choose(nint window, IReadOnlyList<string> path, ref int depth);
}

/// <param name="Click">Throws to fail.</param>
public sealed record Control(Func<string> Text, Action Click)
{
    /// <summary>In pixels of the screen.</summary>
    public Func<Rectangle>? Bounds { get; init; }
}

/// <param name="Traits">Those that the driver knows. A trait that the control lacks is null.</param>
/// <param name="Bounds">In pixels of the screen.</param>
public sealed record ListedControl(Locator Traits, Func<Rectangle> Bounds);
