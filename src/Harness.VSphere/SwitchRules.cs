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
        List<string> Running(Func<VmState, bool> which, Func<string, string> say) =>
            Named(state.Vms.Where(vm => vm.IsOn && which(vm)), say);
        return
        [
            .. Running(
                vm => IsVCenter(vm, host, state),
                names => $"It runs vCenter ({names}). Move that to another host."
            ),
            .. Running(IsController, names => $"It runs this controller ({names}). Move that to another host."),
            .. Running(lists.IsUnlisted, names =>
                $"It runs {names}, which the scenario does not list. Move that away, or list it in vsphere.vms or vsphere.other_vms."
            ),
            .. await host.HasFreeLicenceAsync(cancel)
                ? ["Its free licence forbids changes through the API."]
                : Array.Empty<string>(),
        ];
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
        var options = state.Options;
        if (
            options.Mitigation is null
            || (scheduler == Scheduler.Scav2 && (options.IntraVm is null || (force && options.Force is null)))
        )
        {
            yield return $"Its ESXi has no option for {(force && scheduler == Scheduler.Scav2 ? "forced " : "")}{name}. SCAv1 came in August 2018, SCAv2 with 6.7 U2, and forcing it in June 2022.";
        }

        if (
            scheduler != Scheduler.Default
            && HostFindings.WhyOptionsDoNothing(state, force && scheduler == Scheduler.Scav2) is { } why
        )
        {
            yield return $"Asking for {name} would change nothing, because {why}.{(state.HasHyperThreading ? " Only scav2 can be forced there, with vsphere.force_scav2." : "")}";
        }

        var cpus = LogicalCpus(state, scheduler);
        foreach (
            var wide in Named(toRun.Where(vm => vm.Vcpus > cpus), names =>
                $"With {name} it has {cpus} logical CPUs, too few to start {names}."
            )
        )
        {
            yield return wide;
        }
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

    /// <summary>As far as VMware Tools tell.</summary>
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

    private static List<string> Named(IEnumerable<VmState> vms, Func<string, string> say) =>
        vms.Any() ? [say(HostFindings.List(vms))] : [];
}
