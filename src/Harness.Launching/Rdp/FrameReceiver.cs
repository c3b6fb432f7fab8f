using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using Harness.Protocol.Workloads;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>
/// Counts, records and acknowledges what a host draws. It is decoded here only for a session that times its keys.
/// </summary>
internal sealed unsafe class FrameReceiver : IDisposable
{
    private const string Pipeline = "Microsoft::Windows::RDS::Graphics";

    /// <summary>The side of the frame buffer, in pixels, where nothing is decoded into it.</summary>
    private const uint UnusedBufferSide = 16;

    /// <summary>
    /// A callback is given only its context or its graphics pipeline, so the receiver is looked up by either.
    /// </summary>
    private static readonly ConcurrentDictionary<nint, FrameReceiver> ByOwner = new();

    /// <summary>The library calls these for as long as the process lives.</summary>
    private static readonly Dictionary<UpdateKind, Callback> Callbacks = UpdateKind.All.ToDictionary(
        kind => kind,
        CallbackFor
    );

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

    /// <summary>This thread is inside one of the library's callbacks for drawing.</summary>
    [ThreadStatic]
    private static bool _isDecoding;

    private readonly nint _context;
    private readonly KeyTimer? _keys;
    private readonly ScreenRecording _recording;
    private readonly Dictionary<string, long> _updatesByCodec = [];
    private readonly ConcurrentDictionary<UpdateKind, nint> _decoders = new();
    private bool _marksFrames;
    private bool _wasDrawn;

    public FrameReceiver(nint context, KeyTimer? keys, ScreenRecording recording)
    {
        _context = context;
        _keys = keys;
        _recording = recording;
        ByOwner[context] = this;
        _ = PubSub_Subscribe(Pointer(context, Offsets.Events), "ChannelConnected", &ChannelOpened);
        _ = PubSub_Subscribe(Pointer(context, Offsets.Events), "ChannelDisconnected", &ChannelClosed);
    }

    private delegate int Callback(nint owner, nint message);

    /// <summary>From a host that marks no frames, each update counts as one.</summary>
    public long Frames { get; private set; }

    /// <summary>The codec that the host used most often.</summary>
    public string? Codec
    {
        get
        {
            lock (_updatesByCodec)
                return _updatesByCodec.Count == 0 ? null : _updatesByCodec.MaxBy(codec => codec.Value).Key;
        }
    }

    private nint Gdi => Pointer(_context, Offsets.Gdi);

    /// <summary>Puts this object's callbacks into an instance that has just connected.</summary>
    public bool Attach(nint instance)
    {
        // The library's caches are needed even without decoding, and its frame buffer is not.
        if (gdi_init(instance, RdpConstants.PIXEL_FORMAT_BGRX32) == 0)
            return false;
        if (_keys is null && gdi_resize(Gdi, UnusedBufferSide, UnusedBufferSide) == 0)
            return false;

        var update = Pointer(_context, Offsets.Update);
        Pointer(update, Offsets.EndPaint) = (nint)(delegate* unmanaged<nint, int>)&Painted;
        Pointer(update, Offsets.DesktopResize) = (nint)(delegate* unmanaged<nint, int>)&Resized;
        Pointer(update, Offsets.FrameMarker) = (nint)(delegate* unmanaged<nint, nint, int>)&FrameMarked;

        // With no callback, an update of the mouse pointer on the slow path would end the connection.
        var mouse = Pointer(update, Offsets.Mouse);
        for (var offset = Offsets.FirstMouseCallback; offset <= Offsets.LastMouseCallback; offset += sizeof(nint))
            Pointer(mouse, offset) = (nint)(delegate* unmanaged<nint, nint, int>)&Ignore;

        TakeOver(update, isPipeline: false);
        return true;
    }

    /// <summary>Puts this object's callbacks into a graphics pipeline that has just opened.</summary>
    public void AttachPipeline(nint pipeline)
    {
        ByOwner[pipeline] = this;
        if (_keys is not null)
            _ = gdi_graphics_pipeline_init(Gdi, pipeline);
        TakeOver(pipeline, isPipeline: true);
    }

    public void Dispose() => ByOwner.TryRemove(_context, out _);

    private static Callback CallbackFor(UpdateKind kind) =>
        (owner, message) => ByOwner.GetValueOrDefault(owner)?.Receive(kind, owner, message) ?? kind.Success;

    [UnmanagedCallersOnly]
    private static int Ignore(nint context, nint update) => 1;

    [UnmanagedCallersOnly]
    private static void ChannelOpened(nint context, nint channel)
    {
        if (Text(Pointer(channel, Offsets.ChannelName)) == Pipeline)
            ByOwner[context].AttachPipeline(Pointer(channel, Offsets.Channel));
    }

