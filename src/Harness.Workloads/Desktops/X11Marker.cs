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
    private const int Asynchronous = 1;

    /// <summary>F22 to F24 as xrdp numbers them up to 0.9, and as everything else does.</summary>
    public static readonly int[] KeyCodes = [117, 118, 126, 200, 201, 202];

    public static void Show(TimeSpan delay)
    {
        if (!NativeLibrary.TryLoad(Library, out _) || XOpenDisplay(0) is not (not 0 and var display))
            return;
        var root = XDefaultRootWindow(display);
        var window = XCreateSimpleWindow(display, root, 0, 0, 2 * KeyToFrame.Side, KeyToFrame.Side, 0, 0, 0);
        // Of the window's attributes, the twelfth word keeps window managers away from it.
        var attributes = new long[14];
        var pen = XCreateGC(display, window, 0, 0);
        attributes[11] = 1;
        _ = (
            XChangeWindowAttributes(display, window, 1 << 9, attributes),
            XSelectInput(display, window, 1 << 15),
            XMapRaised(display, window)
        );
        foreach (var code in KeyCodes)
            _ = XGrabKey(display, code, AnyModifier, root, 0, Asynchronous, Asynchronous);

        var happened = stackalloc int[48];
        for (var key = 0; XNextEvent(display, happened) == 0; )
        {
            if (happened[0] == KeyPress && Array.IndexOf(KeyCodes, happened[21]) is >= 0 and var index)
            {
                Thread.Sleep(delay);
                key = index % KeyToFrame.Keys;
            }
            else if (happened[0] != Expose)
            {
                continue;
            }
            _ = XMapRaised(display, window);
            for (var square = 0; square < 2; square++)
            {
                _ = (
                    XSetForeground(display, pen, KeyToFrame.Colour(key, square)),
                    XFillRectangle(display, window, pen, square * KeyToFrame.Side, 0, KeyToFrame.Side, KeyToFrame.Side)
                );
            }

            _ = XFlush(display);
        }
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
