using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>The agents are part of the load, and real users will not bring them.</summary>
internal static class AgentOverhead
{
    private const double Tolerated = 0.05;

    public static Finding? Check(RunResult result)
    {
        var sessionHosts = result.Run.Machines.Where(machine => machine.Role == MachineRole.SessionHost);
        var tooHigh =
            from host in result.Hosts
            join machine in sessionHosts on host.Name equals machine.Name
            from usage in UsageOn(machine, host.PeakLoad, result.Agent)
            where usage.Share > Tolerated
            select usage;
        if (tooHigh.MaxBy(usage => usage.Share) is not { } worst)
            return null;

        return Finding.Warning(
            "agent-overhead",
            $"At the peak, the agents themselves took {worst.Share:0%} of the {worst.Resource} of {worst.Host}, "
                + "so the capacity is understated.",
            "Lengthen controller.heartbeat, or use fewer and longer steps."
        ) with
        {
            Doubt = "the agents took over 5% of a host",
        };
    }

    private static AgentUsage[] UsageOn(Machine host, int agents, AgentFigures? agent)
    {
        var coresEach = agent?.CpuPercent / 100;
        var cpuShare = agents * coresEach / Total(host, Facts.Cpus);
        var memoryShare = agents * agent?.MemoryMb / Total(host, Facts.MemoryMb);
        return [new(host.Name, "CPU", cpuShare), new(host.Name, "memory", memoryShare)];
    }

    private static double? Total(Machine host, string fact) =>
        double.TryParse(host.Facts.GetValueOrDefault(fact), out var total) ? total : null;

    /// <summary>The share of one resource of a host that all its agents took together.</summary>
    private sealed record AgentUsage(string Host, string Resource, double? Share);
}
