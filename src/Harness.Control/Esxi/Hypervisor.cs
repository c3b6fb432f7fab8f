using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Esxi;

/// <summary>
/// One ESXi host of a plan. It checks each switch of the scheduler, and saves the original state for the restore.
/// </summary>
/// <param name="lists">The VMs that any of the plan's configurations names on this host.</param>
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
    private string? _lastLine;
    private VmReset? _vms;

    public EsxiHost Host => host;

    public VmLists Lists => lists;

    public required string ScenarioFile { get; init; }

    public VmReset Vms => _vms ??= new(this);

    /// <summary>Where the original state is kept.</summary>
    public string StateFile { get; } = Path.Combine(folder, "hosts", StateFileName(settings));

    public SwitchedHost Switched => new(settings.HostName, StateFile);

    /// <summary>A switch was begun and not undone, so the host may be in the middle of a reboot.</summary>
    public bool IsUnrestored => OriginalState.Read(StateFile) is { Kept: false };

    /// <summary>How often to look whether a step is done, which is more often than the counters are read.</summary>
    private TimeSpan StepPollEvery => settings.PollEvery / 4;

    /// <summary>Why this configuration cannot be put in place now; null when it can.</summary>
    public async Task<RunFailedException?> RefusalAsync(
        HostState state,
        VSphereSettings wanted,
        CancellationToken cancel
    )
    {
        List<string> reasons = [.. await SwitchRules.OfRebootAsync(host, state, lists, cancel)];

        var runningAfterwards = state.Vms.Where(vm => RunsWith(wanted, vm) || (vm.IsOn && !lists.IsTest(vm)));
        reasons.AddRange(SwitchRules.OfScheduler(state, wanted.Scheduler!.Value, wanted.ForceScav2, runningAfterwards));

        foreach (var pattern in wanted.Vms ?? [])
        {
            if (!state.Vms.Any(vm => VmLists.Lists([pattern], vm)))
                reasons.Add($"It has no VM '{pattern}' (vsphere.vms).");
        }

        if (reasons.Count == 0)
            return null;
        return new RunFailedException($"{state.Name} is not switched. {string.Join(' ', reasons)}");
    }

    /// <summary>Reboots also when the scheduler is the same, so that no run starts warmer than another.</summary>
    /// <param name="keep">The switch is meant to last.</param>
    public async Task<HostState> SwitchAsync(VSphereSettings wanted, bool keep, CancellationToken cancel)
    {
        var steps = LockHost(lists);
        var state = await steps.ReachAsync(cancel);
        if (await RefusalAsync(state, wanted, cancel) is { } refusal)
            throw refusal;

        var original = StateToRestore(state);
        original.Write(StateFile);

        void RecordReboot()
        {
            var rebooted = original with { Rebooted = true };
            rebooted.Write(StateFile);
            original = rebooted;
        }

        bool ShouldRun(VmState vm) => lists.IsTest(vm) ? RunsWith(wanted, vm) : original.Running.Contains(vm.Name);

        var scheduler = wanted.Scheduler!.Value;
        var saved = $"{original.Saved.UtcDateTime:d MMM yyyy HH:mm} UTC";
        Say($"switching {state.Name} to {Analysis.Say.Word(scheduler)}; its state of {saved} is in {StateFile}");
        await steps.RebootWithAsync(state.Options.For(scheduler, wanted.ForceScav2), RecordReboot, cancel);
        await steps.SetMaintenanceAsync(false, cancel);
        await steps.RunOnlyAsync(ShouldRun, cancel);

        var finished = original with { Kept = keep };
        finished.Write(StateFile);
        return await steps.ReachAsync(cancel);
    }

    /// <summary>
    /// Tries every step, so that a reboot that fails does not also leave the VMs off. The original state's file is kept
    /// until all steps have worked.
    /// </summary>
    public async Task RestoreAsync(CancellationToken cancel)
    {
        var original = OriginalState.Read(StateFile)
            ?? throw new RunFailedException(
                $"No earlier state of this host is in {StateFile}, so there is nothing to restore."
            );
        var steps = LockHost(original.Lists);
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
    public Task<HostState> ReachAsync(CancellationToken cancel) => LockHost(lists).ReachAsync(cancel);

    public VmSteps VmSteps(VmLists known) => new(host, known, settings.Timeout, StepPollEvery, Say, time);

    public void Dispose() => _lock?.Dispose();

    private static string StateFileName(VSphereSettings settings)
    {
        var server = FolderNames.Safe(settings.Server()!.Authority);
        var name = settings.Host is null ? server : $"{server}-{FolderNames.Safe(settings.Host)}";
        return $"{name}.json".ToLowerInvariant();
    }

    /// <summary>
    /// The state before the first switch that was not undone, which is the present one if there is none.
    /// </summary>
    private OriginalState StateToRestore(HostState now)
    {
        if (OriginalState.Read(StateFile) is { Kept: false } earlier)
        {
            var allLists = new VmLists(
                [.. earlier.Lists.Test.Union(lists.Test)],
                [.. earlier.Lists.Other.Union(lists.Other)]
            );
            return earlier with { Lists = allLists };
        }

        var running = now.Vms.Where(vm => vm.IsOn).Select(vm => vm.Name);
        return new OriginalState(time.GetUtcNow(), now.Options, now.InMaintenance, [.. running], lists);
    }

    private async Task RebootIntoAsync(
        OriginalState original,
        HostState state,
        HostSwitch steps,
        CancellationToken cancel
    )
    {
        var reasons = await SwitchRules.OfRebootAsync(host, state, original.Lists, cancel);
        if (reasons.Count > 0)
        {
            throw new RunFailedException(
                $"{state.Name} needs a reboot to be restored, and was not rebooted. {string.Join(' ', reasons)}"
            );
        }

        await steps.RebootWithAsync(original.Options, () => { }, cancel);
    }

    /// <summary>A reset sizes and starts the test VMs itself, after the switch.</summary>
    private bool RunsWith(VSphereSettings wanted, VmState vm) =>
        !wanted.Resets && lists.IsTest(vm) && VmLists.Lists(wanted.Vms ?? [], vm);

    private HostSwitch LockHost(VmLists known)
    {
        Directory.CreateDirectory(Path.GetDirectoryName(StateFile)!);
        _lock ??= LockFile.Take($"{StateFile}.lock", $"on this machine is changing {settings.HostName}.");
        return new HostSwitch(host, known, settings.Timeout, StepPollEvery, Say, time);
    }

    /// <summary>Shows a line of progress, but only once for a step that is tried again.</summary>
    private void Say(string line)
    {
        if (line != _lastLine)
            progress.Tell($"  {line}");
        _lastLine = line;
    }
}
