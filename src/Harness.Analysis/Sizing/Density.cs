using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Analysis.Statistics;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Sizing;

/// <summary>The users that one physical host should carry in production.</summary>
internal static class Density
{
    private const double Exhausted = 85;

    public static Farm OfNumber(double capacity, SizingPlan plan) =>
        new("given", 0, capacity, Whole(capacity * (1 - plan.Headroom)), DensityLimit.Headroom)
        {
            ProvisionalBecause = "the capacity was given as a number, with no runs behind it",
        };

    /// <returns>Null when no run gives a capacity.</returns>
    public static Farm? Of(Configuration configuration, SizingPlan plan)
    {
        var runs = configuration.Valid.Where(run => run.Capacity.Sessions is not null).ToList();
        if (runs.Count == 0)
            return null;
        if (runs.Find(run => run.PhysicalHosts is null) is { } vague)
        {
            throw new BadInputException(
                $"Run {vague.Name} of {configuration.Name} does not say how many physical hosts carried its load, so there is no capacity for one host. "
                    + "Give --physical-hosts, or physical_hosts in the scenario."
            );
        }

        var saturated = runs.TrueForAll(run => run.Capacity is { Reached: true, Sessions: > 0 });
        var across = saturated
            ? new LogSample(runs.Select(run => run.Capacity.Sessions!.Value / run.PhysicalHosts!.Value)).Interval
            : null;
        var low = across?.Low
            ?? runs.Min(run => (run.Capacity.Low ?? run.Capacity.Sessions!.Value) / run.PhysicalHosts!.Value);
        var high = across?.High
            ?? (saturated ? runs.Max(run => (run.Capacity.High ?? run.Capacity.Sessions) / run.PhysicalHosts) : null);

        var others = ResourceLimits(runs, plan).ToList();
        var (limit, load) = others
            .Prepend((Limit: DensityLimit.Headroom, Load: low * (1 - plan.Headroom)))
            .MinBy(bound => bound.Load);
        return new Farm(configuration.Name, runs.Count, low, Whole(load), limit)
        {
            DensityHigh = high is { } most
                ? Whole(others.Select(bound => bound.Load).Append(most * (1 - plan.Headroom)).Min())
                : null,
            Bottleneck = saturated ? BottleneckOf(configuration.Results) : null,
            ProvisionalBecause =
                !saturated ? "a run never saturated, so the host may carry more"
                : runs.Count < LogSample.LeastRuns ? $"it rests on only {Say.Count(runs.Count, "run")}, and runs vary"
                : null,
        };
    }

    /// <summary>Rounds down, but not for a product such as 150 x 0.8 that falls a hair short in binary.</summary>
    private static int Whole(double load) => (int)Math.Floor(load + 1e-9);

    /// <summary>For each limit that some run met, the mean load at which the runs did. A run that never did counts with its peak.</summary>
    private static IEnumerable<(DensityLimit Limit, double Load)> ResourceLimits(List<Replicate> runs, SizingPlan plan)
    {
        (DensityLimit Limit, double? Most, Func<RunResult, IEnumerable<Response>> Read)[] limits =
        [
            (DensityLimit.Cpu, 100 * plan.MaxCpu, result => Samples(result, Metrics.Cpu)),
            (DensityLimit.Cpu, 100 * plan.MaxCpu, result => Samples(result, Metrics.Cpu, MachineRole.PhysicalHost)),
            (DensityLimit.Memory, 100 * plan.MaxMemory, result => Samples(result, Metrics.Memory)),
            (DensityLimit.Logon, plan.MaxLogon?.TotalMilliseconds, Logons),
        ];
        foreach (var (limit, most, read) in limits.Where(limit => limit.Most is not null))
        {
            var crossings = (
                from run in runs
                where run.Result?.Activity is not null
                let byLoad = RunAnalysis.Place(read(run.Result!), run.Result!.Activity!.Load)
                where byLoad.Count > 0
                let load = Crossing.Find(byLoad, most!.Value).Sessions ?? 0
                select (Load: load / run.PhysicalHosts!.Value, Met: load < byLoad[^1].Load)
            ).ToList();
            if (crossings.Exists(crossing => crossing.Met))
                yield return (limit, crossings.Average(crossing => crossing.Load));
        }
    }

    private static IEnumerable<Response> Samples(
        RunResult result,
        string metric,
        MachineRole role = MachineRole.SessionHost
    ) =>
        new RunWindow(result, double.PositiveInfinity)
            .Samples.Where(sample => sample.Metric == metric && sample.Role == role)
            .Select(sample => new Response(sample.AtMs, 0, sample.Value));

    private static IEnumerable<Response> Logons(RunResult result) =>
        from session in result.Run.Sessions
        where session.LogonMs is not null || session.End == SessionEnd.TimedOut
        select new Response(session.LaunchedMs, session.Number, session.LogonMs ?? double.PositiveInfinity);

    private static Bottleneck? BottleneckOf(IReadOnlyList<RunResult> results)
    {
        double? AtCapacity(string metric) =>
            results
                .SelectMany(result => result.Hosts)
                .SelectMany(host => host.Counters)
                .Where(counter => counter.Metric == metric)
                .Average(counter => counter.AtCapacity);
        double? Physical() =>
            results
                .SelectMany(result =>
                    result.Run.Samples.Where(sample =>
                        sample is { Role: MachineRole.PhysicalHost, Metric: Metrics.Cpu }
                        && result.IsAtCapacity(sample.AtMs)
                    )
                )
                .Average(sample => (double?)sample.Value);
        return (AtCapacity(Metrics.Cpu), AtCapacity(Metrics.Memory)) switch
        {
            ({ } cpu, { } memory) when cpu >= Exhausted && memory >= Exhausted => new(
                "CPU and memory",
                $"{cpu:0}% and {memory:0}% used at capacity"
            ),
            ({ } cpu, _) when cpu >= Exhausted => new("CPU", $"{cpu:0}% used at capacity"),
            (_, { } memory) when memory >= Exhausted => new("memory", $"{memory:0}% used at capacity"),
            _ when Physical() is >= Exhausted and var cpu => new(
                "CPU",
                $"{cpu:0}% of the physical host's used at capacity"
            ),
            ({ } cpu, var memory) => new(
                "unclear",
                $"with CPU at {cpu:0}% and memory at {Say.Number(memory)}% at capacity"
            ),
            _ => null,
        };
    }
}
