using System.Runtime.InteropServices;

namespace Harness.Protocol.Files;

/// <summary>Saves a frame buffer through libpng's simplified API.</summary>
public static unsafe partial class PngFile
{
    private const string Library = "libpng16.so.16";
    private const uint PNG_IMAGE_VERSION = 1;
    private const uint PNG_FORMAT_BGRA = 0x13;
    private const uint Opaque = 0xFF000000;

    /// <param name="pixels">Four bytes each, of which the last is unused.</param>
    /// <returns>False without libpng, or when the file cannot be written.</returns>
    public static bool TryWrite(string path, nint pixels, int width, int height, int stride)
    {
        if (!NativeLibrary.TryLoad(Library, out _))
            return false;

        // In a PNG the unused byte says how opaque the pixel is.
        var pixelCount = stride / sizeof(uint) * height;
        foreach (ref var pixel in new Span<uint>((void*)pixels, pixelCount))
            pixel |= Opaque;

        var image = new PngImage
        {
            Version = PNG_IMAGE_VERSION,
            Width = width,
            Height = height,
            Format = PNG_FORMAT_BGRA,
        };
        return png_image_write_to_file(ref image, path, convertTo8Bit: 0, pixels, stride, colourMap: 0) != 0;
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

    /// <summary>libpng's png_image, on a 64-bit system.</summary>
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
