using System.Xml.Linq;
using Harness.Analysis;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>
/// The steps of a reset. Each starts from what it finds, and ends when it has seen its result. A VM that fails does not
/// keep the others from their step.
/// </summary>
/// <param name="limit">How long each step may take.</param>
/// <param name="pause">The time between two looks at the VMs.</param>
public sealed class VmSteps(
    EsxiHost host,
    VmLists lists,
    TimeSpan limit,
    TimeSpan pause,
    Action<string> say,
    TimeProvider time
)
{
    private static readonly Call Shutdown = new(
        "ShutdownGuest",
        "VirtualMachine.Interact.PowerOff",
        "Look at its console."
    )
    {
        // The guest may be booting, or on its way down already.
        TransientFaults = ["ToolsUnavailable", "InvalidPowerState", "InvalidState"],
    };

    private static readonly Call PowerOn = new(
        "PowerOnVM_Task",
        "VirtualMachine.Interact.PowerOn",
        "See whether the host has room for its vCPUs and memory."
    )
    {
        // Its datastore may still be coming back after a reboot of the host.
        TransientFaults =
        [
            "InvalidPowerState",
            "InvalidState",
            "FileNotFound",
            "FileLocked",
            "CannotAccessFile",
            "CannotAccessVmConfig",
        ],
    };

    private static readonly Call Reconfigure = new(
        "ReconfigVM_Task",
        "VirtualMachine.Config.CPUCount and VirtualMachine.Config.Memory",
        "See whether its reservations, hardware version and guest allow that size."
    )
    {
        TransientFaults = ["ConcurrentAccess"],
    };

    private static readonly Call Revert = new(
        "RevertToSnapshot_Task",
        "VirtualMachine.State.RevertToSnapshot",
        "Try that snapshot in the vSphere Client."
    );

    /// <summary>
    /// No VM is powered off hard. A snapshot with memory leaves its VM suspended, which is resumed to shut it down.
    /// </summary>
    public Task StopAsync(IEnumerable<VmGoal> vms, CancellationToken cancel)
    {
        var asked = new HashSet<string>();
        return EachAsync(vms, "shut down", StopOneAsync, cancel);

        async Task<string?> StopOneAsync(TestVm vm, VmGoal goal)
        {
            if (vm.IsSuspended)
            {
                await PowerOnAsync(vm, cancel);
                return "It is still suspended. Power it on or off.";
            }

            if (!vm.IsOn)
                return null;
            if (!asked.Contains(vm.Id))
            {
                if (!vm.ToolsRun)
                    return "Its VMware Tools do not run. Look at its console, and shut it down there.";

                say($"shutting down {vm.Name}");
                await CallAsync(Shutdown, ReferenceTo(vm), [], cancel);
                asked.Add(vm.Id);
            }

            return "The guest was asked to shut down, and is still on. Check its console.";
        }
    }

    /// <summary>Leaves them off or suspended, with the snapshot's hardware.</summary>
    public Task RevertAsync(IEnumerable<VmGoal> vms, string snapshot, CancellationToken cancel)
    {
        return EachAsync(vms, $"revert to '{snapshot}'", RevertOneAsync, cancel);

        async Task<string?> RevertOneAsync(TestVm vm, VmGoal goal)
        {
            if (ResetRules.SnapshotProblem(vm, snapshot) is { } problem)
                throw new RunFailedException($"Since the start, {problem}");

            say($"reverting {vm.Name} to '{snapshot}'");
            var start = time.GetTimestamp();
            await CallAsync(Revert, vm.SnapshotsNamed(snapshot)[0], [Soap.Element("suppressPowerOn", true)], cancel);
            return time.GetElapsedTime(start) < limit
                ? null
                : "Its task has not ended. Look at it in the vSphere Client.";
        }
    }

    public Task SetHardwareAsync(IEnumerable<VmGoal> vms, CancellationToken cancel)
    {
        return EachAsync(vms, "get its vCPUs and memory", SetOneAsync, cancel);

        async Task<string?> SetOneAsync(TestVm vm, VmGoal goal)
        {
            if (vm.Hardware == goal.Hardware)
                return null;
            if (vm.IsOn || vm.IsSuspended)
            {
                throw new RunFailedException(
                    $"It must be off to get {goal.Hardware}. Keep the broker's power management off it."
                );
            }

            say($"giving {vm.Name} {goal.Hardware}");
            await CallAsync(Reconfigure, ReferenceTo(vm), [Spec(vm.Hardware, goal.Hardware)], cancel);
            return $"It has {vm.Hardware}, and not {goal.Hardware}. Look at its tasks in the vSphere Client.";
        }
    }

    /// <summary>Powers them on, and waits until their guests are up.</summary>
    public Task StartAsync(IEnumerable<VmGoal> vms, CancellationToken cancel)
    {
        return EachAsync(vms, "start", StartOneAsync, cancel);

        async Task<string?> StartOneAsync(TestVm vm, VmGoal goal)
        {
            if (vm.ToolsRun)
                return null;
            if (!vm.IsOn)
                await PowerOnAsync(vm, cancel);
            return "It was powered on, and its VMware Tools do not run. See on its console whether it boots.";
        }
    }

    /// <summary>VMware Tools tell a guest's name some seconds after they have started.</summary>
    public async Task<IReadOnlyList<string>> GuestNamesAsync(IReadOnlyList<VmGoal> vms, CancellationToken cancel)
    {
        var names = new Dictionary<string, string>();
        await EachAsync(vms, "report its host name", NoteAsync, cancel);
        return [.. vms.Select(vm => names[vm.Id])];

        Task<string?> NoteAsync(TestVm vm, VmGoal goal)
        {
            if (vm is not { ToolsRun: true, GuestName: { } name })
            {
                const string NoName =
                    "Its VMware Tools report no host name. Name the hosts in the hook, in place of {guests}.";
                return Task.FromResult<string?>(NoName);
            }

            names[vm.Id] = name;
            return Task.FromResult<string?>(null);
        }
    }

    private static ManagedObjectRef ReferenceTo(TestVm vm) => ManagedObjectRef.OfVm(vm.Id);

    /// <summary>
    /// Only what differs, since each part needs a privilege of its own. The order is that of the schema.
    /// </summary>
    private static XElement Spec(VmHardware now, VmHardware wanted) =>
        Soap.Element(
            "spec",
            now.Vcpus == wanted.Vcpus ? null : Soap.Element("numCPUs", wanted.Vcpus),
            now.CoresPerSocket == wanted.CoresPerSocket
                ? null
                : Soap.Element("numCoresPerSocket", wanted.CoresPerSocket),
            now.MemoryMb == wanted.MemoryMb ? null : Soap.Element("memoryMB", wanted.MemoryMb)
        );

    /// <summary>Without the host, DRS could start it on another.</summary>
    private async Task PowerOnAsync(TestVm vm, CancellationToken cancel)
    {
        say($"powering on {vm.Name}");
        var hostRef = await host.ReferenceAsync(cancel);
        await CallAsync(PowerOn, ReferenceTo(vm), [hostRef.As("host")], cancel);
    }

    /// <summary>Makes a call, and waits for its task if it has one.</summary>
    private async Task CallAsync(Call call, ManagedObjectRef on, object?[] arguments, CancellationToken cancel)
    {
        var (values, fault) = await host.Session.TryCallAsync(call.Method, on, arguments, cancel);
        var task = ManagedObjectRef.Of(values.FirstOrDefault());
        fault ??= await ServerTask.FaultOfAsync(host.Session, task, limit, pause / 4, time, cancel);
        if (fault is null)
            return;

        var failure = host.Session.Failure(call.Method, fault);
        var remedy = fault.Kind == "NoPermission" ? $"Grant {call.Privilege}." : call.Remedy;
        throw new RunFailedException($"{failure.Message} {remedy}")
        {
            MayPass = failure.MayPass || call.TransientFaults.Contains(fault.Kind),
        };
    }

    /// <param name="advance">
    /// Takes a VM one step on. It returns null when that VM is done, and otherwise what it waits for.
    /// </param>
    private async Task EachAsync(
        IEnumerable<VmGoal> vms,
        string step,
        Func<TestVm, VmGoal, Task<string?>> advance,
        CancellationToken cancel
    )
    {
        var waiting = vms.ToDictionary(goal => goal, _ => "");
        var failures = new List<(string Name, string Problem)>();
        var start = time.GetTimestamp();
        while (waiting.Count > 0)
        {
            var (present, outage) = await TryReadAsync(cancel);
            foreach (var goal in waiting.Keys.ToList())
            {
                try
                {
                    var obstacle = outage ?? await AdvanceAsync(present, goal, advance);
                    if (obstacle is null)
                        waiting.Remove(goal);
                    else
                        waiting[goal] = obstacle;
                }
                catch (RunFailedException error) when (error.MayPass)
                {
                    waiting[goal] = error.Message;
                }
                catch (RunFailedException error)
                {
                    waiting.Remove(goal);
                    failures.Add((goal.Name, $"did not {step}. {error.Message}"));
                }
            }

            if (waiting.Count == 0 || time.GetElapsedTime(start) >= limit)
                break;
            await Task.Delay(pause, time, cancel);
        }

        var late = $"did not {step} within {Say.Time(limit.TotalMilliseconds)} (vsphere.timeout).";
        failures.AddRange(waiting.Select(each => (each.Key.Name, $"{late} {each.Value}")));
        if (failures.Count == 0)
            return;

        var alike = failures.GroupBy(failure => failure.Problem, failure => failure.Name);
        throw new RunFailedException(
            string.Join(' ', alike.Select(names => $"{Say.List(names, most: 10)} {names.Key}"))
        );
    }

    private static async Task<string?> AdvanceAsync(
        IReadOnlyList<TestVm> present,
        VmGoal goal,
        Func<TestVm, VmGoal, Task<string?>> advance
    )
    {
        var vm = present.FirstOrDefault(vm => vm.Id == goal.Id)
            ?? throw new RunFailedException(
                "It has left this host, or was renamed. Put it back, and keep DRS off the test VMs."
            );
        return vm.IsAccessible ? await advance(vm, goal) : "vSphere cannot reach its files. Look at its datastore.";
    }

    private async Task<(IReadOnlyList<TestVm> Vms, string? Outage)> TryReadAsync(CancellationToken cancel)
    {
        try
        {
            return (await host.ReadTestVmsAsync(lists, cancel), null);
        }
        catch (RunFailedException error) when (error.MayPass)
        {
            return ([], error.Message);
        }
    }

    /// <summary>A call that changes a VM, with what to tell the user when it fails.</summary>
    private sealed record Call(string Method, string Privilege, string Remedy)
    {
        /// <summary>The kinds of fault after which it is made again.</summary>
        public string[] TransientFaults { get; init; } = [];
    }
}
