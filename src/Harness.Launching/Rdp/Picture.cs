using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using Harness.Protocol.Workloads;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>Counts, records and acknowledges what a host draws. It is decoded here only for a session that times its keys.</summary>
internal sealed unsafe class Picture : IDisposable
{
    private const string Pipeline = "Microsoft::Windows::RDS::Graphics";

    /// <summary>By the context, and by the pipeline, which is all that its callbacks are given.</summary>
    private static readonly ConcurrentDictionary<nint, Picture> ByOwner = new();

    /// <summary>The library calls these for as long as the process lives.</summary>
    private static readonly Dictionary<UpdateKind, Callback> Receivers = UpdateKind.All.ToDictionary(
        kind => kind,
        ReceiverOf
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

    private readonly nint _context;
    private readonly KeyTimer? _keys;
    private readonly ScreenRecording _recording;
    private readonly Dictionary<string, long> _commands = [];
    private readonly ConcurrentDictionary<UpdateKind, nint> _decoders = new();
    private bool _marksFrames;
    private bool _wasDrawn;

    public Picture(nint context, KeyTimer? keys, ScreenRecording recording)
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
        if (gdi_init(instance, Numbers.Bgrx32) == 0)
            return false;
        if (_keys is null && gdi_resize(Gdi, 16, 16) == 0)
            return false;
        var update = Pointer(_context, Offsets.Update);
        Pointer(update, Offsets.EndPaint) = (nint)(delegate* unmanaged<nint, int>)&Painted;
        Pointer(update, Offsets.DesktopResize) = (nint)(delegate* unmanaged<nint, int>)&Resized;
        Pointer(update, Offsets.FrameMarker) = (nint)(delegate* unmanaged<nint, nint, int>)&FrameMarked;
        // With no callback, an update of the mouse pointer on the slow path would end the connection.
        for (var offset = Offsets.FirstMouseCallback; offset <= Offsets.LastMouseCallback; offset += sizeof(nint))
            Pointer(Pointer(update, Offsets.Mouse), offset) = (nint)(delegate* unmanaged<nint, nint, int>)&Ignore;
        TakeOver(update, isPipeline: false);
        return true;
    }

    public void Dispose() => ByOwner.TryRemove(_context, out _);

    private static Callback ReceiverOf(UpdateKind kind) =>
        (owner, message) => ByOwner.GetValueOrDefault(owner)?.Receive(kind, owner, message) ?? kind.Success;

    [UnmanagedCallersOnly]
    private static int Ignore(nint context, nint update) => 1;

    [UnmanagedCallersOnly]
    private static void ChannelOpened(nint context, nint channel)
    {
        if (Text(Pointer(channel, Offsets.ChannelName)) != Pipeline)
            return;
        var pipeline = Pointer(channel, Offsets.Channel);
        var picture = ByOwner[context];
        ByOwner[pipeline] = picture;
        if (picture._keys is not null)
            _ = gdi_graphics_pipeline_init(picture.Gdi, pipeline);
        picture.TakeOver(pipeline, isPipeline: true);
    }

    [UnmanagedCallersOnly]
    private static void ChannelClosed(nint context, nint channel)
    {
        if (Text(Pointer(channel, Offsets.ChannelName)) != Pipeline)
            return;
        var pipeline = Pointer(channel, Offsets.Channel);
        ByOwner.TryRemove(pipeline, out var picture);
        if (picture?._keys is not null)
            gdi_graphics_pipeline_uninit(picture.Gdi, pipeline);
    }

    [UnmanagedCallersOnly]
    private static int FrameMarked(nint context, nint marker)
    {
        if (UInt32At(marker, Offsets.FrameAction) != Numbers.FrameEnd)
            return 1;
        ByOwner[context].CountFrame();
        var acknowledge = Pointer(Pointer(context, Offsets.Update), Offsets.FrameAcknowledge);
        return ((delegate* unmanaged<nint, uint, int>)acknowledge)(context, UInt32At(marker, Offsets.FrameId));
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
        if (ByOwner[context] is not { _keys: not null } picture)
            return 1;
        return gdi_resize(
            picture.Gdi,
            Math.Max(2 * KeyToFrame.Side, Setting(context, SettingName.DesktopWidth)),
            Math.Max(KeyToFrame.Side, Setting(context, SettingName.DesktopHeight))
        );
    }

    /// <summary>The callbacks that were there are kept if they are to decode.</summary>
    private void TakeOver(nint table, bool isPipeline)
    {
        _recording.Restart(Setting(_context, SettingName.DesktopWidth), Setting(_context, SettingName.DesktopHeight));
        foreach (var (kind, receiver) in Receivers.Where(each => each.Key.IsPipeline == isPipeline))
        {
            if (_keys is not null)
                _decoders[kind] = Pointer(table, kind.Callback);
            Pointer(table, kind.Callback) = Marshal.GetFunctionPointerForDelegate(receiver);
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
        _recording.Add(kind, message);
        var decoder = _decoders.GetValueOrDefault(kind);
        return decoder == 0 ? kind.Success : Call(decoder, owner, message);
    }

    private void Count(string codec)
    {
        _wasDrawn = true;
        lock (_commands)
            CollectionsMarshal.GetValueRefOrAddDefault(_commands, codec, out _)++;
    }

    private void CountFrame()
    {
        Frames = _marksFrames ? Frames + 1 : 1;
        _marksFrames = true;
    }

    private int MarkerColour(int square)
    {
        const int Middle = KeyToFrame.Side / 2;
        return Pointer(Gdi, Offsets.Pixels) is not 0 and var pixels
            ? ((int*)(pixels + (Middle * *(int*)(Gdi + Offsets.Stride))))[Middle + (square * KeyToFrame.Side)]
            : 0;
    }
}
