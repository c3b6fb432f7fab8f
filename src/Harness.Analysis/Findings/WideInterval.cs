using Harness.Analysis.Results;

namespace Harness.Analysis.Findings;

internal static class WideInterval
{
    private const string Id = "wide-interval";
    private const double Tolerated = 0.2;

    /// <summary>
    /// It judges the run's own responses. The spread that is assumed between runs is no fault of theirs.
    /// </summary>
    public static Finding? Check(RunResult result)
    {
        if (result.Capacity is not { Sessions: { } sessions, HalfWidthWithinRun: { } half } capacity)
            return null;
        if (half <= Math.Max(1, Tolerated * sessions))
            return null;

        var range = $"the capacity may be anything from {Say.Number(capacity.Low)} to {Say.Number(capacity.High)}";
        return result.Dwell is null ? OfCrossing(result, range) : OfDwell(range);
    }

    private static Finding OfCrossing(RunResult result, string range) =>
        Finding.Warning(
            Id,
            $"Responses cross the threshold so gradually that {range}.",
            Remedies.For(
                result,
                ramp: "Lengthen ramp.over, and keep other work off the host.",
                other: "Shorten probe.every, and keep other work off the host.",
                csv: "Test again with more responses at each load, and keep other work off the host."
            )
        ) with
        {
            Doubt = "responses cross the threshold too gradually for a sharp capacity",
        };

    private static Finding OfDwell(string range) =>
        Finding.Warning(
            Id,
            $"The load moved so much while it was counted that {range}.",
            "Lengthen dwell.count, and keep other work off the host."
        ) with
        {
            Doubt = "the load moved too much for a sharp capacity",
        };
}
