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
        var assembly = new AssemblyLoadContext(Name).LoadFromStream(package);
        using var reader = new BinaryReader(assembly.GetManifestResourceStream("!AvaloniaResources")!);

        var indexSize = reader.ReadInt32();
        _ = reader.ReadInt32(); // The version of the index.
        var count = reader.ReadInt32();
        for (var i = 0; i < count; i++)
        {
            var path = reader.ReadString();
            var offset = reader.ReadInt32();
            var size = reader.ReadInt32();
            if (!path.EndsWith(file, StringComparison.Ordinal))
                continue;

            reader.BaseStream.Position = sizeof(int) + indexSize + offset;
            return SKTypeface.FromData(SKData.CreateCopy(reader.ReadBytes(size)));
        }
        throw new InvalidOperationException($"The font's package has no {file}.");
    }
}
