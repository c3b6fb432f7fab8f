using System.Net;
using System.Net.NetworkInformation;
using Harness.Analysis;
using Harness.Analysis.Runs;

namespace Harness.Monitoring.VSphere;

/// <summary>Why a host must not be switched.</summary>
public static class SwitchRules
{
    /// <summary>What a reboot would take down.</summary>
    public static async Task<List<string>> OfRebootAsync(
        EsxiHost host,
        HostState state,
        VmLists lists,
        CancellationToken cancel
    )
    {
        var running = state.Vms.Where(vm => vm.IsOn).ToList();
        var reasons = new List<string>();

        if (NamesOf(running.Where(vm => IsVCenter(vm, host, state))) is { } vCenter)
            reasons.Add($"It runs vCenter ({vCenter}). Move that to another host.");
        if (NamesOf(running.Where(IsController)) is { } controller)
            reasons.Add($"It runs this controller ({controller}). Move that to another host.");
        if (NamesOf(running.Where(lists.IsUnlisted)) is { } unlisted)
        {
            reasons.Add(
                $"It runs {unlisted}, which the scenario does not list. "
                    + "Move that away, or list it in vsphere.vms or vsphere.other_vms."
            );
        }

        if (await host.HasFreeLicenceAsync(cancel))
            reasons.Add("Its free licence forbids changes through the API.");
        return reasons;
    }

    /// <param name="toRun">The VMs that will be on afterwards.</param>
    public static IEnumerable<string> OfScheduler(
        HostState state,
        Scheduler scheduler,
        bool force,
        IEnumerable<VmState> toRun
    )
    {
        var name = Say.Word(scheduler);
        var isScav2 = scheduler == Scheduler.Scav2;
        var isForced = force && isScav2;

        var lacksScav2 = isScav2 && state.Options.IntraVm is null;
        var lacksForcing = isForced && state.Options.Force is null;
        if (state.Options.Mitigation is null || lacksScav2 || lacksForcing)
        {
            var wanted = isForced ? $"forced {name}" : name;
            yield return $"Its ESXi has no option for {wanted}. "
                + "SCAv1 came in August 2018, SCAv2 with 6.7 U2, and forcing it in June 2022.";
        }

        if (scheduler != Scheduler.Default && HostFindings.WhyOptionsDoNothing(state, isForced) is { } why)
        {
            var advice = state.HasHyperThreading ? " Only scav2 can be forced there, with vsphere.force_scav2." : "";
            yield return $"Asking for {name} would change nothing, because {why}.{advice}";
        }

        var cpus = LogicalCpus(state, scheduler);
        if (NamesOf(toRun.Where(vm => vm.Vcpus > cpus)) is { } tooWide)
            yield return $"With {name} it has {cpus} logical CPUs, too few to start {tooWide}.";
    }

    internal static int LogicalCpus(HostState state, Scheduler scheduler) =>
        scheduler == Scheduler.Scav1 || !state.HasHyperThreading
            ? state.Cores
            : Math.Max(state.Threads, 2 * state.Cores);

    internal static bool IsVCenter(VmState vm, EsxiHost host, HostState state)
    {
        string?[] addresses = [state.Manager, host.Session.IsVCenter ? host.Session.Server.Host : null];
        return vm.IsVCenter || HasAny(vm, addresses.OfType<string>());
    }

    /// <summary>Whether this program runs in that VM, as far as VMware Tools tell its addresses.</summary>
    internal static bool IsController(VmState vm)
    {
        var own = NetworkInterface
            .GetAllNetworkInterfaces()
            .SelectMany(card => card.GetIPProperties().UnicastAddresses)
            .Select(each => each.Address)
            .Where(address => !IPAddress.IsLoopback(address))
            .Select(address => $"{address}")
            .Append(Environment.MachineName);
        return HasAny(vm, own);
    }

    private static bool HasAny(VmState vm, IEnumerable<string> addresses) =>
        addresses.Any(theirs => vm.Addresses.Any(mine => Names.SameMachine(mine, theirs)));

    private static string? NamesOf(IEnumerable<VmState> vms) => vms.Any() ? HostFindings.List(vms) : null;
}
