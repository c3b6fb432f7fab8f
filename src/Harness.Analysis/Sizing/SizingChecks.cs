using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Sizing;

/// <summary>Where the plan asks for something that is unusual, or that the runs did not test.</summary>
internal static class SizingChecks
{
    /// <summary>A share of 1 or more is usually a percentage that lost its sign.</summary>
    public static Finding? Growth(SizingPlan plan)
    {
        if (plan is not { Growth: >= 1, Users: { } users })
            return null;

        var grown = Say.Number(users * (1 + plan.Growth));
        return Finding.Warning(
            "large-growth",
            $"A growth of {plan.Growth} is {Say.Share(plan.Growth)}, "
                + $"so the farm is sized for {grown} users in place of {users:#,0}.",
            $"If you meant {plan.Growth} percent, write {plan.Growth}% or {plan.Growth / 100:0.####}."
        );
    }

    /// <summary>The spares may be down during the rush, so they take none of it.</summary>
    public static Finding? LogonRush(Farm farm, Configuration configuration, SizingPlan plan)
    {
        var usersPerHost = plan.PeakUsers() / (farm.Hosts - plan.Spares);
        if (usersPerHost / plan.LogonWindow?.TotalMinutes is not { } asked)
            return null;

        var rush = $"The logon rush is {Say.Number(asked)} logons a minute on each host";
        if (HasDwells(configuration))
        {
            return Finding.Warning(
                "rush-not-tested",
                $"{rush}, and {configuration.Name} was tested with dwells, which count while no logon is under way.",
                "Logons are load too. Make a ramp that is as fast, and size from that."
            );
        }

        var tested = TestedPace(configuration);
        if (asked <= tested * (1 + Rounding.Slack))
            return null;

        var pace = tested is null ? "an unknown rate" : $"only {Say.Number(tested)}";
        return Finding.Warning(
            "rush-not-tested",
            $"{rush}, and {configuration.Name} was tested at {pace}.",
            "Logons are load too. Shorten ramp.over until the test is as fast, and size from that."
        );
    }

    /// <summary>
    /// Logons a minute on one physical host. A dwell counts while none is under way, and so has no pace.
    /// </summary>
    public static double? TestedPace(Configuration configuration) =>
        HasDwells(configuration)
            ? null
            : configuration.Valid.Min(run => run.Result?.Run.Setup.LaunchesPerMinute / run.PhysicalHosts);

    /// <summary>A finding on the physical host's memory, from the first run that has one.</summary>
    public static Finding? Memory(Farm farm, Configuration configuration, SizingPlan plan)
    {
        var memories = RunWithLoad.AllOf(configuration).ConvertAll(run => new PhysicalMemory(run, plan));
        var findings = memories.Select(memory => memory.FullFromStart(configuration.Name));
        if (farm.IsSetByPhysicalMemory)
            findings = findings.Concat(memories.Select(memory => memory.IdleDesktops(farm)));
        return findings.FirstOrDefault(finding => finding is not null);
    }

    public static IEnumerable<Finding> LimitsNotChecked(IEnumerable<Configuration> configurations, SizingPlan plan) =>
        from configuration in configurations
        let runs = RunWithLoad.AllOf(configuration)
        let missing = Unchecked(runs, plan)
        where missing.Length > 0
        group configuration.Name by (Missing: missing, IsPool: runs.Exists(run => run.IsPool)) into lacking
        select NotChecked(string.Join(", ", lacking), lacking.Key.Missing, lacking.Key.IsPool);

    public static Finding? LogonsOfDwells(Configuration configuration, SizingPlan plan)
    {
        if (plan.MaxLogon is null || !HasDwells(configuration))
            return null;

        return Finding.Warning(
            "logon-limit-not-checked",
            $"{configuration.Name} was tested with dwells, "
                + "which log sessions on at half of the load, so the limit on logon time was not applied.",
            "Size from ramps, or set gates.max_logon_p95 in the steady run that confirms the density."
        );
    }

    /// <summary>
    /// A CPU fills up before the capacity is reached, so a straight line to the capacity meets a high limit late.
    /// </summary>
    public static Finding? CpuOfDwells(Farm farm, Configuration configuration, SizingPlan plan)
    {
        const double NearShare = 0.9;
        var dwells = RunWithLoad.AllOf(configuration).FindAll(run => run.IsDwell);
        var bounds = ResourceLimits.Of(dwells, plan).Where(bound => bound.Limit == DensityLimit.Cpu);
        if (bounds.MinBy(bound => bound.Load) is not { } cpu || farm.Density < NearShare * cpu.Load)
            return null;

        return Finding.Warning(
            "cpu-limit-estimated",
            "A dwell measures the CPU only on the idle and on the full host. On a straight line between them, "
                + $"{configuration.Name} has {cpu.SetBy} with {Say.Load(cpu.Load)} users, "
                + "and the true number may be a tenth lower.",
            "Read the CPU in the steady run that confirms the density, or size from ramps."
        ) with
        {
            Doubt = farm.Limit == DensityLimit.Cpu ? "dwells only estimate where the CPU meets its limit" : null,
        };
    }

    private static bool HasDwells(Configuration configuration) =>
        configuration.Valid.Any(run => run.Test == TestKind.Dwell);

    private static Finding NotChecked(string names, string missing, bool isPool) =>
        Finding.Info(
            "limits-not-checked",
            $"The runs of {names} have no data on {missing}, so the density was not checked against it.",
            isPool
                ? "A single-user desktop's own counters do not rise with the load. "
                    + "Size from runs with the physical host's counters, from vsphere or esxtop."
                : "Size from runs with a monitor on each session host."
        );

    private static string Unchecked(List<RunWithLoad> runs, SizingPlan plan)
    {
        MachineRole[] roles = [MachineRole.SessionHost, MachineRole.PhysicalHost];
        bool Has(string metric) => runs.Exists(run => roles.Any(role => run.Samples(role, metric).Count > 0));
        var missing = new List<string>();
        if (plan.MaxCpu < 1 && !Has(Metrics.Cpu))
            missing.Add("CPU");
        if (plan.MaxMemory < 1 && !Has(Metrics.Memory))
            missing.Add("memory");
        if (plan.MaxLogon is not null && runs.TrueForAll(run => run.Result.Logons?.TotalMs is null))
            missing.Add("logon time");
        return string.Join(" or ", missing);
    }
}
