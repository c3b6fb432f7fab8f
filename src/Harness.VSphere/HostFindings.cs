using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;

namespace Harness.Monitoring.VSphere;

/// <summary>What a host's state means for a run on it.</summary>
public static class HostFindings
{
    /// <param name="label">The scheduler that the run is said to have.</param>
    /// <param name="lists">Null when the scenario lists no test VMs.</param>
    public static IEnumerable<Finding> Of(HostState state, Scheduler? label, VmLists? lists)
    {
        var possible = string.Join(" or ", state.Possible().Select(scheduler => Say.Word(scheduler)));
        if (label is { } wrong && !state.Possible().Contains(wrong))
        {
            yield return Finding.Error(
                "wrong-scheduler",
                $"The scheduler in effect on {state.Name} is {possible}, and not {Say.Word(wrong)}.",
                "Switch the host and reboot it, or let the run do so with vsphere.allow_reboot."
            );
        }
        else if (label is { } unsure && state.Effective is null)
        {
            yield return Finding.Warning(
                "scheduler-unverified",
                $"{state.Name} is labelled {Say.Word(unsure)}, and may be running {possible}: "
                    + "before 8.0 U3, ESXi does not say.",
                "Check the Runtime column of `esxcli system settings kernel list`, "
                    + "and that the CPU is affected by L1TF."
            );
        }

        if (state.RebootPending)
        {
            yield return Finding.Warning(
                "reboot-pending",
                $"{state.Name} is waiting for a reboot, so its settings may not be those in effect.",
                "Reboot it before you measure."
            );
        }

        if (state.Configured != Scheduler.Default && WhyOptionsDoNothing(state, state.Options.Force == true) is { } why)
        {
            yield return Finding.Warning(
                "options-do-nothing",
                $"{state.Name} is set to {Say.Word(state.Configured)}, which does nothing because {why}.",
                "Test on an affected CPU with hyper-threading, or force scav2 with vsphere.force_scav2."
            );
        }

        var others = state.Vms.Where(vm => vm.IsOn && lists?.IsUnlisted(vm) == true).ToList();
        if (others.Count > 0)
        {
            yield return Finding.Warning(
                "other-vms",
                $"{state.Name} also runs {List(others)}, which may take some of its capacity.",
                "Move them away, or list them in vsphere.other_vms."
            );
        }
    }

    /// <summary>A run is about one set of VMs on one boot of the host.</summary>
    public static Finding? Between(HostState before, HostState after, Func<VmState, bool> counts)
    {
        if (FirstChange(before, after, counts) is not { } change)
            return null;
        return Finding.Error(
            "vms-changed",
            $"During the run on {after.Name}, {change}.",
            "Keep DRS, HA and the broker's power management off the test VMs."
        );
    }

    /// <returns>Words that follow "because". Null when the options do act on this host.</returns>
    internal static string? WhyOptionsDoNothing(HostState state, bool forced)
    {
        if (!state.HasHyperThreading)
            return "hyper-threading is off";
        if (!forced && CpuModels.LeaksAcrossThreads(state.Processor) == false)
            return $"its {state.Processor} is fixed in hardware";
        return null;
    }

    internal static string List(IEnumerable<VmState> vms) => Say.List(vms.Select(vm => vm.Name), most: 5);

    private static string? FirstChange(HostState before, HostState after, Func<VmState, bool> counts)
    {
        if (!HostState.IsSameBoot(before.Booted, after.Booted))
            return "the host restarted";

        var wereOn = before.Vms.Where(vm => vm.IsOn && counts(vm)).ToDictionary(vm => vm.Id);
        var areOn = after.Vms.Where(vm => vm.IsOn && counts(vm)).ToDictionary(vm => vm.Id);
        var gone = wereOn.Values.Where(vm => !areOn.ContainsKey(vm.Id)).ToList();
        if (gone.Count > 0)
            return $"{List(gone)} moved away or went off";

        var arrived = areOn.Values.Where(vm => !wereOn.ContainsKey(vm.Id)).ToList();
        if (arrived.Count > 0)
            return $"{List(arrived)} arrived or came on";

        var restarted = areOn.Values.Where(vm => HasRestarted(wereOn[vm.Id], vm)).ToList();
        return restarted.Count > 0 ? $"{List(restarted)} restarted" : null;
    }

    private static bool HasRestarted(VmState before, VmState after) =>
        !HostState.IsSameBoot(before.Booted, after.Booted) || after.UptimeSeconds < before.UptimeSeconds;
}
