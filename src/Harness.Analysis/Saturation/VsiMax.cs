using Harness.Analysis.Lists;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Saturation;

/// <summary>
/// Login VSI 4.1's rule, applied to our responses. It is not comparable with Login VSI's own figures.
/// </summary>
/// <param name="Sessions">
/// The load just before the index first passed the threshold; a lower bound unless reached.
/// </param>
/// <param name="Lasting">The load before it passed for good.</param>
public sealed record VsiMax(
    int? Sessions,
    bool Reached,
    int? Lasting,
    double? BaselineMs,
    double? ThresholdMs,
    VsiMaxRule Parameters
)
{
    internal static VsiMax Unknown(VsiMaxRule rule) => new(null, false, null, null, null, rule);

    /// <param name="responses">
    /// Their load leaves out stuck sessions already, so the rule's correction for those is not applied again.
    /// </param>
    internal static VsiMax Of(IReadOnlyList<Response> responses, RunSetup setup)
    {
        var rule = setup.VsiMax;
        var fastest = Fastest(responses, rule.Fastest);
        if (fastest.Count < rule.Fastest)
            return Unknown(rule);

        var baseline = fastest.Skip(rule.Dropped).Average();
        var threshold = rule.Margin is { } margin
            ? baseline + margin.TotalMilliseconds
            : setup.Limits.Threshold.Above(baseline, setup.StandardMarginMs);

        var ramp = responses.Having(response => response.Phase is Phase.Baseline or Phase.Ramp);
        var byTime = ramp.At(StableOrder.Of([.. ramp.Select(response => response.AtMs)]));
        var index = Index(byTime, rule, threshold).ToList();
        if (index.Count == 0)
            return Unknown(rule);

        var firstOver = index.FindIndex(point => point.IsOver);
        var isReached = firstOver >= 0;
        var sessions = isReached ? index[firstOver].Load - 1 : index.Max(point => point.Load);

        var overForGood = index.FindLastIndex(point => !point.IsOver) + 1;
        int? lasting = overForGood < index.Count ? index[overForGood].Load - 1 : null;
        return new VsiMax(sessions, isReached, lasting, baseline, threshold, rule);
    }

    /// <summary>
    /// Whether a trimmed mean of the latest responses is over the threshold, each time the load is about to change.
    /// </summary>
    private static IEnumerable<(int Load, bool IsOver)> Index(
        IReadOnlyList<Response> ramp,
        VsiMaxRule rule,
        double threshold
    )
    {
        var times = new double[ramp.Count];
        var loads = new int[ramp.Count];
        for (var i = 0; i < ramp.Count; i++)
        {
            var response = ramp[i];
            times[i] = response.Outcome == Outcome.Ok ? response.Ms : double.PositiveInfinity;
            loads[i] = response.Load;
        }

        // slow[n] is the number of slow responses among the first n.
        var slow = new int[times.Length + 1];
        for (var end = 1; end <= times.Length; end++)
        {
            slow[end] = slow[end - 1] + (times[end - 1] > threshold ? 1 : 0);
            var load = loads[end - 1];
            var size = rule.Window + (int)Math.Round(rule.WindowPerSession * load, MidpointRounding.AwayFromZero);
            var isLastAtThisLoad = end == times.Length || loads[end] != load;
            if (end < size || !isLastAtThisLoad)
                continue;

            var trim = Math.Max(1, (int)Math.Round(rule.Trim * size, MidpointRounding.AwayFromZero));

            // No mean is needed when trimming leaves only fast responses, or only slow ones.
            var slowInWindow = slow[end] - slow[end - size];
            if (slowInWindow <= trim)
                yield return (load, IsOver: false);
            else if (size - slowInWindow <= trim)
                yield return (load, IsOver: true);
            else
                yield return (load, IsOver: TrimmedMean(times[(end - size)..end], trim) > threshold);
        }
    }

    /// <summary>
    /// Finds the two ends without sorting. Each value that is trimmed counts as its end, and is then taken off.
    /// </summary>
    internal static double TrimmedMean(double[] window, int trim)
    {
        var low = ArrayStatistics.OrderStatisticInplace(window, trim + 1);
        var high = ArrayStatistics.OrderStatisticInplace(window, window.Length - trim);
        if (double.IsInfinity(high))
            return high;

        var sum = 0.0;
        foreach (var ms in window)
            sum += Math.Clamp(ms, low, high);
        return (sum - (trim * (low + high))) / (window.Length - (2 * trim));
    }

    /// <summary>The fastest of the responses that were answered, found without a copy of them all.</summary>
    private static List<double> Fastest(IReadOnlyList<Response> responses, int count)
    {
        var slowestFirst = new PriorityQueue<double, double>();
        foreach (var response in responses.Where(response => response.Outcome == Outcome.Ok))
        {
            if (slowestFirst.Count < count)
                slowestFirst.Enqueue(response.Ms, -response.Ms);
            else
                slowestFirst.EnqueueDequeue(response.Ms, -response.Ms);
        }

        return [.. slowestFirst.UnorderedItems.Select(item => item.Element).Order()];
    }
}
