using Harness.Analysis.Trends;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>One figure over time: its points, the level that was fitted to them, and its changes.</summary>
internal static class TrendChart
{
    private const int PixelsPerTick = 110;

    public static Chart Of(HistorySeries series, Trend trend, bool wide)
    {
        var figure = trend.Figure;
        var points = series.Points.Where(point => point.ReadingOf(figure.Metric) is not null).ToList();
        var start = series.Points[0].At;
        double X(DateTimeOffset at) => (at - start).TotalDays;

        var unit = figure.Unit == "" ? figure.Label : figure.Unit;
        var chart = new Chart(Analysis.Say.Capital(figure.Label), "Date", unit, wide) { Height = 250 };
        foreach (var change in trend.Changes.Where(change => change.Kind == ChangeKind.Step))
            chart.Plot.Add.VerticalLine(X(change.At), 1, change.Open ? Chart.Red : Chart.Grey);
        if (trend.Reference is { } reference)
            chart.Plot.Add.HorizontalLine(reference, 1.5f, Chart.Green, LinePattern.Dotted).LegendText = "Reference";
        if (trend.Levels.Count > 1)
        {
            var level = chart.Line("Level", trend.Levels.Select(each => (X(each.At), each.Value)), series: 1);
            if (trend.Changes.All(change => change.Kind == ChangeKind.Step))
                level.ConnectStyle = ConnectStyle.StepHorizontal;
        }

        foreach (var alike in points.GroupBy(point => point.ReadingOf(figure.Metric)!.LowerBound))
        {
            var places = alike.Select(point => new Coordinates(X(point.At), point.ReadingOf(figure.Metric)!.Value));
            var isLowerBound = alike.Key;
            var shape = isLowerBound ? MarkerShape.OpenCircle : MarkerShape.FilledCircle;
            var marks = chart.Plot.Add.Markers(places.ToArray(), shape, size: 8, Chart.Blue);
            marks.LegendText = isLowerBound ? "At least" : "Measured";
        }

        var days = Math.Max(1e-6, X(series.Points[^1].At));
        chart.FromZero();
        chart.Plot.Axes.SetLimitsX(-0.05 * days, 1.1 * days);
        chart.FitTo = width => SetTicks(chart, series, width / PixelsPerTick, X);
        chart.ReadOut(Readouts(points, figure.Metric, days, X));
        return chart;
    }

    /// <summary>Puts the ticks at the points themselves, at as many as have room.</summary>
    private static void SetTicks(Chart chart, HistorySeries series, int most, Func<DateTimeOffset, double> x)
    {
        var days = x(series.Points[^1].At);
        var ticks = new List<DateTimeOffset>();
        foreach (var point in series.Points)
        {
            if (ticks.Count == 0 || x(point.At) - x(ticks[^1]) >= days / Math.Max(1, most - 0.5))
                ticks.Add(point.At);
        }
        var format = days < 2 ? "d MMM HH:mm" : "d MMM yyyy";
        chart.Plot.Axes.Bottom.SetTicks([.. ticks.Select(x)], [.. ticks.Select(at => at.ToString(format))]);
    }

    private static IEnumerable<(double From, double To, string Text)> Readouts(
        List<HistoryPoint> points,
        string metric,
        double days,
        Func<DateTimeOffset, double> x
    )
    {
        double Border(int after) => (x(points[after].At) + x(points[after + 1].At)) / 2;
        for (var i = 0; i < points.Count; i++)
        {
            var point = points[i];
            var text = $"{point.At:d MMM yyyy}: {point.ReadingOf(metric)!.Spell()}\n{point.DescribeTags()}".TrimEnd();
            var from = i == 0 ? -days : Border(i - 1);
            var to = i == points.Count - 1 ? 2 * days : Border(i);
            yield return (from, to, text);
        }
    }
}
