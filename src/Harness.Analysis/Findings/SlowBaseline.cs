using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>A host that was busy during the baseline gets a threshold that is too kind.</summary>
internal static class SlowBaseline
{
    public static Finding? Check(RunResult result) =>
        result.ByLoad.Where(response => response is { Phase: Phase.Ramp, Outcome: Outcome.Ok }).ToList()
            is { Count: >= FewResponses.LeastForCapacity } ramp
        && Baseline.AtLightLoad(ramp) is { } early
        && result.BaselineMs > RunAnalysis.OnsetFactor * early
            ? Finding.Warning(
                "slow-baseline",
                $"The baseline of {Say.Time(result.BaselineMs)} is slower than the {Say.Time(early)} measured early in the ramp. The threshold, and so the capacity, may be too high.",
                "Let the host settle before the run, and check its power policy."
            )
            : null;
}
