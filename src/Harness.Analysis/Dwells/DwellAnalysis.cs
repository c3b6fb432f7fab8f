using Harness.Analysis.Findings;
using Harness.Analysis.Load;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Analysis.Statistics;
using Harness.Protocol.Messages;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Dwells;

/// <summary>A dwell's capacity is its mean load during the count.</summary>
internal static class DwellAnalysis
{
    /// <summary>The count is cut into this many blocks of time, whose means give the interval.</summary>
    private const int Blocks = 4;

    /// <returns>Null unless the run is a dwell.</returns>
    public static DwellResult? Of(RunResult result)
    {
        var run = result.Run;
        if (run is not { Setup: { Test: TestKind.Dwell, Ramp: { } ramp }, Timeline: { } timeline })
            return null;

        var plan = new DwellPlan(run.Setup, ramp);
        var loggedOn = run.Sessions.Count(session => HasLasted(session, timeline.MeasuredUntilMs));
        var dwell = new DwellResult(plan.Guess, loggedOn, plan.Step, plan.Tolerance)
        {
            CountFromMs = timeline.Dwell?.CountFromMs,
            CountToMs = timeline.Dwell?.CountToMs,
        };
        if (timeline.Dwell is not { CountFromMs: { } fromMs, CountToMs: { } toMs } course)
            return dwell;

        // The whole sessions that were asked for, since on a small host the target itself stays near a half.
        var asked = BlockMeans(AskedFor(course), fromMs, toMs);
        var worked = BlockMeans(result.Activity!.Load, fromMs, toMs);
        var blocks = worked.Average() < asked.Average() ? worked : asked;
        var responses = result.ByLoad.Where(response => dwell.IsInCount(response.AtMs)).ToList();
        return dwell with
        {
            Mean = blocks.Average(),
            BlockMeans = blocks,
            Responses = responses.Count,
            SlowShare = SlowShare(responses, course.ThresholdMs),
            IsCapped = course.IsCountCapped(),
        };
    }

    public static Capacity CapacityOf(DwellResult dwell, RunResult result)
    {
        if (dwell is not { Mean: { } mean, Responses: >= FewResponses.LeastForCapacity })
            return Capacity.Unknown;
        if (OtherLimit(dwell, result) is { Sessions: { } limit } other)
            return other with { Sessions = Math.Min(limit, mean) };
        if (dwell.IsCapped)
            return CarriedLoad.Bound(new Capacity(mean, Reached: false), result.Activity!, result.MeasuredUntilMs);

        var error = dwell.BlockMeans.StandardDeviation() / Math.Sqrt(Blocks);
        var half = LogSample.T(LogSample.UpperQuantile95, Blocks - 1) * error;
        return new Capacity(mean, Reached: true, Limit.Response, Math.Max(0, mean - half), mean + half);
    }

    public static DwellResult WithRejection(DwellResult dwell, IEnumerable<Finding> findings)
    {
        var error = findings.FirstOrDefault(finding => finding.Severity == Severity.Error);
        return dwell with { Rejection = error?.Id, RejectedBecause = error?.Message };
    }

    private static bool HasLasted(Session session, double drainMs)
    {
        var hasEndedEarly =
            session.End == SessionEnd.LoggedOff ? session.EndedMs < drainMs : session.EndedMs <= drainMs;
        return session.ReadyMs is not null && !hasEndedEarly;
    }

    /// <summary>What was over before the count came from the logons, or from a load above the capacity.</summary>
    private static Capacity? OtherLimit(DwellResult dwell, RunResult result)
    {
        var activity = result.Activity!;
        var fromMs = dwell.CountFromMs!.Value;
        return SilenceLimit.FindBetween(activity, fromMs, result.MeasuredUntilMs)
            ?? FailureLimit.Find(result, activity, fromMs);
    }

    private static CountOverTime AskedFor(DwellCourse course) =>
        CountOverTime.OfSteps(course.Targets.Select(target => (target.AtMs, DwellPlan.Round(target.Sessions))));

    private static double[] BlockMeans(CountOverTime load, double fromMs, double toMs)
    {
        var blockMs = (toMs - fromMs) / Blocks;
        var starts = Enumerable.Range(0, Blocks).Select(block => fromMs + (block * blockMs));
        return [.. starts.Select(startMs => load.MeanBetween(startMs, startMs + blockMs))];
    }

    private static double? SlowShare(List<Response> responses, double? thresholdMs)
    {
        if (responses.Count == 0 || thresholdMs is not { } threshold)
            return null;
        return (double)responses.Count(response => response.IsSlowerThan(threshold)) / responses.Count;
    }
}
