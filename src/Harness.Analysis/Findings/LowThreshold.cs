using Harness.Analysis.Results;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Findings;

/// <summary>A run that is too slow even at its lowest load has no capacity.</summary>
internal static class LowThreshold
{
    public static Finding? Check(RunResult result)
    {
        if (result.Responses == 0 || result.Capacity.Sessions is not null)
            return null;
        if (
            result.ThresholdMs is { } threshold
            && ThresholdCrossing.Find(result.ByLoad, threshold).Sessions is not null
        )
            return null;

        return Finding.Error(
            "slow-from-the-start",
            $"Even at the lowest load, most probes failed or passed the threshold of {Say.Time(result.ThresholdMs)}; "
                + $"the baseline is {Say.Time(result.BaselineMs)}.",
            "Choose a threshold above the baseline, start from a lower load, or find out why the probe fails."
        );
    }
}
