using System.Diagnostics;
using System.Drawing;
using System.Text;
using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops;
using static Harness.LinuxDesktop.Xlib;

namespace Harness.LinuxDesktop;

/// <summary>Windows on X11, through the window manager's hints (EWMH). The agent makes it by name.</summary>
internal sealed class X11WindowSystem : IWindowSystem
{
    /// <summary>
    /// A request from a pager, which window managers do not take for an application stealing the focus.
    /// </summary>
    private const nint FromPager = 2;

    private static readonly TimeSpan ResponseLimit = TimeSpan.FromMilliseconds(250);

    private readonly XConnection _x = new();
    private nint _pings;
    private nint _unshownWindow;

    public X11WindowSystem() => Input = new XTestInput(_x);

    public IInput Input { get; }

    public IProgramControl Programs { get; } = new LinuxPrograms();

    public nint Front => _x.FocusedClient;

    public IReadOnlyList<Window> Windows()
    {
        var frontToBack = Enumerable.Reverse(_x.Numbers(_x.Root, "_NET_CLIENT_LIST_STACKING"));

        // A busy window manager still lists a closed window, whose number may now be that of a new one not yet shown.
        return [.. frontToBack.Where(_x.IsManaged).Select(Describe)];
    }

    /// <summary>A window that takes no pings cannot be asked, and counts as responding.</summary>
    public bool Responds(nint window)
    {
        var ping = _x.Atom("_NET_WM_PING");
        if (!_x.Numbers(window, "WM_PROTOCOLS").Contains(ping))
            return true;

        _pings++;
        var message = _x.Message(window, "WM_PROTOCOLS") with { Data0 = ping, Data1 = _pings, Data2 = window };

        // The answer goes to the root window, which is too busy to listen to all the time.
        XSelectInput(_x.Display, _x.Root, SubstructureNotifyMask);
        XSendEvent(_x.Display, window, propagate: 0, NoEventMask, message);
        var isAnswered = AwaitAnswer(message);
        XSelectInput(_x.Display, _x.Root, NoEventMask);
        _x.Sync();
        return isAnswered;
    }

    public void BringForward(nint window) => _x.AskWindowManager(window, "_NET_ACTIVE_WINDOW", FromPager);

    public void AskToClose(nint window) => _x.AskWindowManager(window, "_NET_CLOSE_WINDOW");

    public Rectangle Bounds(nint window) => _x.Bounds(window);

    public int ProcessAt(Point point)
    {
        // The window manager's frame comes first, and the application's window is inside it.
        for (var window = _x.ChildAt(_x.Root, point); window != 0; window = _x.ChildAt(window, point))
        {
            var process = ProcessOf(window);
            if (process != 0)
                return process;
        }

        return 0;
    }

    /// <summary>
    /// The window manager stands for the shell. It responds when it tells what frame a window would get.
    /// </summary>
    public string? WhyShellIsNotReady()
    {
        const string Request = "_NET_REQUEST_FRAME_EXTENTS";
        var supported = _x.Numbers(_x.Root, "_NET_SUPPORTED");
        if (supported.Length == 0)
            return "no window manager was running";
        if (!supported.Contains(_x.Atom(Request)))
            return null;
        if (_unshownWindow == 0)
            _unshownWindow = CreateUnshownWindow();
        if (_x.Numbers(_unshownWindow, "_NET_FRAME_EXTENTS").Length > 0)
            return null;

        _x.AskWindowManager(_unshownWindow, Request);
        return "the window manager did not respond";
    }

    public void SaveScreen(string png) => X11Screen.Save(_x, png);

    public IDesktopDriver CreateDriver(DesktopDriver? wanted) => new AtspiDriver(this);

    public void Pause(double ms, CancellationToken cancel) => cancel.WaitHandle.WaitOne(TimeSpan.FromMilliseconds(ms));

    public void Dispose() => _x.Dispose();

    public Window Describe(nint handle)
    {
        var owner = _x.Numbers(handle, "WM_TRANSIENT_FOR").FirstOrDefault();
        var kind = KindOf(handle, hasOwner: owner != 0);
        var title = _x.Text(handle, "_NET_WM_NAME", Encoding.UTF8);
        if (title.Length == 0)
            title = _x.Text(handle, "WM_NAME", Encoding.Latin1);

        var classes = _x.Text(handle, "WM_CLASS", Encoding.Latin1).Replace('\0', ' ').Trim();
        if (kind != WindowKind.Dialog)
            return new Window(handle, ProcessOf(handle), title, classes, kind, owner);

        var isModal = _x.Numbers(handle, "_NET_WM_STATE").Contains(_x.Atom("_NET_WM_STATE_MODAL"));
        return new Window(handle, ProcessOf(handle), title, $"{classes} {Window.DialogClass}", kind, owner, isModal);
    }

    private static bool IsAnswerTo(ClientMessageEvent ping, ClientMessageEvent heard) =>
        heard.Type == ClientMessage
        && heard.Data0 == ping.Data0
        && heard.Data1 == ping.Data1
        && heard.Data2 == ping.Data2;

    private nint CreateUnshownWindow() =>
        XCreateSimpleWindow(
            _x.Display,
            _x.Root,
            x: 0,
            y: 0,
            width: 1,
            height: 1,
            borderWidth: 0,
            border: 0,
            background: 0
        );

    private int ProcessOf(nint window) => (int)_x.Numbers(window, "_NET_WM_PID").FirstOrDefault();

    private WindowKind KindOf(nint window, bool hasOwner)
    {
        var types = _x.Numbers(window, "_NET_WM_WINDOW_TYPE");
        if (types.Contains(_x.Atom("_NET_WM_WINDOW_TYPE_DIALOG")))
            return WindowKind.Dialog;
        if (types.Length > 0 && types[0] != _x.Atom("_NET_WM_WINDOW_TYPE_NORMAL"))
            return WindowKind.Other;

        return hasOwner ? WindowKind.Dialog : WindowKind.Framed;
    }

    private bool AwaitAnswer(ClientMessageEvent ping)
    {
        var began = Stopwatch.GetTimestamp();
        while (true)
        {
            while (XPending(_x.Display) > 0)
            {
                XNextEvent(_x.Display, out var heard);
                if (IsAnswerTo(ping, heard))
                    return true;
            }

            var left = ResponseLimit - Stopwatch.GetElapsedTime(began);
            if (left <= TimeSpan.Zero)
                return false;

            _x.WaitForEvent(left);
        }
    }
}
