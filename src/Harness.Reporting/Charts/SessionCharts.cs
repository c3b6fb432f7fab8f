using Harness.Analysis.Load;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using ScottPlot;

namespace Harness.Reporting.Charts;

internal static class SessionCharts
{
    public static Chart OverTime(Activity activity, Timeline timeline)
    {
        var (label, unit) = Chart.TimeAxis(timeline.EndMs);
        var chart = new Chart("Sessions over time", label, "Sessions")
        {
            Caption =
                "Only active sessions count as load. "
                + "Shaded: the baseline phase at the start, and logging off at the end.",
        };

        void Shade(double fromMs, double toMs) =>
            chart.Plot.Add.HorizontalSpan(fromMs / unit, toMs / unit, Chart.Ink.WithAlpha(0.05)).LineStyle.Width = 0;

        Shade(0, timeline.RampMs ?? timeline.MeasuredUntilMs);
        Shade(timeline.MeasuredUntilMs, timeline.EndMs);

        (string Name, CountOverTime Count, int Series, Color Color)[] counts =
        [
            ("Launched", activity.Launched, 1, Chart.Grey),
            ("Active", activity.Load, 0, Chart.Blue),
            ("Paused", activity.Paused, 4, Chart.Green),
            ("Silent", activity.Silent, 2, Chart.Orange),
            ("Stuck", activity.Stuck, 3, Chart.Red),
            ("Failed", activity.Failed, 5, Chart.Purple),
        ];
        foreach (var (name, count, series, color) in counts.Where(line => line.Count.Peak > 0))
        {
            var points = count
                .Changes.Prepend((AtMs: 0, Count: 0))
                .Append((AtMs: timeline.EndMs, Count: count.At(timeline.EndMs)));
            var line = chart.Line(name, points.Select(point => (point.AtMs / unit, (double)point.Count)), series);
            line.ConnectStyle = ConnectStyle.StepHorizontal;
            line.Color = color;
        }
        return chart.FromZero(right: Math.Max(1, timeline.EndMs) / unit);
    }

    public static Chart Logons(IReadOnlyList<LogonFigures> bands)
    {
        Layer Stage(string name, Color color, Func<LogonFigures, Spread?> time) =>
            new(name, color, [.. bands.Select(band => ShareOfMean(band, time(band)))]);

        Layer[] stages =
        [
            Stage(StageLabels.ToConnected, Chart.Sky, band => band.ConnectMs),
            Stage(StageLabels.ToCheckIn, Chart.Blue, band => band.SessionStartMs),
            Stage(StageLabels.ToReady, Color.FromHex("#f5b971"), band => band.WorkloadReadyMs),
        ];
        return StackedBars.Of(
            "Logon time against load",
            "Active sessions at launch",
            [.. bands.Select(LoadOf)],
            Array.FindAll(stages, stage => stage.Ms.Sum() > 0)
        );
    }

    public static string LoadOf(LogonFigures band) =>
        band.FromLoad == band.ToLoad ? $"{band.FromLoad}" : $"{band.FromLoad} to {band.ToLoad}";

    /// <summary>A logon that lacks a stage counts with nothing for it, so that the stages add up to the mean.</summary>
    private static double ShareOfMean(LogonFigures band, Spread? stage) =>
        stage is null || band.TotalMs is null ? 0 : stage.Mean * stage.Count / band.TotalMs.Count;
}
