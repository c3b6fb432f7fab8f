using Harness.Analysis.Results;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Findings;

internal static class LowThreshold
{
    public static Finding? Check(RunResult result) =>
        result is { Responses: > 0, Capacity.Sessions: null }
        && (result.ThresholdMs is not { } threshold || Crossing.Find(result.ByLoad, threshold).Sessions is null)
            ? Finding.Error(
                "slow-from-the-start",
                $"Even at the lowest load, most probes failed or passed the threshold of {Say.Time(result.ThresholdMs)}; the baseline is {Say.Time(result.BaselineMs)}.",
                "Choose a threshold above the baseline, start from a lower load, or find out why the probe fails."
            )
            : null;
}
