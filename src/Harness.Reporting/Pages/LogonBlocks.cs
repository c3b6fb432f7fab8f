using Harness.Analysis.Comparisons;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>The section on logon phases, for a run and for a comparison.</summary>
internal static class LogonBlocks
{
    private const int MostDrawn = 5;
    private const int MostPartsDrawn = 3;
    private const int MostBands = 8;

    private static readonly Paragraph HowToRead = new(
        "A phase's time is its mean over the logons that have it, and includes the rows indented below it. "
            + "Phases can overlap, so they need not add up. Traced times are sums over a trace, "
            + "and Process Monitor slows what it traces, so compare them only with each other."
    );

    public static Block[] Of(RunResult result)
    {
        var logons = result.Run.Sessions.Select(session => session.Breakdown).OfType<Logon>().ToList();
        var tree = new DrillDown([("Mean time", [.. LogonReadings.Of(logons), .. LogonReadings.Of(result.Trace)])], []);
        if (tree.IsEmpty)
            return [];

        var bands = result.LogonsByLoad.Select(band => new PhaseBand(SessionCharts.LoadOf(band), band.Phases));
        var typical = LogonCharts.Typical(logons);
        Chart[] charts =
        [
            .. typical is null ? [] : LogonCharts.Timelines([("A typical logon", typical)]),
            .. result.Dwell is null ? LogonCharts.AgainstLoad([("Phases against load", [.. bands])]) : [],
        ];
        return [.. Paragraphs([LogonAccount.OfPhases(result)]), .. tree.Tables(""), HowToRead, new ChartBlock(charts)];
    }

    public static Block[] Of(Comparison comparison)
    {
        static List<Reading> ReadingsOf(ConfigurationResult configuration) =>
            [
                .. configuration
                    .Runs.SelectMany(run => run.Readings)
                    .Where(each => each.Figure.Window != Window.WholeRun),
            ];

        var tree = new DrillDown(
            [.. comparison.Configurations.Select(each => (each.Name, ReadingsOf(each)))],
            comparison.Comparisons
        );
        if (tree.IsEmpty)
            return [];

        var all = comparison.Study.Configurations;
        var drawn = all.Take(MostDrawn).ToList();
        var caption = comparison.EqualLoad is { } load
            ? $"Mean times at equal load: up to {load:#,0} sessions"
            : "Mean times";
        var accounts = all.Select(each => each.Imports is { } set ? LogonAccount.Of(each.Name, set) : null);
        var cut =
            all.Count > MostDrawn ? $"The charts show the first {MostDrawn} of {all.Count} configurations." : null;
        return
        [
            .. Paragraphs(accounts),
            .. tree.Tables(caption),
            HowToRead,
            .. Paragraphs([cut]),
            new ChartBlock([.. Charts(drawn, tree)]),
        ];
    }

    private static IEnumerable<Chart> Charts(List<Configuration> drawn, DrillDown tree)
    {
        var phases = tree.Phases(MostPartsDrawn);
        if (phases.Count > 0 && drawn.Count > 1)
            yield return LogonCharts.Phases(drawn.ConvertAll(each => each.Name), phases);

        var typical =
            from configuration in drawn
            let logon = LogonCharts.Typical(configuration.Imports?.Logons ?? [])
            where logon is not null
            select ($"A typical logon of {configuration.Name}", logon);
        var byLoad = drawn.Select(each => ($"Phases against load: {each.Name}", BandsOf(each)));
        foreach (var chart in LogonCharts.Timelines([.. typical]).Concat(LogonCharts.AgainstLoad([.. byLoad])))
            yield return chart;
    }

    private static IReadOnlyList<PhaseBand> BandsOf(Configuration configuration)
    {
        var logons =
            from result in configuration.Results
            where result.Dwell is null
            from session in result.Run.Sessions
            where session.Breakdown is not null
            select (Load: result.Activity!.Load.At(session.LaunchedMs), session.Breakdown);
        return
        [
            .. from band in LoadBands.Of([.. logons], logon => logon.Load, MostBands)
            let label = $"{band.Min(logon => logon.Load)} to {band.Max(logon => logon.Load)}"
            select new PhaseBand(label, PhaseFigures.Of(band.Select(logon => logon.Breakdown))),
        ];
    }

    private static IEnumerable<Block> Paragraphs(IEnumerable<string?> texts) =>
        texts.OfType<string>().Select(text => new Paragraph(text));
}