    [UnmanagedCallersOnly]
    private static void ChannelClosed(nint context, nint channel)
    {
        if (Text(Pointer(channel, Offsets.ChannelName)) != Pipeline)
            return;
        var pipeline = Pointer(channel, Offsets.Channel);
        ByOwner.TryRemove(pipeline, out var receiver);
        if (receiver?._keys is not null)
            gdi_graphics_pipeline_uninit(receiver.Gdi, pipeline);
    }

    [UnmanagedCallersOnly]
    private static int FrameMarked(nint context, nint marker)
    {
        if (UInt32At(marker, Offsets.FrameAction) != RdpConstants.SURFACECMD_FRAMEACTION_END)
            return 1;
        ByOwner[context].CountFrame();
        var acknowledge = Pointer(Pointer(context, Offsets.Update), Offsets.FrameAcknowledge);
        return ((delegate* unmanaged<nint, uint, int>)acknowledge)(context, UInt32At(marker, Offsets.FrameId));
    }

    [UnmanagedCallersOnly]
    private static int Painted(nint context)
    {
        if (!ByOwner.TryGetValue(context, out var receiver))
            return 1;

        if (receiver._wasDrawn && !receiver._marksFrames)
            receiver.Frames++;
        receiver._wasDrawn = false;
        receiver._keys?.Sees(receiver.MarkerColour(0), receiver.MarkerColour(1));
        return 1;
    }

    [UnmanagedCallersOnly]
    private static int Resized(nint context)
    {
        var receiver = ByOwner[context];
        if (receiver._keys is null)
            return 1;

        // The marker's two squares are read from the frame buffer, so it must hold them.
        var width = Math.Max(2 * KeyToFrame.Side, Setting(context, SettingName.DesktopWidth));
        var height = Math.Max(KeyToFrame.Side, Setting(context, SettingName.DesktopHeight));
        return gdi_resize(receiver.Gdi, width, height);
    }

    /// <summary>
    /// Replaces the library's callbacks for drawing. They are kept to be called, if this session decodes.
    /// </summary>
    private void TakeOver(nint table, bool isPipeline)
    {
        _recording.Restart(Setting(_context, SettingName.DesktopWidth), Setting(_context, SettingName.DesktopHeight));
        foreach (var (kind, callback) in Callbacks.Where(each => each.Key.IsPipeline == isPipeline))
        {
            if (_keys is not null)
                _decoders[kind] = Pointer(table, kind.Callback);
            Pointer(table, kind.Callback) = Marshal.GetFunctionPointerForDelegate(callback);
        }
    }

    private int Receive(UpdateKind kind, nint owner, nint message)
    {
        if (kind == UpdateKind.Bitmaps)
            Count("bitmaps");
        else if (kind == UpdateKind.SurfaceBits)
            Count(SurfaceCodecs.GetValueOrDefault(UInt16At(message, Offsets.SurfaceCodec), "unknown"));
        else if (kind == UpdateKind.SurfaceCommand)
            Count(PipelineCodecs.GetValueOrDefault(UInt32At(message, Offsets.PipelineCodec), "EGFX"));
        else if (kind == UpdateKind.EndFrame)
            CountFrame(); // The channel itself acknowledges it.

        // The library's SurfaceToCache calls EvictCacheEntry for the slot that it is about to fill. That call is not
        // the host's, and replayed after the SurfaceToCache it would empty the slot again.
        var isFromHost = !_isDecoding;
        if (isFromHost)
            _recording.Add(kind, message);

        var decoder = _decoders.GetValueOrDefault(kind);
        if (decoder == 0)
            return kind.Success;

        _isDecoding = true;
        var status = Call(decoder, owner, message);
        if (isFromHost)
            _isDecoding = false;
        return status;
    }

    private void Count(string codec)
    {
        _wasDrawn = true;
        lock (_updatesByCodec)
            _updatesByCodec[codec] = _updatesByCodec.GetValueOrDefault(codec) + 1;
    }

    private void CountFrame()
    {
        // The first marked frame starts the count anew, since the updates that were counted before it are parts of it.
        Frames = _marksFrames ? Frames + 1 : 1;
        _marksFrames = true;
    }

    /// <summary>
    /// The colour in the middle of one of the marker's squares, which are at the top left of the screen.
    /// </summary>
    private int MarkerColour(int square)
    {
        const int Middle = KeyToFrame.Side / 2;
        var pixels = Pointer(Gdi, Offsets.Pixels);
        if (pixels == 0)
            return 0;

        var stride = (int)UInt32At(Gdi, Offsets.Stride);
        var row = (int*)(pixels + (Middle * stride));
        return row[Middle + (square * KeyToFrame.Side)];
    }
}
