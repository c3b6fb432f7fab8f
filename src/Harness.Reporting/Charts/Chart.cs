using Harness.Analysis;
using ScottPlot;
using ScottPlot.Plottables;
using ScottPlot.TickGenerators;

namespace Harness.Reporting.Charts;

/// <summary>A plot in the reports' style. Its colours stay apart for colour-blind readers, and its line patterns in grey print.</summary>
internal sealed class Chart
{
    public static readonly Color Blue = Color.FromHex("#0b62a4"),
        Orange = Color.FromHex("#d9730d"),
        Green = Color.FromHex("#00875f"),
        Red = Color.FromHex("#c22f2f"),
        Purple = Color.FromHex("#8e5bb5"),
        Sky = Color.FromHex("#56b4e9"),
        Grey = Color.FromHex("#6b7280"),
        Ink = Color.FromHex("#1f2937");

    private const int Sharpness = 2;
    private const int FontSize = 12;
    private static readonly Color[] Colors = [Blue, Orange, Green, Purple, Sky, Red, Grey];
    private static readonly LinePattern[] Patterns = [LinePattern.Solid, LinePattern.DenselyDashed, LinePattern.Dotted];

    static Chart()
    {
        Fonts.FontResolvers.Insert(0, new ChartFont());
        Fonts.Default = ChartFont.Name;
    }

    public Chart(string title, string across, string up, bool wide = true, bool legend = true)
    {
        (Title, Wide, Height) = (title, wide, wide ? 330 : 250);
        Plot.Grid.MajorLineColor = Color.FromHex("#eceef1");
        Plot.Axes.Color(Ink);
        Plot.Axes.Top.FrameLineStyle.Width = Plot.Axes.Right.FrameLineStyle.Width = 0;
        foreach (var (axis, label) in new (IAxis, string)[] { (Plot.Axes.Bottom, across), (Plot.Axes.Left, up) })
        {
            (axis.Label.Text, axis.Label.FontSize, axis.Label.Bold, axis.TickLabelStyle.FontSize) = (
                label,
                FontSize,
                false,
                FontSize - 1
            );
            (axis.MinorTickStyle.Length, axis.FrameLineStyle.Color) = (0, Grey);
            axis.TickGenerator = new NumericAutomatic
            {
                IntegerTicksOnly = label.EndsWith("sessions", StringComparison.OrdinalIgnoreCase),
                MinimumTickSpacing = 36,
                LabelFormatter = value => $"{value:#,0.###}",
            };
        }
        (Plot.Legend.FontSize, Plot.Legend.OutlineWidth, Plot.Legend.ShadowColor) = (
            FontSize - 1,
            0,
            ScottPlot.Colors.Transparent
        );
        (Plot.Legend.Orientation, Plot.Legend.InterItemPadding) = (Orientation.Horizontal, new PixelPadding(10, 2));
        // A legend with nothing in it has no size, and the whole chart then comes out blank.
        if (legend)
            Plot.ShowLegend(Edge.Top).Padding = new PixelPadding(0, 0, 6, 0);
    }

    public Plot Plot { get; } = new();

    public string Title { get; }

    public string Caption { get; set; } = "";

    public bool Wide { get; }

    public int Height { get; init; }

    private int Width => Wide ? 860 : 425;

    public static Color ColorOf(int series) => Colors[series % Colors.Length];

    /// <summary>Short runs read best in seconds, and real ones in minutes.</summary>
    public static (string Label, double Ms) TimeAxis(double lengthMs, string since = "run") =>
        lengthMs < 300_000 ? ($"Seconds into the {since}", 1000) : ($"Minutes into the {since}", 60_000);

    public Scatter Line(string label, IEnumerable<(double X, double Y)> points, int series)
    {
        var line = Plot.Add.Scatter(
            points.Select(point => new Coordinates(point.X, point.Y)).ToArray(),
            ColorOf(series)
        );
        (line.LegendText, line.LineWidth, line.LinePattern) = (label, 2, Patterns[series % Patterns.Length]);
        line.MarkerSize = line.Data.GetScatterPoints().Count == 1 ? 6 : 0;
        return line;
    }

    /// <summary>A bar for each label, made of layers that each have a value for every bar.</summary>
    public Chart Stack(string[] labels, IEnumerable<(string Name, Color Color, double[] Values)> layers)
    {
        var heights = new double[labels.Length];
        foreach (var (name, color, values) in layers)
        {
            Plot
                .Add.Bars(
                    values
                        .Select(
                            (value, i) =>
                                new Bar
                                {
                                    Position = i,
                                    ValueBase = heights[i],
                                    Value = heights[i] += value,
                                    FillColor = color,
                                    LineColor = ScottPlot.Colors.White,
                                    Size = 0.6,
                                }
                        )
                        .ToList()
                )
                .LegendText = name;
        }

        Plot.Axes.Bottom.SetTicks([.. labels.Select((_, i) => (double)i)], labels);
        Plot.Grid.XAxisStyle.IsVisible = false;
        var margin = Math.Max(0.6, (5 - labels.Length) / 2.0);
        FromZero().Plot.Axes.SetLimitsX(-margin, labels.Length - 1 + margin);
        return this;
    }

    public void Level(string label, double ms, Color color) =>
        Plot.Add.HorizontalLine(ms, 1.5f, color, LinePattern.Dashed).LegendText = $"{label} {Say.Time(ms)}";

    /// <summary>Both axes start at zero, so that no difference looks larger than it is.</summary>
    public Chart FromZero(double? top = null, double? right = null)
    {
        Plot.Axes.Margins(0.02, 0.12);
        var limits = Plot.Axes.GetLimits();
        Plot.Axes.SetLimits(0, right ?? limits.Right, 0, top ?? (limits.Top > 0 ? limits.Top : 1));
        return this;
    }

    public void MarkSimulated() => Plot.Axes.Bottom.Label.Text += " (simulated)";

    public byte[] Png()
    {
        Plot.ScaleFactor = Sharpness;
        return Plot.GetImageBytes(Sharpness * Width, Sharpness * Height, ImageFormat.Png);
    }

    /// <summary>Its text stays text, so a viewer without our font needs another.</summary>
    public string Svg()
    {
        // Skia cannot write dashes into an SVG, and complains on the console.
        var lines = Plot.GetPlottables().OfType<IHasLine>().Select(line => (Line: line, line.LinePattern)).ToList();
        lines.ForEach(each => each.Line.LinePattern = LinePattern.Solid);
        Plot.ScaleFactor = 1;
        var svg = Plot.GetSvgXml(Width, Height);
        lines.ForEach(each => each.Line.LinePattern = each.LinePattern);
        return svg.Replace(
            $"font-family=\"{ChartFont.Name}",
            $"font-family=\"{ChartFont.Name}, sans-serif",
            StringComparison.Ordinal
        );
    }
}
