using Harness.Analysis.Findings;
using Harness.Control.Hypervisors;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Logging;

namespace Harness.Control.Experiments;

/// <summary>Sets the hosts up for each run, and puts them back at the end. Each change is recorded before it is made.</summary>
internal sealed class Stage
{
    private readonly PlanHypervisors _hypervisors;
    private readonly ExperimentFolder? _experiment;
    private readonly RunContext _context;
    private readonly Progress _progress;
    private readonly ChangeRecord _record;
    private readonly HookRunner _hooks;

    /// <summary>Unknown at the start and after any trouble, so that the configuration is applied again.</summary>
    private Variant? _current;

    private Stage(ChangeRecord record, PlanHypervisors hypervisors, ExperimentFolder? experiment, RunContext context)
    {
        _record = record;
        _hypervisors = hypervisors;
        _experiment = experiment;
        _context = context;
        _progress = new Progress(context.Say);
        _hooks = new HookRunner(record, _progress);
    }

    /// <param name="experiment">Null for a single run.</param>
    public static async Task<Stage> OpenAsync(
        Plan plan,
        string folder,
        ExperimentFolder? experiment,
        PlanHypervisors hypervisors,
        RunContext context
    )
    {
        var record = ChangeRecord.Begin(plan, folder, context.Time.GetUtcNow());
        var stage = new Stage(record, hypervisors, experiment, context);
        if (HookRules.UnknownPlaceholders(plan.Variants) is { } warning)
            stage._progress.Tell($"warning {warning.Id}: {warning.Message} {warning.Remedy}");
        await stage._hooks.EndLeftoversAsync(context.Interruption.Stop);
        stage.TakeOver(plan, experiment?.Journal.Applied ?? []);
        return stage;
    }

    /// <param name="monitors">How many session hosts to wait for, unless the scenario says.</param>
    /// <returns>What the run should note about its start.</returns>
    public async Task<IReadOnlyList<Finding>> PrepareAsync(Variant variant, int monitors, CancellationToken cancel)
    {
        if (variant.Scenario.IsSimulated)
            return [];
        var hooks = variant.Scenario.Hooks;
        var changes = _current != variant;
        _current = null;
        _experiment?.Update(journal =>
            journal with
            {
                Applied = [.. journal.Applied.Except([variant.Name]), variant.Name],
            }
        );
        Record(variant);

        if (variant.Scenario.Vsphere is { Switches: true } wanted)
        {
            var switched = await _hypervisors.Of(variant.Scenario)!.SwitchAsync(wanted, keep: false, cancel);
            PlanHypervisors.RequireLabel(switched, wanted);
        }

        await _hooks.RunAsync("apply", changes ? hooks.Apply : null, variant, cancel);
        await _hooks.RunAsync("reset", hooks.Reset, variant, cancel);
        var notes = await new Readiness(variant.Scenario, monitors, _context).WaitAsync(cancel);
        await _hooks.RunAsync("verify", hooks.Verify, variant, cancel);
        _current = variant;
        return Finding.Merge([.. notes, HookRules.UnknownPlaceholders([variant])]);
    }

    public void ForceReapply() => _current = null;

    /// <summary>Never throws.</summary>
    /// <returns>What went wrong, if anything.</returns>
    public async Task<Finding?> RestoreAsync(CancellationToken abandon)
    {
        var notRestored = await new Restorer(_record, _hypervisors, _progress).RestoreAsync(abandon);
        try
        {
            if (notRestored is null)
                _experiment?.Update(journal => journal with { Applied = [] });
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, "The hosts are restored, but the experiment's folder could not be told so.");
        }
        return notRestored;
    }

    /// <summary>A resumed experiment restores what it applied earlier, with its hooks as they are now, so they can be mended.</summary>
    private void TakeOver(Plan plan, IReadOnlyList<string> applied)
    {
        if (applied.Count == 0)
            return;
        foreach (var name in applied)
        {
            if (plan.Variants.FirstOrDefault(variant => variant.Name == name) is { } variant)
                Record(variant);
        }
        foreach (var earlier in _record.Earlier().Where(each => each.Changes.IsOfFolder(_record.Changes.Folder)))
            earlier.Delete();
    }

    private void Record(Variant variant)
    {
        var scenario = variant.Scenario;
        var host = scenario.Vsphere is { Switches: true } ? _hypervisors.Of(scenario)!.Switched : null;
        if (host is null && !scenario.Hooks.All().Any())
            return;
        if (!_record.Add(variant, host))
            _progress.Show(
                "  What is applied cannot be recorded, so after a kill `restore` would not know of it. The log says why."
            );
    }
}
