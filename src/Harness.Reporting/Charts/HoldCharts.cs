using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>A hold over time, with a step for each window. Windows that failed are shaded.</summary>
internal sealed class HoldCharts(HoldFigures hold)
{
    private const double LongHoldMs = 3 * 3_600_000;
    private const double TopOfPercent = 104;

    private readonly (string Label, double Ms) _axis =
        hold.LengthMs >= LongHoldMs ? ("Hours into the hold", 3_600_000) : Chart.TimeAxis(hold.LengthMs, "hold");

    public Chart Response(RunResult result)
    {
        var chart = Begin("Response over time", "Response (ms)", wide: true);
        chart.Caption =
            hold.Held == false ? "Each step is one window. The shaded windows failed." : "Each step is one window.";
        Steps(chart, "95th percentile", window => window.P95Ms, series: 2, Chart.Grey);
        Steps(chart, "Median", window => window.MedianMs, series: 0, Chart.Blue);
        var thresholdMs = result.ThresholdMs ?? 0;
        chart.Level("Baseline", result.BaselineMs ?? 0, Chart.Green);
        chart.Level("Threshold", thresholdMs, Chart.Red);
        var highestMs = Math.Max(thresholdMs, hold.Windows.Max(window => window.P95Ms) ?? 0);
        return End(chart, 1.12 * highestMs);
    }

    public Chart Trouble()
    {
        var chart = Begin("Slow responses and failed steps", "%", wide: false);
        Steps(chart, "Slow", window => 100 * window.SlowShare, series: 0, Chart.Blue);
        Steps(chart, "Failed", FailedPercent, series: 1, Chart.Orange);
        var limit = 100 * hold.MaxSlowShare;
        chart.Plot.Add.HorizontalLine(limit, 1.5f, Chart.Red, LinePattern.Dashed).LegendText = "Limit for slow";
        var highest = hold.Windows.Max(window => Math.Max(100 * window.SlowShare ?? 0, FailedPercent(window) ?? 0));
        return End(chart, Math.Clamp(1.2 * Math.Max(limit, highest), 1, TopOfPercent));
    }

    /// <returns>Null when no monitor reported.</returns>
    public Chart? Resources()
    {
        if (
            hold.Windows.All(window => window is { MemoryPercent: null, PhysicalMemoryPercent: null, CpuPercent: null })
        )
            return null;
        var chart = Begin("Memory and CPU over time", "%", wide: false);
        Steps(chart, "Memory", window => window.MemoryPercent, series: 0, Chart.Blue);
        Steps(chart, "Physical memory", window => window.PhysicalMemoryPercent, series: 2, Chart.Green);
        Steps(chart, "CPU", window => window.CpuPercent, series: 1, Chart.Orange);
        return End(chart, TopOfPercent);
    }

    private static double? FailedPercent(HoldWindow window) =>
        window.Steps > 0 ? 100.0 * window.FailedSteps / window.Steps : null;

    private Chart Begin(string title, string up, bool wide)
    {
        var chart = new Chart(title, _axis.Label, up, wide);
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

    private Chart End(Chart chart, double top) => chart.FromZero(top, Math.Max(1, hold.LengthMs) / _axis.Ms);

    /// <summary>A window without a value leaves a gap in the line.</summary>
    private void Steps(Chart chart, string label, Func<HoldWindow, double?> read, int series, Color color)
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
