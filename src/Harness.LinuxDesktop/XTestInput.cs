using System.Drawing;
using System.Text;
using Harness.Workloads.Desktops;
using static Harness.LinuxDesktop.Xlib;

namespace Harness.LinuxDesktop;

internal sealed class XTestInput(XConnection x) : IInput
{
    private const int LeftButton = 1;
    private const int RightButton = 3;
    private const int WheelUp = 4;
    private const int WheelDown = 5;
    private const int CurrentScreen = -1;
    private const uint AnyButtonMask = 0x1F00;

    private readonly X11Keymap _keymap = new(x);

    public Point Pointer
    {
        get
        {
            XQueryPointer(x.Display, x.Root, out _, out _, out var across, out var down, out _, out _, out _);
            return new Point(across, down);
        }
    }

    /// <summary>While a window manager holds a click back, X reports its button as down.</summary>
    public bool IsClickPending
    {
        get
        {
            XQueryPointer(x.Display, x.Root, out _, out _, out _, out _, out _, out _, out var held);
            return (held & AnyButtonMask) != 0;
        }
    }

    public bool Type(Rune character, nint window) => Send(_keymap.CodesFor([X11Keymap.SymbolOf(character)]), window);

    public bool Press(IReadOnlyList<string> chord, nint window) =>
        Send(_keymap.CodesFor(chord.Select(X11Keymap.SymbolOf)), window);

    public void MoveTo(Point point)
    {
        XTestFakeMotionEvent(x.Display, CurrentScreen, point.X, point.Y, delay: 0);
        x.Sync();
    }

    public void Click(PointerButton button, int times) => SendClicks(NumberOf(button), times);

    public void ButtonDown(PointerButton button) => SendButton(NumberOf(button), isPress: true);

    public void ButtonUp(PointerButton button) => SendButton(NumberOf(button), isPress: false);

    public void TurnWheel(bool down) => SendClicks(down ? WheelDown : WheelUp, times: 1);

    private static int NumberOf(PointerButton button) => button == PointerButton.Left ? LeftButton : RightButton;

    /// <summary>
    /// A window manager holds a click back, and then lets it through. If the button is down again by then, X drops the
    /// release and the next press. While the server is grabbed, the window manager cannot come between the two.
    /// </summary>
    private void SendClicks(int button, int times)
    {
        XGrabServer(x.Display);
        for (var click = 0; click < times; click++)
        {
            XTestFakeButtonEvent(x.Display, button, isPress: 1, delay: 0);
            XTestFakeButtonEvent(x.Display, button, isPress: 0, delay: 0);
        }

        XUngrabServer(x.Display);
        x.Sync();
    }

    private void SendButton(int button, bool isPress)
    {
        XTestFakeButtonEvent(x.Display, button, isPress ? 1 : 0, delay: 0);
        x.Sync();
    }

    private bool Send(List<int> codes, nint window)
    {
        // No other program can move the focus between the check and the keys.
        XGrabServer(x.Display);
        var isInFront = x.FocusedClient == window;
        if (isInFront)
        {
            foreach (var code in codes)
                XTestFakeKeyEvent(x.Display, code, isPress: 1, delay: 0);

            foreach (var code in Enumerable.Reverse(codes))
                XTestFakeKeyEvent(x.Display, code, isPress: 0, delay: 0);
        }

        XUngrabServer(x.Display);
        x.Sync();
        return isInFront;
    }
}
