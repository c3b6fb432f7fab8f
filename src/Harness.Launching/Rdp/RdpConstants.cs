namespace Harness.Launching.Rdp;

/// <summary>Constants of FreeRDP's headers.</summary>
internal static class RdpConstants
{
    [InC("FREERDP_ERROR_CONNECT_CANCELLED")]
    public const uint FREERDP_ERROR_CONNECT_CANCELLED = 0x2000B;

    [InC("FREERDP_ERROR_CONNECT_TRANSPORT_FAILED")]
    public const uint FREERDP_ERROR_CONNECT_TRANSPORT_FAILED = 0x2000D;

    [InC("MAXIMUM_WAIT_OBJECTS")]
    public const uint MAXIMUM_WAIT_OBJECTS = 64;

    [InC("PIXEL_FORMAT_BGRX32")]
    public const uint PIXEL_FORMAT_BGRX32 = 0x20040888;

    [InC("GFX_PIXEL_FORMAT_XRGB_8888")]
    public const byte GFX_PIXEL_FORMAT_XRGB_8888 = 0x20;

    [InC("SURFACECMD_FRAMEACTION_END")]
    public const uint SURFACECMD_FRAMEACTION_END = 1;

    [InC("KBD_FLAGS_RELEASE")]
    public const ushort KBD_FLAGS_RELEASE = 0x8000;

    [InC("RDPGFX_CODECID_AVC420")]
    public const uint RDPGFX_CODECID_AVC420 = 11;

    [InC("RDPGFX_CODECID_AVC444")]
    public const uint RDPGFX_CODECID_AVC444 = 14;

    [InC("RDPGFX_CODECID_AVC444v2")]
    public const uint RDPGFX_CODECID_AVC444v2 = 15;

    [InC("FREERDP_CODEC_ALL")]
    public const uint FREERDP_CODEC_ALL = 0x7FFFFFFF;

    [InC("THREADING_FLAGS_DISABLE_THREADS")]
    public const uint THREADING_FLAGS_DISABLE_THREADS = 1;

    [InC("WLOG_APPENDER_CALLBACK")]
    public const uint WLOG_APPENDER_CALLBACK = 3;
}
