using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Holds;

internal static class HoldChecks
{
    /// <summary>With fewer, a hold in which every third response is slow can pass.</summary>
    private const int EnoughResponses = 50;

    /// <summary>Past the capacity of a ramp, and after a storm, a slow hold is no news.</summary>
    public static Finding? NotHeld(RunResult result)
    {
        var wasExpected = result.Test == TestKind.Storm || result is { Test: TestKind.Ramp, Capacity.Reached: true };
        if (wasExpected || result.Hold is not { Held: false } hold)
            return null;

        var remedy = hold.FirstFault!.Fault switch
        {
            HoldFault.MissingSessions => "See the other findings for why sessions failed or stopped.",
            HoldFault.FailedSteps => "See under Timers which steps fail, and why.",
            _ => "Size for a lower load. If the hold began well, look for memory that grows or a job that started.",
        };
        return Finding.Warning("not-held", HoldWords.Sentence(hold, result.ThresholdMs), remedy) with
        {
            Doubt = $"the load of {Say.Count(hold.Sessions, "session")} was {HoldWords.Verdict(hold)}",
        };
    }

    /// <summary>A hold fails only on clear evidence, so one that passes may just have too little.</summary>
    public static Finding? Unclear(RunResult result)
    {
        if (result is not { Test: TestKind.Steady, Hold: { Held: true } hold })
            return null;
        if (hold.Responses >= EnoughResponses && hold.SlowShare <= hold.MaxSlowShare)
            return null;

        return Finding.Warning(
            "hold-unclear",
            $"Of the hold's {Say.Count(hold.Responses, "response")}, {HoldWords.Share(hold.SlowShare)} were slow. "
                + "That is too little evidence "
                + $"to tell whether the true share is under {HoldWords.Share(hold.MaxSlowShare)}.",
            "Lengthen ramp.hold, or shorten probe.every."
        ) with
        {
            Doubt = "the hold had too few responses to be sure",
        };
    }
}
