using ScottPlot;
using ScottPlot.Plottables;

namespace Harness.Reporting.Charts;

/// <summary>Charts that share it draw equal values equally long.</summary>
/// <param name="Longest">The end of the longest bar of them all.</param>
/// <param name="NameLetters">The room for the names.</param>
internal sealed record SharedScale(double Longest, int NameLetters);

/// <summary>
/// Bars that lie in rows, with names on the left and values on the right. Both stay readable at any width.
/// </summary>
internal sealed class BarRows(Chart chart)
{
    /// <summary>The names take at most this share of a chart's width.</summary>
    private const double NameShare = 0.38;

    private const int MarginPixels = 34;

    private readonly List<(double Row, string Name)> _names = [];
    private readonly List<(double End, string Text)> _values = [];
    private readonly List<(Text Label, double Length)> _inside = [];

    /// <summary>Rows count down from 0.</summary>
    public Bar Add(double row, double from, double to, Color color, double size = 0.7)
    {
        var bar = new Bar
        {
            Position = -row,
            ValueBase = from,
            Value = to,
            Orientation = Orientation.Horizontal,
            Size = size,
            FillColor = color,
            LineWidth = 0,
        };
        chart.Plot.Add.Bar(bar);
        return bar;
    }

    public void Name(double row, string name) => _names.Add((row, name));

    public void WriteAfter(double row, double end, string text)
    {
        Write(row, end, text, Alignment.MiddleLeft, Chart.Ink).OffsetX = 4;
        _values.Add((end, text));
    }

    /// <summary>It shows only where the bar is long enough.</summary>
    public void WriteInside(Bar bar, string text)
    {
        var color = bar.FillColor.Luminance < 0.5 ? Colors.White : Chart.Ink;
        var label = Write(-bar.Position, (bar.ValueBase + bar.Value) / 2, text, Alignment.MiddleCenter, color);
        _inside.Add((label, bar.Value - bar.ValueBase));
    }

    public Chart Finish(double rows, SharedScale? scale = null)
    {
        chart.Plot.Grid.YAxisStyle.IsVisible = false;
        chart.FitTo = width => FitLabels(width, rows, scale);
        return chart;
    }

    private void FitLabels(int width, double rows, SharedScale? scale)
    {
        const int SharedValueLetters = 12;
        var mostLetters = (int)(NameShare * width / Chart.LetterWidth);
        var nameLetters = Math.Min(mostLetters, scale?.NameLetters ?? _names.Max(each => each.Name.Length));
        var names = _names.Select(each => Shortened(each.Name, nameLetters));
        chart.Plot.Axes.Left.SetTicks([.. _names.Select(each => -each.Row)], [.. names]);
        if (scale is not null)
            chart.Plot.Axes.Left.LockSize((float)(Chart.LetterWidth * nameLetters) + 14);

        chart.NameWidth = Chart.LetterWidth * nameLetters;
        var dataWidth = width - MarginPixels - chart.NameWidth;

        // Where the axis must end, so that a text of this many letters fits after a bar.
        double RightFor(double end, int letters)
        {
            const double LeastBarShare = 0.2;
            var textShare = Chart.LetterWidth * (letters + 1) / dataWidth;
            return end / Math.Max(LeastBarShare, 1 - textShare);
        }

        var right = scale is { } shared
            ? RightFor(shared.Longest, SharedValueLetters)
            : _values.Select(value => RightFor(value.End, value.Text.Length)).DefaultIfEmpty().Max();
        right = right > 0 ? right : 1;
        chart.Plot.Axes.SetLimits(0, right, 0.4 - rows, 0.6);
        foreach (var (label, length) in _inside)
            label.IsVisible = length / right * dataWidth > Chart.LetterWidth * (label.LabelText.Length + 1);
    }

    private static string Shortened(string name, int letters) =>
        name.Length > letters ? name[..(letters - 1)] + "…" : name;

    private Text Write(double row, double x, string text, Alignment alignment, Color color)
    {
        var label = chart.Plot.Add.Text(text, x, -row);
        label.LabelAlignment = alignment;
        label.LabelFontSize = Chart.FontSize;
        label.LabelFontColor = color;
        return label;
    }
}
