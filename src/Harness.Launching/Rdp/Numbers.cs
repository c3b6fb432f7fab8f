namespace Harness.Launching.Rdp;

internal static class Numbers
{
    [InC("FREERDP_ERROR_CONNECT_CANCELLED")]
    public const uint Cancelled = 0x2000B;

    [InC("FREERDP_ERROR_CONNECT_TRANSPORT_FAILED")]
    public const uint TransportFailed = 0x2000D;

    [InC("MAXIMUM_WAIT_OBJECTS")]
    public const uint MostHandles = 64;

    [InC("PIXEL_FORMAT_BGRX32")]
    public const uint Bgrx32 = 0x20040888;

    [InC("SURFACECMD_FRAMEACTION_END")]
    public const uint FrameEnd = 1;

    [InC("KBD_FLAGS_RELEASE")]
    public const ushort KeyUp = 0x8000;
}
