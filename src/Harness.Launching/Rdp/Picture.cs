using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using Harness.Protocol.Workloads;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>Counts and acknowledges what a host draws. It is decoded only for a session that times its keys.</summary>
internal sealed unsafe class Picture : IDisposable
{
    private const string Pipeline = "Microsoft::Windows::RDS::Graphics";

    /// <summary>By the context, and by the pipeline, which is all that its callbacks are given.</summary>
    private static readonly ConcurrentDictionary<nint, Picture> ByOwner = new();

    private static readonly Dictionary<uint, string> SurfaceCodecs = new()
    {
        [0] = "uncompressed",
        [1] = "NSCodec",
        [2] = "JPEG",
        [3] = "RemoteFX",
        [4] = "RemoteFX",
    };

    private static readonly Dictionary<uint, string> PipelineCodecs = new()
    {
        [0] = "EGFX uncompressed",
        [3] = "EGFX RemoteFX",
        [8] = "EGFX ClearCodec",
        [9] = "EGFX progressive",
        [10] = "EGFX planar",
        [11] = "EGFX AVC420",
        [12] = "EGFX alpha",
        [13] = "EGFX progressive",
        [14] = "EGFX AVC444",
        [15] = "EGFX AVC444",
    };

    private readonly nint _context;
    private readonly KeyTimer? _keys;
    private readonly Dictionary<string, long> _commands = [];
    private nint _decodeBitmap,
        _decodeSurface,
        _decodeCommand,
        _endFrame;
    private bool _marksFrames,
        _wasDrawn;

    public Picture(nint context, KeyTimer? keys)
    {
        (_context, _keys, ByOwner[context]) = (context, keys, this);
        _ = PubSub_Subscribe(Pointer(context, Offsets.Events), "ChannelConnected", &ChannelOpened);
        _ = PubSub_Subscribe(Pointer(context, Offsets.Events), "ChannelDisconnected", &ChannelClosed);
    }

    /// <summary>From a host that marks no frames, each update counts as one.</summary>
    public long Frames { get; private set; }

    /// <summary>The one that the host used most often.</summary>
    public string? Codec
    {
        get
        {
            lock (_commands)
                return _commands.Count == 0 ? null : _commands.MaxBy(codec => codec.Value).Key;
        }
    }

    private nint Gdi => Pointer(_context, Offsets.Gdi);

    public bool Attach(nint instance)
    {
        // The library's caches are needed even without decoding, and its frame buffer is not.
        if (gdi_init(instance, Numbers.Bgrx32) == 0 || (_keys is null && gdi_resize(Gdi, 16, 16) == 0))
            return false;
        var update = Pointer(_context, Offsets.Update);
        Pointer(update, Offsets.EndPaint) = (nint)(delegate* unmanaged<nint, int>)&Painted;
        Pointer(update, Offsets.DesktopResize) = (nint)(delegate* unmanaged<nint, int>)&Resized;
        // With no callback, an update of the mouse pointer on the slow path would end the connection.
        for (var offset = Offsets.FirstMouseCallback; offset <= Offsets.LastMouseCallback; offset += sizeof(nint))
            _ = Hook(Pointer(update, Offsets.Mouse), offset, &Ignore);
        _ = Hook(update, Offsets.FrameMarker, &FrameMarked);
        (_decodeBitmap, _decodeSurface) = (
            Hook(update, Offsets.BitmapUpdate, &GotBitmap),
            Hook(update, Offsets.SurfaceBits, &GotSurface)
        );
        return true;
    }

    public void Dispose() => ByOwner.TryRemove(_context, out _);

    private static int PassOn(nint callback, nint owner, nint message, int otherwise) =>
        callback == 0 ? otherwise : ((delegate* unmanaged<nint, nint, int>)callback)(owner, message);

    [UnmanagedCallersOnly]
    private static int Ignore(nint context, nint update) => 1;

    [UnmanagedCallersOnly]
    private static void ChannelOpened(nint context, nint channel)
    {
        if (Text(Pointer(channel, Offsets.ChannelName)) != Pipeline)
            return;
        var pipeline = Pointer(channel, Offsets.Channel);
        var picture = ByOwner[pipeline] = ByOwner[context];
        if (picture._keys is not null)
            _ = gdi_graphics_pipeline_init(picture.Gdi, pipeline);
        (picture._decodeCommand, picture._endFrame) = (
            picture.Hook(pipeline, Offsets.SurfaceCommand, &GotCommand),
            picture.Hook(pipeline, Offsets.EndFrame, &FrameEnded)
        );
    }

