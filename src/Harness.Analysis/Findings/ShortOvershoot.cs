using Harness.Analysis.Results;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Findings;

/// <summary>A few slow responses at the very end may be a passing stall.</summary>
internal static class ShortOvershoot
{
    private const double Enough = 1.05;

    public static Finding? Check(RunResult result) =>
        result.Capacity is { Limit: Limit.Response, Sessions: { } capacity }
        && result.ByLoad[^1].Load < Enough * capacity
            ? Finding.Warning(
                "short-overshoot",
                $"The ramp ended at {Say.Count(result.ByLoad[^1].Load, "session")}, under 5% past the capacity, so a passing stall could have set that figure.",
                "Raise ramp.sessions until the ramp goes about 20% past saturation."
            )
            : null;
}
