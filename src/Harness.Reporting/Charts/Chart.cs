using Harness.Analysis;
using ScottPlot;
using ScottPlot.Plottables;
using ScottPlot.TickGenerators;
using SkiaSharp;

namespace Harness.Reporting.Charts;

/// <summary>
/// A plot in the reports' style. Its colours stay apart for colour-blind readers, and its line patterns in grey print.
/// </summary>
internal sealed class Chart
{
    public const int FontSize = 12;

    /// <summary>The width of an average letter, in pixels.</summary>
    public const double LetterWidth = 6.8;

    /// <summary>The top of an axis of percentages. It leaves room for a line at 100%.</summary>
    public const double TopOfPercent = 104;

    public static readonly Color Blue = Color.FromHex("#0b62a4");
    public static readonly Color Orange = Color.FromHex("#d9730d");
    public static readonly Color Green = Color.FromHex("#00875f");
    public static readonly Color Red = Color.FromHex("#c22f2f");
    public static readonly Color Purple = Color.FromHex("#8e5bb5");
    public static readonly Color Sky = Color.FromHex("#56b4e9");
    public static readonly Color Grey = Color.FromHex("#6b7280");
    public static readonly Color Ink = Color.FromHex("#1f2937");

    private const int PixelDensity = 2;

    private const int PngCompressionLevel = 6;
    private const int WideWidth = 860;
    private const int HalfWidth = 400;
    private const int PhoneWidth = 366;
    private const int LegendLineHeight = 18;
    private const int LegendSymbolWidth = 50;

    private static readonly Color[] Colors = [Blue, Orange, Green, Purple, Sky, Red, Grey];

    private static readonly LinePattern[] Patterns =
    [
        LinePattern.Solid,
        new([8, 4], 0, "Dashes"),
        new([2, 3], 0, "Dots"),
        new([11, 3, 2, 3], 0, "Dash and dot"),
        new([17, 5], 0, "Long dashes"),
        new([9, 3, 2, 3, 2, 3], 0, "Dash and two dots"),
        new([4, 7], 0, "Sparse dashes"),
    ];

    private static readonly MarkerShape[] Shapes =
    [
        MarkerShape.FilledCircle,
        MarkerShape.OpenSquare,
        MarkerShape.FilledTriangleUp,
        MarkerShape.OpenDiamond,
        MarkerShape.FilledSquare,
        MarkerShape.OpenCircle,
        MarkerShape.Eks,
        MarkerShape.FilledTriangleDown,
    ];

    private ChartPicture? _picture;
    private ChartPicture? _narrowPicture;

    static Chart()
    {
        Fonts.FontResolvers.Insert(0, new ChartFont());
        Fonts.Default = ChartFont.Name;
    }

    public Chart(string title, string xLabel, string yLabel, bool wide = true, bool legend = true)
    {
        Title = title;
        Wide = wide;
        Height = wide ? 330 : 250;
        Plot.Grid.MajorLineColor = Color.FromHex("#eceef1");
        Plot.Axes.Color(Ink);
        Plot.Axes.Top.FrameLineStyle.Width = 0;
        Plot.Axes.Right.FrameLineStyle.Width = 0;
        Style(Plot.Axes.Bottom, xLabel);
        Style(Plot.Axes.Left, yLabel);

        Plot.Legend.FontSize = FontSize;
        Plot.Legend.OutlineWidth = 0;
        Plot.Legend.ShadowColor = ScottPlot.Colors.Transparent;
        Plot.Legend.SymbolWidth = 32;
        Plot.Legend.InterItemPadding = new PixelPadding(10, 2);
        // A legend with nothing in it has no size, and the whole chart then comes out blank.
        if (legend)
            Plot.ShowLegend(Edge.Top).Padding = new PixelPadding(0, 0, 6, 0);
    }

    public Plot Plot { get; } = new();

    public string Title { get; }

    public string Caption { get; set; } = "";

    public bool Wide { get; }

    public int Height { get; init; }

    /// <summary>Called with the width in pixels before each drawing, to fit the labels to it.</summary>
    public Action<int>? FitTo { get; set; }

    /// <summary>The width of the names on the left, in pixels. The legend has only the room beside them.</summary>
    public double NameWidth { get; set; }

    /// <summary>What a reader sees on pointing at the chart, from left to right.</summary>
    public IReadOnlyList<Readout> Readouts { get; private set; } = [];

    private int Width => Wide ? WideWidth : HalfWidth;

    public static Color ColorOf(int series) => Colors[series % Colors.Length];

    /// <summary>Short runs read best in seconds, and real ones in minutes.</summary>
    public static (string Label, double Ms) TimeAxis(double lengthMs, string since = "run")
    {
        const double FiveMinutesMs = 300_000;
        return lengthMs < FiveMinutesMs ? ($"Seconds into the {since}", 1000) : ($"Minutes into the {since}", 60_000);
    }

    public Scatter Line(string label, IEnumerable<(double X, double Y)> points, int series)
    {
        var coordinates = points.Select(point => new Coordinates(point.X, point.Y)).ToArray();
        var line = Plot.Add.Scatter(coordinates, ColorOf(series));
        line.LegendText = label;
        line.LineWidth = 2;
        line.LinePattern = Patterns[series % Patterns.Length];
        line.MarkerSize = coordinates.Length == 1 ? 6 : 0;
        return line;
    }

