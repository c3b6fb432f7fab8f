using Harness.Analysis.Results;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Findings;

/// <summary>A few slow responses at the very end may be a passing stall.</summary>
internal static class ShortOvershoot
{
    /// <summary>The load has to reach this many times the capacity.</summary>
    private const double Enough = 1.05;

    public static Finding? Check(RunResult result)
    {
        if (result is not { Dwell: null, Capacity: { Limit: Limit.Response, Sessions: { } capacity } })
            return null;

        var peak = result.ByLoad[^1].Load;
        if (peak >= Enough * capacity)
            return null;

        return Finding.Warning(
            "short-overshoot",
            $"The load ended at {Say.Count(peak, "session")}, "
                + "under 5% past the capacity, so one short slowdown could have set that figure.",
            Remedies.For(
                result,
                ramp: "Raise ramp.sessions until the ramp goes about 20% past saturation.",
                other: "Do not size by this figure: only `test: ramp` measures a capacity.",
                csv: "Test again until the load goes about 20% past saturation. If a hold was slow, hold a lower load."
            )
        ) with
        {
            Doubt = "the load went under 5% past the capacity",
        };
    }
}
