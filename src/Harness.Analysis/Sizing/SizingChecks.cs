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
        return Finding.Warning(
            "large-growth",
            $"A growth of {plan.Growth} is {Say.Share(plan.Growth)}, so the farm is sized for {Say.Number(users * (1 + plan.Growth))} users in place of {users:#,0}.",
            $"If you meant {plan.Growth} percent, write {plan.Growth}% or {plan.Growth / 100:0.####}."
        );
    }

    /// <summary>The spares may be down during the rush, so they take none of it.</summary>
    public static Finding? LogonRush(Farm farm, Configuration configuration, SizingPlan plan)
    {
        if (plan.PeakUsers() / (farm.Hosts - plan.Spares) / plan.LogonWindow?.TotalMinutes is not { } asked)
            return null;
        var tested = configuration.Valid.Min(run => run.Result?.Run.Setup.LaunchesPerMinute / run.PhysicalHosts);
        if (asked <= tested * (1 + 1e-9))
            return null;
        var pace = tested is null ? "an unknown rate" : $"only {Say.Number(tested)}";
        return Finding.Warning(
            "rush-not-tested",
            $"The logon rush is {Say.Number(asked)} logons a minute on each host, and {configuration.Name} was tested at {pace}.",
            "Logons are load too. Shorten ramp.over until the test is as fast, and size from that."
        );
    }

    /// <summary>Of the first run that has it.</summary>
    public static Finding? Memory(Farm farm, Configuration configuration, SizingPlan plan)
    {
        var memories = LoadedRun.AllOf(configuration).ConvertAll(run => new PhysicalMemory(run, plan));
        var findings = memories.Select(memory => memory.FullFromStart(configuration.Name));
        if (farm.IsSetByPhysicalMemory)
            findings = findings.Concat(memories.Select(memory => memory.IdleDesktops(farm)));
        return findings.FirstOrDefault(finding => finding is not null);
    }

    public static IEnumerable<Finding> LimitsNotChecked(IEnumerable<Configuration> configurations, SizingPlan plan) =>
        from configuration in configurations
        let runs = LoadedRun.AllOf(configuration)
        let missing = Unchecked(runs, plan)
        where missing.Length > 0
        group configuration.Name by (Missing: missing, IsPool: runs.Exists(run => run.IsPool)) into lacking
        select NotChecked(string.Join(", ", lacking), lacking.Key.Missing, lacking.Key.IsPool);

    private static Finding NotChecked(string names, string missing, bool isPool) =>
        Finding.Info(
            "limits-not-checked",
            $"For {names} there is no data on {missing}, so no limit on it was applied.",
            isPool
                ? "A single-user desktop's own counters do not rise with the load. Size from runs with the physical host's, from vsphere or esxtop."
                : "Size from runs with a monitor on each session host."
        );

    private static string Unchecked(List<LoadedRun> runs, SizingPlan plan)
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
