using Harness.Analysis;
using Harness.Control.Scenarios;
using Harness.Monitoring.VSphere;

namespace Harness.Control.Esxi;

/// <summary>What one configuration makes of the test VMs. What it does not set is as the VM first had it.</summary>
internal sealed class VmPlan
{
    private const int BytesPerMb = 1 << 20;

    private readonly VSphereSettings _wanted;
    private readonly IReadOnlyList<TestVm> _present;
    private readonly List<TestVm> _named;

    /// <param name="present">The test VMs of every configuration.</param>
    /// <param name="original">The original state of each VM in <paramref name="present"/> that is accessible.</param>
    public VmPlan(VSphereSettings wanted, IReadOnlyList<TestVm> present, OriginalVms original)
    {
        _wanted = wanted;
        _present = present;
        _named = [.. present.Where(vm => VmLists.Lists(wanted.Vms!, vm.State))];
        var running = _named.Take(wanted.PoweredVms ?? _named.Count).Select(vm => vm.Id).ToHashSet();
        var known = present.Join(original.Vms, vm => vm.Id, first => first.Id, (_, first) => first);
        Goals = [.. known.Select(first => running.Contains(first.Id) ? Sized(first) : first with { Runs = false })];
        Running = [.. Goals.Where(goal => goal.Runs)];
    }

    public IReadOnlyList<VmGoal> Goals { get; }

    public IReadOnlyList<VmGoal> Running { get; }

    /// <summary>The reasons why this plan cannot work on the host.</summary>
    public IEnumerable<string> Problems(HostState host)
    {
        var unmatched = _wanted.Vms!.Where(pattern => !_present.Any(vm => VmLists.Lists([pattern], vm.State)));
        var problems = unmatched
            .Select(pattern => $"There is no VM '{pattern}'. Correct vsphere.vms, or move that VM to this host.")
            .ToList();
        if (_wanted.PoweredVms > _named.Count)
        {
            problems.Add(
                $"vsphere.powered_vms is {_wanted.PoweredVms}, "
                    + $"and vsphere.vms names only {Say.Count(_named.Count, "VM")} here. Lower it, or name more."
            );
        }

        problems.AddRange(ResetRules.OfHardware(host, _wanted.Switches ? _wanted.Scheduler : null, Goals));
        if (_wanted.Reset == ResetKind.Revert)
        {
            var reverted = _present.IntersectBy(Running.Select(goal => goal.Id), vm => vm.Id);
            problems.AddRange(ResetRules.OfSnapshot(reverted, _wanted.Snapshot!));
        }

        return problems;
    }

    /// <summary>How the VMs now differ from this plan, in words.</summary>
    public IEnumerable<string> Deviations(IReadOnlyList<TestVm> vms)
    {
        foreach (var goal in Goals)
        {
            var vm = vms.FirstOrDefault(vm => vm.Id == goal.Id);
            if (vm is null)
                yield return $"{goal.Name} has left the host";
            else if (vm.IsOn != goal.Runs)
                yield return vm.IsOn ? $"{goal.Name} is on" : $"{goal.Name} is off";
            else if (vm.Hardware != goal.Hardware)
                yield return $"{goal.Name} has {vm.Hardware}, and not {goal.Hardware}";
        }
    }

    /// <summary>What would be changed, with every VM's name.</summary>
    public string Describe()
    {
        var names = Names(Running);
        var steps = new List<string>
        {
            _wanted.Reset == ResetKind.Revert ? $"revert {names} to '{_wanted.Snapshot}'" : $"restart {names}",
        };
        var byChange = Running.GroupBy(goal => (goal.Hardware, Now: _present.First(vm => vm.Id == goal.Id).Hardware));
        foreach (var alike in byChange)
        {
            var which = alike.Count() == Running.Count ? "them" : Names(alike);
            if (alike.Key.Hardware != alike.Key.Now)
                steps.Add($"give {which} {alike.Key.Hardware} (now {alike.Key.Now})");
            else if (_wanted.Reset == ResetKind.Revert)
                steps.Add($"keep {which} at {alike.Key.Hardware}, whatever the snapshot has");
        }

        if (Goals.Count > Running.Count)
            steps.Add($"keep {Names(Goals.Except(Running))} off");
        return string.Join("; ", steps);
    }

    private static string Names(IEnumerable<VmGoal> goals) => string.Join(", ", goals.Select(goal => goal.Name));

    private VmGoal Sized(VmGoal first)
    {
        var vcpus = _wanted.Vcpus ?? first.Hardware.Vcpus;
        var coresPerSocket = _wanted.CoresPerSocket ?? first.Hardware.CoresPerSocket;
        var memoryMb = (_wanted.Memory / BytesPerMb) ?? first.Hardware.MemoryMb;
        return first with { Runs = true, Hardware = new(vcpus, coresPerSocket, memoryMb) };
    }
}
