using System.Runtime.InteropServices;
using Harness.Launching.Rdp;
using Harness.Protocol.Workloads;
using SkiaSharp;

namespace Harness.EndToEnd;

/// <summary>Draws through the graphics pipeline as Windows does, with FreeRDP's real decoder.</summary>
public sealed class ScreenRecordingTests : IDisposable
{
    private const ushort Surface = 7;
    private const ushort Slot = 3;

    private readonly Scratch _scratch = new();

    public ScreenRecordingTests()
    {
        Repository.Require(NativeLibrary.TryLoad(Native.Client, out _), "FreeRDP 3 (tools/install-test-tools.sh)");
        // The library would print among the test runner's own output.
        LibraryLog.SendTo(_ => { });
    }

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_picture_has_what_was_filled_cached_and_moved_long_before(bool decodesAtOnce)
    {
        using var recording = Begin(decodesAtOnce);
        Send(recording, Offsets.SolidFill, Words(Surface, 0x3020, 0xFF10, 1), Words(0, 0, 16, 16));
        Send(recording, Offsets.SurfaceToCache, Words(Surface, 0, 0, 0, 0, 0, 0, 0, Slot, 0, 0, 16, 16, 0, 0, 0));
        Send(recording, Offsets.SolidFill, Words(Surface, 0xFF00, 0xFF00, 1), Words(0, 0, 64, 48));
        Send(recording, Offsets.CacheToSurface, Words(Slot, Surface, 1, 0), Words(32, 0));
        Send(recording, Offsets.SurfaceToSurface, Words(Surface, Surface, 32, 0, 48, 16, 1, 0), Words(0, 32));
        Send(recording, Offsets.EndFrame, Words(1, 0));

        Assert.Null(recording.Save(_scratch["screen.png"]));

        using var picture = SKBitmap.Decode(_scratch["screen.png"]);
        var cached = new SKColor(0x10, 0x30, 0x20);
        Assert.Equal((64, 48), (picture.Width, picture.Height));
        Assert.Equal(
            [SKColors.Lime, cached, cached],
            [picture.GetPixel(8, 8), picture.GetPixel(40, 8), picture.GetPixel(8, 40)]
        );
    }

    [Fact]
    public void A_session_that_times_its_keys_has_what_was_cached_in_its_picture()
    {
        const ushort Xrgb = 0x20;
        var instance = Native.freerdp_new();
        Assert.NotEqual(0, Native.freerdp_context_new(instance));
        Assert.NotEqual(0, UnconnectedGdi.Init(instance));
        var context = Native.Pointer(instance, Offsets.Context);
        var keys = new KeyTimer(new KeyToFrame(), seed: 1, TimeProvider.System, _ => { });
        using var recording = new ScreenRecording(decodesAtOnce: false);

        using (var receiver = new FrameReceiver(context, keys, recording))
        using (var pipeline = new DecodingPipeline(Native.Pointer(context, Offsets.Gdi)))
        {
            receiver.AttachPipeline(pipeline.Address);
            void Host(UpdateKind kind, nint message)
            {
                var callback = Native.Pointer(pipeline.Address, kind.Callback);
                Assert.Equal(kind.Success, Native.Call(callback, pipeline.Address, message));
            }

            Send(Host, Offsets.CreateSurface, Words(Surface, 64, 48, Xrgb));
            Send(Host, Offsets.MapSurfaceToOutput, Words(Surface, 0, 0, 0, 0, 0));
            Send(Host, Offsets.StartFrame, Words(0, 0, 1, 0));
            Send(Host, Offsets.SolidFill, Words(Surface, 0x3020, 0xFF10, 1), Words(0, 0, 16, 16));
            Send(Host, Offsets.SurfaceToCache, Words(Surface, 0, 0, 0, 0, 0, 0, 0, Slot, 0, 0, 16, 16, 0, 0, 0));
            Send(Host, Offsets.CacheToSurface, Words(Slot, Surface, 1, 0), Words(32, 0));
            Send(Host, Offsets.EndFrame, Words(1, 0));
            Assert.Null(recording.Save(_scratch["screen.png"]));
        }

        Native.gdi_free(instance);
        Native.freerdp_context_free(instance);
        Native.freerdp_free(instance);
        using var picture = SKBitmap.Decode(_scratch["screen.png"]);
        Assert.Equal(new SKColor(0x10, 0x30, 0x20), picture.GetPixel(40, 8));
    }

    [Fact]
    public void Nothing_is_kept_after_the_logon_unless_the_screen_was_asked_for()
    {
        using var usual = Begin(decodesAtOnce: false);
        using var kept = Begin(decodesAtOnce: true);

        Assert.Equal("the host drew nothing", kept.Save(_scratch["kept.png"]));
        Send(usual, Offsets.EndFrame, Words(1, 0));
        Send(kept, Offsets.EndFrame, Words(1, 0));

        usual.NoteLoggedOn();
        kept.NoteLoggedOn();

        Assert.Equal("its logon had succeeded", usual.Save(_scratch["usual.png"]));
        Assert.Null(kept.Save(_scratch["kept.png"]));
    }

    [Fact]
    public void A_host_that_draws_without_end_gives_no_stale_picture()
    {
        using var recording = Begin(decodesAtOnce: false);
        var rectangles = new byte[60_000 * Layouts.RectangleSize];

        for (var fill = 0; fill < 80; fill++)
            Send(recording, Offsets.SolidFill, Words(Surface, 0, 0, 60_000), rectangles);

        Assert.Contains("more than 32 MB", recording.Save(_scratch["screen.png"]));
    }

    private static ScreenRecording Begin(bool decodesAtOnce)
    {
        const ushort Xrgb = 0x20;
        var recording = new ScreenRecording(decodesAtOnce);
        recording.Restart(640, 480);
        Send(recording, Offsets.ResetGraphics, Words(64, 0, 48, 0, 0, 0, 0, 0), []);
        Send(recording, Offsets.CreateSurface, Words(Surface, 64, 48, Xrgb));
        Send(recording, Offsets.MapSurfaceToOutput, Words(Surface, 0, 0, 0, 0, 0));
        Send(recording, Offsets.StartFrame, Words(0, 0, 1, 0));
        return recording;
    }

    private static byte[] Words(params ushort[] words) => [.. words.SelectMany(BitConverter.GetBytes)];

    private static void Send(ScreenRecording recording, int callback, byte[] fields, byte[]? array = null) =>
        Send(recording.Add, callback, fields, array);

    /// <summary>As the library does, it takes its memory back after the call.</summary>
    /// <param name="array">What the message's last field points to.</param>
    private static void Send(Action<UpdateKind, nint> receive, int callback, byte[] fields, byte[]? array = null)
    {
        var arrayAt = fields.Length + (array is null ? 0 : nint.Size);
        var memory = GC.AllocateArray<byte>(arrayAt + (array?.Length ?? 0), pinned: true);
        var address = Marshal.UnsafeAddrOfPinnedArrayElement(memory, 0);
        fields.CopyTo(memory, 0);
        if (array is not null)
        {
            Marshal.WriteIntPtr(address, fields.Length, address + arrayAt);
            array.CopyTo(memory, arrayAt);
        }
        receive(UpdateKind.InPipelineAt(callback), address);
        Array.Clear(memory);
    }
}
