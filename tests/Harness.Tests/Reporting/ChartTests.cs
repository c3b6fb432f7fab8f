using Harness.Analysis;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Analysis.Runs;
using Harness.Reporting.Charts;
using Harness.Tests.Analysis;

namespace Harness.Tests.Reporting;

public sealed class ChartTests
{
    [Theory]
    [InlineData(1200, false)]
    [InlineData(60_000, true)]
    public void The_axis_of_responses_holds_the_whole_median_and_the_threshold(double highestMs, bool isLogarithmic)
    {
        var axis = new ResponseAxis([500, highestMs], thresholdMs: 1500);

        var limits = axis.Apply(new Chart("t", "x", axis.Label)).Plot.Axes.GetLimits();

        Assert.Equal(isLogarithmic, axis.IsLogarithmic);
        Assert.All([500, 1500, highestMs], ms => Assert.InRange(axis.HeightOf(ms), limits.Bottom, 0.99 * limits.Top));
    }

    [Fact]
    public void A_flat_counter_does_not_lie_on_the_top_edge()
    {
        SeriesPoint[] points = [new(0, 92.9, 92.9, 1), new(5000, 93, 93, 1)];
        var series = new Series("esx", MachineRole.PhysicalHost, "memory", "") { Points = points };

        var chart = new SeriesCharts("Memory", "%", [("a", [series])], TimeZoneInfo.Utc).Draw().Single();

        Assert.InRange(chart.Plot.Axes.GetLimits().Top, 100, 110);
    }

    [Fact]
    public void Logons_that_are_set_side_by_side_have_one_scale_at_every_width()
    {
        static Logon Of(string phase, double ms) => new("u", null, null, null, ms, [new LogonPhase(phase, ms)]);

        var charts = LogonCharts
            .Timelines([("fast", Of(PhaseNames.Shell, 3000)), ("slow", Of(PhaseNames.CitrixProfile, 90_000))])
            .ToList();

        double PixelsPerSecond(Chart chart, Func<Chart, ChartPicture> draw) =>
            draw(chart).DataArea.Width / chart.Plot.Axes.GetLimits().Right;
        foreach (
            var draw in new Func<Chart, ChartPicture>[] { chart => chart.Picture(), chart => chart.NarrowPicture() }
        )
            Assert.Equal(PixelsPerSecond(charts[0], draw), PixelsPerSecond(charts[1], draw), 0.01);
    }

    [Fact]
    public void Seven_configurations_differ_in_more_than_their_colour()
    {
        var chart = new Chart("t", "x", "y");
        for (var series = 0; series < 7; series++)
            chart.MarkedLine($"{series}", [(0, 1), (1, 2)], series);

        var items = chart.Plot.Legend.ManualItems;

        Assert.Equal(7, items.DistinctBy(item => item.LinePattern.Name).Count());
        Assert.Equal(7, items.DistinctBy(item => item.MarkerShape).Count());
    }

    [Fact]
    public void A_run_accounts_for_the_sessions_that_have_no_logon_time()
    {
        var run = Synthetic
            .Ramp()
            .With(
                number => number == 49,
                session => session with { ReadyMs = null, End = Harness.Protocol.Messages.SessionEnd.Refused }
            )
            .With(number => number == 50, session => session with { ReadyMs = null, End = null });

        Assert.StartsWith(
            "Of 50 sessions, 48 logged on, 1 failed to log on and 1 had not become ready",
            LogonAccount.Of(RunAnalysis.Analyze(run))
        );
    }
}
