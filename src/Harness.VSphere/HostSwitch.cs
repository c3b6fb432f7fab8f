using Harness.Analysis;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>
/// The steps that switch a host's scheduler. Each starts from what it finds, so a switch that was killed can be done
/// again from the top.
/// </summary>
/// <param name="limit">How long each step may take.</param>
/// <param name="pause">The time between two looks at the host.</param>
public sealed class HostSwitch(
    EsxiHost host,
    VmLists lists,
    TimeSpan limit,
    TimeSpan pause,
    Action<string> say,
    TimeProvider time
)
{
    private const string Reboot = "RebootHost_Task";

    /// <summary>Waits until the host answers, in case it is in the middle of a reboot.</summary>
    public Task<HostState> ReachAsync(CancellationToken cancel) =>
        UntilAsync("answer", _ => Task.FromResult(true), cancel);

    /// <param name="beforeReboot">Is called once the host can no longer be put back without another reboot.</param>
    public async Task RebootWithAsync(SchedulerOptions options, Action beforeReboot, CancellationToken cancel)
    {
        // Writing what is there already shows a licence or a privilege that forbids it, before any VM is down.
        await UntilAsync("accept the scheduler options", RewriteOptionsAsync, cancel);

        // The test VMs go first, since the others may hold their storage.
        await ShutDownAsync(lists.IsTest, cancel);
        await ShutDownAsync(vm => !lists.IsUnlisted(vm), cancel);
        await SetMaintenanceAsync(true, cancel);
        var before = await SetOptionsAsync(options, cancel);

        beforeReboot();
        say("rebooting");
        var after = await RebootAsync(before, cancel);
        if (after.Options != options)
        {
            throw new RunFailedException(
                $"{after.Name} came back with {after.Options}, and not {options}. "
                    + "A stateless host takes them from its profile."
            );
        }

        host.LastSwitchBoot = (after.Booted, options);

        async Task<bool> RewriteOptionsAsync(HostState state)
        {
            await host.WriteAsync(state.Options, cancel);
            return true;
        }
    }

    public Task<HostState> SetOptionsAsync(SchedulerOptions options, CancellationToken cancel)
    {
        return UntilAsync("accept the scheduler options", AdvanceAsync, cancel);

        async Task<bool> AdvanceAsync(HostState state)
        {
            if (state.Options == options)
                return true;

            say($"setting {options}");
            await host.WriteAsync(options, cancel);
            return false;
        }
    }

    public Task SetMaintenanceAsync(bool wanted, CancellationToken cancel)
    {
        return UntilAsync(wanted ? "enter maintenance mode" : "leave maintenance mode", AdvanceAsync, cancel);

        async Task<bool> AdvanceAsync(HostState state)
        {
            if (state.InMaintenance == wanted)
                return true;

            say(wanted ? "entering maintenance mode" : "leaving maintenance mode");
            var method = wanted ? "EnterMaintenanceMode_Task" : "ExitMaintenanceMode_Task";
            var timeout = Soap.Element("timeout", (int)limit.TotalSeconds);

            // Without this flag, DRS would move the test VMs to other hosts while they are off.
            var keepVms = wanted && host.Session.IsVCenter ? Soap.Element("evacuatePoweredOffVms", false) : null;
            await FinishAsync(method, await host.ReferenceAsync(cancel), [timeout, keepVms], cancel);
            return false;
        }
    }

    /// <summary>Storage VMs come first, and the rest are tried until their datastore is back.</summary>
    public async Task RunOnlyAsync(Func<VmState, bool> wanted, CancellationToken cancel)
    {
        await ShutDownAsync(vm => lists.IsTest(vm) && !wanted(vm), cancel);
        await PowerOnAsync(vm => wanted(vm) && !lists.IsTest(vm), cancel);
        await PowerOnAsync(vm => wanted(vm) && lists.IsTest(vm), cancel);
    }

    private Task<HostState> PowerOnAsync(Func<VmState, bool> which, CancellationToken cancel)
    {
        return UntilAsync("power its VMs on", AdvanceAsync, cancel);

        async Task<bool> AdvanceAsync(HostState state)
        {
            var off = state.Vms.Where(vm => !vm.IsOn && which(vm) && MayPower(vm)).ToList();
            Announce("powering on", off);

            var hostRef = await host.ReferenceAsync(cancel);
            foreach (var vm in off)
                await FinishAsync(
                    "PowerOnVM_Task",
                    ManagedObjectRef.OfVm(vm.Id),
                    [hostRef.As("host")],
                    cancel,
                    isRetried: true
                );
            return off.Count == 0;
        }
    }

    /// <summary>A reboot that was refused is asked for again. One that may have begun never is.</summary>
    private async Task<HostState> RebootAsync(HostState before, CancellationToken cancel)
    {
        var refusal = await AskToRebootAsync(cancel);
        if (refusal is not null && host.Session.Failure(Reboot, refusal) is { MayPass: false } lasting)
            throw lasting;
        return await UntilAsync("come back from its reboot", AdvanceAsync, cancel);

        async Task<bool> AdvanceAsync(HostState state)
        {
            if (!HostState.IsSameBoot(before.Booted, state.Booted))
                return true;

            if (refusal is not null)
                refusal = await AskToRebootAsync(cancel);
            if (refusal is not null)
                throw new RunFailedException(host.Session.Failure(Reboot, refusal).Message) { MayPass = true };
            return false;
        }
    }

    /// <returns>Why it refused; null when the reboot may have begun.</returns>
    private async Task<Fault?> AskToRebootAsync(CancellationToken cancel)
    {
        var hostRef = await host.ReferenceAsync(cancel);
        try
        {
            var (values, fault) = await host.Session.TryCallAsync(
                Reboot,
                hostRef,
                [Soap.Element("force", false)],
                cancel
            );
            fault ??= await FaultOfTaskAsync(ManagedObjectRef.Of(values.FirstOrDefault()), cancel);
            // That is vCenter's word for a host that hung up on it.
            return fault?.Kind == "HostCommunication" ? null : fault;
        }
        catch (RunFailedException error) when (error.MayPass)
        {
            // A host that is spoken to directly answers a reboot by hanging up.
            return null;
        }
    }

    private Task<Fault?> FaultOfTaskAsync(ManagedObjectRef? task, CancellationToken cancel) =>
        ServerTask.FaultOfAsync(host.Session, task, limit, pause / 4, time, cancel);

    /// <summary>vCenter stops and starts its cluster services itself.</summary>
    private bool MayPower(VmState vm) =>
        !(host.Session.IsVCenter && vm.Name.StartsWith("vCLS", StringComparison.Ordinal));

    /// <summary>No VM is ever powered off hard.</summary>
    private Task<HostState> ShutDownAsync(Func<VmState, bool> which, CancellationToken cancel)
    {
        var asked = new HashSet<string>();
        return UntilAsync("shut its VMs down", AdvanceAsync, cancel);

        async Task<bool> AdvanceAsync(HostState state)
        {
            var on = state.Vms.Where(vm => vm.IsOn && which(vm) && MayPower(vm)).ToList();
            var next = on.FindAll(vm => !asked.Contains(vm.Id));
            Announce("shutting down", next);
            foreach (var vm in next)
            {
                // A guest that is still booting has no VMware Tools yet.
                await FinishAsync("ShutdownGuest", ManagedObjectRef.OfVm(vm.Id), [], cancel, isRetried: true);
                asked.Add(vm.Id);
            }

            if (on.Count > 0)
                throw new RunFailedException($"Still on: {HostFindings.List(on)}.") { MayPass = true };
            return true;
        }
    }

    private void Announce(string action, List<VmState> vms)
    {
        if (vms.Count > 0)
            say($"{action} {HostFindings.List(vms)}");
    }

    /// <summary>Makes a call, and waits for its task if it has one.</summary>
    /// <param name="isRetried">Any fault counts as transient, unless the password was rejected.</param>
    private async Task FinishAsync(
        string method,
        ManagedObjectRef on,
        object?[] arguments,
        CancellationToken cancel,
        bool isRetried = false
    )
    {
        try
        {
            var reply = await host.Session.CallAsync(method, on, arguments, cancel);
            var task = ManagedObjectRef.Of(reply.FirstOrDefault());
            if (await FaultOfTaskAsync(task, cancel) is { } fault)
                throw host.Session.Failure(method, fault);
        }
        catch (RunFailedException error) when (isRetried && !host.Session.IsRejected)
        {
            throw new RunFailedException(error.Message) { MayPass = true };
        }
    }

    /// <summary>Looks at the host again and again, until a step is done or its time is up.</summary>
    /// <param name="goal">Words that follow "did not".</param>
    /// <param name="advance">Takes the host one step on, and returns true once nothing is left to do.</param>
    private async Task<HostState> UntilAsync(string goal, Func<HostState, Task<bool>> advance, CancellationToken cancel)
    {
        var obstacle = "";
        var start = time.GetTimestamp();
        while (time.GetElapsedTime(start) < limit)
        {
            try
            {
                var state = await host.ReadAsync(cancel);
                var isDone = await advance(state);
                if (isDone)
                    return state;
            }
            catch (RunFailedException error) when (error.MayPass)
            {
                obstacle = $" {error.Message}";
            }

            await Task.Delay(pause, time, cancel);
        }

        throw new RunFailedException(
            $"The ESXi host did not {goal} within {Say.Time(limit.TotalMilliseconds)} (vsphere.timeout).{obstacle}"
        );
    }
}
