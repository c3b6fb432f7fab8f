using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp.Checks;

/// <summary>
/// Draws a square in each way that a host can, and looks at the pixels. The messages are copied as a recording copies
/// them, so this tries <see cref="Layouts"/> as well as the places of the callbacks.
/// </summary>
internal sealed class DrawingCheck(ScreenDecoder decoder)
{
    private const ushort Side = 16;
    private const ushort ScreenSide = 64;
    private const byte BitsPerPixel = 32;
    private const uint SquareBytes = Side * Side * sizeof(uint);

    private static readonly Rectangle16 Square = new(0, 0, Side, Side);

    /// <summary>A decoder that does not fit is not freed, because freeing it could crash.</summary>
    public static void Run()
    {
        var decoder = new ScreenDecoder(ScreenSide, ScreenSide);
        if (!UpdateKind.All.All(kind => Addresses.IsInALibrary(decoder.CallbackOf(kind))))
            throw new LibraryMisfitException("its callbacks for drawing are not in the usual places");

        var check = new DrawingCheck(decoder);
        check.DrawBitmap(0x102030);
        check.DrawSurfaceBits(0x405060);
        check.CreateSurface();
        check.DrawSurfaceCommand(0x708090);
        check.FillMoveAndPaste(0xA0B0C0);
        decoder.Dispose();
    }

    private static TrialMessage Pixels(uint colour) =>
        TrialMessage.Of(Enumerable.Repeat(0xFF000000 | colour, Side * Side).ToArray());

    private void DrawBitmap(uint colour)
    {
        var bitmap = new TrialMessage(Layouts.BitmapSize)
            .With<uint>(CheckOffsets.BitmapRight, Side - 1)
            .With<uint>(CheckOffsets.BitmapBottom, Side - 1)
            .With<uint>(CheckOffsets.BitmapWidth, Side)
            .With<uint>(CheckOffsets.BitmapHeight, Side)
            .With<uint>(CheckOffsets.BitmapDepth, BitsPerPixel)
            .With(Layouts.BitmapLength, SquareBytes)
            .WithPointer(Layouts.BitmapData, Pixels(colour));
        var update = new TrialMessage(Layouts.BitmapsSize)
            .With<uint>(Layouts.BitmapCount, 1)
            .WithPointer(Layouts.Bitmaps, bitmap);
        Draw(UpdateKind.Bitmaps, update);
        Expect(colour, left: 0, "BitmapUpdate");
    }

    private void DrawSurfaceBits(uint colour)
    {
        var bits = new TrialMessage(Layouts.BitsSize)
            .With<uint>(CheckOffsets.BitsRight, Side)
            .With<uint>(CheckOffsets.BitsBottom, Side)
            .With(CheckOffsets.BitsDepth, BitsPerPixel)
            .With(CheckOffsets.BitsWidth, Side)
            .With(CheckOffsets.BitsHeight, Side)
            .With(Layouts.BitsLength, SquareBytes)
            .WithPointer(Layouts.BitsData, Pixels(colour));
        Draw(UpdateKind.SurfaceBits, bits);
        Expect(colour, left: 0, "SurfaceBits");
    }

    private void CreateSurface()
    {
        var surface = new TrialMessage(Layouts.CreateSurfaceSize)
            .With(CheckOffsets.SurfaceWidth, ScreenSide)
            .With(CheckOffsets.SurfaceHeight, ScreenSide)
            .With(CheckOffsets.SurfaceFormat, RdpConstants.GFX_PIXEL_FORMAT_XRGB_8888);
        DrawFrame(Offsets.CreateSurface, surface);
        DrawFrame(Offsets.MapSurfaceToOutput, new TrialMessage(Layouts.MapSurfaceToOutputSize));
    }

    private void DrawSurfaceCommand(uint colour)
    {
        var command = new TrialMessage(Layouts.CommandSize)
            .With(CheckOffsets.CommandFormat, RdpConstants.PIXEL_FORMAT_BGRX32)
            .With<uint>(CheckOffsets.CommandRight, Side)
            .With<uint>(CheckOffsets.CommandBottom, Side)
            .With<uint>(CheckOffsets.CommandWidth, Side)
            .With<uint>(CheckOffsets.CommandHeight, Side)
            .With(Layouts.CommandLength, SquareBytes)
            .WithPointer(Layouts.CommandData, Pixels(colour));
        DrawFrame(Offsets.SurfaceCommand, command);
        Expect(colour, left: 0, "SurfaceCommand");
    }

    private void FillMoveAndPaste(uint colour)
    {
        var fill = new TrialMessage(Layouts.FillSize)
            .With(CheckOffsets.FillColour, colour)
            .With<ushort>(Layouts.FillCount, 1)
            .WithPointer(Layouts.FillRectangles, TrialMessage.Of(Square));
        DrawFrame(Offsets.SolidFill, fill);
        Expect(colour, left: 0, "SolidFill");

        var move = new TrialMessage(Layouts.MoveSize)
            .With(CheckOffsets.MoveSource, Square)
            .With<ushort>(Layouts.MoveCount, 1)
            .WithPointer(Layouts.MovePoints, TrialMessage.Of<ushort>(Side, 0));
        DrawFrame(Offsets.SurfaceToSurface, move);
        Expect(colour, left: Side, "SurfaceToSurface");

        var cache = new TrialMessage(Layouts.SurfaceToCacheSize).With(CheckOffsets.CacheSource, Square);
        var paste = new TrialMessage(Layouts.PasteSize)
            .With<ushort>(Layouts.PasteCount, 1)
            .WithPointer(Layouts.PastePoints, TrialMessage.Of<ushort>(2 * Side, 0));
        DrawFrame(Offsets.SurfaceToCache, cache);
        DrawFrame(Offsets.CacheToSurface, paste);
        Expect(colour, left: 2 * Side, "CacheToSurface");
    }

    private void DrawFrame(int callback, TrialMessage message)
    {
        Draw(UpdateKind.InPipelineAt(Offsets.StartFrame), new TrialMessage(Layouts.StartFrameSize));
        Draw(UpdateKind.InPipelineAt(callback), message);
        Draw(UpdateKind.EndFrame, new TrialMessage(Layouts.EndFrameSize));
    }

    private void Draw(UpdateKind kind, TrialMessage message)
    {
        using var copies = new NativeCopies();
        var copy = copies.Add(message.Address, kind.Message);
        GC.KeepAlive(message);
        decoder.Draw(kind, copy);
    }

    private void Expect(uint colour, int left, string callback)
    {
        if (decoder.ColourAt(left + (Side / 2), Side / 2) != colour)
            throw new LibraryMisfitException($"its {callback} drew a test picture wrongly");
    }

    [StructLayout(LayoutKind.Sequential)]
    private readonly record struct Rectangle16(ushort Left, ushort Top, ushort Right, ushort Bottom);
}
