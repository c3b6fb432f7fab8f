using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Findings;

/// <summary>Only a ramp sets out to saturate the host, and one whose pool ran out has a finding of its own.</summary>
internal static class NotReached
{
    public static Finding? Check(RunResult result)
    {
        var isLowerBound = result.Capacity is { Reached: false, Sessions: not null };
        if (!isLowerBound || result.Test != TestKind.Ramp || PoolChecks.RanOut(result))
            return null;

        return Finding.Warning(
            "not-reached",
            $"The host did not saturate, so the capacity is only known to be {Say.Sessions(result.Capacity)}.",
            Remedy(result)
        );
    }

    private static string Remedy(RunResult result)
    {
        if (SuspectUnit.Check(result) is not null)
            return "Check the unit and the threshold first: the host may well have saturated.";
        if (Remedies.IsCsv(result))
            return "Test again with more sessions, until the load goes about 20% past saturation.";
        return "Raise ramp.sessions, with ramp.over in proportion, until the ramp goes about 20% past saturation.";
    }
}
