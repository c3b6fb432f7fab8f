using Harness.Analysis.Findings;
using Harness.Control.Hypervisors;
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

    /// <summary>Restores ESXi hosts, and then runs each different restore hook once, the latest configuration's first.</summary>
    /// <returns>What went wrong, if anything.</returns>
    public async Task<Finding?> RestoreAsync(CancellationToken abandon)
    {
        foreach (var scenario in hypervisors.Switching())
            await TryAsync($"Restoring the ESXi host {scenario.Vsphere!.HostName}", () =>
                RestoreHostAsync(scenario, abandon)
            );

        var hooked = record.Changes.Configurations.Where(each => each.Scenario.Hooks.Restore is not null);
        foreach (var variant in hooked.Reverse().DistinctBy(HookRunner.RestoreCommand))
            await TryAsync($"The restore hook of {variant.Name}", () => RunHookAsync(variant, abandon));

        UpdateRecords();
        if (_problems.Count == 0)
            return null;
        var finding = Finding.Error(
            Restoration.NotRestored,
            $"{string.Join(' ', _problems)} The hosts may not be as they were.",
            Restoration.Remedy(record.Changes)
        );
        // Said at once as well, since the run may be on its way out with another error.
        progress.Tell($"  {finding.Remedy}");
        return finding;
    }

    private async Task RestoreHostAsync(Scenario scenario, CancellationToken abandon)
    {
        var host = hypervisors.Of(scenario)!;
        if (host.IsUnrestored)
            await host.RestoreAsync(abandon);
    }

    private async Task RunHookAsync(Variant variant, CancellationToken abandon)
    {
        await _hooks.RunAsync("restore", variant.Scenario.Hooks.Restore, variant, abandon);
        _doneCommands.Add(HookRunner.RestoreCommand(variant));
    }

    /// <summary>A hook that has run has also undone what earlier commands left for that hook.</summary>
    private void UpdateRecords()
    {
        try
        {
            var alike = record.Earlier().Where(each => each.Changes.HookFolder == record.Changes.HookFolder);
            foreach (var each in alike.Prepend(record))
            {
                each.MarkRestored(variant => _doneCommands.Contains(HookRunner.RestoreCommand(variant)));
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
            _problems.Add(problem);
            progress.Show($"  {problem}");
        }
    }
}
