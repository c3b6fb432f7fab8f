using System.Runtime.InteropServices;
using Harness.Protocol.Files;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>
/// Draws a host's updates, with an instance of the library that is never connected. No session is touched by what it
/// does.
/// </summary>
internal sealed unsafe class ScreenDecoder : IDisposable
{
    private readonly nint _instance = freerdp_new();
    private readonly nint _context;
    private readonly DecodingPipeline _pipeline;

    public ScreenDecoder(uint width, uint height)
    {
        Require(freerdp_context_new(_instance) != 0);
        _context = Pointer(_instance, Offsets.Context);
        Require(TrySet(_context, SettingName.DesktopWidth, width));
        Require(TrySet(_context, SettingName.DesktopHeight, height));
        Require(TrySet(_context, SettingName.ThreadingFlags, RdpConstants.THREADING_FLAGS_DISABLE_THREADS));

        // The library makes its codecs while it connects, which this instance never does.
        var codecs = Codecs.New(_context);
        Pointer(_context, Offsets.Codecs) = codecs;
        Require(freerdp_client_codecs_prepare(codecs, RdpConstants.FREERDP_CODEC_ALL, width, height) != 0);

        Require(UnconnectedGdi.Init(_instance) != 0);
        Pointer(Updates, Offsets.DesktopResize) = (nint)(delegate* unmanaged<nint, int>)&Resized;
        _pipeline = new DecodingPipeline(Gdi);
    }

    private nint Gdi => Pointer(_context, Offsets.Gdi);

    private nint Updates => Pointer(_context, Offsets.Update);

    /// <summary>An update that cannot be decoded leaves its part of the screen as it was.</summary>
    public void Draw(UpdateKind kind, nint message)
    {
        var owner = kind.IsPipeline ? _pipeline.Address : _context;
        _ = Call(CallbackOf(kind), owner, message);
    }

    public nint CallbackOf(UpdateKind kind) => Pointer(kind.IsPipeline ? _pipeline.Address : Updates, kind.Callback);

    /// <returns>0xRRGGBB.</returns>
    public uint ColourAt(int x, int y)
    {
        var row = Pointer(Gdi, Offsets.Pixels) + (y * (int)UInt32At(Gdi, Offsets.Stride));
        return UInt32At(row, x * sizeof(uint)) & 0xFFFFFF;
    }

    public bool TrySave(string png) =>
        PngFile.TryWrite(
            png,
            Pointer(Gdi, Offsets.Pixels),
            (int)UInt32At(Gdi, Offsets.Width),
            (int)UInt32At(Gdi, Offsets.Height),
            (int)UInt32At(Gdi, Offsets.Stride)
        );

    public void Dispose()
    {
        _pipeline.Dispose();
        gdi_free(_instance);
        Codecs.Free(Pointer(_context, Offsets.Codecs));
        Pointer(_context, Offsets.Codecs) = 0;
        freerdp_context_free(_instance);
        freerdp_free(_instance);
    }

    private static void Require(bool hasSucceeded)
    {
        if (!hasSucceeded)
            throw new InsufficientMemoryException("FreeRDP could not set up a decoder.");
    }

    [UnmanagedCallersOnly]
    private static int Resized(nint context) =>
        gdi_resize(
            Pointer(context, Offsets.Gdi),
            Setting(context, SettingName.DesktopWidth),
            Setting(context, SettingName.DesktopHeight)
        );
}
