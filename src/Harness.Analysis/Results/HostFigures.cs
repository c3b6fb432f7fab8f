using Harness.Analysis.Lists;
using Harness.Analysis.Load;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Results;

/// <param name="AtCapacity">The mean while the run's load was within 5% of its capacity.</param>
public sealed record CounterFigures(string Metric, string Unit, double Mean, double Max, double? AtCapacity);

/// <summary>
/// One session host. Its capacity is in its own sessions, by the response limit alone.
/// A dwell finds only that of all hosts together.
/// </summary>
public sealed record HostFigures(
    string Name,
    int Sessions,
    int PeakLoad,
    Spread? ResponseMs,
    Capacity Capacity,
    IReadOnlyList<CounterFigures> Counters
)
{
    internal static IReadOnlyList<HostFigures> Of(RunResult result)
    {
        if (result is not { Run.Timeline: { } timeline, Activity: not null })
            return [];

        var sessions = result
            .Run.Sessions.Where(session => session.Host is not null)
            .ToLookup(session => session.Host!);
        var places = ResponsesByHost.Places(result.ByLoad, result.Run.HostsBySession(), StringComparer.Ordinal);
        var samples = result
            .Run.Samples.Where(sample =>
                sample.Role == MachineRole.SessionHost && sample.AtMs < timeline.MeasuredUntilMs
            )
            .ToLookup(sample => sample.Machine);

        HostFigures OfHost(string name)
        {
            var setup = result.Run.Setup;
            var load = new Activity([.. sessions[name]], timeline, setup.Limits.SilentAfter).Load;
            var responses = result.ByLoad.At(places.GetValueOrDefault(name, []));
            var byLoad = RunAnalysis.OrderByLoad(responses, load);
            var times = Spread.Of(byLoad.Where(response => response.IsTimed).Select(response => response.Ms));
            var capacity = result is { Valid: true, Dwell: null, ThresholdMs: { } threshold }
                ? ThresholdCrossing.Find(byLoad, threshold).WithAllowance(setup.Sizing.AssumedSpread())
                : Capacity.Unknown;
            var counters = samples[name].GroupBy(sample => sample.Metric).Select(each => OfCounter(each, result));
            return new HostFigures(name, sessions[name].Count(), load.Peak, times, capacity, [.. counters]);
        }

        var names = sessions.Select(host => host.Key).Union(samples.Select(host => host.Key));
        return [.. names.Order().Select(OfHost)];
    }

    private static CounterFigures OfCounter(IGrouping<string, Sample> samples, RunResult result)
    {
        var atCapacity = samples.Where(sample => result.IsAtCapacity(sample.AtMs));
        return new CounterFigures(
            samples.Key,
            Counter.Named(samples.Key).Unit,
            Mean: samples.Average(sample => sample.Value),
            Max: samples.Max(sample => sample.Value),
            AtCapacity: atCapacity.Average(sample => (double?)sample.Value)
        );
    }
}
