using System.Runtime.InteropServices;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>The marker of <see cref="KeyToFrame"/> on an X display.</summary>
internal static unsafe partial class X11Marker
{
    private const string Library = "libX11.so.6";
    private const int KeyPress = 2;
    private const int Expose = 12;
    private const int AnyModifier = 1 << 15;
    private const int GrabModeAsync = 1;
    private const nint ExposureMask = 1 << 15;
    private const nint CWOverrideRedirect = 1 << 9;

    // XSetWindowAttributes, in words of eight bytes.
    private const int AttributeWords = 14;
    private const int OverrideRedirectWord = 11;

    // XEvent, in words of four bytes. Only an XKeyEvent has a key code.
    private const int EventWords = 48;
    private const int TypeWord = 0;
    private const int KeyCodeWord = 21;

    /// <summary>F22 to F24 as xrdp numbers them up to 0.9, and as everything else does.</summary>
    public static readonly int[] KeyCodes = [117, 118, 126, 200, 201, 202];

    public static void Show(TimeSpan delay)
    {
        var hasLibrary = NativeLibrary.TryLoad(Library, out _);
        var display = hasLibrary ? XOpenDisplay(name: 0) : 0;
        if (display == 0)
            return;

        var root = XDefaultRootWindow(display);
        var window = CreateWindow(display, root);
        var pen = XCreateGC(display, window, which: 0, values: 0);
        foreach (var code in KeyCodes)
            _ = XGrabKey(display, code, AnyModifier, root, toOwner: 0, GrabModeAsync, GrabModeAsync);

        var key = 0;
        var happened = stackalloc int[EventWords];
        while (XNextEvent(display, happened) == 0)
        {
            var pressed = happened[TypeWord] == KeyPress ? Array.IndexOf(KeyCodes, happened[KeyCodeWord]) : -1;
            if (pressed >= 0)
            {
                Thread.Sleep(delay);
                key = pressed % KeyToFrame.Keys;
            }

            if (pressed >= 0 || happened[TypeWord] == Expose)
                Draw(display, window, pen, key);
        }
    }

    private static nint CreateWindow(nint display, nint root)
    {
        var window = XCreateSimpleWindow(
            display,
            root,
            x: 0,
            y: 0,
            width: 2 * KeyToFrame.Side,
            height: KeyToFrame.Side,
            borderWidth: 0,
            border: 0,
            background: 0
        );

        // This keeps window managers away from it.
        var attributes = new long[AttributeWords];
        attributes[OverrideRedirectWord] = 1;
        _ = XChangeWindowAttributes(display, window, CWOverrideRedirect, attributes);

        _ = XSelectInput(display, window, ExposureMask);
        _ = XMapRaised(display, window);
        return window;
    }

    private static void Draw(nint display, nint window, nint pen, int key)
    {
        _ = XMapRaised(display, window);
        for (var square = 0; square < 2; square++)
        {
            _ = XSetForeground(display, pen, KeyToFrame.Colour(key, square));
            _ = XFillRectangle(display, window, pen, square * KeyToFrame.Side, 0, KeyToFrame.Side, KeyToFrame.Side);
        }

        _ = XFlush(display);
    }

    [LibraryImport(Library)]
    private static partial nint XOpenDisplay(nint name);

    [LibraryImport(Library)]
    private static partial nint XDefaultRootWindow(nint display);

    [LibraryImport(Library)]
    private static partial nint XCreateSimpleWindow(
        nint display,
        nint parent,
        int x,
        int y,
        int width,
        int height,
        int borderWidth,
        nint border,
        nint background
    );

    [LibraryImport(Library)]
    private static partial int XChangeWindowAttributes(nint display, nint window, nint which, [In] long[] attributes);

    [LibraryImport(Library)]
    private static partial int XSelectInput(nint display, nint window, nint events);

    [LibraryImport(Library)]
    private static partial int XMapRaised(nint display, nint window);

    [LibraryImport(Library)]
    private static partial int XGrabKey(
        nint display,
        int code,
        int modifiers,
        nint window,
        int toOwner,
        int pointerMode,
        int keyboardMode
    );

    [LibraryImport(Library)]
    private static partial int XNextEvent(nint display, int* happened);

    [LibraryImport(Library)]
    private static partial nint XCreateGC(nint display, nint window, nint which, nint values);

    [LibraryImport(Library)]
    private static partial int XSetForeground(nint display, nint pen, nint colour);

    [LibraryImport(Library)]
    private static partial int XFillRectangle(nint display, nint window, nint pen, int x, int y, int width, int height);

    [LibraryImport(Library)]
    private static partial int XFlush(nint display);
}
