using Harness.Analysis;
using Harness.Analysis.Comparisons;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>A bar for each configuration, with its interval, and a dot for each run so that nobody has to take the interval on trust.</summary>
internal static class BarCharts
{
    public const string CapacityTitle = "Where each configuration saturates";
    private const int LongestLabel = 28;

    public static Chart Capacity(Comparison comparison)
    {
        var chart = Draw(
            CapacityTitle,
            "Sessions",
            wide: true,
            [
                .. comparison.Configurations.Select(each => new Row(
                    each.Name,
                    each.Capacity.Sessions,
                    each.Capacity.Low,
                    each.Capacity.High,
                    [
                        .. each
                            .Runs.Where(run => run.Capacity.Sessions is not null)
                            .Select(run => (run.Capacity.Sessions!.Value, !run.Capacity.Reached)),
                    ],
                    (each.Capacity.Reached ? "" : "at least ") + Say.Load(each.Capacity.Sessions)
                )),
            ]
        );
        chart.Caption =
            "Higher is better. Each dot is a run, and the line is the 95% interval across runs."
            + (
                comparison.Configurations.Any(each => each.Capacity is { Reached: false, Sessions: not null })
                    ? " A ring is a run that never saturated."
                    : ""
            );
        return chart;
    }

    /// <param name="figures">One figure, for each configuration that has a ratio on it.</param>
    public static Chart Relative(Comparison comparison, IReadOnlyList<FigureComparison> figures)
    {
        var (figure, whole) = (figures[0].Figure, figures[0].ReferenceValue!.Value / 100);
        Row RowOf(string name, double? ratio, double? low, double? high) =>
            new(
                name,
                100 * ratio,
                100 * low,
                100 * high,
                [
                    .. comparison
                        .Configurations.First(each => each.Name == name)
                        .Runs.SelectMany(run => run.Readings)
                        .Where(reading => reading.Figure.Metric == figure.Metric)
                        .Select(reading => (reading.Value / whole, reading.LowerBound)),
                ],
                $"{Say.OfReference(ratio)}%"
            );
        return Draw(
            figure.Title,
            $"% of the reference{(figure.Better is { } better ? $"; {better.ToString().ToLowerInvariant()} is better" : "")}",
            wide: false,
            [
                RowOf(comparison.Reference, 1, null, null),
                .. figures.Select(each => RowOf(each.Configuration, each.Ratio, each.Low, each.High)),
            ],
            name => comparison.Configurations.ToList().FindIndex(each => each.Name == name)
        );
    }

    private static Chart Draw(string title, string axis, bool wide, List<Row> rows, Func<string, int>? seriesOf = null)
    {
        var chart = new Chart(title, axis, "", wide, legend: false) { Height = 70 + (34 * rows.Count) };
        var plot = chart.Plot;
        // An interval from three scattered runs can be enormous, and must not squeeze the bars out of sight.
        var largest = rows.SelectMany(row => row.Runs.Select(run => run.Value).Append(row.Value ?? 0)).Max();
        var right = Math.Max(largest, Math.Min(2 * largest, rows.Max(row => row.High) ?? 0));
        foreach (var (row, i) in rows.Select((row, i) => (row, i)).Where(each => each.row.Value is not null))
        {
            var color = Chart.ColorOf(seriesOf?.Invoke(row.Name) ?? i);
            plot.Add.Bar(
                new Bar
                {
                    Position = -i,
                    Value = row.Value!.Value,
                    Orientation = Orientation.Horizontal,
                    Size = 0.66,
                    FillColor = color.WithAlpha(0.4),
                    LineWidth = 0,
                }
            );
            if (row is { Low: { } low, High: { } high })
            {
                foreach (
                    var (x1, y1, x2, y2) in new[]
                    {
                        (low, 0, Math.Min(high, right), 0),
                        (low, -0.12, low, 0.12),
                        (high, -0.12, high, 0.12),
                    }.Where(line => line.Item1 <= right)
                )
                {
                    plot.Add.Line(x1, y1 - i, x2, y2 - i).LineStyle = new LineStyle { Width = 1.5f, Color = Chart.Ink };
                }
            }
            foreach (var ((value, bound), n) in row.Runs.Select((run, n) => (run, n)))
            {
                plot.Add.Marker(
                    value,
                    -i + (0.44 * ((n + 0.5) / row.Runs.Count - 0.5)),
                    bound ? MarkerShape.OpenCircle : MarkerShape.FilledCircle,
                    5.5f,
                    color
                );
            }

            var label = plot.Add.Text(row.Text, 1.03 * right, -i);
            (label.LabelAlignment, label.LabelFontSize, label.LabelFontColor) = (Alignment.MiddleLeft, 12, Chart.Ink);
        }
        plot.Axes.Left.SetTicks(
            [.. rows.Select((_, i) => (double)-i)],
            [.. rows.Select(row => row.Name.Length > LongestLabel ? row.Name[..LongestLabel] + "..." : row.Name)]
        );
        plot.Grid.YAxisStyle.IsVisible = false;
        plot.Axes.SetLimits(0, (wide ? 1.16 : 1.24) * Math.Max(right, 1), 0.4 - rows.Count, 0.6);
        return chart;
    }

    private sealed record Row(
        string Name,
        double? Value,
        double? Low,
        double? High,
        IReadOnlyList<(double Value, bool LowerBound)> Runs,
        string Text
    );
}
