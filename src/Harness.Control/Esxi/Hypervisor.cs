using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Esxi;

/// <summary>One ESXi host of a plan: it guards each switch, and keeps the way back.</summary>
/// <param name="lists">The VMs of all the plan's configurations on it.</param>
internal sealed class Hypervisor(
    EsxiHost host,
    VSphereSettings settings,
    VmLists lists,
    string folder,
    Progress progress,
    TimeProvider time
) : IDisposable
{
    private FileStream? _lock;
    private string? _said;
    private VmReset? _vms;

    public EsxiHost Host => host;

    public VmLists Lists => lists;

    public required string ScenarioFile { get; init; }

    public VmReset Vms => _vms ??= new(this);

    /// <summary>Where the original state is kept.</summary>
    public string StateFile { get; } =
        Path.Combine(
            folder,
            "hosts",
            $"{FolderNames.Safe(settings.Server()!.Authority)}{(settings.Host is { } name ? $"-{FolderNames.Safe(name)}" : "")}.json".ToLowerInvariant()
        );

    public SwitchedHost Switched => new(settings.HostName, StateFile);

    /// <summary>A switch was begun and not undone, so the host may be in the middle of a reboot.</summary>
    public bool IsUnrestored => OriginalState.Read(StateFile) is { Kept: false };

    /// <summary>Why this configuration cannot be put in place now.</summary>
    public async Task<RunFailedException?> RefusalAsync(
        HostState state,
        VSphereSettings wanted,
        CancellationToken cancel
    ) =>
        Refusal(
            state,
            [
                .. await SwitchRules.OfRebootAsync(host, state, lists, cancel),
                .. SwitchRules.OfScheduler(
                    state,
                    wanted.Scheduler!.Value,
                    wanted.ForceScav2,
                    state.Vms.Where(vm => RunsWith(wanted, vm) || (vm.IsOn && !lists.IsTest(vm)))
                ),
                .. (wanted.Vms ?? [])
                    .Where(pattern => !state.Vms.Any(vm => VmLists.Lists([pattern], vm)))
                    .Select(pattern => $"It has no VM '{pattern}' (vsphere.vms)."),
            ]
        );

    /// <summary>Reboots also when the scheduler is the same, so that no run starts warmer than another.</summary>
    /// <param name="keep">The switch is meant to last.</param>
    public async Task<HostState> SwitchAsync(VSphereSettings wanted, bool keep, CancellationToken cancel)
    {
        var steps = Begin(lists);
        var state = await steps.ReachAsync(cancel);
        if (await RefusalAsync(state, wanted, cancel) is { } refusal)
            throw refusal;
        var original = OriginalState.Read(StateFile) is { Kept: false } earlier
            ? earlier with
            {
                Lists = new([.. earlier.Lists.Test.Union(lists.Test)], [.. earlier.Lists.Other.Union(lists.Other)]),
            }
            : new OriginalState(
                time.GetUtcNow(),
                state.Options,
                state.InMaintenance,
                [.. state.Vms.Where(vm => vm.IsOn).Select(vm => vm.Name)],
                lists
            );
        original.Write(StateFile);

        Say(
            $"switching {state.Name} to {Analysis.Say.Word(wanted.Scheduler!.Value)}; its state of {original.Saved.UtcDateTime:d MMM yyyy HH:mm} UTC is in {StateFile}"
        );
        await steps.RebootWithAsync(
            state.Options.For(wanted.Scheduler.Value, wanted.ForceScav2),
            () => original = (original with { Rebooted = true }).Write(StateFile),
            cancel
        );
        await steps.SetMaintenanceAsync(false, cancel);
        await steps.RunOnlyAsync(
            vm => lists.IsTest(vm) ? RunsWith(wanted, vm) : original.Running.Contains(vm.Name),
            cancel
        );
        (original with { Kept = keep }).Write(StateFile);
        return await steps.ReachAsync(cancel);
    }

    /// <summary>Tries every step, so that a reboot that fails does not also leave the VMs off. The way back is kept until all have worked.</summary>
    public async Task RestoreAsync(CancellationToken cancel)
    {
        var original = OriginalState.Read(StateFile)
            ?? throw new RunFailedException(
                $"No earlier state of this host is in {StateFile}, so there is nothing to restore."
            );
        var steps = Begin(original.Lists);
        var state = await steps.ReachAsync(cancel);
        var restored = state with { Options = original.Options };
        Say($"restoring {state.Name} to {Analysis.Say.Word(restored.Configured)}");

        var failures = new List<Exception>();
        async Task TryAsync(Func<Task> step)
        {
            try
            {
                await step();
            }
            catch (Exception error) when (!cancel.IsCancellationRequested)
            {
                Logs.Controller.Fault(error, $"A step of restoring {state.Name} failed.");
                failures.Add(error);
            }
        }

        var runsAsBefore = state.BootedWithOptions && state.Options == original.Options;
        if (original.Rebooted && !runsAsBefore)
            await TryAsync(() => RebootIntoAsync(original, state, steps, cancel));
        await TryAsync(() => steps.SetOptionsAsync(original.Options, cancel));
        if (!original.InMaintenance)
            await TryAsync(() => steps.SetMaintenanceAsync(false, cancel));
        await TryAsync(() => steps.RunOnlyAsync(vm => original.Running.Contains(vm.Name), cancel));
        await TryAsync(() => steps.SetMaintenanceAsync(original.InMaintenance, cancel));
        if (failures.Count > 0)
            throw new RunFailedException(string.Join(' ', failures.Select(failure => failure.Message).Distinct()));
        File.Delete(StateFile);
        Say($"{state.Name} is restored");
    }

    /// <summary>
    /// Keeps other controllers off the host from now on, and waits in case it is in the middle of a reboot.
    /// </summary>
    public Task<HostState> ReachAsync(CancellationToken cancel) => Begin(lists).ReachAsync(cancel);

    public VmSteps VmSteps(VmLists known) => new(host, known, settings.Timeout, settings.PollEvery / 4, Say, time);

    public void Dispose() => _lock?.Dispose();

    private static RunFailedException? Refusal(HostState state, List<string> reasons) =>
        reasons.Count == 0 ? null : new($"{state.Name} is not switched. {string.Join(' ', reasons)}");

    private async Task RebootIntoAsync(
        OriginalState original,
        HostState state,
        HostSwitch steps,
        CancellationToken cancel
    )
    {
        var reasons = await SwitchRules.OfRebootAsync(host, state, original.Lists, cancel);
        if (reasons.Count > 0)
            throw new RunFailedException(
                $"{state.Name} needs a reboot to be restored, and was not rebooted. {string.Join(' ', reasons)}"
            );
        await steps.RebootWithAsync(original.Options, () => { }, cancel);
    }

    /// <summary>A reset sizes and starts the test VMs itself, after the switch.</summary>
    private bool RunsWith(VSphereSettings wanted, VmState vm) =>
        !wanted.Resets && lists.IsTest(vm) && VmLists.Lists(wanted.Vms ?? [], vm);

    private HostSwitch Begin(VmLists known)
    {
        Directory.CreateDirectory(Path.GetDirectoryName(StateFile)!);
        try
        {
            _lock ??= new FileStream(
                StateFile + ".lock",
                FileMode.OpenOrCreate,
                FileAccess.Write,
                FileShare.None,
                1,
                FileOptions.DeleteOnClose
            );
        }
        catch (IOException) when (File.Exists(StateFile + ".lock"))
        {
            throw new RunFailedException($"Another controller on this machine is changing {settings.HostName}.");
        }
        return new HostSwitch(host, known, settings.Timeout, settings.PollEvery / 4, Say, time);
    }

    /// <summary>A step that is tried again is said once.</summary>
    private void Say(string line)
    {
        if (line != _said)
            progress.Tell($"  {line}");
        _said = line;
    }
}
