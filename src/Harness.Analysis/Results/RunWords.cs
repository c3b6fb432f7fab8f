using System.Diagnostics;
using Harness.Analysis.Findings;
using Harness.Analysis.Holds;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Results;

/// <summary>A run's result in a sentence or two, the same wherever it is shown.</summary>
internal static class RunWords
{
    public static string For(RunResult result) => (result.Simulated ? "Simulated: " : "") + Result(result);

    public static string? OfGates(RunResult result)
    {
        if (!result.Valid || result.Gates.Count == 0)
            return null;

        var failed = result.Gates.Where(gate => !gate.Passed).Select(gate => gate.Name).ToList();
        return failed.Count == 0
            ? $"PASSED {Say.Count(result.Gates.Count, "gate")}."
            : $"FAILED {failed.Count} of {Say.Count(result.Gates.Count, "gate")}: {string.Join(", ", failed)}.";
    }

    private static string Result(RunResult result)
    {
        if (result.Findings.FirstOrDefault(finding => finding.Severity == Severity.Error) is { } error)
            return $"{Refusal(result.Test)} {error.Message}";

        return result.Test switch
        {
            TestKind.Ramp => OfCapacity(result) + Doubts(result.Findings),
            TestKind.Dwell => OfDwell(result) + Doubts(result.Findings),
            TestKind.Steady => OfSteady(result),
            TestKind.Storm => OfStorm(result),
            _ => throw new UnreachableException($"A {result.Test} test has no answer."),
        };
    }

    private static string Refusal(TestKind test) =>
        test switch
        {
            TestKind.Ramp => "This run gives no capacity.",
            TestKind.Dwell => "This dwell was rejected, and gives no capacity.",
            _ => "This run gives no result.",
        };

    private static string OfDwell(RunResult result)
    {
        var capacity = result.Capacity;
        var opening = $"The capacity is {Say.Sessions(capacity)}";
        if (capacity is { Sessions: not null, Reached: false } && !PoolChecks.RanOut(result))
            return $"{opening}: most responses stayed fast, and no more sessions could be logged on.";
        if (capacity is { Sessions: not null, Limit: Limit.Response })
            return $"{opening}: with that many working, half of the responses take {OverThreshold(result)}.";
        return OfCapacity(result);
    }

    private static string OverThreshold(RunResult result) =>
        $"over {Say.Time(result.ThresholdMs)}, against {Say.Time(result.BaselineMs)} on the unloaded host";

    private static string OfCapacity(RunResult result) =>
        result.Capacity switch
        {
            { Sessions: null } => "This run measured too little to give a capacity.",
            { Reached: false } capacity when PoolChecks.RanOut(result) =>
                $"The pool ran out of desktops, so the capacity is only known to be {Say.Sessions(capacity)}.",
            { Reached: false } capacity => $"The capacity is {Say.Sessions(capacity)}: the host did not saturate.",
            var capacity => $"The capacity is {Say.Sessions(capacity)}: beyond that, {Why(capacity.Limit, result)}.",
        };

    private static string OfSteady(RunResult result)
    {
        if (result.Hold is not { } hold)
        {
            var planned = Say.Count(result.PlannedSessions, "session");
            return $"The load of {planned} was not proven: the run ended before its hold.";
        }

        var doubts = hold.Held == true ? Doubts(result.Findings) : "";
        return HoldWords.Sentence(hold, result.ThresholdMs) + doubts;
    }

    private static string OfStorm(RunResult result)
    {
        var planned = Say.Count(result.PlannedSessions, "session");
        var ready = result.AllReadyMs is { } ms
            ? $"All {planned} were ready after {Say.Time(ms)}."
            : $"Only {result.ReadySessions} of {planned} became ready.";
        if (result.Logons?.TotalMs is not { } logons)
            return ready;

        return $"{ready} Their logons took {Say.Time(logons.Median)} at the median, "
            + $"and {Say.Time(logons.P95)} at the 95th percentile.";
    }

    private static string Doubts(IEnumerable<Finding> findings)
    {
        var doubts = findings.Select(finding => finding.Doubt).OfType<string>().Distinct().ToList();
        return doubts.Count == 0 ? "" : $" That is provisional, because {string.Join(", and ", doubts)}.";
    }

    private static string Why(Limit? limit, RunResult result) =>
        limit switch
        {
            Limit.Silence => "over 5% of the sessions stop making progress",
            Limit.Logon => "logons slow down and over 5% of them fail",
            Limit.Failures => "over 5% of the workload's steps fail",
            _ => $"most responses take {OverThreshold(result)}",
        };
}
