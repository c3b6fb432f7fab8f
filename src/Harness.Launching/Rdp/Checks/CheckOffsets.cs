namespace Harness.Launching.Rdp.Checks;

/// <summary>The fields that only the check of the library touches.</summary>
internal static class CheckOffsets
{
    /// <summary>These structures begin with a pointer to the one that owns them.</summary>
    [InC("rdpContext", "instance"), InC("rdpInput", "context"), InC("rdpUpdate", "context"), InC("rdpGdi", "context")]
    public const int Owner = 0;

    [InC("RDPGFX_CREATE_SURFACE_PDU", "width")]
    public const int SurfaceWidth = 2;

    [InC("RDPGFX_CREATE_SURFACE_PDU", "height")]
    public const int SurfaceHeight = 4;

    [InC("RDPGFX_CREATE_SURFACE_PDU", "pixelFormat")]
    public const int SurfaceFormat = 6;

    [InC("RDPGFX_SOLID_FILL_PDU", "fillPixel")]
    public const int FillColour = 2;

    [InC("RDPGFX_SURFACE_TO_SURFACE_PDU", "rectSrc")]
    public const int MoveSource = 4;

    [InC("RDPGFX_SURFACE_TO_CACHE_PDU", "rectSrc")]
    public const int CacheSource = 18;

    [InC("RDPGFX_SURFACE_COMMAND", "format")]
    public const int CommandFormat = 12;

    [InC("RDPGFX_SURFACE_COMMAND", "right")]
    public const int CommandRight = 24;

    [InC("RDPGFX_SURFACE_COMMAND", "bottom")]
    public const int CommandBottom = 28;

    [InC("RDPGFX_SURFACE_COMMAND", "width")]
    public const int CommandWidth = 32;

    [InC("RDPGFX_SURFACE_COMMAND", "height")]
    public const int CommandHeight = 36;

    [InC("BITMAP_DATA", "destRight")]
    public const int BitmapRight = 8;

    [InC("BITMAP_DATA", "destBottom")]
    public const int BitmapBottom = 12;

    [InC("BITMAP_DATA", "width")]
    public const int BitmapWidth = 16;

    [InC("BITMAP_DATA", "height")]
    public const int BitmapHeight = 20;

    [InC("BITMAP_DATA", "bitsPerPixel")]
    public const int BitmapDepth = 24;

    [InC("SURFACE_BITS_COMMAND", "destRight")]
    public const int BitsRight = 12;

    [InC("SURFACE_BITS_COMMAND", "destBottom")]
    public const int BitsBottom = 16;

    [InC("SURFACE_BITS_COMMAND", "bmp.bpp")]
    public const int BitsDepth = 24;

    [InC("SURFACE_BITS_COMMAND", "bmp.width")]
    public const int BitsWidth = 28;

    [InC("SURFACE_BITS_COMMAND", "bmp.height")]
    public const int BitsHeight = 30;
}
