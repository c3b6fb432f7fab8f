using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Dwells;

/// <summary>What makes a dwell invalid.</summary>
internal static class DwellRejections
{
    private const double LeastWorkingShare = 0.7;

    /// <summary>A small host has this many paused sessions even after a good guess.</summary>
    private const int ToleratedPaused = 4;

    /// <summary>The share of slow responses may be this far from one half, or as far as chance takes it.</summary>
    private const double ToleratedImbalance = 0.15;

    private const double ChanceInDeviations = 3;
    private const double SameThreshold = 0.02;

    /// <summary>The first of the findings is the one to act on.</summary>
    public static IEnumerable<Finding> Of(RunResult result)
    {
        if (result.Dwell is not { } dwell)
            return [];

        Finding?[] findings = [DwellPaging.Check(dwell, result), OfSteering(dwell, result)];
        return findings.OfType<Finding>();
    }

    private static Finding? OfSteering(DwellResult dwell, RunResult result)
    {
        if (dwell.Mean is not { } mean)
            return NoCount(dwell, result);

        return OtherThreshold(result)
            ?? GuessTooHigh(dwell, mean)
            ?? TooFewResponses(dwell)
            ?? OffCapacity(dwell, result);
    }

    /// <summary>A run that failed says why itself, and one that has no end may still be going.</summary>
    private static Finding? NoCount(DwellResult dwell, RunResult result)
    {
        if (result.End is RunEnd.Failed or RunEnd.Unfinished)
            return null;
        if (result.End == RunEnd.Interrupted)
            return Interrupted(dwell, result);
        if (result.Run.Timeline?.Dwell?.Targets is not [.., var last])
            return NoThreshold();
        return dwell.LoggedOn == 0 ? NoSessionLeft(result) : NeverSettled(dwell, last.Sessions, result);
    }

    private static Finding Interrupted(DwellResult dwell, RunResult result)
    {
        var when = dwell.CountFromMs is { } fromMs
            ? $"{Say.Time(result.MeasuredUntilMs - fromMs)} into its count"
            : "before its count began";
        return Finding.Error(
            "dwell-incomplete",
            $"The dwell was interrupted {when}, and only a whole count gives a capacity.",
            "Run it to its end."
        );
    }

    private static Finding NoThreshold() =>
        Finding.Error(
            "dwell-no-baseline",
            "No probe gave a time, so the dwell had no baseline by which to tell a slow response from a fast one.",
            "Set baseline.probes to 15, and see with `vdi-harness check` that the probe works."
        );

    private static Finding NoSessionLeft(RunResult result)
    {
        var last = result.Run.Sessions.MaxBy(session => session.EndedMs);
        var detail = last?.Detail is { } text ? $" The last was {last.User}: {text.TrimEnd('.')}." : "";
        return Finding.Error(
            "dwell-sessions-lost",
            $"All {Say.Count(result.Run.Sessions.Count, "session")} "
                + $"failed or ended before the count was complete.{detail}",
            "See under Sessions how they ended. Look for a restart of the host, or a limit on idle sessions."
        );
    }

    private static Finding NeverSettled(DwellResult dwell, double target, RunResult result)
    {
        var plan = new DwellPlan(result.Run.Setup, result.Run.Setup.Ramp!);
        var tolerance = Say.Percent(100 * dwell.Tolerance);
        return Finding.Error(
            "dwell-unsettled",
            $"The load did not settle in {Say.Time(plan.LongestSettleMs)}: "
                + $"it began at {Say.Load(dwell.Guess)} sessions, "
                + $"and at {Say.Load(target)} it still moved by over {tolerance} in {Say.Time(plan.LookBackMs)}.",
            $"Set dwell.guess to {Say.Load(target)}, and keep other work off the host. "
                + "If it happens again, lengthen dwell.settle or use `test: ramp`."
        );
    }

    /// <summary>
    /// A ramp can be read again with another threshold, but a dwell only ever went to the load of its own.
    /// </summary>
    private static Finding? OtherThreshold(RunResult result)
    {
        if (result is not { ThresholdMs: { } asked, Run.Timeline.Dwell.ThresholdMs: { } steered })
            return null;
        if (Math.Abs(asked - steered) <= SameThreshold * steered || DwellWarnings.LacksBaseline(result))
            return null;

        return Finding.Error(
            "dwell-other-threshold",
            $"The dwell was steered by a threshold of {Say.Time(steered)}, "
                + $"so it cannot tell the capacity at {Say.Time(asked)}.",
            "Read it with its own threshold, or run it again with the other in limits.threshold."
        );
    }

    private static Finding? GuessTooHigh(DwellResult dwell, double mean)
    {
        if (dwell.IsCapped || mean >= LeastWorkingShare * dwell.LoggedOn || dwell.LoggedOn - mean <= ToleratedPaused)
            return null;

        return Finding.Error(
            DwellResult.GuessTooHigh,
            $"Only {Say.Load(mean)} of the {Say.Count(dwell.LoggedOn, "session")} that were logged on could work, "
                + $"which is under {Say.Share(LeastWorkingShare)}. "
                + "That many paused sessions are a load on the host themselves.",
            $"Run again with dwell.guess set to {Say.Load(Math.Max(1, mean))}. "
                + "If that is rejected too, "
                + "memory is probably the limit, since paused sessions keep theirs: use `test: ramp`."
        );
    }

    private static Finding? TooFewResponses(DwellResult dwell)
    {
        if (dwell.Responses >= FewResponses.LeastForCapacity)
            return null;

        return Finding.Error(
            "dwell-too-few-responses",
            $"The counting time (dwell.count) has only {Say.Count(dwell.Responses, "response")}, "
                + $"and a capacity needs {FewResponses.LeastForCapacity}.",
            "Lengthen dwell.count, or shorten probe.every. "
                + "The probe runs between steps, so shorten very long steps too."
        );
    }

    /// <summary>A target that moves too slowly looks settled wherever it is.</summary>
    private static Finding? OffCapacity(DwellResult dwell, RunResult result)
    {
        if (dwell.SlowShare is not { } share || result.Capacity.Limit is Limit.Silence or Limit.Failures)
            return null;

        // At the capacity, half of the responses are slow. The standard deviation of such a share is 0.5 / sqrt(n).
        var byChance = ChanceInDeviations * 0.5 / Math.Sqrt(dwell.Responses);
        var isAboutHalf = Math.Abs(share - 0.5) <= Math.Max(ToleratedImbalance, byChance);
        var isTooSlow = share > 0.5;
        if (isAboutHalf || (dwell.IsCapped && !isTooSlow))
            return null;

        var aboveOrBelow = isTooSlow ? "above" : "below";
        var lowerOrRaise = isTooSlow ? "Lower" : "Raise";
        return Finding.Error(
            "dwell-unsettled",
            $"During the count, {share:0%} of {Say.Count(dwell.Responses, "response")} were slow, and not about half. "
                + $"So its load of {Say.Load(dwell.Mean)} sessions was {aboveOrBelow} the capacity.",
            $"{lowerOrRaise} dwell.guess, and leave dwell.step and dwell.tolerance out. "
                + "If it happens again, use `test: ramp`."
        );
    }
}
