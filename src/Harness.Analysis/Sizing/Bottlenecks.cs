using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Sizing;

/// <summary>What ran out first.</summary>
internal static class Bottlenecks
{
    /// <summary>A resource has run out when it is used to this percentage.</summary>
    private const double Exhausted = 85;

    public static Bottleneck? OfRun(RunResult result)
    {
        if (result is not { Valid: true, Capacity.Sessions: not null, Run.Samples.Count: > 0 })
            return null;

        var run = Replicate.Of(result.Name, result) with { PhysicalHosts = result.Run.Setup.PhysicalHosts ?? 1 };
        return Density.Of(new Configuration(result.Name, [run]), result.Run.Setup.Sizing).Bottleneck;
    }

    /// <param name="tightest">The bound that set the density.</param>
    /// <returns>Null when the counters do not tell.</returns>
    public static Bottleneck? Of(List<RunWithLoad> runs, SizingPlan plan, LoadLimit tightest, bool saturated)
    {
        if (Reclaiming(runs, plan) is { } reclaiming)
            return reclaiming;
        if (tightest.IsOfPhysicalMemory)
        {
            var evidence =
                $"the physical host's memory is at {Say.Share(plan.MaxMemory)} with {Say.Load(tightest.Load)} users";
            return new("memory", evidence);
        }

        return saturated ? AtCapacity(runs, plan) : null;
    }

    /// <summary>Past saturation, ballooning is a result of the overload and not its cause.</summary>
    private static Bottleneck? Reclaiming(List<RunWithLoad> runs, SizingPlan plan)
    {
        var earliest =
            from run in runs
            let onset = new PhysicalMemory(run, plan).Reclaiming
            where onset?.Load <= run.Result.Capacity.Sessions
            let load = (double)onset!.Load / run.PhysicalHosts
            orderby load
            select new Bottleneck("memory", $"the physical host began {onset!.What} above {Say.Load(load)} users");
        return earliest.FirstOrDefault();
    }

    private static Bottleneck? AtCapacity(List<RunWithLoad> runs, SizingPlan plan)
    {
        static double? Mean(List<RunWithLoad> runs, MachineRole role, string metric) =>
            runs.Average(run => run.AtCapacity(role, metric).Average(value => (double?)value));
        var cpu = Mean(runs, MachineRole.SessionHost, Metrics.Cpu);
        var memory = Mean(runs, MachineRole.SessionHost, Metrics.Memory);
        var physicalCpu = Mean(runs, MachineRole.PhysicalHost, Metrics.Cpu);
        var physicalMemory = Mean(runs, MachineRole.PhysicalHost, Metrics.Memory);
        var isFullAnyway = runs.Exists(run => new PhysicalMemory(run, plan).IsHighFromStart);

        if (cpu >= Exhausted && memory >= Exhausted)
            return new("CPU and memory", $"{cpu:0}% and {memory:0}% used at capacity");
        if (cpu >= Exhausted && physicalCpu is not null)
            return new("CPU", $"{cpu:0}% used at capacity, and {physicalCpu:0}% of the physical host's");
        if (cpu >= Exhausted)
            return new("CPU", $"{cpu:0}% used at capacity");
        if (memory >= Exhausted)
            return new("memory", $"{memory:0}% used at capacity");
        if (physicalCpu >= Exhausted)
            return new("CPU", $"{physicalCpu:0}% of the physical host's used at capacity");
        if (physicalMemory >= Exhausted && !isFullAnyway)
            return new("memory", $"{physicalMemory:0}% of the physical host's used at capacity");
        if (cpu is not null)
            return new("unclear", $"with {Levels(cpu, memory)} at capacity");

        return physicalCpu is null
            ? null
            : new("unclear", $"with the physical host's {Levels(physicalCpu, physicalMemory)} at capacity");
    }

    private static string Levels(double? cpu, double? memory) =>
        memory is null ? $"CPU at {cpu:0}%" : $"CPU at {cpu:0}% and memory at {memory:0}%";
}
