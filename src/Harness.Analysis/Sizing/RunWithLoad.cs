using Harness.Analysis.Comparisons;
using Harness.Analysis.Load;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Sizing;

/// <summary>A run whose load is known over time, so that its counters can be set against it.</summary>
internal sealed record RunWithLoad(string Name, RunResult Result, CountOverTime Load, int PhysicalHosts)
{
    /// <summary>
    /// Each session has a desktop of its own, whose counters do not rise with the number of the others.
    /// </summary>
    public bool IsPool { get; } = DesktopPool.IsPool(Result.Run.Sessions, Result.Run.Setup.PoolSize);

    public bool IsDwell => Result.Dwell is not null;

    /// <summary>What memory rises with. A dwell's paused sessions keep theirs.</summary>
    public CountOverTime LoggedOn { get; } = Result.Dwell is null ? Load : LoggedOnSessions.Of(Result.Run);

    /// <summary>By name, so that the order in which the runs were given changes nothing.</summary>
    public static List<RunWithLoad> AllOf(Configuration configuration) =>
        [
            .. from run in configuration.WithCapacity.OrderBy(run => run.Name, StringComparer.Ordinal)
            where run.Result?.Activity is not null
            select new RunWithLoad(run.Name, run.Result!, run.Result!.Activity!.Load, run.PhysicalHosts ?? 1),
        ];

    /// <summary>From the start of the ramp to the drain, in order of time. A pool's desktops give none.</summary>
    public List<Sample> Samples(MachineRole role, string metric)
    {
        if (role == MachineRole.SessionHost && IsPool)
            return [];

        var window = new RunWindow(Result, double.PositiveInfinity);
        return
        [
            .. window
                .Samples.Where(sample => sample.Role == role && sample.Metric == metric)
                .OrderBy(sample => sample.AtMs),
        ];
    }

    /// <summary>A dwell's memory is given without the share of its paused sessions.</summary>
    public IEnumerable<double> AtCapacity(MachineRole role, string metric)
    {
        if (metric == Metrics.Memory && CounterLine.Of(this, role, metric) is { } line)
            return [line.ValueAt(Result.Capacity.Sessions ?? line.Sessions)];
        return Samples(role, metric).Where(sample => Result.IsAtCapacity(sample.AtMs)).Select(sample => sample.Value);
    }
}
