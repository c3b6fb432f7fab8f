using Harness.Analysis.Results;

namespace Harness.Analysis.Findings;

internal static class NotReached
{
    public static Finding? Check(RunResult result) =>
        result.Capacity is { Reached: false, Sessions: not null }
            ? Finding.Warning(
                "not-reached",
                $"The host did not saturate, so the capacity is only known to be {Say.Sessions(result.Capacity)}.",
                "Raise ramp.sessions, with ramp.over in proportion, until the ramp goes about 20% past saturation."
            )
            : null;
}
