using Harness.Analysis.Results;

namespace Harness.Analysis.Findings;

/// <summary>
/// A lower bound is the highest load in the file, so a slip too small for a stray row can still set it.
/// </summary>
internal static class LonePeak
{
    private const double ToleratedShare = 0.04;
    private const int LeastGap = 2;

    public static Finding? Check(RunResult result)
    {
        if (!Remedies.IsCsv(result) || result.Capacity is not { Reached: false, Sessions: { } bound })
            return null;
        if (result.ByLoad is not [.., { Load: var next }, _])
            return null;
        if (bound - next < Math.Max(LeastGap, ToleratedShare * next))
            return null;

        return Finding.Warning(
            "lone-peak",
            $"Only one response has the load of {bound:#,0} sessions that sets the capacity. "
                + $"The next highest load is {next:#,0}.",
            "See that active_sessions is right in that row."
        ) with
        {
            Doubt = "the highest load rests on one response",
        };
    }
}
