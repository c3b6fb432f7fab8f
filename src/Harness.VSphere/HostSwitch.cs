using Harness.Analysis;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>The steps of a switch. Each starts from what it finds, so a switch that was killed can be done again from the top.</summary>
/// <param name="limit">For each step.</param>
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

    /// <summary>Waits, in case it is in the middle of a reboot.</summary>
    public Task<HostState> ReachAsync(CancellationToken cancel) =>
        UntilAsync("answer", _ => Task.FromResult(true), cancel);

    /// <param name="beforeReboot">Is called once the host can no longer be put back without another.</param>
    public async Task RebootWithAsync(SchedulerOptions options, Action beforeReboot, CancellationToken cancel)
    {
        // Writing what is there already shows a licence or a privilege that forbids it, before any VM is down.
        await UntilAsync("take options", state => DoneAsync(host.WriteAsync(state.Options, cancel)), cancel);
        await ShutDownAsync(lists.IsTest, cancel);
        await ShutDownAsync(vm => !lists.IsUnlisted(vm), cancel);
        await SetMaintenanceAsync(true, cancel);
        var before = await SetOptionsAsync(options, cancel);

        beforeReboot();
        say("rebooting");
        var after = await RebootAsync(before, cancel);
        host.SeenBoot =
            after.Options == options
                ? (after.Booted, options)
                : throw new RunFailedException(
                    $"{after.Name} came back with {after.Options}, and not {options}. A stateless host takes them from its profile."
                );
    }

    public Task<HostState> SetOptionsAsync(SchedulerOptions options, CancellationToken cancel) =>
        UntilAsync(
            "take options",
            async state =>
            {
                if (state.Options == options)
                    return true;
                say($"setting {options}");
                await host.WriteAsync(options, cancel);
                return false;
            },
            cancel
        );

    public Task SetMaintenanceAsync(bool wanted, CancellationToken cancel) =>
        UntilAsync(
            $"{(wanted ? "enter" : "leave")} maintenance mode",
            async state =>
            {
                if (state.InMaintenance == wanted)
                    return true;
                say($"{(wanted ? "entering" : "leaving")} maintenance mode");
                // Without that flag, DRS would move the test VMs to other hosts while they are off.
                object?[] arguments =
                [
                    Soap.Element("timeout", (int)limit.TotalSeconds),
                    wanted && host.Session.IsVCenter ? Soap.Element("evacuatePoweredOffVms", false) : null,
                ];
                await FinishAsync(
                    wanted ? "EnterMaintenanceMode_Task" : "ExitMaintenanceMode_Task",
                    await host.SelfAsync(cancel),
                    arguments,
                    cancel
                );
                return false;
            },
            cancel
        );

    /// <summary>Storage VMs come first, and the rest are tried until their datastore is back.</summary>
    public async Task RunOnlyAsync(Func<VmState, bool> wanted, CancellationToken cancel)
    {
        await ShutDownAsync(vm => lists.IsTest(vm) && !wanted(vm), cancel);
        foreach (var isTest in new[] { false, true })
        {
            await UntilAsync(
                "power its VMs on",
                async state =>
                {
                    var off = state
                        .Vms.Where(vm => !vm.IsOn && wanted(vm) && lists.IsTest(vm) == isTest && IsOurs(vm))
                        .ToList();
                    Announce("powering on", off);
                    foreach (var vm in off)
                    {
                        await FinishAsync(
                            "PowerOnVM_Task",
                            new("VirtualMachine", vm.Id),
                            [(await host.SelfAsync(cancel)).As("host")],
                            cancel,
                            mayPass: true
                        );
                    }

                    return off.Count == 0;
                },
                cancel
            );
        }
    }

    private static async Task<bool> DoneAsync(Task task)
    {
        await task;
        return true;
    }

    /// <summary>A reboot that was refused is asked for again. One that may have begun never is.</summary>
    private async Task<HostState> RebootAsync(HostState before, CancellationToken cancel)
    {
        var refusal = await AskToRebootAsync(cancel);
        if (refusal is not null && host.Session.Failure(Reboot, refusal) is { MayPass: false } lasting)
            throw lasting;
        return await UntilAsync(
            "come back from its reboot",
            async state =>
            {
                if (!HostState.IsSameBoot(before.Booted, state.Booted))
                    return true;
                if (refusal is null)
                    return false;
                refusal = await AskToRebootAsync(cancel);
                if (refusal is null)
                    return false;
                throw new RunFailedException(host.Session.Failure(Reboot, refusal).Message) { MayPass = true };
            },
            cancel
        );
    }

    /// <returns>Why it refused; null when the reboot may have begun.</returns>
    private async Task<Fault?> AskToRebootAsync(CancellationToken cancel)
    {
        var self = await host.SelfAsync(cancel);
        try
        {
            var (values, fault) = await host.Session.TryCallAsync(Reboot, self, [Soap.Element("force", false)], cancel);
            fault ??= await FaultOfTaskAsync(Managed.Of(values.FirstOrDefault()), cancel);
            // That is vCenter's word for a host that hung up on it.
            return fault?.Kind == "HostCommunication" ? null : fault;
        }
        catch (RunFailedException error) when (error.MayPass)
        {
            // A host that is spoken to directly answers a reboot by hanging up.
            return null;
        }
    }

    private Task<Fault?> FaultOfTaskAsync(Managed? task, CancellationToken cancel) =>
        ServerTask.FaultOfAsync(host.Session, task, limit, pause / 4, time, cancel);

    /// <summary>vCenter stops and starts its cluster services itself.</summary>
    private bool IsOurs(VmState vm) =>
        !(host.Session.IsVCenter && vm.Name.StartsWith("vCLS", StringComparison.Ordinal));

    /// <summary>No VM is ever powered off hard.</summary>
    private Task<HostState> ShutDownAsync(Func<VmState, bool> which, CancellationToken cancel)
    {
        var asked = new HashSet<string>();
        return UntilAsync(
            "shut its VMs down",
            async state =>
            {
                var on = state.Vms.Where(vm => vm.IsOn && which(vm) && IsOurs(vm)).ToList();
                var next = on.FindAll(vm => !asked.Contains(vm.Id));
                Announce("shutting down", next);
                foreach (var vm in next)
                {
                    // A guest that is still booting has no VMware Tools yet.
                    await FinishAsync("ShutdownGuest", new("VirtualMachine", vm.Id), [], cancel, mayPass: true);
                    asked.Add(vm.Id);
                }
                return on.Count == 0
                    ? true
                    : throw new RunFailedException($"Still on: {HostFindings.List(on)}.") { MayPass = true };
            },
            cancel
        );
    }

    private void Announce(string action, List<VmState> vms)
    {
        if (vms.Count > 0)
            say($"{action} {HostFindings.List(vms)}");
    }

    /// <summary>Makes a call, and waits for its task if it has one.</summary>
    private async Task FinishAsync(
        string method,
        Managed on,
        object?[] arguments,
        CancellationToken cancel,
        bool mayPass = false
    )
    {
        try
        {
            var task = Managed.Of((await host.Session.CallAsync(method, on, arguments, cancel)).FirstOrDefault());
            if (await FaultOfTaskAsync(task, cancel) is { } fault)
                throw host.Session.Failure(method, fault);
        }
        catch (RunFailedException error) when (mayPass && !host.Session.IsRejected)
        {
            throw new RunFailedException(error.Message) { MayPass = true };
        }
    }

    private async Task<HostState> UntilAsync(string goal, Func<HostState, Task<bool>> done, CancellationToken cancel)
    {
        var obstacle = "";
        for (var start = time.GetTimestamp(); time.GetElapsedTime(start) < limit; await Task.Delay(pause, time, cancel))
        {
            try
            {
                if (await host.ReadAsync(cancel) is var state && await done(state))
                    return state;
            }
            catch (RunFailedException error) when (error.MayPass)
            {
                obstacle = $" {error.Message}";
            }
        }
        throw new RunFailedException(
            $"The ESXi host did not {goal} within {Say.Time(limit.TotalMilliseconds)} (vsphere.timeout).{obstacle}"
        );
    }
}
