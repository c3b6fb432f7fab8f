using System.Runtime.InteropServices;
using static Harness.LinuxDesktop.Xlib;

namespace Harness.LinuxDesktop;

internal static unsafe partial class X11Screen
{
    private const string Png = "libpng16.so.16";
    private const int ZPixmap = 2;
    private const nint AllPlanes = -1;
    private const uint PNG_IMAGE_VERSION = 1;
    private const uint PNG_FORMAT_BGRA = 0x13;
    private const uint OpaqueAlpha = 0xFF000000;

    /// <summary>Saves nothing without libpng, or on a screen with fewer than 24 bits of colour.</summary>
    public static void Save(XConnection x, string file)
    {
        if (!NativeLibrary.TryLoad(Png, out _))
            return;

        var screen = x.Bounds(x.Root);
        var image = XGetImage(x.Display, x.Root, 0, 0, screen.Width, screen.Height, AllPlanes, ZPixmap);
        if (image is null)
            return;
        if (image->BitsPerPixel == 32)
        {
            // X leaves the fourth byte of a pixel empty, which in a PNG would be transparent.
            var pixels = new Span<uint>(image->Data, image->BytesPerLine / sizeof(uint) * screen.Height);
            foreach (ref var pixel in pixels)
                pixel |= OpaqueAlpha;

            var png = new PngImage
            {
                Version = PNG_IMAGE_VERSION,
                Width = screen.Width,
                Height = screen.Height,
                Format = PNG_FORMAT_BGRA,
            };
            png_image_write_to_file(ref png, file, convertTo8Bit: 0, image->Data, image->BytesPerLine, colourMap: 0);
        }

        XDestroyImage(image);
    }

    [LibraryImport(Png, StringMarshalling = StringMarshalling.Utf8)]
    private static partial void png_image_write_to_file(
        ref PngImage image,
        string file,
        int convertTo8Bit,
        byte* pixels,
        int rowStride,
        nint colourMap
    );

    /// <summary>png_image, of libpng's simplified API.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 104)]
    private struct PngImage
    {
        [FieldOffset(8)]
        public uint Version;

        [FieldOffset(12)]
        public int Width;

        [FieldOffset(16)]
        public int Height;

        [FieldOffset(20)]
        public uint Format;
    }
}
