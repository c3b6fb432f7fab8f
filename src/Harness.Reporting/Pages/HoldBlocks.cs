using Harness.Analysis;
using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

internal static class HoldBlocks
{
    private static readonly string[] Head =
    [
        "Window",
        "Result",
        "Sessions",
        "Responses",
        "Slow",
        "Median",
        "95th",
        "Failed steps",
        "Memory",
    ];

    /// <summary>The hold after a ramp that saturated is slow by design, and is left out.</summary>
    public static Block[] Of(RunResult result)
    {
        var isWanted = result.Test == TestKind.Steady || !result.Capacity.Reached;
        if (!isWanted || result.Hold is not { Responses: > 0, LengthMs: > 0 } hold)
            return [];
        var charts = new HoldCharts(hold);
        Chart?[] small = [charts.Trouble(), charts.Resources()];
        var load = Say.Count(hold.Sessions, "session");
        var slowShare = HoldWords.Share(hold.MaxSlowShare);
        var threshold = Say.Time(result.ThresholdMs);
        return
        [
            new Paragraph(
                $"The load of {load} was {HoldWords.Verdict(hold)}. "
                    + $"A window fails when clearly more than {slowShare} of its responses take over {threshold}, "
                    + "when over 5% of the sessions do not work, or when clearly over 5% of the steps fail. "
                    + "Memory and CPU are those of the session host that used most."
            ),
            new ChartBlock(charts.Response(result)),
            new ChartBlock([.. small.OfType<Chart>()]),
            new Table(Head, [.. hold.Windows.Select(Row)], TextColumns: 2),
        ];
    }

    private static string[] Row(HoldWindow window) =>
        [
            $"{Elapsed.Spell(window.FromMs)} to {Elapsed.Spell(window.ToMs)}",
            window.Fault is { } fault ? $"FAILED: {HoldWords.Fault(fault)}" : "passed",
            Say.Number(window.Load),
            Say.Number(window.Responses),
            HoldWords.Share(window.SlowShare),
            Say.Time(window.MedianMs),
            Say.Time(window.P95Ms),
            Say.Number(window.FailedSteps),
            Say.Percent(window.MemoryPercent ?? window.PhysicalMemoryPercent),
        ];
}
