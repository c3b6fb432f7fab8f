using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>
/// SCAv1 halves the logical CPUs, so VMs that fitted before the switch wait for one another after it.
/// </summary>
public static class Overcommit
{
    public static Finding? Of(string host, IReadOnlyDictionary<string, string> facts)
    {
        if (facts.GetValueOrDefault(Facts.EffectiveScheduler) != Say.Word(Scheduler.Scav1))
            return null;

        var knowsVcpus = int.TryParse(facts.GetValueOrDefault(Facts.Vcpus), out var vcpus);
        var knowsCpus = int.TryParse(facts.GetValueOrDefault(Facts.Cpus), out var cpus);
        if (!knowsVcpus || !knowsCpus || vcpus <= cpus)
            return null;

        return Finding.Warning(
            "vcpus-overcommitted",
            $"The VMs on {host} have {vcpus} vCPUs on {cpus} logical CPUs under scav1, "
                + "so the result includes the cost of that overcommitment as well as that of the scheduler.",
            "Add a configuration with no more vCPUs than cores."
        );
    }

    internal static Finding? Check(RunResult result) =>
        result
            .Run.Machines.Where(machine => machine.Role == MachineRole.PhysicalHost)
            .Select(machine => Of(machine.Name, machine.Facts))
            .FirstOrDefault();
}
