using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Dwells;

/// <summary>What a valid dwell's figure has to be read with.</summary>
internal static class DwellWarnings
{
    private const double ToleratedDrift = 0.1;

    /// <summary>The load of a small host goes back and forth by one session.</summary>
    private const double LeastDrift = 1.5;

    public static Finding? NotReached(RunResult result)
    {
        if (result is not { Dwell: { } dwell, Capacity: { Reached: false, Sessions: not null } })
            return null;
        if (PoolChecks.RanOut(result))
            return null;

        var launched = result.Run.Sessions.Count;
        var bound = $"so the capacity is only known to be {Say.Sessions(result.Capacity)}.";
        if (dwell.LoggedOn == launched)
        {
            return Finding.Warning(
                "not-reached",
                $"The dwell wanted more than the {Say.Count(launched, "session")} of ramp.sessions, {bound}",
                "Raise ramp.sessions to about 30% above the capacity."
            );
        }

        var lost = launched - dwell.LoggedOn;
        return Finding.Warning(
            "not-reached",
            $"The dwell wanted more than the {Say.Count(dwell.LoggedOn, "session")} that it had, "
                + $"after {lost:#,0} others had failed or ended, {bound}",
            "See the other findings for why sessions failed, and leave room for some in ramp.sessions."
        );
    }

    public static Finding? Drift(RunResult result)
    {
        if (result is not { Valid: true, Dwell: { Mean: { } mean, BlockMeans: [var first, .., var last] blocks } })
            return null;

        var isOneWay = blocks.SequenceEqual(blocks.Order()) || blocks.SequenceEqual(blocks.OrderDescending());
        if (!isOneWay || Math.Abs(last - first) <= Math.Max(LeastDrift, ToleratedDrift * mean))
            return null;

        var roseOrFell = last > first ? "rose" : "fell";
        return Finding.Warning(
            "dwell-drifted",
            $"The load {roseOrFell} all through the count, "
                + $"from {Say.Number(first)} sessions in its first quarter to {Say.Number(last)} in its last. "
                + "A longer count would give another capacity.",
            "Lengthen dwell.settle. If the load fell, look for memory that grows or a job that started."
        ) with
        {
            Doubt = "the load drifted through the count",
        };
    }

    public static Finding? OtherLimit(RunResult result)
    {
        if (result is not { Dwell: not null, Capacity.Limit: Limit.Silence or Limit.Failures })
            return null;

        var what = result.Capacity.Limit == Limit.Silence ? "sessions made no progress" : "workload's steps failed";
        return Finding.Warning(
            "dwell-other-limit",
            $"During the count, over 5% of the {what}. A dwell is steered by the responses alone, "
                + $"so that may begin below {Say.Sessions(result.Capacity)}.",
            "Fix the cause, or use `test: ramp` to find the load at which it begins."
        ) with
        {
            Doubt = "steps failed or sessions froze during a dwell, which watches only the response time",
        };
    }

    public static Finding? NoBaseline(RunResult result)
    {
        if (result is not { Valid: true, Dwell: not null, BaselineMs: not null } || !LacksBaseline(result))
            return null;

        return Finding.Warning(
            "dwell-no-baseline",
            $"The baseline of {Say.Time(result.BaselineMs)} was taken while sessions logged on. "
                + "The threshold, and so the capacity, may be too high.",
            "Set baseline.probes to 15, or give limits.threshold.absolute."
        ) with
        {
            Doubt = "the baseline was measured under load",
        };
    }

    public static bool LacksBaseline(RunResult result) =>
        result.Run.Setup.Limits.Threshold.Absolute is null
        && !result.ByLoad.Any(response => response is { Phase: Phase.Baseline, IsTimed: true });
}
