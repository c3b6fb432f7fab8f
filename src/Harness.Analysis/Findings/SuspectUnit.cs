using Harness.Analysis.Results;

namespace Harness.Analysis.Findings;

/// <summary>A CSV does not say its unit, and the threshold is in milliseconds whatever the responses are in.</summary>
internal static class SuspectUnit
{
    private const double MostTimesTheBaseline = 50;
    private const double SlowestLikelyBaselineMs = 60_000;

    public static Finding? Check(RunResult result)
    {
        if (!Remedies.IsCsv(result) || result is not { BaselineMs: { } baseline, ThresholdMs: { } threshold })
            return null;
        if (threshold > MostTimesTheBaseline * baseline)
        {
            return Warning(
                $"The baseline is only {Say.Time(baseline)}, against a threshold of {Say.Time(threshold)}. "
                    + "If response_ms holds seconds, no response can count as slow, and the capacity is overstated.",
                "Multiply seconds by 1,000. If they are milliseconds, give a --threshold-ms that fits them."
            );
        }

        var hasOwnThreshold = result.Run.Setup.Limits.Threshold.Absolute is not null && threshold > baseline;
        if (baseline > SlowestLikelyBaselineMs && !hasOwnThreshold)
        {
            return Warning(
                $"The baseline is {Say.Time(baseline)}. If response_ms holds microseconds, "
                    + "the least slowdown counts as too slow, and the capacity is understated.",
                "Divide microseconds by 1,000. If they are milliseconds, give a --threshold-ms that fits them."
            );
        }

        return null;
    }

    private static Finding Warning(string message, string remedy) =>
        Finding.Warning("suspect-unit", message, remedy) with
        {
            Doubt = "the responses may not be in milliseconds",
        };
}
