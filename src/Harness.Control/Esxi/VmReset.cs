using Harness.Analysis;
using Harness.Control.Scenarios;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Esxi;

/// <summary>
/// Brings the test VMs of one ESXi host to the same cold state before each run, and saves their original state for the
/// restore.
/// </summary>
internal sealed class VmReset(Hypervisor hypervisor)
{
    /// <summary>Where the original state is kept.</summary>
    public string StateFile { get; } = Path.ChangeExtension(hypervisor.StateFile, ".vms.json");

    public bool IsUnrestored => File.Exists(StateFile);

    public string HostName => hypervisor.Switched.Name;

    /// <summary>Works out what a reset would do, and changes nothing.</summary>
    /// <exception cref="RunFailedException">This configuration cannot be put in place.</exception>
    public async Task<VmPlan> PlanAsync(VSphereSettings wanted, CancellationToken cancel)
    {
        var host = await hypervisor.Host.ReadAsync(cancel);
        var (plan, _) = await PlanAsync(host, wanted, cancel);
        return plan;
    }

    /// <summary>Saves the original state. Call it before a switch of the host, which changes what is on.</summary>
    public async Task<VmPlan> BeginAsync(VSphereSettings wanted, CancellationToken cancel)
    {
        var host = await hypervisor.ReachAsync(cancel);
        var (plan, original) = await PlanAsync(host, wanted, cancel);
        var used = original.Used.Union(plan.Running.Select(goal => goal.Id));
        var updated = original with { Used = [.. used] };
        updated.Write(StateFile);
        return plan;
    }

    /// <summary>
    /// Stops, reverts, sizes and starts the VMs. A revert brings back the snapshot's hardware, so the sizing comes
    /// after it.
    /// </summary>
    /// <param name="snapshot">Null for a restart.</param>
    public async Task ArrangeAsync(VmPlan plan, string? snapshot, CancellationToken cancel)
    {
        var steps = hypervisor.VmSteps(hypervisor.Lists);
        if (snapshot is not null)
        {
            // A revert also mends a guest that hangs. The others get to close what they have open elsewhere.
            var vms = await hypervisor.Host.ReadTestVmsAsync(hypervisor.Lists, cancel);
            var answering = vms.Where(vm => vm.ToolsRun).Select(vm => vm.Id);
            await steps.StopAsync(plan.Goals.IntersectBy(answering, goal => goal.Id), cancel);
            await steps.RevertAsync(plan.Running, snapshot, cancel);
        }

        await steps.StopAsync(plan.Goals, cancel);
        await steps.SetHardwareAsync(plan.Goals, cancel);
        await steps.StartAsync(plan.Running, cancel);
    }

    public async Task<IReadOnlyList<string>> DeviationsAsync(VmPlan plan, CancellationToken cancel)
    {
        var vms = await hypervisor.Host.ReadTestVmsAsync(hypervisor.Lists, cancel);
        return [.. plan.Deviations(vms)];
    }

    public async Task RequireInEffectAsync(VmPlan plan, CancellationToken cancel)
    {
        var deviations = await DeviationsAsync(plan, cancel);
        if (deviations.Count == 0)
            return;

        throw new RunFailedException(
            $"The VMs were changed after their reset: {Say.List(deviations, most: 5)}. "
                + "Keep DRS, the broker's power management and the hooks from doing that."
        );
    }

    public Task<IReadOnlyList<string>> GuestNamesAsync(VmPlan plan, CancellationToken cancel) =>
        hypervisor.VmSteps(hypervisor.Lists).GuestNamesAsync(plan.Running, cancel);

    private async Task<(VmPlan Plan, OriginalVms Original)> PlanAsync(
        HostState host,
        VSphereSettings wanted,
        CancellationToken cancel
    )
    {
        var lists = hypervisor.Lists;
        var vms = await hypervisor.Host.ReadTestVmsAsync(lists, cancel);
        var earlier = OriginalVms.Read(StateFile);
        if (earlier?.IsOf(hypervisor.ScenarioFile, lists) == false)
        {
            throw new RunFailedException(
                $"The VMs of {host.Name} are still as an earlier run left them, with another scenario or other VMs. "
                    + $"Put them back first, with `vdi-harness restore \"{earlier.ScenarioFile}\"`."
            );
        }

        var first = earlier ?? new([], lists) { ScenarioFile = hypervisor.ScenarioFile };
        var original = first.Including(vms, lists);
        var plan = new VmPlan(wanted, vms, original);

        var problems = await ResetRules.OfShutdownAsync(hypervisor.Host, host, vms, cancel);
        var untouched = vms.ExceptBy(earlier?.Vms.Select(vm => vm.Id) ?? [], vm => vm.Id);
        problems.AddRange(ResetRules.OfFirstState([.. untouched]));
        problems.AddRange(plan.Problems(host));
        if (host.InMaintenance && !hypervisor.IsUnrestored)
            problems.Add("The host is in maintenance mode, in which no VM starts. Leave that mode.");
        if (problems.Count > 0)
            throw new RunFailedException($"The VMs of {host.Name} are not reset. {string.Join(' ', problems)}");
        return (plan, original);
    }
}
