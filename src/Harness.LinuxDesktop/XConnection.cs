using System.Drawing;
using System.Runtime.InteropServices;
using System.Text;
using static Harness.LinuxDesktop.Xlib;

namespace Harness.LinuxDesktop;

/// <summary>A connection to this session's X display, for one thread. A window that has gone reads as empty.</summary>
internal sealed unsafe class XConnection : IDisposable
{
    /// <summary>In units of 32 bits, so 64 KB. A longer property is cut.</summary>
    private const int LongestProperty = 1 << 14;

    private const int Success = 0;
    private const nint AnyPropertyType = 0;

    private readonly Dictionary<string, nint> _atoms = [];

    public XConnection()
    {
        foreach (var library in new[] { X11, XTest })
        {
            if (!NativeLibrary.TryLoad(library, out _))
                throw new InvalidOperationException($"desktop steps need {library}. Install it on the session host");
        }

        Display = XOpenDisplay(name: 0);
        if (Display == 0)
        {
            var name = Environment.GetEnvironmentVariable("DISPLAY");
            var why = string.IsNullOrEmpty(name) ? "DISPLAY is not set" : $"{name} cannot be opened";
            throw new InvalidOperationException(
                $"desktop steps need an X display, and {why}. Start the agent inside an X11 session"
            );
        }

        // By default, asking about a window that has just closed would end this process.
        XSetErrorHandler(&IgnoreError);
        Root = XDefaultRootWindow(Display);
    }

    public nint Display { get; }

    public nint Root { get; }

    /// <summary>The application's window that holds the keyboard focus; 0 when none does.</summary>
    public nint FocusedClient
    {
        get
        {
            // The focus values 0 (None) and 1 (PointerRoot) are no windows.
            const nint PointerRoot = 1;
            XGetInputFocus(Display, out var window, out _);

            // The focus may be on a child of the application's window.
            while (window > PointerRoot && !IsManaged(window))
                window = ParentOf(window);
            return window > PointerRoot ? window : 0;
        }
    }

    /// <summary>Whether the window manager has taken this window on.</summary>
    public bool IsManaged(nint window) => Numbers(window, "WM_STATE").Length > 0;

    /// <summary>The number that X uses for a name.</summary>
    public nint Atom(string name)
    {
        if (!_atoms.TryGetValue(name, out var atom))
        {
            atom = XInternAtom(Display, name, onlyIfExists: 0);
            _atoms[name] = atom;
        }

        return atom;
    }

    /// <summary>A property that holds windows, atoms or numbers. Xlib gives each 32-bit item as a C long.</summary>
    public nint[] Numbers(nint window, string property) => Read<nint>(window, property, format: 32);

    public string Text(nint window, string property, Encoding encoding) =>
        encoding.GetString(Read<byte>(window, property, format: 8));

    public Rectangle Bounds(nint window)
    {
        var exists =
            XGetGeometry(Display, window, out _, out _, out _, out var width, out var height, out _, out _) != 0;
        if (!exists)
            return Rectangle.Empty;

        var isPlaced = XTranslateCoordinates(Display, window, Root, 0, 0, out var x, out var y, out _) != 0;
        return isPlaced ? new Rectangle(x, y, width, height) : Rectangle.Empty;
    }

    /// <returns>0 when no child of that window lies under this point of the screen.</returns>
    public nint ChildAt(nint window, Point point)
    {
        var isRead = XTranslateCoordinates(Display, Root, window, point.X, point.Y, out _, out _, out var child) != 0;
        return isRead ? child : 0;
    }

    public void AskWindowManager(nint window, string request, nint argument = 0)
    {
        var message = Message(window, request) with { Data0 = argument };
        XSendEvent(Display, Root, propagate: 0, SubstructureNotifyMask | SubstructureRedirectMask, message);
        Sync();
    }

    public ClientMessageEvent Message(nint window, string type) =>
        new()
        {
            Type = ClientMessage,
            Window = window,
            MessageType = Atom(type),
            Format = 32,
        };

    /// <summary>Returns once the display has carried out all that was sent.</summary>
    public void Sync() => XSync(Display, discard: 0);

    /// <summary>Empty Xlib's queue first: events that are already in it do not end the wait.</summary>
    public void WaitForEvent(TimeSpan limit)
    {
        const short POLLIN = 1;
        var wanted = new PollRequest { File = XConnectionNumber(Display), Events = POLLIN };
        poll(ref wanted, count: 1, (int)Math.Ceiling(limit.TotalMilliseconds));
    }

    public void Dispose() => XCloseDisplay(Display);

    [UnmanagedCallersOnly]
    private static int IgnoreError(nint display, nint error) => 0;

    private nint ParentOf(nint window)
    {
        var exists = XQueryTree(Display, window, out _, out var parent, out var children, out _) != 0;
        if (!exists)
            return 0;

        XFree(children);
        return parent;
    }

    private T[] Read<T>(nint window, string property, int format)
        where T : unmanaged
    {
        var status = XGetWindowProperty(
            Display,
            window,
            Atom(property),
            offset: 0,
            LongestProperty,
            delete: 0,
            AnyPropertyType,
            out _,
            out var actualFormat,
            out var count,
            out _,
            out var data
        );
        if (status != Success || data is null)
            return [];

        var items = actualFormat == format ? new ReadOnlySpan<T>(data, (int)count).ToArray() : [];
        XFree(data);
        return items;
    }
}
