using Harness.Analysis.Results;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>
/// Another tool may time an error that comes back at once, or change its unit halfway. Either flatters the host.
/// </summary>
internal static class TooFastResponses
{
    private const double ShareOfBaseline = 0.1;
    private const double ToleratedShare = 0.01;
    private const int LeastResponses = 3;

    public static Finding? Check(RunResult result)
    {
        if (!Remedies.IsCsv(result) || result.BaselineMs is not { } baseline)
            return null;

        var limit = ShareOfBaseline * baseline;
        var tooFast = result.ByLoad.Where(response => response.Outcome == Outcome.Ok && response.Ms < limit).ToList();
        if (tooFast.Count < LeastResponses || tooFast.Count <= ToleratedShare * result.Responses)
            return null;

        return Finding.Warning(
            "too-fast-responses",
            $"{tooFast.Count:#,0} of {Say.Count(result.Responses, "response")}, "
                + $"from {Say.Count(tooFast[0].Load, "session")} on, "
                + $"took under {Say.Time(limit)}, a tenth of the baseline. "
                + "They count as fast. If they are failures or in another unit, the capacity is overstated.",
            "Write failed in a column 'outcome' for a failure, and give every response in milliseconds."
        ) with
        {
            Doubt = "some responses are too fast to be real",
        };
    }
}
