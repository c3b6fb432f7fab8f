using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>A hold over time, with a step for each window. Windows that failed are shaded.</summary>
internal sealed class HoldCharts(HoldFigures hold)
{
    private const double HourMs = 3_600_000;
    private const double LongHoldMs = 3 * HourMs;

    private readonly (string Label, double Ms) _axis =
        hold.LengthMs >= LongHoldMs ? ("Hours into the hold", HourMs) : Chart.TimeAxis(hold.LengthMs, "hold");

    public Chart Response(RunResult result)
    {
        var chart = NewChart("Response over time", "Response (ms)", wide: true);
        chart.Caption =
            hold.Held == false ? "Each step is one window. The shaded windows failed." : "Each step is one window.";
        DrawSteps(chart, "95th percentile", window => window.P95Ms, series: 2, Chart.Grey);
        DrawSteps(chart, "Median", window => window.MedianMs, series: 0, Chart.Blue);
        var thresholdMs = result.ThresholdMs ?? 0;
        chart.Level("Baseline", result.BaselineMs ?? 0, Chart.Green);
        chart.Level("Threshold", thresholdMs, Chart.Red);
        var highestMs = Math.Max(thresholdMs, hold.Windows.Max(window => window.P95Ms) ?? 0);
        return SetAxes(chart, 1.12 * highestMs);
    }

    public Chart Trouble()
    {
        var chart = NewChart("Slow responses and failed steps", "%", wide: false);
        DrawSteps(chart, "Slow", window => 100 * window.SlowShare, series: 0, Chart.Blue);
        DrawSteps(chart, "Failed", FailedPercent, series: 1, Chart.Orange);
        var limit = 100 * hold.MaxSlowShare;
        chart.Plot.Add.HorizontalLine(limit, 1.5f, Chart.Red, LinePattern.Dashed).LegendText = "Limit for slow";
        var highest = hold.Windows.Max(window => Math.Max(100 * window.SlowShare ?? 0, FailedPercent(window) ?? 0));
        return SetAxes(chart, Math.Clamp(1.2 * Math.Max(limit, highest), 1, Chart.TopOfPercent));
    }

    /// <returns>Null when no monitor reported.</returns>
    public Chart? Resources()
    {
        static bool HasNoCounters(HoldWindow window) =>
            window is { MemoryPercent: null, PhysicalMemoryPercent: null, CpuPercent: null };

        if (hold.Windows.All(HasNoCounters))
            return null;

        var chart = NewChart("Memory and CPU over time", "%", wide: false);
        DrawSteps(chart, "Memory", window => window.MemoryPercent, series: 0, Chart.Blue);
        DrawSteps(chart, "Physical memory", window => window.PhysicalMemoryPercent, series: 2, Chart.Green);
        DrawSteps(chart, "CPU", window => window.CpuPercent, series: 1, Chart.Orange);
        return SetAxes(chart, Chart.TopOfPercent);
    }

    private static double? FailedPercent(HoldWindow window) =>
        window.Steps > 0 ? 100.0 * window.FailedSteps / window.Steps : null;

    private Chart NewChart(string title, string yLabel, bool wide)
    {
        var chart = new Chart(title, _axis.Label, yLabel, wide);
        foreach (var window in hold.Windows.Where(window => window.Fault is not null))
        {
            var span = chart.Plot.Add.HorizontalSpan(
                window.FromMs / _axis.Ms,
                window.ToMs / _axis.Ms,
                Chart.Red.WithAlpha(0.08)
            );
            span.LineStyle.Width = 0;
        }
        return chart;
    }

    private Chart SetAxes(Chart chart, double top) => chart.FromZero(top, Math.Max(1, hold.LengthMs) / _axis.Ms);

    /// <summary>A window without a value leaves a gap in the line.</summary>
    private void DrawSteps(Chart chart, string label, Func<HoldWindow, double?> read, int series, Color color)
    {
        if (hold.Windows.All(window => read(window) is null))
            return;
        var points =
            from window in hold.Windows
            from atMs in new[] { window.FromMs, window.ToMs }
            select (atMs / _axis.Ms, read(window) ?? double.NaN);
        chart.Line(label, points, series).Color = color;
    }
}
