using System.Runtime.InteropServices;

namespace Harness.LinuxDesktop;

/// <summary>
/// The calls of Xlib and XTest that are used. Where Xlib returns a number that means nothing, none is declared.
/// </summary>
internal static unsafe partial class Xlib
{
    public const string X11 = "libX11.so.6";
    public const string XTest = "libXtst.so.6";

    public const int ClientMessage = 33;
    public const nint NoEventMask = 0;
    public const nint SubstructureNotifyMask = 1 << 19;
    public const nint SubstructureRedirectMask = 1 << 20;

    [LibraryImport(X11)]
    public static partial nint XOpenDisplay(nint name);

    [LibraryImport(X11)]
    public static partial void XCloseDisplay(nint display);

    [LibraryImport(X11)]
    public static partial nint XDefaultRootWindow(nint display);

    [LibraryImport(X11)]
    public static partial void XSetErrorHandler(delegate* unmanaged<nint, nint, int> handler);

    [LibraryImport(X11)]
    public static partial void XSync(nint display, int discard);

    [LibraryImport(X11)]
    public static partial void XFree(void* data);

    [LibraryImport(X11, StringMarshalling = StringMarshalling.Utf8)]
    public static partial nint XInternAtom(nint display, string name, int onlyIfExists);

    [LibraryImport(X11)]
    public static partial int XGetWindowProperty(
        nint display,
        nint window,
        nint property,
        nint offset,
        nint length,
        int delete,
        nint wantedType,
        out nint type,
        out int format,
        out nint count,
        out nint bytesLeft,
        out void* data
    );

    [LibraryImport(X11)]
    public static partial void XSelectInput(nint display, nint window, nint mask);

    [LibraryImport(X11)]
    public static partial void XSendEvent(
        nint display,
        nint window,
        int propagate,
        nint mask,
        in ClientMessageEvent message
    );

    [LibraryImport(X11)]
    public static partial int XPending(nint display);

    [LibraryImport(X11)]
    public static partial void XNextEvent(nint display, out ClientMessageEvent message);

    [LibraryImport(X11)]
    public static partial void XGetInputFocus(nint display, out nint window, out int revertTo);

    [LibraryImport(X11)]
    public static partial int XQueryTree(
        nint display,
        nint window,
        out nint root,
        out nint parent,
        out nint* children,
        out int count
    );

    [LibraryImport(X11)]
    public static partial int XGetGeometry(
        nint display,
        nint window,
        out nint root,
        out int x,
        out int y,
        out int width,
        out int height,
        out int border,
        out int depth
    );

    [LibraryImport(X11)]
    public static partial int XTranslateCoordinates(
        nint display,
        nint from,
        nint to,
        int x,
        int y,
        out int toX,
        out int toY,
        out nint child
    );

    [LibraryImport(X11)]
    public static partial void XQueryPointer(
        nint display,
        nint window,
        out nint root,
        out nint child,
        out int rootX,
        out int rootY,
        out int x,
        out int y,
        out uint state
    );

    [LibraryImport(X11)]
    public static partial nint XCreateSimpleWindow(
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

    [LibraryImport(X11)]
    public static partial void XGrabServer(nint display);

    [LibraryImport(X11)]
    public static partial void XUngrabServer(nint display);

    [LibraryImport(X11)]
    public static partial void XDisplayKeycodes(nint display, out int first, out int last);

    [LibraryImport(X11)]
    public static partial nint* XGetKeyboardMapping(nint display, byte first, int count, out int symbolsPerCode);

    [LibraryImport(X11)]
    public static partial void XChangeKeyboardMapping(
        nint display,
        int first,
        int symbolsPerCode,
        [In] nint[] symbols,
        int count
    );

    [LibraryImport(X11, StringMarshalling = StringMarshalling.Utf8)]
    public static partial nint XStringToKeysym(string name);

    [LibraryImport(X11)]
    public static partial Image* XGetImage(
        nint display,
        nint window,
        int x,
        int y,
        int width,
        int height,
        nint planes,
        int format
    );

    [LibraryImport(X11)]
    public static partial void XDestroyImage(Image* image);

    [LibraryImport(XTest)]
    public static partial void XTestFakeKeyEvent(nint display, int code, int isPress, nint delay);

    [LibraryImport(XTest)]
    public static partial void XTestFakeButtonEvent(nint display, int button, int isPress, nint delay);

    [LibraryImport(XTest)]
    public static partial void XTestFakeMotionEvent(nint display, int screen, int x, int y, nint delay);

    [LibraryImport(X11)]
    public static partial int XConnectionNumber(nint display);

    [LibraryImport("libc")]
    public static partial void poll(ref PollRequest request, nint count, int ms);

    /// <summary>struct pollfd.</summary>
    [StructLayout(LayoutKind.Sequential, Size = 8)]
    public struct PollRequest
    {
        public int File;
        public short Events;
    }

    /// <summary>XEvent, as an XClientMessageEvent. For any other event only the type means something.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 192)]
    public struct ClientMessageEvent
    {
        [FieldOffset(0)]
        public int Type;

        [FieldOffset(32)]
        public nint Window;

        [FieldOffset(40)]
        public nint MessageType;

        [FieldOffset(48)]
        public int Format;

        [FieldOffset(56)]
        public nint Data0;

        [FieldOffset(64)]
        public nint Data1;

        [FieldOffset(72)]
        public nint Data2;
    }

    /// <summary>The parts of XImage that are read.</summary>
    [StructLayout(LayoutKind.Explicit)]
    public struct Image
    {
        [FieldOffset(16)]
        public byte* Data;

        [FieldOffset(44)]
        public int BytesPerLine;

        [FieldOffset(48)]
        public int BitsPerPixel;
    }
}
