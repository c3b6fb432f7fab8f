using Harness.Analysis;
using Harness.Analysis.Runs;

namespace Harness.Monitoring.VSphere;

/// <summary>What one VM is to be.</summary>
/// <param name="Runs">It is to be on.</param>
public sealed record VmGoal(string Id, string Name, VmHardware Hardware, bool Runs);

/// <summary>Why test VMs must not be reset. Each reason is a cause and its remedy.</summary>
public static class ResetRules
{
    /// <summary>What shutting them down would take with it, or cannot do.</summary>
    public static async Task<List<string>> OfShutdownAsync(
        EsxiHost host,
        HostState state,
        IReadOnlyList<TestVm> vms,
        CancellationToken cancel
    )
    {
        const string LeaveOut = "Leave it out of vsphere.vms, or list it in vsphere.other_vms.";
        List<string> reasons =
        [
            .. Of(vms, vm => SwitchRules.IsVCenter(vm.State, host, state), $"it is vCenter. {LeaveOut}"),
            .. Of(vms, vm => vm.IsOn && SwitchRules.IsController(vm.State), $"it runs this controller. {LeaveOut}"),
        ];
        if (await host.HasFreeLicenceAsync(cancel))
            reasons.Add($"The free licence of {state.Name} forbids changes through the API. Use hooks instead.");
        return reasons;
    }

    /// <summary>A reset that is under way, or was cut short, passes through these states itself.</summary>
    public static IEnumerable<string> OfFirstState(IReadOnlyList<TestVm> vms) =>
        [
            .. Of(
                vms,
                vm => !vm.IsAccessible,
                "vSphere cannot reach its files. Repair it, or leave it out of vsphere.vms."
            ),
            .. Of(vms, vm => vm.IsSuspended, "it is suspended, which cannot be restored. Power it on or off."),
            .. Of(
                vms,
                vm => vm.IsAccessible && !vm.HasTools,
                "it has no VMware Tools, which shut its guest down. Install them."
            ),
            .. Of(
                vms,
                vm => vm is { IsOn: true, HasTools: true, ToolsRun: false },
                "its VMware Tools do not run. Wait until it has booted, or start their service."
            ),
        ];

    /// <param name="scheduler">The one that the host will be switched to, if any.</param>
    public static IEnumerable<string> OfHardware(HostState state, Scheduler? scheduler, IEnumerable<VmGoal> goals)
    {
        var cpus = scheduler is { } next ? SwitchRules.LogicalCpus(state, next) : state.Threads;
        var under = scheduler is null ? "" : $" with {Say.Word(scheduler)}";
        foreach (var alike in goals.Where(goal => goal.Runs).GroupBy(goal => goal.Hardware, goal => goal.Name))
        {
            var names = Say.List(alike, most: 5);
            var (vcpus, coresPerSocket, memoryMb) = alike.Key;
            if (vcpus > cpus)
            {
                yield return $"{names}: {vcpus} vCPUs are more than the {cpus} logical CPUs of {state.Name}{under}. "
                    + "Lower vsphere.vcpus.";
            }

            if (coresPerSocket > 0 && vcpus % coresPerSocket != 0)
            {
                yield return $"{names}: {vcpus} vCPUs do not divide into sockets of {coresPerSocket} cores. "
                    + $"Set vsphere.cores_per_socket to a number that divides {vcpus}.";
            }

            if (memoryMb > state.MemoryMb)
            {
                yield return $"{names}: {memoryMb:#,0} MB are more than the {state.MemoryMb:#,0} MB of {state.Name}. "
                    + "Lower vsphere.memory.";
            }
        }
    }

    public static IEnumerable<string> OfSnapshot(IEnumerable<TestVm> vms, string snapshot) =>
        vms.Where(vm => vm.IsAccessible)
            .GroupBy(vm => SnapshotProblem(vm, snapshot), vm => vm.Name)
            .Where(alike => alike.Key is not null)
            .Select(alike => $"{Say.List(alike, most: 5)}: {alike.Key}");

    internal static string? SnapshotProblem(TestVm vm, string snapshot)
    {
        var others = Say.List(vm.Snapshots.Select(each => $"'{each.Name}'").Distinct(), most: 5);
        return vm.SnapshotsNamed(snapshot).Count switch
        {
            1 => null,
            0 when vm.Snapshots.Count == 0 => $"it has no snapshot. Take one named '{snapshot}'.",
            0 => $"it has no snapshot '{snapshot}', only {others}. Take one, or change vsphere.snapshot.",
            var count => $"it has {count} snapshots named '{snapshot}'. Rename all but one.",
        };
    }

    private static IEnumerable<string> Of(IEnumerable<TestVm> vms, Func<TestVm, bool> isWrong, string problem)
    {
        var names = vms.Where(isWrong).Select(vm => vm.Name).ToList();
        return names.Count == 0 ? [] : [$"{Say.List(names, most: 5)}: {problem}"];
    }
}
