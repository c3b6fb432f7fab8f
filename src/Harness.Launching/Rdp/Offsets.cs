namespace Harness.Launching.Rdp;

/// <summary>Where FreeRDP's structures have their fields, on linux-x64. Each worker checks them.</summary>
internal static class Offsets
{
    [InC("freerdp", "context")]
    public const int Context = 0;

    [InC("freerdp", "PreConnect")]
    public const int PreConnect = 384;

    [InC("freerdp", "PostConnect")]
    public const int PostConnect = 392;

    [InC("freerdp", "LoadChannels")]
    public const int LoadChannels = 472;

    [InC("rdpContext", "pubSub")]
    public const int Events = 144;

    [InC("rdpContext", "rdp")]
    public const int Core = 256;

    [InC("rdpContext", "gdi")]
    public const int Gdi = 264;

    [InC("rdpContext", "cache")]
    public const int Caches = 280;

    [InC("rdpContext", "input")]
    public const int Input = 304;

    [InC("rdpContext", "update")]
    public const int Update = 312;

    [InC("rdpContext", "settings")]
    public const int Settings = 320;

    [InC("rdpUpdate", "EndPaint")]
    public const int EndPaint = 80;

    [InC("rdpUpdate", "DesktopResize")]
    public const int DesktopResize = 104;

    [InC("rdpUpdate", "BitmapUpdate")]
    public const int BitmapUpdate = 112;

    [InC("rdpUpdate", "pointer")]
    public const int Mouse = 176;

    [InC("rdpUpdate", "SurfaceBits")]
    public const int SurfaceBits = 352;

    [InC("rdpUpdate", "SurfaceFrameMarker")]
    public const int FrameMarker = 360;

    [InC("rdpUpdate", "SurfaceFrameAcknowledge")]
    public const int FrameAcknowledge = 376;

    [InC("rdpPointerUpdate", "PointerPosition")]
    public const int FirstMouseCallback = 72;

    [InC("rdpPointerUpdate", "PointerLarge")]
    public const int LastMouseCallback = 112;

    [InC("SURFACE_FRAME_MARKER", "frameAction")]
    public const int FrameAction = 0;

    [InC("SURFACE_FRAME_MARKER", "frameId")]
    public const int FrameId = 4;

    [InC("SURFACE_BITS_COMMAND", "bmp.codecID")]
    public const int SurfaceCodec = 26;

    [InC("rdpGdi", "stride")]
    public const int Stride = 16;

    [InC("rdpGdi", "primary_buffer")]
    public const int Pixels = 64;

    [InC("ChannelConnectedEventArgs", "name"), InC("ChannelDisconnectedEventArgs", "name")]
    public const int ChannelName = 16;

    [InC("ChannelConnectedEventArgs", "pInterface"), InC("ChannelDisconnectedEventArgs", "pInterface")]
    public const int Channel = 24;

    [InC("RdpgfxClientContext", "EndFrame")]
    public const int EndFrame = 32;

    [InC("RdpgfxClientContext", "SurfaceCommand")]
    public const int SurfaceCommand = 40;

    [InC("RDPGFX_SURFACE_COMMAND", "codecId")]
    public const int PipelineCodec = 4;

    [InC("RdpgfxClientContext", "ResetGraphics")]
    public const int ResetGraphics = 16;

    [InC("RdpgfxClientContext", "StartFrame")]
    public const int StartFrame = 24;

    [InC("RdpgfxClientContext", "DeleteEncodingContext")]
    public const int DeleteEncodingContext = 48;

    [InC("RdpgfxClientContext", "CreateSurface")]
    public const int CreateSurface = 56;

    [InC("RdpgfxClientContext", "DeleteSurface")]
    public const int DeleteSurface = 64;

    [InC("RdpgfxClientContext", "SolidFill")]
    public const int SolidFill = 72;

    [InC("RdpgfxClientContext", "SurfaceToSurface")]
    public const int SurfaceToSurface = 80;

    [InC("RdpgfxClientContext", "SurfaceToCache")]
    public const int SurfaceToCache = 88;

    [InC("RdpgfxClientContext", "CacheToSurface")]
    public const int CacheToSurface = 96;

    [InC("RdpgfxClientContext", "EvictCacheEntry")]
    public const int EvictCacheEntry = 136;

    [InC("RdpgfxClientContext", "MapSurfaceToOutput")]
    public const int MapSurfaceToOutput = 144;

    [InC("RdpgfxClientContext", "MapSurfaceToScaledOutput")]
    public const int MapSurfaceToScaledOutput = 152;

    [InC("RdpgfxClientContext", "GetSurfaceIds")]
    public const int GetSurfaceIds = 176;

    [InC("RdpgfxClientContext", "SetSurfaceData")]
    public const int SetSurfaceData = 184;

    [InC("RdpgfxClientContext", "GetSurfaceData")]
    public const int GetSurfaceData = 192;

    [InC("RdpgfxClientContext", "SetCacheSlotData")]
    public const int SetCacheSlotData = 200;

    [InC("RdpgfxClientContext", "GetCacheSlotData")]
    public const int GetCacheSlotData = 208;

    [InC("rdpContext", "codecs")]
    public const int Codecs = 336;

    [InC("rdpGdi", "width")]
    public const int Width = 8;

    [InC("rdpGdi", "height")]
    public const int Height = 12;

    [InC("wEventType", "EventName")]
    public const int EventName = 0;

    [InC("wLogCallbacks", "message")]
    public const int LogMessage = 16;

    [InC("wLogMessage", "PrefixString")]
    public const int LogPrefix = 8;

    [InC("wLogMessage", "TextString")]
    public const int LogText = 24;
}
