using Harness.Analysis.Comparisons;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>The section on logon phases, for a run and for a comparison.</summary>
internal static class LogonBlocks
{
    private const int MostDrawn = 5;
    private const string ByLoad = "Active sessions at launch";

    private static readonly Paragraph Reading = new(
        "A phase's time is its mean over the logons that have it. Phases can overlap, so they need not add up. "
            + "Traced times are sums over a trace, and Process Monitor slows what it traces, so compare them only with each other."
    );

    public static Block[] Of(RunResult result)
    {
        var logons = result.Run.Sessions.Select(session => session.Breakdown).OfType<Logon>().ToList();
        return Section(
            [
                LogonCharts.Timeline("A typical logon", logons),
                result.Dwell is not null
                    ? null
                    : LogonCharts.Stacked(
                        "Phases against load",
                        ByLoad,
                        result.LogonsByLoad.Select(band => (SessionCharts.LoadOf(band), band.Phases))
                    ),
            ],
            DrillDown.Of([("Time", [.. LogonReadings.Of(logons), .. LogonReadings.Of(result.Trace)])], [], "")
        );
    }

    public static Block[] Of(Comparison comparison)
    {
        var drawn = comparison.Study.Configurations.Take(MostDrawn).ToList();
        var readings = comparison.Configurations.Select(each =>
            (
                each.Name,
                each.Runs.SelectMany(run => run.Readings)
                    .Where(reading => reading.Figure.Window != Window.WholeRun)
                    .ToList()
            )
        );
        return Section(
            [
                LogonCharts.Stacked(
                    "Phases by configuration",
                    "",
                    drawn
                        .Where(each => each.Imports is not null)
                        .Select(each => (each.Name, PhaseFigures.Of(each.Imports!.Logons)))
                ),
                .. drawn.Select(each =>
                    each.Imports is { } set
                        ? LogonCharts.Timeline($"A typical logon of {each.Name}", set.Logons)
                        : AgainstLoad(each)
                ),
            ],
            DrillDown.Of(
                [.. readings],
                comparison.Comparisons,
                comparison.EqualLoad is { } load ? $"At equal load: up to {load:#,0} sessions" : ""
            )
        );
    }

    private static Chart? AgainstLoad(Configuration configuration)
    {
        var logons = configuration
            .Results.Where(result => result.Dwell is null)
            .SelectMany(result =>
                result
                    .Run.Sessions.Where(session => session.Breakdown is not null)
                    .Select(session => (Load: result.Activity!.Load.At(session.LaunchedMs), session.Breakdown))
            )
            .ToList();
        return LogonCharts.Stacked(
            $"Phases against load: {configuration.Name}",
            ByLoad,
            LoadBands
                .Of(logons, logon => logon.Load, most: 8)
                .Select(band =>
                    (
                        $"{band.Min(logon => logon.Load)} to {band.Max(logon => logon.Load)}",
                        PhaseFigures.Of(band.Select(logon => logon.Breakdown))
                    )
                )
        );
    }

    private static Block[] Section(IEnumerable<Chart?> charts, IEnumerable<Block> tables) =>
        tables.ToList() is [_, ..] drillDown ? [.. drillDown, Reading, new Figures([.. charts.OfType<Chart>()])] : [];
}
