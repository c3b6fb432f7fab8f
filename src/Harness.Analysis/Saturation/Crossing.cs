using Harness.Analysis.Runs;
using MathNet.Numerics.Distributions;

namespace Harness.Analysis.Saturation;

/// <summary>
/// The load at which half of the responses pass a threshold. Unlike the first crossing of a moving average, it does
/// not fall when the host is sampled more often.
/// </summary>
internal static class Crossing
{
    public const double Window = 0.2;
    private const int LeastEvidence = 5;
    private const int Blocks = 6;

    /// <param name="byLoad">In order of load, then of time.</param>
    public static Capacity Find(IReadOnlyList<Response> byLoad, double thresholdMs)
    {
        if (byLoad.Count == 0)
            return Capacity.Unknown;
        var fast = CountBeforeCrossing(byLoad, thresholdMs);
        if (fast == 0)
            return Capacity.Unknown;
        if (byLoad.Count - fast < LeastEvidence)
            return new Capacity(byLoad[fast - 1].Load, Reached: false);

        var rough = (byLoad[fast - 1].Load + byLoad[fast].Load) / 2.0;
        var resolution = byLoad[fast].Load - rough;
        var reach = Math.Max(Window * rough, resolution + 1);
        var window = byLoad
            .Where(response => Math.Abs(response.Load - rough) <= reach)
            .Select(response => (X: (response.Load - rough) / reach, Slow: response.IsSlowerThan(thresholdMs)))
            .ToList();
        var tallies = Tally(window);
        double Refine(IEnumerable<Level> levels) =>
            Logistic.Midpoint(levels) is { } x && x >= window[0].X && x <= window[^1].X ? rough + (x * reach) : rough;

        // Neighbouring responses share one queue, so whole blocks are left out in turn and never single responses.
        var replicates = Enumerable
            .Range(0, Blocks)
            .Select(block => Refine(tallies.Where(each => each.Block != block).Select(each => each.Level)))
            .ToList();
        var mean = replicates.Average();
        var error = Math.Sqrt((Blocks - 1.0) / Blocks * replicates.Sum(replicate => Math.Pow(replicate - mean, 2)));
        var half = Math.Max(resolution, StudentT.InvCDF(0, 1, Blocks - 1, 0.975) * error);
        var sessions = Refine(tallies.Select(each => each.Level));
        return new Capacity(sessions, Reached: true, Limit.Response, Math.Max(0, sessions - half), sessions + half);
    }

    /// <summary>The responses at each load, apart for each block.</summary>
    private static List<(int Block, Level Level)> Tally(List<(double X, bool Slow)> window)
    {
        var tallies = new List<(int Block, Level Level)>();
        for (var i = 0; i < window.Count; i++)
        {
            var block = i * Blocks / window.Count;
            var level = new Level(window[i].X, All: 1, Slow: window[i].Slow ? 1 : 0);
            if (tallies is [.., var last] && last.Block == block && last.Level.X == level.X)
                tallies[^1] = (block, last.Level.Plus(level));
            else
                tallies.Add((block, level));
        }
        return tallies;
    }

    /// <summary>Where an isotonic fit of "slow" passes one half: the minimum of a running sum, taken between loads.</summary>
    private static int CountBeforeCrossing(IReadOnlyList<Response> byLoad, double thresholdMs)
    {
        int sum = 0;
        int lowest = 0;
        int count = 0;
        for (var i = 0; i < byLoad.Count; i++)
        {
            sum += byLoad[i].IsSlowerThan(thresholdMs) ? 1 : -1;
            if (sum < lowest && (i + 1 == byLoad.Count || byLoad[i + 1].Load != byLoad[i].Load))
            {
                lowest = sum;
                count = i + 1;
            }
        }
        return count;
    }
}
