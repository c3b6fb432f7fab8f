using Harness.Analysis.Comparisons;
using Harness.Analysis.Holds;
using Harness.Analysis.Results;

namespace Harness.Analysis.Gating;

/// <summary>A counter has to keep its limit on every machine, as the mean of every window.</summary>
internal static class CounterGates
{
    public static IEnumerable<GateResult> Of(RunResult result)
    {
        if (result.Run.Setup.Gates.Counters is not { } limits)
            return [];

        var stretch = JudgedStretch.Of(result);
        return limits.Select(limit => Judge(GatedCounter.Named(limit.Key), limit.Value, result, stretch));
    }

    private static GateResult Judge(GatedCounter counter, double limit, RunResult result, JudgedStretch? stretch)
    {
        var kind = Counter.Named(counter.Metric);
        var unmeasured = new GateResult($"counters.{counter.Name}", limit, null, Passed: false)
        {
            Unit = counter.IsPercentage ? GateResult.Share : kind.Unit,
            Note = "no machine reported this counter",
        };
        if (stretch is null)
            return unmeasured;

        var means = CounterMean.AllOf(result, stretch.Windows, counter.Role, counter.Metric).ToList();
        var isFloor = kind.Better == Direction.Higher;
        var worst = isFloor ? means.MinBy(mean => mean.Value) : means.MaxBy(mean => mean.Value);
        if (worst is null)
            return unmeasured;

        var value = counter.IsPercentage ? worst.Value / 100 : worst.Value;
        var measured = unmeasured with
        {
            Value = value,
            Passed = isFloor ? value >= limit : value <= limit,
            Note = $"the mean on {worst.Machine} {stretch.Describe(worst.Window)}",
        };
        if (measured.Passed && StoppedEarly(means, stretch.Windows) is { } machine)
            return measured with { Passed = false, Note = $"{machine} stopped reporting it before the end" };
        return measured;
    }

    /// <summary>
    /// Short windows can fall between two samples, so a machine has stopped only when it misses more than it ever did.
    /// </summary>
    private static string? StoppedEarly(List<CounterMean> means, TimeWindows windows)
    {
        bool HasStopped(IEnumerable<int> reported)
        {
            var places = reported.Prepend(-1).Order().ToList();
            var longestGap = places.Zip(places.Skip(1), (earlier, later) => later - earlier).Max();
            return windows.Count - 1 - places[^1] > longestGap;
        }

        return means.GroupBy(mean => mean.Machine, mean => mean.Window).FirstOrDefault(HasStopped)?.Key;
    }
}
