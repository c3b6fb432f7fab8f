using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Sizing;

/// <summary>A load that one physical host should stay under.</summary>
/// <param name="SetBy">Words that can follow "set by".</param>
internal sealed record LoadLimit(DensityLimit Limit, string SetBy, double Load)
{
    public bool IsOfPhysicalMemory { get; init; }
}

/// <summary>The loads at which a configuration's runs met the limits on CPU, memory and logon time.</summary>
internal static class ResourceLimits
{
    public static List<LoadLimit> Of(List<RunWithLoad> runs, SizingPlan plan)
    {
        LoadLimit? OfMetric(DensityLimit limit, MachineRole role, string metric, double mostShare) =>
            Mean(runs, limit, SetBy(limit, plan), run => OfCounter(run, role, metric, mostShare));

        var memory = SetBy(DensityLimit.Memory, plan);
        LoadLimit?[] bounds =
        [
            OfMetric(DensityLimit.Cpu, MachineRole.SessionHost, Metrics.Cpu, plan.MaxCpu),
            OfMetric(DensityLimit.Cpu, MachineRole.PhysicalHost, Metrics.Cpu, plan.MaxCpu),
            OfMetric(DensityLimit.Memory, MachineRole.SessionHost, Metrics.Memory, plan.MaxMemory),
            Mean(runs, DensityLimit.Logon, SetBy(DensityLimit.Logon, plan), run => OfLogons(run, plan)),
        ];
        LoadLimit?[] ofPhysicalMemory =
        [
            Mean(runs, DensityLimit.Memory, $"the physical host's {memory}", run => OfPhysicalMemory(run, plan)),
            Mean(runs, DensityLimit.Memory, "the start of ballooning or swapping", run => OfReclaiming(run, plan)),
        ];
        return
        [
            .. bounds.OfType<LoadLimit>(),
            .. ofPhysicalMemory.OfType<LoadLimit>().Select(bound => bound with { IsOfPhysicalMemory = true }),
        ];
    }

    public static string SetBy(DensityLimit limit, SizingPlan plan) =>
        limit switch
        {
            DensityLimit.Headroom => $"{Say.Share(plan.Headroom)} headroom",
            DensityLimit.Cpu => $"CPU at {Say.Share(plan.MaxCpu)}",
            DensityLimit.Memory => $"memory at {Say.Share(plan.MaxMemory)}",
            DensityLimit.Logon => $"logons at {Say.Time(plan.MaxLogon?.TotalMilliseconds)}",
            _ => throw new ArgumentOutOfRangeException(nameof(limit)),
        };

    /// <summary>
    /// For a limit that some run met, the mean load at which the runs did. A run that never did counts with its peak.
    /// </summary>
    private static LoadLimit? Mean(
        List<RunWithLoad> runs,
        DensityLimit limit,
        string setBy,
        Func<RunWithLoad, LoadReached?> read
    )
    {
        var reaches = runs.Select(read).OfType<LoadReached>().ToList();
        return reaches.Exists(reach => reach.Met)
            ? new LoadLimit(limit, setBy, reaches.Select(reach => reach.LoadPerHost).Order().Average())
            : null;
    }

    private static LoadReached? OfCounter(RunWithLoad run, MachineRole role, string metric, double mostShare)
    {
        if (run.IsDwell)
            return CounterLine.Of(run, role, metric) is { } line ? AlongLine(run, line, 100 * mostShare) : null;

        // A counter passes its limit as responses pass the threshold, so its samples are read as responses.
        var values = run.Samples(role, metric).Select(sample => new Response(sample.AtMs, 0, sample.Value));
        return WhereHalfPass(run, values, 100 * mostShare);
    }

    private static LoadReached AlongLine(RunWithLoad run, CounterLine line, double most) =>
        new(line.SessionsUpTo(most) / run.PhysicalHosts, Met: line.Counted > most);

    private static LoadReached? OfLogons(RunWithLoad run, SizingPlan plan)
    {
        // A dwell's logons come in a rush, at half of the load.
        if (run.IsDwell)
            return null;

        var logons =
            from session in run.Result.Run.Sessions
            where session.LogonMs is not null || session.End == SessionEnd.TimedOut
            select new Response(session.LaunchedMs, session.Number, session.LogonMs ?? double.PositiveInfinity);
        return plan.MaxLogon is { } most ? WhereHalfPass(run, logons, most.TotalMilliseconds) : null;
    }

    private static LoadReached? OfPhysicalMemory(RunWithLoad run, SizingPlan plan)
    {
        var memory = new PhysicalMemory(run, plan);
        if (!memory.IsHighFromStart)
            return OfCounter(run, MachineRole.PhysicalHost, Metrics.Memory, plan.MaxMemory);
        return memory.DesktopsThatFit is { } desktops ? new LoadReached(desktops, Met: true) : null;
    }

    private static LoadReached? OfReclaiming(RunWithLoad run, SizingPlan plan)
    {
        string[] metrics = [Metrics.MemoryBallooned, Metrics.MemorySwapped];
        if (metrics.All(metric => run.Samples(MachineRole.PhysicalHost, metric).Count == 0))
            return null;

        var onset = new PhysicalMemory(run, plan).Reclaiming;
        double load = onset?.Load ?? run.LoggedOn.Peak;
        return new LoadReached(load / run.PhysicalHosts, Met: onset is not null);
    }

    private static LoadReached? WhereHalfPass(RunWithLoad run, IEnumerable<Response> values, double most)
    {
        var byLoad = RunAnalysis.OrderByLoad([.. values], run.Load);
        if (byLoad.Count == 0)
            return null;

        var load = ThresholdCrossing.Find(byLoad, most).Sessions ?? 0;
        return new LoadReached(load / run.PhysicalHosts, Met: load < byLoad[^1].Load);
    }

    /// <summary>How far one run came before it met a limit, or before it ended.</summary>
    private sealed record LoadReached(double LoadPerHost, bool Met);
}
