using Harness.Analysis.Findings;
using Harness.Control.Esxi;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>Puts the hosts back. It tries every step, whatever the one before has thrown.</summary>
internal sealed class Restorer(ChangeRecord record, PlanHypervisors hypervisors, Progress progress)
{
    private readonly HookRunner _hooks = new(record, progress);
    private readonly List<string> _problems = [];
    private readonly HashSet<string> _doneCommands = [];
    private readonly List<VmRestore> _vms = [];

    /// <summary>
    /// The VMs' hardware comes first, since the original scheduler may have no room for a configuration's. The ESXi
    /// hosts follow, and then the hooks, after which the guests are restarted.
    /// </summary>
    /// <returns>What went wrong, if anything.</returns>
    public async Task<Finding?> RestoreAsync(CancellationToken abandon)
    {
        foreach (var scenario in hypervisors.Resetting())
        {
            var step = $"Restoring the VMs of {scenario.Vsphere!.HostName}";
            await TryAsync(step, () => BeginVmsAsync(scenario, abandon));
        }

        await TryOnVmsAsync(vms => vms.StopAsync(abandon));
        await TryOnVmsAsync(vms => vms.SetHardwareAsync(abandon));

        foreach (var scenario in hypervisors.Switching())
        {
            var step = $"Restoring the ESXi host {scenario.Vsphere!.HostName}";
            await TryAsync(step, () => RestoreHostAsync(scenario, abandon));
        }

        await RunHooksAsync(abandon);
        await TryOnVmsAsync(vms => vms.StartOriginalAsync(abandon));
        if (_problems.Count == 0)
            await TryOnVmsAsync(vms => vms.CorrectAsync(abandon));
        // The original state is kept for as long as a hook is left, which needs the guests started and restarted.
        if (_problems.Count == 0)
            await TryOnVmsAsync(FinishAsync);

        UpdateRecords();
        if (_problems.Count == 0)
            return null;

        var finding = Finding.Error(
            Restoration.NotRestored,
            $"{string.Join(' ', _problems)} The hosts may not be as they were.",
            Restoration.Remedy(record.Changes)
        );

        // The remedy is also shown at once, since another error may be about to end the command.
        progress.Tell($"  {finding.Remedy}");
        return finding;
    }

    private async Task BeginVmsAsync(Scenario scenario, CancellationToken abandon)
    {
        if (await VmRestore.BeginAsync(hypervisors.Of(scenario)!, abandon) is not { } vms)
            return;

        progress.Tell($"  restoring the VMs of {vms.HostName}");
        _vms.Add(vms);
    }

    private Task FinishAsync(VmRestore vms)
    {
        vms.Finish();
        progress.Tell($"  the VMs of {vms.HostName} have their vCPUs, memory and power state back");
        return Task.CompletedTask;
    }

    private async Task RestoreHostAsync(Scenario scenario, CancellationToken abandon)
    {
        var host = hypervisors.Of(scenario)!;
        if (host.IsUnrestored)
            await host.RestoreAsync(abandon);
    }

    /// <summary>Each different restore hook runs once, the latest configuration's first.</summary>
    private async Task RunHooksAsync(CancellationToken abandon)
    {
        var hooked = record.Changes.Configurations.Where(each => each.Scenario.Hooks.Restore is not null).ToList();
        if (hooked.Count == 0)
            return;

        await TryOnVmsAsync(vms => vms.StartUsedAsync(abandon));
        foreach (var variant in Enumerable.Reverse(hooked).DistinctBy(HookCommands.RestoreCommand))
            await TryAsync($"The restore hook of {variant.Name}", () => RunHookAsync(variant, abandon));
        await TryOnVmsAsync(vms => vms.StopAsync(abandon));
    }

    private async Task RunHookAsync(Variant variant, CancellationToken abandon)
    {
        var hook = variant.Scenario.Hooks.Restore;
        var needsGuests = HookCommands.NeedsGuests(hook, variant);
        var guests = needsGuests ? await GuestsAsync(abandon) : [];

        // Where no guest was started for a run, none was changed.
        if (!needsGuests || guests.Count > 0)
            await _hooks.RunAsync("restore", hook, variant, guests, abandon);
        _doneCommands.Add(HookCommands.RestoreCommand(variant));
    }

    /// <summary>
    /// The guests' names. They come from the records if possible, so that a guest that is down does not keep the hook
    /// from the others.
    /// </summary>
    private async Task<List<string>> GuestsAsync(CancellationToken abandon)
    {
        var recorded = AlikeRecords().SelectMany(each => each.Changes.Guests);
        var guests = recorded.Distinct(StringComparer.OrdinalIgnoreCase).ToList();
        if (guests.Count > 0)
            return guests;

        var unrestoredHosts = hypervisors.Resetting().Count(scenario => hypervisors.Of(scenario)!.Vms.IsUnrestored);
        if (unrestoredHosts > _vms.Count)
            throw new RunFailedException("The restore hook was not run, since vSphere did not give the guests' names.");

        foreach (var vms in _vms)
            guests.AddRange(await vms.GuestNamesAsync(abandon));
        return guests;
    }

    /// <summary>This record, and those that earlier commands left for the same hooks.</summary>
    private IEnumerable<ChangeRecord> AlikeRecords() =>
        record.Earlier().Where(each => each.Changes.HookFolder == record.Changes.HookFolder).Prepend(record);

    /// <summary>A hook that has run has also undone what earlier commands left for that hook.</summary>
    private void UpdateRecords()
    {
        try
        {
            foreach (var each in AlikeRecords())
            {
                each.MarkRestored(variant => _doneCommands.Contains(HookCommands.RestoreCommand(variant)));
                each.Release();
                if (each != record && each.Changes.Outstanding().Count == 0)
                    ExperimentFolder.TryMarkRestored(each.Changes.Folder);
            }
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, "What was restored could not be recorded.");
        }
    }

    private async Task TryOnVmsAsync(Func<VmRestore, Task> step)
    {
        foreach (var vms in _vms)
            await TryAsync($"Restoring the VMs of {vms.HostName}", () => step(vms));
    }

    private async Task TryAsync(string step, Func<Task> restore)
    {
        try
        {
            await restore();
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, $"{step} failed.");
            var problem = error switch
            {
                OperationCanceledException => $"{step} was interrupted.",
                RunFailedException or BadInputException => error.Message,
                _ => $"{step} failed: {error.Message.TrimEnd('.')}.",
            };
            if (_problems.Contains(problem))
                return;

            _problems.Add(problem);
            progress.Show($"  {problem}");
        }
    }
}
