using Harness.Analysis.Lists;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>A host that was busy during the baseline gets a threshold that is too kind.</summary>
internal static class SlowBaseline
{
    public static Finding? Check(RunResult result) =>
        result.ByLoad.Any(response => response is { Phase: Phase.Baseline, IsTimed: true })
            ? OfBaselinePhase(result)
            : OfStart(result);

    private static Finding? OfBaselinePhase(RunResult result)
    {
        var ramp = result.ByLoad.Having(response => response is { Phase: Phase.Ramp, Outcome: Outcome.Ok });
        if (ramp.Count < FewResponses.LeastForCapacity)
            return null;

        var early = SlowStart.Find(ramp)?.SettledMs ?? Baseline.AtLightLoad(ramp);
        var isSlow = result.BaselineMs > RunAnalysis.OnsetFactor * early;
        if (!isSlow)
            return null;

        var restsOnBaseline = result.Run.Setup.Limits.Threshold.Absolute is null;
        return Finding.Warning(
            "slow-baseline",
            $"The baseline of {Say.Time(result.BaselineMs)} is slower than the {Say.Time(early)} measured early "
                + "in the ramp. The threshold, and so the capacity, may be too high.",
            "Let the host settle before the run, and check its power policy."
        ) with
        {
            Doubt = restsOnBaseline ? "the baseline was disturbed" : null,
        };
    }

    private static Finding? OfStart(RunResult result)
    {
        if (SlowStart.Find(result.ByLoad.Having(response => response.IsTimed)) is not { } start)
            return null;

        return Finding.Warning(
            "slow-start",
            $"Responses took {Say.Time(start.StartMs)} at the lowest loads, and only {Say.Time(start.SettledMs)} "
                + $"from {start.SettledFrom:#,0} to {Say.Count(start.SettledTo, "session")}. "
                + "Something disturbed the start, so the faster figure was taken as the baseline.",
            "Let the host settle before the test, and check its power policy."
        ) with
        {
            Doubt = "the start of the run was disturbed",
        };
    }
}
