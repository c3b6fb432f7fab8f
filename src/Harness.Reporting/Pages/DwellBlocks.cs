using Harness.Analysis;
using Harness.Analysis.Dwells;
using Harness.Analysis.Findings;
using Harness.Analysis.Holds;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>The parts of a page that only a dwell has.</summary>
internal static class DwellBlocks
{
    /// <summary>The page's answer has just given the first cause, so only further ones are named.</summary>
    public static Block[] Remedies(RunResult result)
    {
        var errors = result.Findings.Where(finding => finding.Severity == Severity.Error).ToList();
        if (errors.Count == 0)
            return [];
        var further = errors.Skip(1).Select(error => new Paragraph($"{error.Message} {error.Remedy}"));
        return [new Paragraph(errors[0].Remedy), .. further];
    }

    public static Block[] Load(RunResult result)
    {
        if (result is not { Dwell: { } dwell, Activity: not null, Run.Timeline: { } timeline })
            return [];
        var charts = new DwellCharts(result, timeline);
        Chart?[] drawn = [charts.Load(), charts.CloseUp()];
        return [new ChartBlock([.. drawn.OfType<Chart>()]), .. Count(dwell)];
    }

    public static Block[] Responses(RunResult result) =>
        result is { Responses: > 0, Run.Timeline: { } timeline }
            ? [new ChartBlock(new DwellCharts(result, timeline).Responses())]
            : [];

    /// <summary>They all take place while about half of the load works, so they are not set against the load.</summary>
    public static Block[] Logons(RunResult result)
    {
        if (result.Logons is not { TotalMs: { } total } logons)
            return [];
        string[] row =
        [
            Say.Number(total.Count),
            Say.Number(logons.Failed),
            Say.Time(total.Median),
            Say.Time(total.P95),
            Say.Time(total.Max),
        ];
        return
        [
            new Table(["Logons", "Failed", "Median", "95th percentile", "Slowest"], [row], TextColumns: 0),
            new Paragraph(LogonAccount.Of(result)),
            new Paragraph(
                "A dwell logs its first sessions on while about half of its guess works. "
                    + "A logon on a full host may take longer."
            ),
        ];
    }

    public static Table Method(RunResult result)
    {
        var setup = result.Run.Setup;
        var settings = setup.Dwell ?? new();
        var shared = Pages.Method.Of(result).Rows.Where(row => row[0] is "Response" or "Baseline");
        var silentAfter = Say.Time(setup.Limits.SilentAfter.TotalMilliseconds);
        var step = Say.Number(result.Dwell?.Step);
        var counted = Say.Time(settings.Count.TotalMilliseconds);
        var spread = Say.Share(setup.Sizing.AssumedSpread());
        string[][] own =
        [
            [
                "Load",
                "The number of sessions that work. "
                    + "A paused session stays logged on and keeps its memory, and is no load. "
                    + $"One that makes no progress for {silentAfter} is silent, and stuck if that lasts.",
            ],
            [
                "Dwell",
                "More sessions than the guess are logged on, "
                    + "and they are paused and resumed so that a target number of them works. "
                    + $"Each fast response adds {step} to the target, and each slow one or timeout takes as much off. "
                    + "So the load hovers where half of the responses pass the threshold.",
            ],
            [
                "Capacity",
                $"The mean load over the {counted} that are counted once the load has settled; or less, "
                    + "if over 5% of the sessions are silent or over 5% of the steps fail. "
                    + "No logon is under way meanwhile, so it compares only with other dwells. "
                    + "This is where the host saturates, so production needs headroom below it.",
            ],
            [
                "Interval",
                $"95%, if runs of one configuration spread by {spread} (standard deviation). "
                    + "One run cannot measure that spread, so it is assumed, "
                    + "and joined to the error within the run, from the means of the four quarters of the count. "
                    + "Three runs or more give an interval that assumes nothing of it.",
            ],
        ];
        return new Table([], [.. shared, .. own], TextColumns: 2);
    }

    private static Block[] Count(DwellResult dwell)
    {
        if (dwell is not { CountFromMs: { } fromMs, CountToMs: { } toMs })
            return [];
        string[] row =
        [
            $"{Elapsed.Spell(fromMs)} to {Elapsed.Spell(toMs)}",
            string.Join(", ", dwell.BlockMeans.Select(mean => $"{mean:0.0}")),
            Say.Load(dwell.Guess),
            Say.Number(dwell.LoggedOn),
            $"{dwell.Mean:#,0.0}",
            Say.Number(dwell.Responses),
            HoldWords.Share(dwell.SlowShare),
        ];
        string[] head = ["Counted", "Load in each quarter", "Guess", "Logged on", "Mean load", "Responses", "Slow"];
        return [new Table(head, [row], TextColumns: 2)];
    }
}
