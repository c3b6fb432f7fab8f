using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Esxi;
using Harness.Control.Experiments;
using Harness.Control.Scenarios;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Hypervisors;

/// <summary>What <c>host</c> prints about an ESXi host.</summary>
/// <param name="Steps">What a dry run would have done.</param>
/// <param name="OriginalState">The file with the state to go back to, if there is one.</param>
public sealed record HostReport(
    HostState Host,
    IReadOnlyList<Finding> Findings,
    IReadOnlyList<string> Steps,
    string? OriginalState
);

/// <param name="Scheduler">
/// The scheduler to switch to. Without it and <paramref name="Restore"/>, the host is only shown.
/// </param>
public sealed record HostOrder(Scheduler? Scheduler, bool Force, bool Restore, bool DryRun, bool AllowReboot);

/// <summary>The <c>host</c> command, which shows, switches or restores an ESXi host outside of any run.</summary>
public static class HostByHand
{
    public static async Task<HostReport> RunAsync(
        Plan plan,
        HostOrder order,
        Action<string> say,
        CancellationToken cancel
    )
    {
        await using var hypervisors = new PlanHypervisors(plan, say, TimeProvider.System);
        var hypervisor = hypervisors.Of(plan.Scenario)
            ?? throw new BadInputException(
                $"{plan.Name} names no ESXi host: it has no vsphere.address, or its target is the model."
            );
        var wanted = plan.Scenario.Vsphere! with
        {
            Scheduler = order.Scheduler,
            Reset = null,
            ForceScav2 = order.Force || plan.Scenario.Vsphere!.ForceScav2,
        };

        var wouldReboot = order.Scheduler is not null || order.Restore;
        if (wouldReboot && !order.DryRun && !order.AllowReboot)
        {
            throw new BadInputException(
                "This shuts the listed VMs down and reboots the host. "
                    + "Add --allow-reboot to go ahead, or --dry-run to see the steps."
            );
        }

        if (order is { DryRun: false, Restore: true })
            await hypervisor.RestoreAsync(cancel);
        var state = order is { DryRun: false, Scheduler: not null }
            ? await SwitchAsync(plan, hypervisor, wanted, cancel)
            : await hypervisor.Host.ReadAsync(cancel);
        if (order is { DryRun: true, Scheduler: not null })
        {
            var refusal = await hypervisor.RefusalAsync(state, wanted, cancel);
            if (refusal is not null)
                throw refusal;
        }

        var original = OriginalState.Read(hypervisor.StateFile);
        var steps = order.DryRun ? DryRunSteps(order, state, wanted, hypervisor.Lists, original) : [];

        var expectedScheduler = order.DryRun ? null : order.Scheduler;
        var lists = wanted.Vms is null ? null : hypervisor.Lists;
        Finding?[] findings =
        [
            .. HostFindings.Of(state, expectedScheduler, lists),
            Overcommit.Of(state.Name, state.Describe().ToDictionary()),
            NotRestored(state, original),
        ];
        var stateFile = original is null ? null : hypervisor.StateFile;
        return new HostReport(state, Finding.Merge(findings), steps, stateFile);
    }

    private static Finding? NotRestored(HostState state, OriginalState? original)
    {
        if (original is not { Kept: false })
            return null;

        return Finding.Warning(
            Restoration.NotRestored,
            $"A switch of {state.Name} was begun on {original.Saved.UtcDateTime:d MMM yyyy} and not undone.",
            "Resume its experiment, or give --restore."
        );
    }

    private static string[] DryRunSteps(
        HostOrder order,
        HostState state,
        VSphereSettings wanted,
        VmLists lists,
        OriginalState? original
    )
    {
        bool RunsAfterSwitch(VmState vm) => lists.IsTest(vm) ? VmLists.Lists(wanted.Vms!, vm) : vm.IsOn;

        if (order.Scheduler is { } scheduler)
            return Steps(state, state.Options.For(scheduler, wanted.ForceScav2), RunsAfterSwitch);
        if (order.Restore && original is not null)
            return Steps(state, original.Options, vm => original.Running.Contains(vm.Name));
        return [];
    }

    /// <summary>The switch is on record until it is through, so that <c>restore</c> can undo half of one.</summary>
    private static async Task<HostState> SwitchAsync(
        Plan plan,
        Hypervisor hypervisor,
        VSphereSettings wanted,
        CancellationToken cancel
    )
    {
        var scenario = plan.Scenario with { Hooks = new(), Vsphere = wanted with { AllowReboot = true } };
        var record = ChangeRecord.Begin(plan, folder: null, TimeProvider.System.GetUtcNow());
        record.Add(plan.Variants[0] with { Scenario = scenario }, hypervisor.Switched);
        try
        {
            return await hypervisor.SwitchAsync(wanted, keep: true, cancel);
        }
        finally
        {
            record.Release();
        }
    }

    private static string[] Steps(HostState state, SchedulerOptions options, Func<VmState, bool> runs)
    {
        string Named(Func<VmState, bool> which) =>
            state.Vms.Any(which) ? string.Join(", ", state.Vms.Where(which).Select(vm => vm.Name)) : "no VM";
        return
        [
            $"shut down {Named(vm => vm.IsOn)}",
            "enter maintenance mode",
            $"set {options}",
            $"reboot {state.Name}",
            "leave maintenance mode",
            $"power on {Named(runs)}",
        ];
    }
}
