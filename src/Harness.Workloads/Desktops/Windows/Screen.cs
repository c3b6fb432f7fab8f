using System.Runtime.InteropServices;

namespace Harness.Workloads.Desktops.Windows;

internal static partial class Screen
{
    private static readonly Guid PngEncoder = new("557cf406-1a04-11d3-9a73-0000f81ef32e");

    /// <summary>A session that is not drawn gives a black picture, or none.</summary>
    public static void Save(string png)
    {
        const uint CopyWithLayeredWindows = 0x40CC0020;
        var screen = GetDC(0);
        var width = GetSystemMetrics(0);
        var height = GetSystemMetrics(1);
        var memory = CreateCompatibleDC(screen);
        var bitmap = CreateCompatibleBitmap(screen, width, height);
        var earlier = SelectObject(memory, bitmap);
        _ = BitBlt(memory, 0, 0, width, height, screen, 0, 0, CopyWithLayeredWindows);
        SelectObject(memory, earlier);
        // The start-up structure is version 1, and nothing else.
        if (GdiplusStartup(out var token, [1, 0, 0], 0) == 0)
        {
            if (GdipCreateBitmapFromHBITMAP(bitmap, 0, out var image) == 0)
                _ = (GdipSaveImageToFile(image, png, PngEncoder.ToByteArray(), 0), GdipDisposeImage(image));
            GdiplusShutdown(token);
        }
        _ = (DeleteObject(bitmap), DeleteDC(memory), ReleaseDC(0, screen));
    }

    [LibraryImport("user32")]
    public static partial nint GetDC(nint window);

    [LibraryImport("user32")]
    public static partial int ReleaseDC(nint window, nint context);

    [LibraryImport("user32")]
    private static partial int GetSystemMetrics(int index);

    [LibraryImport("gdi32")]
    private static partial nint CreateCompatibleDC(nint context);

    [LibraryImport("gdi32")]
    private static partial nint CreateCompatibleBitmap(nint context, int width, int height);

    [LibraryImport("gdi32")]
    private static partial nint SelectObject(nint context, nint selected);

    [LibraryImport("gdi32")]
    private static partial int BitBlt(
        nint to,
        int x,
        int y,
        int width,
        int height,
        nint from,
        int fromX,
        int fromY,
        uint operation
    );

    [LibraryImport("gdi32")]
    public static partial int DeleteObject(nint handle);

    [LibraryImport("gdi32")]
    private static partial int DeleteDC(nint context);

    [LibraryImport("gdiplus")]
    private static partial int GdiplusStartup(out nint token, [In] long[] input, nint output);

    [LibraryImport("gdiplus")]
    private static partial void GdiplusShutdown(nint token);

    [LibraryImport("gdiplus")]
    private static partial int GdipCreateBitmapFromHBITMAP(nint bitmap, nint palette, out nint image);

    [LibraryImport("gdiplus", StringMarshalling = StringMarshalling.Utf16)]
    private static partial int GdipSaveImageToFile(nint image, string file, [In] byte[] encoder, nint parameters);

    [LibraryImport("gdiplus")]
    private static partial int GdipDisposeImage(nint image);
}
