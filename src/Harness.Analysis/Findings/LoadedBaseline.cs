using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Findings;

/// <summary>Responses that begin under load never show the unloaded host, from which the threshold is set.</summary>
internal static class LoadedBaseline
{
    private const double LightShare = 0.4;
    private const int AlwaysLight = 5;

    public static Finding? Check(RunResult result)
    {
        var restsOnBaseline = result.BaselineMs is not null && result.Run.Setup.Limits.Threshold.Absolute is null;
        if (!Remedies.IsCsv(result) || !restsOnBaseline)
            return null;

        var lowest = result.ByLoad[0].Load;
        var peak = result.ByLoad[^1].Load;
        var isLight = lowest <= Math.Max(AlwaysLight, LightShare * peak);
        if (isLight || result.ByLoad.Any(response => response.Phase == Phase.Baseline))
            return null;

        return Finding.Warning(
            "loaded-baseline",
            $"The responses begin at {lowest:#,0} of {Say.Count(peak, "session")}, "
                + $"so the baseline of {Say.Time(result.BaselineMs)} is that of a loaded host. "
                + "The threshold, and so the capacity, may be too high.",
            "Add responses of the unloaded host, or give the threshold with --threshold-ms."
        ) with
        {
            Doubt = "the baseline was measured under load",
        };
    }
}
