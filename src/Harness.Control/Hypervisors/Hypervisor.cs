using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Hypervisors;

/// <summary>One ESXi host of a plan: it guards each switch, and keeps the way back.</summary>
/// <param name="lists">The VMs of all the plan's configurations on it.</param>
internal sealed class Hypervisor(
    EsxiHost host,
    VSphereSettings settings,
    VmLists lists,
    string folder,
    Action<string> say,
    TimeProvider time
) : IDisposable
{
    private FileStream? _lock;
    private string? _said;

    public EsxiHost Host => host;

    public VmLists Lists => lists;

    /// <summary>Where the original state is kept.</summary>
    public string StateFile { get; } =
        Path.Combine(
            folder,
            "hosts",
            $"{FolderNames.Safe(settings.Server()!.Authority)}{(settings.Host is { } name ? $"-{FolderNames.Safe(name)}" : "")}.json".ToLowerInvariant()
        );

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

    public async Task RestoreAsync(CancellationToken cancel)
    {
        var original = OriginalState.Read(StateFile)
            ?? throw new RunFailedException(
                $"No earlier state of this host is in {StateFile}, so there is nothing to restore."
            );
        var steps = Begin(original.Lists);
        var state = await steps.ReachAsync(cancel);
        Say($"restoring {state.Name} to {Analysis.Say.Word(original.Options.Configured)}");
        if (original.Rebooted && !(state.BootedWithOptions && state.Options == original.Options))
        {
            if (Refusal(state, await SwitchRules.OfRebootAsync(host, state, original.Lists, cancel)) is { } refusal)
                throw refusal;
            await steps.RebootWithAsync(original.Options, () => { }, cancel);
        }
        await steps.SetOptionsAsync(original.Options, cancel);
        if (!original.InMaintenance)
            await steps.SetMaintenanceAsync(false, cancel);
        await steps.RunOnlyAsync(vm => original.Running.Contains(vm.Name), cancel);
        await steps.SetMaintenanceAsync(original.InMaintenance, cancel);
        File.Delete(StateFile);
    }

    public void Dispose() => _lock?.Dispose();

    private static RunFailedException? Refusal(HostState state, List<string> reasons) =>
        reasons.Count == 0 ? null : new($"{state.Name} is not switched. {string.Join(' ', reasons)}");

    private bool RunsWith(VSphereSettings wanted, VmState vm) =>
        lists.IsTest(vm) && VmLists.Lists(wanted.Vms ?? [], vm);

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
        catch (IOException)
        {
            throw new RunFailedException(
                $"Another controller on this machine is switching {settings.Host ?? settings.Address}."
            );
        }
        return new HostSwitch(host, known, settings.Timeout, settings.PollEvery / 4, Say, time);
    }

    /// <summary>A step that is tried again is said once.</summary>
    private void Say(string line)
    {
        if (line != _said)
            say($"  {_said = line}");
    }
}
