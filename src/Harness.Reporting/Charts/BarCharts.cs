using Harness.Analysis;
using Harness.Analysis.Comparisons;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>
/// A bar for each configuration, with its interval, and a dot for each run so that nobody has to take the interval on
/// trust.
/// </summary>
internal static class BarCharts
{
    public const string CapacityTitle = "Where each configuration saturates";

    public static Chart Capacity(Comparison comparison)
    {
        var chart = Draw(CapacityTitle, "Sessions", wide: true, [.. comparison.Configurations.Select(CapacityRow)]);
        chart.Caption = "Higher is better. Each dot is a run, and the line is the 95% interval across runs.";
        if (comparison.Configurations.Any(each => each.Capacity is { Reached: false, Sessions: not null }))
            chart.Caption += " A ring is a run that never saturated.";
        return chart;
    }

    /// <param name="figures">One figure, for each configuration that has a ratio on it.</param>
    public static Chart Relative(Comparison comparison, IReadOnlyList<FigureComparison> figures)
    {
        var figure = figures[0].Figure;
        var onePercent = figures[0].ReferenceValue!.Value / 100;
        var configurations = comparison.Configurations.ToList();

        Row RowOf(string name, double? ratio, double? low, double? high)
        {
            var runs = configurations
                .First(each => each.Name == name)
                .Runs.SelectMany(run => run.Readings)
                .Where(reading => reading.Figure.Metric == figure.Metric)
                .Select(reading => (reading.Value / onePercent, reading.LowerBound));
            return new Row(name, 100 * ratio, 100 * low, 100 * high, [.. runs], $"{Say.OfReference(ratio)}%");
        }

        var axis = "% of the reference";
        if (figure.Better is { } better)
            axis += $"; {better.ToString().ToLowerInvariant()} is better";

        List<Row> rows =
        [
            RowOf(comparison.Reference, ratio: 1, low: null, high: null),
            .. figures.Select(each => RowOf(each.Configuration, each.Ratio, each.Low, each.High)),
        ];
        return Draw(figure.Title, axis, wide: false, rows, name => configurations.FindIndex(each => each.Name == name));
    }

    private static Row CapacityRow(ConfigurationResult configuration)
    {
        var capacity = configuration.Capacity;
        var runs = configuration
            .Runs.Where(run => run.Capacity.Sessions is not null)
            .Select(run => (run.Capacity.Sessions!.Value, LowerBound: !run.Capacity.Reached));
        var text = (capacity.Reached ? "" : "at least ") + Say.Load(capacity.Sessions);
        return new Row(configuration.Name, capacity.Sessions, capacity.Low, capacity.High, [.. runs], text);
    }

    private static Chart Draw(string title, string axis, bool wide, List<Row> rows, Func<string, int>? seriesOf = null)
    {
        var chart = new Chart(title, axis, "", wide, legend: false) { Height = 70 + (34 * rows.Count) };
        var bars = new BarRows(chart);
        // An interval from three scattered runs can be enormous, and must not squeeze the bars out of sight.
        var largest = rows.SelectMany(row => row.Runs.Select(run => run.Value).Append(row.Value ?? 0)).Max();
        var right = Math.Max(largest, Math.Min(2 * largest, rows.Max(row => row.High) ?? 0));
        for (var i = 0; i < rows.Count; i++)
        {
            var row = rows[i];
            bars.Name(i, row.Name);
            if (row.Value is not { } value)
                continue;
            var color = Chart.ColorOf(seriesOf?.Invoke(row.Name) ?? i);
            bars.Add(i, 0, value, color.WithAlpha(0.4));
            DrawInterval(chart.Plot, row, -i, right);
            DrawRuns(chart.Plot, row, -i, color);
            bars.WriteAfter(i, 1.02 * right, row.Text);
        }
        return bars.Finish(rows.Count);
    }

    private static void DrawInterval(Plot plot, Row row, double y, double right)
    {
        const double HalfCap = 0.12;
        if (row is not { Low: { } low, High: { } high } || low > right)
            return;
        var style = new LineStyle { Width = 1.5f, Color = Chart.Ink };
        plot.Add.Line(low, y, Math.Min(high, right), y).LineStyle = style;
        foreach (var end in new[] { low, high }.Where(end => end <= right))
            plot.Add.Line(end, y - HalfCap, end, y + HalfCap).LineStyle = style;
    }

    private static void DrawRuns(Plot plot, Row row, double y, Color color)
    {
        const double Scatter = 0.44;
        for (var n = 0; n < row.Runs.Count; n++)
        {
            var (value, isLowerBound) = row.Runs[n];
            var offset = Scatter * (((n + 0.5) / row.Runs.Count) - 0.5);
            var shape = isLowerBound ? MarkerShape.OpenCircle : MarkerShape.FilledCircle;
            plot.Add.Marker(value, y + offset, shape, size: 5.5f, color);
        }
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
