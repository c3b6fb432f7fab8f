using System.Drawing;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>The <c>mouse</c> step. A click jumps to its place, since a glide would be in its timer.</summary>
internal sealed class MouseSteps(IWindowSystem system, DialogWatch dialogs, DesktopWaiter waiter)
{
    private const int UsualNotches = 3;
    private const int GlideSteps = 10;
    private const double GlideStepMs = 20;
    private const double NotchMs = 60;

    private static readonly Spot Middle = new() { X = 0.5, Y = 0.5 };

    private IInput Input => system.Input;

    /// <param name="window">It is in front.</param>
    public void Do(UseMouse mouse, Window window, Control? control, CancellationToken cancel)
    {
        var area = control?.Bounds?.Invoke() ?? system.Bounds(window.Handle);
        var point = Place(mouse.At ?? Middle, area);
        waiter.Until(
            $"nothing to cover {window} under the pointer",
            _ => system.ProcessAt(point) == window.ProcessId,
            cancel
        );
        if (mouse.Do == MouseGesture.Move)
        {
            Glide(Input.Pointer, point, cancel);
            return;
        }

        Input.MoveTo(point);
        switch (mouse.Do)
        {
            case MouseGesture.Click:
                Click(PointerButton.Left);
                break;
            case MouseGesture.DoubleClick:
                Click(PointerButton.Left, times: 2);
                break;
            case MouseGesture.RightClick:
                Click(PointerButton.Right);
                break;
            case MouseGesture.Drag:
                Drag(point, Place(mouse.To ?? Middle, area), cancel);
                break;
            case MouseGesture.Wheel:
                TurnWheel(mouse.Notches ?? UsualNotches, cancel);
                break;
            default:
                throw new InvalidOperationException($"this agent does not know the mouse gesture {mouse.Do}");
        }
    }

    private static Point Place(Spot spot, Rectangle area) =>
        new(area.Left + (int)(spot.X * (area.Width - 1)), area.Top + (int)(spot.Y * (area.Height - 1)));

    private void Click(PointerButton button, int times = 1)
    {
        Input.Click(button, times);
        dialogs.AwaitAnswer();
    }

    private void Drag(Point from, Point to, CancellationToken cancel)
    {
        Input.ButtonDown(PointerButton.Left);
        try
        {
            Glide(from, to, cancel);
        }
        finally
        {
            Input.ButtonUp(PointerButton.Left);
        }
    }

    private void Glide(Point from, Point to, CancellationToken cancel)
    {
        for (var step = 1; step <= GlideSteps; step++)
        {
            cancel.ThrowIfCancellationRequested();
            var x = from.X + ((to.X - from.X) * step / GlideSteps);
            var y = from.Y + ((to.Y - from.Y) * step / GlideSteps);
            Input.MoveTo(new Point(x, y));
            system.Pause(GlideStepMs, cancel);
        }
    }

    private void TurnWheel(int notches, CancellationToken cancel)
    {
        for (var turned = 0; turned < Math.Abs(notches); turned++)
        {
            cancel.ThrowIfCancellationRequested();
            Input.TurnWheel(down: notches > 0);
            system.Pause(NotchMs, cancel);
        }
    }
}
