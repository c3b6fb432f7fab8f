using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Saturation;
using ScottPlot;

namespace Harness.Reporting.Charts;

internal static class ResponseChart
{
    private const int MostDots = 4000;
    private const int MostBands = 50;

    /// <summary>With fewer responses in a band, its 95th percentile is little more than its slowest.</summary>
    private const int LeastForPercentile = 10;

    public static List<ResponseBand> Bands(RunResult result)
    {
        var timed = result.ByLoad.Where(response => response.IsTimed);
        return ResponseBand.Of([timed.Select(each => new Point(each.AtMs, each.Load, each.Ms))], MostBands);
    }

    public static Chart Of(RunResult result, List<ResponseBand> bands)
    {
        var values = bands.ConvertAll(band => band.Series[0]!);
        var axis = new ResponseAxis(values.ConvertAll(value => value.Ms.Median), result.ThresholdMs);
        var chart = new Chart("Response against load", "Active sessions", axis.Label);
        var stride = 1 + (result.Responses / MostDots);
        DrawDots(chart, result, axis, stride);
        if (values.Average(value => (int?)value.Ms.Count) >= LeastForPercentile)
        {
            var points = values.Select(value => (value.Load, axis.HeightOf(value.Ms.P95)));
            chart.Line("95th percentile", points, series: 2).Color = Chart.Grey;
        }
        chart.Line("Median", values.Select(value => (value.Load, axis.HeightOf(value.Ms.Median))), series: 0);
        if (result is { BaselineMs: { } baseline, ThresholdMs: { } threshold })
        {
            chart.Level("Baseline", baseline, Chart.Green, axis.HeightOf(baseline));
            chart.Level("Threshold", threshold, Chart.Red, axis.HeightOf(threshold));
        }
        MarkCapacity(chart, result);

        var dots =
            stride == 1
                ? "Each dot is one response."
                : $"One response in {stride} is drawn as a dot; the lines use all of them.";
        var above = result.ByLoad.Count(response => response.Ms > axis.TopMs);
        var cut = above == 0 ? "" : $" Above the chart: {Say.Count(above, "response")}.";
        chart.Caption = dots + BandCaption(result.Capacity) + cut;
        axis.Apply(chart, right: (1.03 * result.ByLoad[^1].Load) + 0.5);
        chart.ReadOut(bands.Select(band => band.Readout(Describe(band.Series[0]!.Ms))));
        return chart;
    }

    public static string BandCaption(Capacity capacity) =>
        capacity is { Low: not null, AssumedSpread: { } spread }
            ? $" The band is the capacity's 95% interval, if runs spread by {Say.Share(spread)}."
            : "";

    private static string[] Describe(Spread ms) =>
        [$"Median: {Say.Time(ms.Median)}", $"95th percentile: {Say.Time(ms.P95)}", Say.Count(ms.Count, "response")];

    private static void DrawDots(Chart chart, RunResult result, ResponseAxis axis, int stride)
    {
        // Loads are whole numbers, so each dot is moved sideways a little. The seed keeps the picture the same.
        var sideways = new Random(Seed: 1);
        var places = result
            .ByLoad.Where((response, i) => i % stride == 0 && response.IsTimed)
            .Select(each => new Coordinates(each.Load + (0.5 * (sideways.NextDouble() - 0.5)), axis.HeightOf(each.Ms)));
        var dots = chart.Plot.Add.ScatterPoints(places.ToArray(), Chart.Sky.WithAlpha(0.5));
        dots.MarkerSize = 3.5f;
        dots.MarkerLineWidth = 0;
    }

    private static void MarkCapacity(Chart chart, RunResult result)
    {
        if (result.Capacity is not { Reached: true, Sessions: { } sessions } capacity)
            return;
        if (capacity is { Low: { } low, High: { } high })
            chart.Plot.Add.HorizontalSpan(low, high, Chart.Ink.WithAlpha(0.07)).LineStyle.Width = 0;
        chart.Plot.Add.VerticalLine(sessions, 1.5f, Chart.Ink).LegendText =
            $"Capacity {Say.Load(sessions)} (rounded down)";
    }
}
