using System.Runtime.Loader;
using ScottPlot;
using SkiaSharp;

namespace Harness.Reporting.Charts;

/// <summary>The font that we bring along, so that charts have their text, and look the same, on any machine.</summary>
internal sealed class ChartFont : IFontResolver
{
    public const string Name = "Inter";
    private readonly SKTypeface _typeface = Unpack("Inter-Regular.ttf");

    public SKTypeface CreateTypeface(string fontName, bool bold, bool italic) => _typeface;

    public SKTypeface CreateTypeface(string fontName, FontWeight weight, FontSlant slant, FontSpacing width) =>
        _typeface;

    /// <summary>The package's one resource is an index of path, offset and size, and then the files.</summary>
    private static SKTypeface Unpack(string file)
    {
        using var package = typeof(ChartFont).Assembly.GetManifestResourceStream("inter")!;
        using var reader = new BinaryReader(
            new AssemblyLoadContext(Name).LoadFromStream(package).GetManifestResourceStream("!AvaloniaResources")!
        );
        var indexSize = reader.ReadInt32();
        _ = reader.ReadInt32();
        var count = reader.ReadInt32();
        var (_, offset, size) = Enumerable
            .Range(0, count)
            .Select(_ => (Path: reader.ReadString(), reader.ReadInt32(), reader.ReadInt32()))
            .First(entry => entry.Path.EndsWith(file, StringComparison.Ordinal));
        reader.BaseStream.Position = sizeof(int) + indexSize + offset;
        return SKTypeface.FromData(SKData.CreateCopy(reader.ReadBytes(size)));
    }
}
