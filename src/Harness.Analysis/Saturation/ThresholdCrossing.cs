using Harness.Analysis.Runs;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Saturation;

/// <summary>
/// The load at which half of the responses pass a threshold. Unlike the first crossing of a moving average, it does
/// not fall when the host is sampled more often.
/// </summary>
internal static class ThresholdCrossing
{
    /// <summary>The fit uses the responses within this share of the rough crossing.</summary>
    public const double Window = 0.2;

    /// <summary>With fewer responses past the crossing, the capacity is only a lower bound.</summary>
    private const int LeastEvidence = 5;

    /// <summary>The interval comes from a jackknife over this many blocks of responses.</summary>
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

        // The rough crossing lies halfway between the last fast load and the first slow one.
        var rough = (byLoad[fast - 1].Load + byLoad[fast].Load) / 2.0;
        var resolution = byLoad[fast].Load - rough;
        var reach = Math.Max(Window * rough, resolution + 1);

        // A logistic curve refines it. For the fit, the loads around it are scaled to lie between -1 and 1.
        var window = byLoad
            .Where(response => Math.Abs(response.Load - rough) <= reach)
            .Select(response => (X: (response.Load - rough) / reach, Slow: response.IsSlowerThan(thresholdMs)))
            .ToList();
        var tallies = Tally(window);

        double Refine(IEnumerable<LoadTally> loads)
        {
            if (Logistic.Midpoint(loads) is not { } x)
                return rough;

            var isInsideWindow = x >= window[0].X && x <= window[^1].X;
            return isInsideWindow ? rough + (x * reach) : rough;
        }

        // Neighbouring responses share one queue, so whole blocks are left out in turn and never single responses.
        var replicates = Enumerable
            .Range(0, Blocks)
            .Select(block => Refine(tallies.Where(each => each.Block != block).Select(each => each.LoadTally)))
            .ToList();
        var mean = replicates.Average();
        var squares = replicates.Sum(replicate => Math.Pow(replicate - mean, 2));
        var error = Math.Sqrt((Blocks - 1.0) / Blocks * squares);
        var half = Math.Max(resolution, LogSample.T(LogSample.UpperQuantile95, Blocks - 1) * error);

        var sessions = Refine(tallies.Select(each => each.LoadTally));
        return new Capacity(sessions, Reached: true, Limit.Response, Math.Max(0, sessions - half), sessions + half);
    }

    /// <summary>The responses at each load, apart for each block.</summary>
    private static List<(int Block, LoadTally LoadTally)> Tally(List<(double X, bool Slow)> window)
    {
        var tallies = new List<(int Block, LoadTally LoadTally)>();
        for (var i = 0; i < window.Count; i++)
        {
            var block = i * Blocks / window.Count;
            var tally = new LoadTally(window[i].X, All: 1, Slow: window[i].Slow ? 1 : 0);
            if (tallies is [.., var last] && last.Block == block && last.LoadTally.X == tally.X)
                tallies[^1] = (block, last.LoadTally.Plus(tally));
            else
                tallies.Add((block, tally));
        }

        return tallies;
    }

    /// <summary>
    /// Where an isotonic fit of "slow" passes one half: the minimum of a running sum, taken between loads.
    /// </summary>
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
