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
        var shares =
            from host in result.Hosts
            join machine in result.Run.Machines.Where(machine => machine.Role == MachineRole.SessionHost)
                on host.Name equals machine.Name
            from use in new[]
            {
                ("CPU", Facts.Cpus, result.Agent?.CpuPercent / 100),
                ("memory", Facts.MemoryMb, result.Agent?.MemoryMb),
            }
            let share = double.TryParse(machine.Facts.GetValueOrDefault(use.Item2), out var total)
                ? host.PeakLoad * use.Item3 / total
                : null
            where share > Tolerated
            orderby share descending
            select Finding.Warning(
                "agent-overhead",
                $"At the peak, the agents themselves took {share:0%} of the {use.Item1} of {host.Name}, so the capacity is understated.",
                "Lengthen controller.heartbeat, or use fewer and longer steps."
            ) with
            {
                Doubt = "the agents took over 5% of a host",
            };
        return shares.FirstOrDefault();
    }
}
