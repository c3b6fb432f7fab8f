using Harness.Analysis.Load;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>
/// A hypervisor that is short of memory takes it back from its VMs, which their own counters do not show.
/// </summary>
internal static class MemoryReclaimed
{
    private const double LeastMb = 1;
    private const int MostNamed = 3;

    public static Finding? Ballooned(RunResult result) =>
        Check(result, Metrics.MemoryBallooned, "memory-ballooned", "ballooned", "Guests then page to their own disks");

    public static Finding? Swapped(RunResult result) =>
        Check(result, Metrics.MemorySwapped, "memory-swapped", "swapped", "Guests then wait for the hypervisor's disk");

    /// <returns>In words, where the most was reclaimed during the run. Null when no amount grew.</returns>
    public static string? Growth(RunResult result, string metric) =>
        AmountsOf(result, metric).Find(machine => machine.GrewAtLoad is not null)?.Describe();

    private static List<Amounts> AmountsOf(RunResult result, string metric) =>
        result
            .Run.Samples.Where(sample => sample.Metric == metric && sample.AtMs < result.MeasuredUntilMs)
            .Where(sample => sample.Role is MachineRole.PhysicalHost or MachineRole.VirtualMachine)
            .GroupBy(sample => sample.Machine, (name, samples) => Amounts.Of(name, samples, result))
            .Where(machine => machine.MostMb >= LeastMb)
            .OrderByDescending(machine => machine.MostMb)
            .ToList();

    private static Finding? Check(RunResult result, string metric, string id, string verb, string effect)
    {
        var machines = AmountsOf(result, metric);
        if (machines.Count == 0)
            return null;

        var evidence = machines.Take(MostNamed).Select(machine => machine.Describe());
        var others = machines.Count > MostNamed ? $"; and on {machines.Count - MostNamed:#,0} more" : "";

        // Beyond the capacity, any host runs out of something. An amount that never grows may be left from long ago.
        var bearsOnCapacity = machines.Exists(machine => machine.GrewAtLoad <= result.Capacity.Sessions);
        return Finding.Warning(
            id,
            $"The hypervisor {verb} memory: {string.Join("; ", evidence)}{others}. "
                + $"{effect}, so memory may set the density before CPU does.",
            "Put fewer or smaller VMs on the physical host, or add memory, and see that no VM has a memory limit. "
                + "To clear memory that was ballooned or swapped before the test, power the VMs off and on."
        ) with
        {
            Doubt = bearsOnCapacity ? $"the hypervisor {verb} memory at or below the capacity" : null,
        };
    }

    /// <param name="GrewAtLoad">The load when it first rose over the amount at the start, if it did.</param>
    private sealed record Amounts(string Machine, double FirstMb, double MostMb, int? GrewAtLoad)
    {
        /// <summary>
        /// In a dwell, the sessions that were logged on when the amount first rose.
        /// Paused ones are no load, but they hold memory.
        /// </summary>
        private int? LoggedOn { get; init; }

        public static Amounts Of(string machine, IEnumerable<Sample> samples, RunResult result)
        {
            var byTime = samples.OrderBy(sample => sample.AtMs).ToList();
            var first = byTime[0].Value;
            var grew = byTime.FindIndex(sample => sample.Value >= first + LeastMb);
            var load = grew < 0 ? null : result.Activity?.Load.At(byTime[grew].AtMs);
            var amounts = new Amounts(machine, first, byTime.Max(sample => sample.Value), load);
            if (grew < 0 || result.Test != TestKind.Dwell)
                return amounts;
            return amounts with { LoggedOn = LoggedOnSessions.Of(result.Run).At(byTime[grew].AtMs) };
        }

        public string Describe()
        {
            if (GrewAtLoad is not { } load)
                return $"{Say.Megabytes(MostMb)} on {Machine} from the start, which did not grow";

            var atStart = FirstMb >= LeastMb ? $"{Say.Megabytes(FirstMb)} at the start and " : "";
            var since = LoggedOn is { } sessions
                ? $"once {Say.Count(sessions, "session")} had logged on"
                : $"from a load of {Say.Count(load, "session")} on";
            return $"{atStart}up to {Say.Megabytes(MostMb)} on {Machine}, growing {since}";
        }
    }
}
