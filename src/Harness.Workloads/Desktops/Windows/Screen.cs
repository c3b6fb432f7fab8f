using System.Runtime.InteropServices;

namespace Harness.Workloads.Desktops.Windows;

internal static partial class Screen
{
    private const int DESKTOPVERTRES = 117;
    private const int DESKTOPHORZRES = 118;
    private const uint SRCCOPY = 0x00CC0020;
    private const uint CAPTUREBLT = 0x40000000;
    private const int GdiplusOk = 0;

    private static readonly Guid PngEncoder = new("557cf406-1a04-11d3-9a73-0000f81ef32e");

    /// <summary>A session that is not drawn gives a black picture, or none.</summary>
    public static void Save(string png)
    {
        var screen = GetDC(window: 0);

        // BitBlt copies physical pixels. In a session that is scaled above 100%, GetSystemMetrics would give fewer.
        var width = GetDeviceCaps(screen, DESKTOPHORZRES);
        var height = GetDeviceCaps(screen, DESKTOPVERTRES);
        var memory = CreateCompatibleDC(screen);
        var bitmap = CreateCompatibleBitmap(screen, width, height);

        var earlier = SelectObject(memory, bitmap);

        // Without CAPTUREBLT, layered windows would be left out.
        _ = BitBlt(memory, x: 0, y: 0, width, height, screen, fromX: 0, fromY: 0, SRCCOPY | CAPTUREBLT);
        SelectObject(memory, earlier);
        WritePng(bitmap, png);

        _ = DeleteObject(bitmap);
        _ = DeleteDC(memory);
        _ = ReleaseDC(window: 0, screen);
    }

    private static void WritePng(nint bitmap, string png)
    {
        // GdiplusStartupInput holds version 1, and nothing else.
        var started = GdiplusStartup(out var token, input: [1, 0, 0], output: 0);
        if (started != GdiplusOk)
            return;

        var created = GdipCreateBitmapFromHBITMAP(bitmap, palette: 0, out var image);
        if (created == GdiplusOk)
        {
            _ = GdipSaveImageToFile(image, png, PngEncoder.ToByteArray(), parameters: 0);
            _ = GdipDisposeImage(image);
        }

        GdiplusShutdown(token);
    }

    [LibraryImport("user32")]
    public static partial nint GetDC(nint window);

    [LibraryImport("user32")]
    public static partial int ReleaseDC(nint window, nint context);

    [LibraryImport("gdi32")]
    private static partial int GetDeviceCaps(nint context, int index);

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
