using Harness.Analysis.Runs;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Load;

/// <summary>The load of responses that came with a time and a session only.</summary>
public static class InferredLoad
{
    /// <summary>
    /// Stands in for the interval when no session has two responses. Twice this is still a finite time.
    /// </summary>
    private const double Forever = double.MaxValue / 4;

    /// <summary>
    /// A session counts from its first response until two usual intervals after its last, when another was overdue.
    /// </summary>
    public static IReadOnlyList<Response> Place(IReadOnlyList<Response> responses)
    {
        var sessions = responses
            .GroupBy(response => response.Session, response => response.AtMs)
            .Select(times => times.Order().ToList())
            .ToList();
        var interval = sessions
            .SelectMany(times => times.Zip(times.Skip(1), (earlier, later) => later - earlier))
            .DefaultIfEmpty(Forever)
            .Median();
        var load = new CountOverTime(sessions.Select(times => (times[0], times[^1] + Math.Max(1, 2 * interval))));
        return [.. responses.Select(response => response with { Load = load.At(response.AtMs) })];
    }
}
