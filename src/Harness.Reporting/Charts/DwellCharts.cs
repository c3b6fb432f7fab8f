using Harness.Analysis;
using Harness.Analysis.Load;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using MathNet.Numerics.Statistics;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>A dwell over time. Its charts share their time axis, and each has the counted stretch shaded.</summary>
internal sealed class DwellCharts(RunResult result, Timeline timeline)
{
    private const int MostDots = 4000;
    private const int MostMedians = 40;
    private const int LeastForMedian = 15;

    private readonly (string Label, double Ms) _axis = Chart.TimeAxis(timeline.MeasuredUntilMs);

    private double EndMs => Math.Max(1, timeline.MeasuredUntilMs);

    private IReadOnlyList<DwellTarget> Targets => timeline.Dwell?.Targets ?? [];

    /// <summary>A count that has not ended is shaded as far as it got.</summary>
    public static void ShadeCount(Chart chart, RunResult result, double unitMs, bool inLegend = false)
    {
        if (result.Dwell?.CountFromMs is not { } fromMs)
            return;
        var toMs = result.Dwell.CountToMs ?? result.MeasuredUntilMs;
        var span = chart.Plot.Add.HorizontalSpan(fromMs / unitMs, toMs / unitMs, Chart.Green.WithAlpha(0.1));
        span.LineStyle.Width = 0;
        span.LegendText = inLegend ? "Counted" : "";
    }

    public Chart Load()
    {
        var chart = NewChart("Load over time", "Sessions");
        var loggedOn = LoggedOnSessions.Of(result.Run);
        DrawSteps(chart, "Logged on", loggedOn, Chart.Grey);
        DrawSteps(chart, "Working", result.Activity!.Load, Chart.Blue);
        DrawTarget(chart);
        MarkCapacity(chart);
        chart.Caption =
            "Sessions that are logged on and not working are paused. "
            + "Each fast response raises the target, and each slow one lowers it.";

        var highestTarget = Targets.Max(each => (double?)each.Sessions) ?? 0;
        var highest = Math.Max(loggedOn.Peak, highestTarget);
        return SetAxes(chart, top: Math.Max(1, 1.1 * highest));
    }

    /// <summary>The moves that matter are a few percent, which a chart from zero cannot show.</summary>
    /// <returns>Null until the load is steered.</returns>
    public Chart? CloseUp()
    {
        if (timeline.HoldMs is not { } fromMs || fromMs >= EndMs)
            return null;
        var targets = Targets.Where(target => target.AtMs >= fromMs).Select(target => target.Sessions).ToList();
        if (targets.Count < 2)
            return null;

        var chart = NewChart("The load after the logons, close up", "Sessions");
        chart.Caption = "The axes do not start at zero." + ResponseChart.BandCaption(result.Capacity);
        if (result.Capacity is { Low: { } low, High: { } high })
        {
            chart.Plot.Add.VerticalSpan(low, high, Chart.Ink.WithAlpha(0.07)).LineStyle.Width = 0;
            targets.AddRange([low, high]);
        }
        if (result.Capacity.Sessions is { } capacity)
            targets.Add(capacity);
        DrawSteps(chart, "Working", result.Activity!.Load, Chart.Blue);
        DrawTarget(chart);
        MarkCapacity(chart);

        var margin = Math.Max(1, 0.15 * (targets.Max() - targets.Min()));
        var bottom = Math.Max(0, targets.Min() - margin);
        chart.Plot.Axes.SetLimits(fromMs / _axis.Ms, EndMs / _axis.Ms, bottom, targets.Max() + margin);
        return chart;
    }

    public Chart Responses()
    {
        var chart = NewChart("Responses over time", "Response (ms)");
        var timed = result.ByLoad.Where(response => response.IsTimed).OrderBy(response => response.AtMs).ToList();
        var stride = 1 + (timed.Count / MostDots);
        var places = timed
            .Where((_, i) => i % stride == 0)
            .Select(each => new Coordinates(each.AtMs / _axis.Ms, each.Ms));
        var dots = chart.Plot.Add.ScatterPoints(places.ToArray(), Chart.Sky.WithAlpha(0.6));
        dots.MarkerSize = 3.5f;
        dots.MarkerLineWidth = 0;

        var medians = timed
            .Chunk(Math.Max(LeastForMedian, timed.Count / MostMedians))
            .Select(band =>
                (Time: band.Average(each => each.AtMs) / _axis.Ms, Ms: band.Select(each => each.Ms).Median())
            )
            .ToList();
        chart.Line("Median", medians, series: 0);
        var thresholdMs = result.ThresholdMs ?? 0;
        if (result.BaselineMs is { } baselineMs)
        {
            chart.Level("Baseline", baselineMs, Chart.Green);
            chart.Level("Threshold", thresholdMs, Chart.Red);
        }

        var highestMs = medians.Select(median => median.Ms).DefaultIfEmpty().Max();
        var top = thresholdMs > 0 ? Math.Max(1.25 * highestMs, 2 * thresholdMs) : Math.Max(1, 2 * highestMs);
        var above = timed.Count(response => response.Ms > top);
        var dotted = stride == 1 ? "Each dot is one response." : $"One response in {stride} is drawn as a dot.";
        var cut = above == 0 ? "" : $" Above the chart: {Say.Count(above, "response")}.";
        chart.Caption = $"{dotted} At the capacity, the median stays near the threshold.{cut}";
        return SetAxes(chart, top);
    }

    private Chart NewChart(string title, string yLabel)
    {
        var chart = new Chart(title, _axis.Label, yLabel) { Height = 290 };
        ShadeCount(chart, result, _axis.Ms, inLegend: true);
        return chart;
    }

    private Chart SetAxes(Chart chart, double top) => chart.FromZero(top, EndMs / _axis.Ms);

    private void DrawSteps(Chart chart, string label, CountOverTime count, Color color)
    {
        var measured = count.Changes.Where(change => change.AtMs < EndMs).Prepend((AtMs: 0, Count: 0)).ToList();
        var points = measured.Append((AtMs: EndMs, measured[^1].Count));
        var line = chart.Line(label, points.Select(point => (point.AtMs / _axis.Ms, (double)point.Count)), series: 0);
        line.ConnectStyle = ConnectStyle.StepHorizontal;
        line.Color = color;
    }

    private void DrawTarget(Chart chart)
    {
        if (Targets.Count == 0)
            return;
        var line = chart.Line("Target", Targets.Select(target => (target.AtMs / _axis.Ms, target.Sessions)), series: 1);
        line.LineWidth = 1.5f;
    }

    private void MarkCapacity(Chart chart)
    {
        if (result.Capacity is not { Sessions: { } sessions } capacity)
            return;
        var line = chart.Plot.Add.HorizontalLine(sessions, 1.5f, Chart.Ink, LinePattern.Dashed);
        var atLeast = capacity.Reached ? "" : "at least ";
        line.LegendText = $"Capacity {atLeast}{Say.Load(sessions)}";
    }
}
