using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp;

internal static unsafe partial class PngFile
{
    private const string Library = "libpng16.so.16";
    private const uint PNG_IMAGE_VERSION = 1;
    private const uint PNG_FORMAT_BGRA = 0x13;

    /// <param name="pixels">Four bytes each, of which the last is unused.</param>
    /// <returns>False without libpng, or when the file cannot be written.</returns>
    public static bool TryWrite(string path, nint pixels, int width, int height, int stride)
    {
        if (!NativeLibrary.TryLoad(Library, out _))
            return false;
        // In a PNG the unused byte says how opaque the pixel is.
        foreach (ref var pixel in new Span<uint>((void*)pixels, stride / sizeof(uint) * height))
            pixel |= 0xFF000000;
        var image = new PngImage
        {
            Version = PNG_IMAGE_VERSION,
            Width = width,
            Height = height,
            Format = PNG_FORMAT_BGRA,
        };
        return png_image_write_to_file(ref image, path, 0, pixels, stride, 0) != 0;
    }

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    private static partial int png_image_write_to_file(
        ref PngImage image,
        string file,
        int convertTo8Bit,
        nint pixels,
        int rowStride,
        nint colourMap
    );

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
