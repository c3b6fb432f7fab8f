using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Findings;

internal static class FewResponses
{
    public const int LeastForCapacity = 15;
    private const int Enough = 20;

    /// <summary>On a small host, the responses this close to the capacity count as near it.</summary>
    private const double LeastNearSessions = 1.5;

    public static Finding? Check(RunResult result)
    {
        if (result.Dwell is { } dwell)
            return result.Valid && dwell is { Mean: not null, Responses: < Enough } ? OfCount(dwell.Responses) : null;

        var nearCapacity = CountNearCapacity(result);
        var count = nearCapacity ?? result.Responses;
        if (!result.Valid || count >= Enough)
            return null;

        var where = nearCapacity is null ? "" : " within 20% of the capacity";
        var message = $"The run has only {Say.Count(count, "response")}{where}; a dependable figure needs {Enough}.";
        var remedy = Remedies.For(
            result,
            ramp: "Lengthen ramp.over, or shorten probe.every.",
            other: "Shorten probe.every.",
            csv: "Test again, and measure more often or add sessions more slowly."
        );
        return Finding.Warning("too-few-responses", message, remedy) with { Doubt = "a run has too few responses" };
    }

    /// <returns>Null unless the responses set the capacity.</returns>
    private static int? CountNearCapacity(RunResult result)
    {
        if (result.Capacity is not { Limit: Limit.Response, Sessions: { } capacity })
            return null;

        var near = Math.Max(LeastNearSessions, ThresholdCrossing.Window * capacity);
        return result.ByLoad.Count(response =>
            response.Phase != Phase.Baseline && Math.Abs(response.Load - capacity) <= near
        );
    }

    private static Finding OfCount(int responses) =>
        Finding.Warning(
            "too-few-responses",
            $"The counting time (dwell.count) has only {Say.Count(responses, "response")}; "
                + $"a dependable figure needs {Enough}.",
            "Lengthen dwell.count, or shorten probe.every."
        ) with
        {
            Doubt = "a run has too few responses",
        };
}
