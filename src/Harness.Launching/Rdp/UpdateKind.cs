using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>One of the callbacks through which a host draws. Each gets its owner and one message.</summary>
/// <param name="callback">Its offset in the graphics pipeline, or else in the context's table of updates.</param>
internal sealed class UpdateKind(int callback, bool isPipeline, StructShape message)
{
    private static readonly StructShape Byte = new(1);
    private static readonly StructShape Rectangle = new(Layouts.RectangleSize);
    private static readonly StructShape Point = new(Layouts.PointSize);
    private static readonly StructShape Monitor = new(Layouts.MonitorSize);
    private static readonly StructShape Quality = new(Layouts.QualitySize);
    private static readonly StructShape Avc420 = new(Layouts.Avc420Size, stream => ArraysOfAvc(stream, 0));

    private static readonly StructShape Avc444 = new(Layouts.Avc444Size, streams =>
        ArraysOfAvc(streams, Layouts.Avc444Streams)
            .Concat(ArraysOfAvc(streams, Layouts.Avc444Streams + Layouts.Avc420Size))
    );

    private static readonly StructShape Bitmap = new(Layouts.BitmapSize, bitmap =>
        [new(Layouts.BitmapData, Byte, UInt32At(bitmap, Layouts.BitmapLength))]
    );

    public static UpdateKind Bitmaps { get; } =
        new(
            Offsets.BitmapUpdate,
            isPipeline: false,
            new(Layouts.BitmapsSize, update => [new(Layouts.Bitmaps, Bitmap, UInt32At(update, Layouts.BitmapCount))])
        );

    public static UpdateKind SurfaceBits { get; } =
        new(
            Offsets.SurfaceBits,
            isPipeline: false,
            new(Layouts.BitsSize, bits => [new(Layouts.BitsData, Byte, UInt32At(bits, Layouts.BitsLength))])
        );

    public static UpdateKind SurfaceCommand { get; } =
        OfPipeline(Offsets.SurfaceCommand, Layouts.CommandSize, ArraysOfCommand);

    public static UpdateKind EndFrame { get; } = OfPipeline(Offsets.EndFrame, Layouts.EndFrameSize);

    public static IReadOnlyList<UpdateKind> All { get; } =
    [
        Bitmaps,
        SurfaceBits,
        SurfaceCommand,
        EndFrame,
        OfPipeline(Offsets.StartFrame, Layouts.StartFrameSize),
        OfPipeline(Offsets.DeleteEncodingContext, Layouts.DeleteEncodingContextSize),
        OfPipeline(Offsets.CreateSurface, Layouts.CreateSurfaceSize),
        OfPipeline(Offsets.DeleteSurface, Layouts.DeleteSurfaceSize),
        OfPipeline(Offsets.SurfaceToCache, Layouts.SurfaceToCacheSize),
        OfPipeline(Offsets.EvictCacheEntry, Layouts.EvictCacheEntrySize),
        OfPipeline(Offsets.MapSurfaceToOutput, Layouts.MapSurfaceToOutputSize),
        OfPipeline(Offsets.MapSurfaceToScaledOutput, Layouts.MapSurfaceToScaledOutputSize),
        OfPipeline(Offsets.ResetGraphics, Layouts.ResetSize, reset =>
            [new(Layouts.Monitors, Monitor, UInt32At(reset, Layouts.MonitorCount))]
        ),
        OfPipeline(Offsets.SolidFill, Layouts.FillSize, fill =>
            [new(Layouts.FillRectangles, Rectangle, UInt16At(fill, Layouts.FillCount))]
        ),
        OfPipeline(Offsets.SurfaceToSurface, Layouts.MoveSize, move =>
            [new(Layouts.MovePoints, Point, UInt16At(move, Layouts.MoveCount))]
        ),
        OfPipeline(Offsets.CacheToSurface, Layouts.PasteSize, paste =>
            [new(Layouts.PastePoints, Point, UInt16At(paste, Layouts.PasteCount))]
        ),
    ];

    public int Callback => callback;

    public bool IsPipeline => isPipeline;

    public StructShape Message => message;

    /// <summary>What its callback returns when all went well.</summary>
    public int Success => IsPipeline ? 0 : 1;

    public static UpdateKind InPipelineAt(int callback) =>
        All.Single(kind => kind.IsPipeline && kind.Callback == callback);

    private static UpdateKind OfPipeline(
        int callback,
        int size,
        Func<nint, IEnumerable<StructShape.Array>>? arraysOf = null
    ) => new(callback, isPipeline: true, new(size, arraysOf));

    private static IEnumerable<StructShape.Array> ArraysOfCommand(nint command)
    {
        yield return new(Layouts.CommandData, Byte, UInt32At(command, Layouts.CommandLength));
        var codec = UInt32At(command, Offsets.PipelineCodec);
        if (codec == RdpConstants.RDPGFX_CODECID_AVC420)
            yield return new(Layouts.CommandExtra, Avc420, 1);
        else if (codec is RdpConstants.RDPGFX_CODECID_AVC444 or RdpConstants.RDPGFX_CODECID_AVC444v2)
            yield return new(Layouts.CommandExtra, Avc444, 1);
        else // What a later codec points to cannot be copied, and is gone when the copy is drawn.
            yield return new(Layouts.CommandExtra, Byte, 0);
    }

    private static StructShape.Array[] ArraysOfAvc(nint structure, int stream)
    {
        var regions = UInt32At(structure, stream + Layouts.AvcRegionCount);
        return
        [
            new(stream + Layouts.AvcRegions, Rectangle, regions),
            new(stream + Layouts.AvcQualities, Quality, regions),
            new(stream + Layouts.AvcData, Byte, UInt32At(structure, stream + Layouts.AvcLength)),
        ];
    }
}
