using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

public enum MouseGesture
{
    Move = 0,
    Click = 1,
    DoubleClick = 2,
    RightClick = 3,
    Drag = 4,
    Wheel = 5,
}

public sealed record UseMouse : DesktopAction
{
    [Description("What the mouse does."), Required, Shorthand]
    public MouseGesture Do { get; init; }

    [Description("The window or control. The default is the window in use.")]
    public Locator? Over { get; init; }

    [Description("Where in it. The default is its middle.")]
    public Spot? At { get; init; }

    [Description("Where a drag ends, in the same window or control.")]
    public Spot? To { get; init; }

    [Description("How far the wheel turns: down, or up by a negative number. The default is 3."), Range(-100, 100)]
    public int? Notches { get; init; }
}

/// <summary>A place in a window or a control. It is given in shares, so that it holds at every resolution.</summary>
public sealed record Spot
{
    [Description("From 0 at the left edge to 1 at the right."), Required, Range(0.0, 1.0), Share]
    public double X { get; init; }

    [Description("From 0 at the top to 1 at the bottom."), Required, Range(0.0, 1.0), Share]
    public double Y { get; init; }
}
