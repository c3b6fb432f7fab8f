using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Sizing;

/// <summary>The users that one physical host should carry in production.</summary>
internal static class Density
{
    public static Farm OfNumber(double capacity, SizingPlan plan) =>
        new("given", 0, capacity, Whole(capacity * (1 - plan.Headroom)), DensityLimit.Headroom);

    /// <param name="configuration">Some run gives a capacity, and each such run its number of physical hosts.</param>
    public static Farm Of(Configuration configuration, SizingPlan plan)
    {
        var runs = configuration.WithCapacity;
        var saturated = runs.TrueForAll(run => run.HasSaturated);
        var (low, high, assumedSpread) = CapacityRange(configuration, saturated);

        var loaded = RunWithLoad.AllOf(configuration);
        var resources = ResourceLimits.Of(loaded, plan);
        var headroom = ResourceLimits.SetBy(DensityLimit.Headroom, plan);
        LoadLimit Tightest(double capacity) =>
            resources
                .Prepend(new LoadLimit(DensityLimit.Headroom, headroom, capacity * (1 - plan.Headroom)))
                .MinBy(bound => bound.Load)!;

        var tightest = Tightest(low);
        return new Farm(configuration.Name, runs.Count, low, Whole(tightest.Load), tightest.Limit)
        {
            AssumedSpread = assumedSpread,
            SetBy = tightest.SetBy,
            TightestResource = resources.MinBy(bound => bound.Load),
            IsSetByPhysicalMemory = tightest.IsOfPhysicalMemory,
            DensityHigh = high is { } most ? Whole(Tightest(most).Load) : null,
            Bottleneck = Bottlenecks.Of(loaded, plan, tightest, saturated),
        };
    }

    /// <summary>
    /// An interval holds only for repeats of one test. Without one, the lowest run is the safe figure.
    /// </summary>
    private static (double Low, double? High, double? AssumedSpread) CapacityRange(
        Configuration configuration,
        bool saturated
    )
    {
        var runs = configuration.WithCapacity;
        var areRepeats =
            Comparability.MismatchesAmong(runs).Count == 0 && RunAgreement.OutlierOf(configuration) is null;
        if (saturated && areRepeats)
        {
            var capacities = new LogSample(runs.Select(run => run.CapacityPerHost!.Value));
            if (capacities.Interval is { } acrossRuns)
                return (acrossRuns.Low, acrossRuns.High, null);
        }

        static double? LowOf(Replicate run) => (run.Capacity.Low ?? run.Capacity.Sessions) / run.PhysicalHosts;
        var lowest = runs.MinBy(LowOf)!;
        var highest = runs.Max(run => (run.Capacity.High ?? run.Capacity.Sessions) / run.PhysicalHosts);
        return (LowOf(lowest)!.Value, saturated && areRepeats ? highest : null, lowest.Capacity.AssumedSpread);
    }

    private static int Whole(double load) => (int)Math.Min(Say.Whole(load), int.MaxValue);
}
