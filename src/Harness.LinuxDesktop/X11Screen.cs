using Harness.Protocol.Files;
using static Harness.LinuxDesktop.Xlib;

namespace Harness.LinuxDesktop;

internal static unsafe class X11Screen
{
    private const int ZPixmap = 2;
    private const nint AllPlanes = -1;

    /// <summary>Saves nothing without libpng, or on a screen with fewer than 24 bits of colour.</summary>
    public static void Save(XConnection x, string file)
    {
        var screen = x.Bounds(x.Root);
        var image = XGetImage(x.Display, x.Root, 0, 0, screen.Width, screen.Height, AllPlanes, ZPixmap);
        if (image is null)
            return;

        if (image->BitsPerPixel == 32)
            PngFile.TryWrite(file, (nint)image->Data, screen.Width, screen.Height, image->BytesPerLine);
        XDestroyImage(image);
    }
}
