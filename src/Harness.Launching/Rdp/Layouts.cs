namespace Harness.Launching.Rdp;

/// <summary>The sizes of the structures that are copied, and where they have their arrays.</summary>
internal static class Layouts
{
    [InC("sizeof(RECTANGLE_16)")]
    public const int RectangleSize = 8;

    [InC("sizeof(RDPGFX_POINT16)")]
    public const int PointSize = 4;

    [InC("sizeof(MONITOR_DEF)")]
    public const int MonitorSize = 20;

    [InC("sizeof(BITMAP_UPDATE)")]
    public const int BitmapsSize = 24;

    [InC("BITMAP_UPDATE", "number")]
    public const int BitmapCount = 0;

    [InC("BITMAP_UPDATE", "rectangles")]
    public const int Bitmaps = 8;

    [InC("sizeof(BITMAP_DATA)")]
    public const int BitmapSize = 72;

    [InC("BITMAP_DATA", "bitmapLength")]
    public const int BitmapLength = 32;

    [InC("BITMAP_DATA", "bitmapDataStream")]
    public const int BitmapData = 56;

    [InC("sizeof(SURFACE_BITS_COMMAND)")]
    public const int BitsSize = 80;

    [InC("SURFACE_BITS_COMMAND", "bmp.bitmapDataLength")]
    public const int BitsLength = 32;

    [InC("SURFACE_BITS_COMMAND", "bmp.bitmapData")]
    public const int BitsData = 64;

    [InC("sizeof(RDPGFX_SURFACE_COMMAND)")]
    public const int CommandSize = 64;

    [InC("RDPGFX_SURFACE_COMMAND", "length")]
    public const int CommandLength = 40;

    [InC("RDPGFX_SURFACE_COMMAND", "data")]
    public const int CommandData = 48;

    [InC("RDPGFX_SURFACE_COMMAND", "extra")]
    public const int CommandExtra = 56;

    [InC("sizeof(RDPGFX_AVC420_BITMAP_STREAM)")]
    public const int Avc420Size = 40;

    [InC("RDPGFX_AVC420_BITMAP_STREAM", "meta.numRegionRects")]
    public const int AvcRegionCount = 0;

    [InC("RDPGFX_AVC420_BITMAP_STREAM", "meta.regionRects")]
    public const int AvcRegions = 8;

    [InC("RDPGFX_AVC420_BITMAP_STREAM", "meta.quantQualityVals")]
    public const int AvcQualities = 16;

    [InC("RDPGFX_AVC420_BITMAP_STREAM", "length")]
    public const int AvcLength = 24;

    [InC("RDPGFX_AVC420_BITMAP_STREAM", "data")]
    public const int AvcData = 32;

    [InC("sizeof(RDPGFX_H264_QUANT_QUALITY)")]
    public const int QualitySize = 5;

    [InC("sizeof(RDPGFX_AVC444_BITMAP_STREAM)")]
    public const int Avc444Size = 88;

    [InC("RDPGFX_AVC444_BITMAP_STREAM", "bitstream")]
    public const int Avc444Streams = 8;

    [InC("sizeof(RDPGFX_RESET_GRAPHICS_PDU)")]
    public const int ResetSize = 24;

    [InC("RDPGFX_RESET_GRAPHICS_PDU", "monitorCount")]
    public const int MonitorCount = 8;

    [InC("RDPGFX_RESET_GRAPHICS_PDU", "monitorDefArray")]
    public const int Monitors = 16;

    [InC("sizeof(RDPGFX_SOLID_FILL_PDU)")]
    public const int FillSize = 16;

    [InC("RDPGFX_SOLID_FILL_PDU", "fillRectCount")]
    public const int FillCount = 6;

    [InC("RDPGFX_SOLID_FILL_PDU", "fillRects")]
    public const int FillRectangles = 8;

    [InC("sizeof(RDPGFX_SURFACE_TO_SURFACE_PDU)")]
    public const int MoveSize = 24;

    [InC("RDPGFX_SURFACE_TO_SURFACE_PDU", "destPtsCount")]
    public const int MoveCount = 12;

    [InC("RDPGFX_SURFACE_TO_SURFACE_PDU", "destPts")]
    public const int MovePoints = 16;

    [InC("sizeof(RDPGFX_CACHE_TO_SURFACE_PDU)")]
    public const int PasteSize = 16;

    [InC("RDPGFX_CACHE_TO_SURFACE_PDU", "destPtsCount")]
    public const int PasteCount = 4;

    [InC("RDPGFX_CACHE_TO_SURFACE_PDU", "destPts")]
    public const int PastePoints = 8;

    [InC("sizeof(RDPGFX_START_FRAME_PDU)")]
    public const int StartFrameSize = 8;

    [InC("sizeof(RDPGFX_END_FRAME_PDU)")]
    public const int EndFrameSize = 4;

    [InC("sizeof(RDPGFX_DELETE_ENCODING_CONTEXT_PDU)")]
    public const int DeleteEncodingContextSize = 8;

    [InC("sizeof(RDPGFX_CREATE_SURFACE_PDU)")]
    public const int CreateSurfaceSize = 8;

    [InC("sizeof(RDPGFX_DELETE_SURFACE_PDU)")]
    public const int DeleteSurfaceSize = 2;

    [InC("sizeof(RDPGFX_SURFACE_TO_CACHE_PDU)")]
    public const int SurfaceToCacheSize = 32;

    [InC("sizeof(RDPGFX_EVICT_CACHE_ENTRY_PDU)")]
    public const int EvictCacheEntrySize = 2;

    [InC("sizeof(RDPGFX_MAP_SURFACE_TO_OUTPUT_PDU)")]
    public const int MapSurfaceToOutputSize = 12;

    [InC("sizeof(RDPGFX_MAP_SURFACE_TO_SCALED_OUTPUT_PDU)")]
    public const int MapSurfaceToScaledOutputSize = 20;

    [InC("sizeof(RdpgfxClientContext)")]
    public const int PipelineSize = 352;

    [InC("sizeof(wEventType)")]
    public const int EventTypeSize = 288;

    [InC("sizeof(wLogCallbacks)")]
    public const int LogCallbacksSize = 32;
}