    [UnmanagedCallersOnly]
    private static void ChannelClosed(nint context, nint channel)
    {
        if (
            Text(Pointer(channel, Offsets.ChannelName)) == Pipeline
            && ByOwner.TryRemove(Pointer(channel, Offsets.Channel), out var picture)
            && picture._keys is not null
        )
        {
            gdi_graphics_pipeline_uninit(picture.Gdi, Pointer(channel, Offsets.Channel));
        }
    }

    [UnmanagedCallersOnly]
    private static int GotBitmap(nint context, nint update) =>
        PassOn(ByOwner[context].Count("bitmaps")._decodeBitmap, context, update, 1);

    [UnmanagedCallersOnly]
    private static int GotSurface(nint context, nint command) =>
        PassOn(
            ByOwner[context]
                .Count(SurfaceCodecs.GetValueOrDefault(*(ushort*)(command + Offsets.SurfaceCodec), "unknown"))
                ._decodeSurface,
            context,
            command,
            1
        );

    /// <summary>The pipeline's callbacks return 0 for success.</summary>
    [UnmanagedCallersOnly]
    private static int GotCommand(nint pipeline, nint command) =>
        !ByOwner.TryGetValue(pipeline, out var picture)
            ? 0
            : PassOn(
                picture
                    .Count(PipelineCodecs.GetValueOrDefault(*(uint*)(command + Offsets.PipelineCodec), "EGFX"))
                    ._decodeCommand,
                pipeline,
                command,
                0
            );

    /// <summary>The channel itself acknowledges the frame.</summary>
    [UnmanagedCallersOnly]
    private static int FrameEnded(nint pipeline, nint frame) =>
        ByOwner.TryGetValue(pipeline, out var picture) ? PassOn(picture.CountFrame()._endFrame, pipeline, frame, 0) : 0;

    [UnmanagedCallersOnly]
    private static int FrameMarked(nint context, nint marker)
    {
        if (*(uint*)(marker + Offsets.FrameAction) != Numbers.FrameEnd)
            return 1;
        ByOwner[context].CountFrame();
        return (
            (delegate* unmanaged<nint, uint, int>)Pointer(Pointer(context, Offsets.Update), Offsets.FrameAcknowledge)
        )(context, *(uint*)(marker + Offsets.FrameId));
    }

    [UnmanagedCallersOnly]
    private static int Painted(nint context)
    {
        if (!ByOwner.TryGetValue(context, out var picture))
            return 1;
        if (picture is { _wasDrawn: true, _marksFrames: false })
            picture.Frames++;
        picture._wasDrawn = false;
        picture._keys?.Sees(picture.MarkerColour(0), picture.MarkerColour(1));
        return 1;
    }

    [UnmanagedCallersOnly]
    private static int Resized(nint context)
    {
        uint Setting(string name) => freerdp_settings_get_uint32(Pointer(context, Offsets.Settings), Key(name));
        return ByOwner[context] is { _keys: not null } picture
            ? gdi_resize(
                picture.Gdi,
                Math.Max(2 * KeyToFrame.Side, Setting("DesktopWidth")),
                Math.Max(KeyToFrame.Side, Setting("DesktopHeight"))
            )
            : 1;
    }

    /// <returns>The callback that was there, if it is to decode.</returns>
    private nint Hook(nint table, int offset, delegate* unmanaged<nint, nint, int> callback)
    {
        var decoder = _keys is null ? 0 : Pointer(table, offset);
        Pointer(table, offset) = (nint)callback;
        return decoder;
    }

    private Picture Count(string codec)
    {
        _wasDrawn = true;
        lock (_commands)
            CollectionsMarshal.GetValueRefOrAddDefault(_commands, codec, out _)++;
        return this;
    }

    private Picture CountFrame()
    {
        (_marksFrames, Frames) = (true, _marksFrames ? Frames + 1 : 1);
        return this;
    }

    private int MarkerColour(int square)
    {
        const int Middle = KeyToFrame.Side / 2;
        return Pointer(Gdi, Offsets.Pixels) is not 0 and var pixels
            ? ((int*)(pixels + (Middle * *(int*)(Gdi + Offsets.Stride))))[Middle + (square * KeyToFrame.Side)]
            : 0;
    }
}
