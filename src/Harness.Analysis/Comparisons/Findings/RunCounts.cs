using Harness.Analysis.Findings;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Whether a configuration has enough runs that count.</summary>
internal static class RunCounts
{
    private static readonly string Repeat =
        $"Real runs vary by 1 to 3%. Make at least {LogSample.LeastRuns} of each configuration, and better 5.";

    public static Finding? Few(Side side) =>
        side.Runs switch
        {
            _ when side.Configuration.Imports is not null => ImportedSides.Few(side),
            0 => Finding.Error(
                "no-valid-run",
                $"{side.Name} has no valid run.",
                "Mend what made its runs invalid, and run again."
            ),
            1 => Finding.Warning(
                "single-run",
                $"{side.Name} has a single run, which gives a ratio but no verdict.",
                Repeat
            ),
            < LogSample.LeastRuns => Finding.Warning(
                "too-few-runs",
                $"{side.Name} has only {side.Runs} runs, which give a ratio but no verdict.",
                Repeat
            ),
            _ => null,
        };

    public static Finding? LeftOut(Configuration side) =>
        side.Runs.Where(run => run.LeftOut is not null).ToList() is [var first, ..] all
            ? Finding.Warning(
                "runs-left-out",
                $"{side.Name} has {Say.Count(all.Count, side.Unit)} left out, first {first.Name}: {first.LeftOut!.TrimEnd('.')}.",
                side.Imports is null
                    ? "If one configuration fails more often than the others, that is a result too."
                    : "Export whole days of machines that have users."
            )
            : null;

    public static Finding? NeverSaturated(Side side) =>
        side.Configuration.Valid.Count(run => run.Capacity is { Reached: false, Sessions: not null })
            is > 0
                and var count
            ? Finding.Warning(
                "not-reached",
                $"{count} of {Say.Count(side.Runs, "run")} of {side.Name} never saturated; such a capacity is only a lower bound, and is not compared.",
                "Raise ramp.sessions, with ramp.over in proportion."
            )
            : null;

    public static Finding? Warned(Configuration side) =>
        side
            .Results.SelectMany(result => result.Findings)
            .Where(finding => finding is { Severity: Severity.Warning, Id: not "not-reached" })
            .GroupBy(finding => finding.Id, (id, alike) => $"{id} ({alike.Count()})")
            .ToList()
            is [_, ..] warnings
            ? Finding.Warning(
                "run-warnings",
                $"Runs of {side.Name} have warnings of their own: {string.Join(", ", warnings)}.",
                "See those runs' own reports."
            )
            : null;
}