    /// <summary>For one of several configurations: a line with a few marks of a shape of its own.</summary>
    public Scatter MarkedLine(string label, IEnumerable<(double X, double Y)> points, int series)
    {
        const int Marks = 5;
        const int MarkSize = 8;
        var all = points.ToList();
        var line = Line("", all, series);

        // Each series marks other points, so that the marks of close lines do not hide each other.
        var every = Math.Max(1, all.Count / Marks);
        var marked = all.Where((_, i) => i % every == series % every)
            .Select(point => new Coordinates(point.X, point.Y));
        var marks = Plot.Add.Markers(marked.ToArray(), Shapes[series % Shapes.Length], MarkSize, ColorOf(series));
        marks.MarkerLineWidth = 1.5f;
        var item = new LegendItem
        {
            LabelText = label,
            LineStyle = line.LineStyle,
            MarkerStyle = marks.MarkerStyle,
        };
        Plot.Legend.ManualItems.Add(item);
        return line;
    }

    public void Level(string label, double ms, Color color) => Level(label, ms, color, ms);

    /// <param name="height">Where the time lies on the axis.</param>
    public void Level(string label, double ms, Color color, double height) =>
        Plot.Add.HorizontalLine(height, 1.5f, color, LinePattern.Dashed).LegendText = $"{label} {Say.Time(ms)}";

    /// <summary>Both axes start at zero, so that no difference looks larger than it is.</summary>
    public Chart FromZero(double? top = null, double? right = null)
    {
        const double RoomAbove = 1.1;
        Plot.Axes.Margins(0.02, 0);
        var limits = Plot.Axes.GetLimits();
        var aboveAll = limits.Top > 0 ? RoomAbove * limits.Top : 1;
        Plot.Axes.SetLimits(0, right ?? limits.Right, 0, top ?? aboveAll);
        return this;
    }

    /// <summary>Call it once the axes have their limits.</summary>
    /// <param name="stretches">Along the horizontal axis, in order and without overlaps.</param>
    public void ReadOut(IEnumerable<(double From, double To, string Text)> stretches)
    {
        var limits = Plot.Axes.GetLimits();
        double Percent(double x) => Math.Round(100 * Math.Clamp((x - limits.Left) / limits.HorizontalSpan, 0, 1), 2);

        var readouts = new List<Readout>();
        var end = 0.0;
        foreach (var (from, to, text) in stretches)
        {
            var gap = Math.Round(Percent(from) - end, 2);
            var width = Math.Round(Percent(to) - Percent(from), 2);
            readouts.Add(new Readout(gap, width, text));
            end = Percent(to);
        }
        Readouts = readouts;
    }

    public void MarkSimulated() => Plot.Axes.Bottom.Label.Text += " (simulated)";

    public ChartPicture Picture() => _picture ??= Draw(Width);

    /// <summary>For a phone, where the wide picture's text would be too small to read.</summary>
    public ChartPicture NarrowPicture() => _narrowPicture ??= Draw(PhoneWidth);

    /// <summary>Its text stays text, so a viewer without our font needs another.</summary>
    public string Svg()
    {
        // Skia cannot write dashes into an SVG, and complains on the console.
        var lines = Plot.GetPlottables().OfType<IHasLine>().Select(line => (Line: line, line.LinePattern)).ToList();
        lines.ForEach(each => each.Line.LinePattern = LinePattern.Solid);
        Plot.ScaleFactor = 1;
        var svg = Plot.GetSvgXml(Width, FitToWidth(Width));
        lines.ForEach(each => each.Line.LinePattern = each.LinePattern);
        return svg.Replace(
            $"font-family=\"{ChartFont.Name}",
            $"font-family=\"{ChartFont.Name}, sans-serif",
            StringComparison.Ordinal
        );
    }

    private static void Style(IAxis axis, string label)
    {
        axis.Label.Text = label;
        axis.Label.FontSize = FontSize;
        axis.Label.Bold = false;
        axis.TickLabelStyle.FontSize = FontSize;
        axis.MinorTickStyle.Length = 0;
        axis.FrameLineStyle.Color = Grey;
        axis.TickGenerator = new NumericAutomatic
        {
            IntegerTicksOnly = label.EndsWith("sessions", StringComparison.OrdinalIgnoreCase),
            MinimumTickSpacing = 36,
            LabelFormatter = value => $"{value:#,0.###}",
        };
    }

    private ChartPicture Draw(int width)
    {
        var height = FitToWidth(width);
        Plot.ScaleFactor = PixelDensity;
        var size = new SKImageInfo(PixelDensity * width, PixelDensity * height, SKColorType.Rgba8888);
        using var surface = SKSurface.Create(size);
        Plot.Render(surface);

        // Skia would try five filters on every row. A chart's flat colours pack better with none, and sooner.
        var encoding = new SKPngEncoderOptions(SKPngEncoderFilterFlags.None, PngCompressionLevel);
        using var pixels = surface.PeekPixels();
        using var png = pixels.Encode(encoding) ?? throw new InvalidOperationException("Skia could not write a PNG.");
        return new ChartPicture(png.ToArray(), width, height, Plot.LastRender.DataRect);
    }

    /// <returns>The height, with room for a legend that does not fit on one line.</returns>
    private int FitToWidth(int width)
    {
        const int AxisWidth = 70;
        FitTo?.Invoke(width);
        var ofLines = Plot.GetPlottables().SelectMany(plottable => plottable.LegendItems);
        var items = ofLines
            .Concat(Plot.Legend.ManualItems)
            .Where(item => !string.IsNullOrEmpty(item.LabelText))
            .ToArray();
        var lineWidth = items.Sum(item => LegendSymbolWidth + (LetterWidth * item.LabelText.Length));
        var fitsOneLine = lineWidth <= width - AxisWidth - NameWidth;
        Plot.Legend.Orientation = fitsOneLine ? Orientation.Horizontal : Orientation.Vertical;
        return fitsOneLine ? Height : Height + (LegendLineHeight * (items.Length - 1));
    }
}
