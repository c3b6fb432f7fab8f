using Harness.Analysis.Findings;
using Harness.Control.Esxi;
using Harness.Control.Inputs;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Logging;

namespace Harness.Control.Experiments;

/// <summary>Sets the hosts up for each run, and puts them back at the end. Each change is recorded before it is made.</summary>
internal sealed class HostPreparer
{
    private readonly PlanHypervisors _hypervisors;
    private readonly ExperimentFolder? _experiment;
    private readonly RunContext _context;
    private readonly Progress _progress;
    private readonly ChangeRecord _record;
    private readonly HookRunner _hooks;

    /// <summary>Unknown at the start and after any trouble, so that the configuration is applied again.</summary>
    private Variant? _current;

    private HostPreparer(
        ChangeRecord record,
        PlanHypervisors hypervisors,
        ExperimentFolder? experiment,
        RunContext context
    )
    {
        _record = record;
        _hypervisors = hypervisors;
        _experiment = experiment;
        _context = context;
        _progress = new Progress(context.Say);
        _hooks = new HookRunner(record, _progress);
    }

    /// <summary>Whether the scenario changes its hosts.</summary>
    public static bool IsNeededFor(Scenario scenario) =>
        scenario.Hooks.All().Any() || scenario.Vsphere is { Switches: true } or { Resets: true };

    /// <param name="experiment">Null for a single run.</param>
    public static async Task<HostPreparer> OpenAsync(
        Plan plan,
        string folder,
        ExperimentFolder? experiment,
        PlanHypervisors hypervisors,
        RunContext context
    )
    {
        var record = ChangeRecord.Begin(plan, folder, context.Time.GetUtcNow());
        var preparer = new HostPreparer(record, hypervisors, experiment, context);
        foreach (var warning in UnknownPlaceholders(plan.Variants))
            preparer._progress.Tell(WarningLine.Of(warning));
        await preparer._hooks.EndLeftoversAsync(context.Interruption.Stop);
        preparer.TakeOver(plan, experiment?.Journal.Applied ?? []);
        return preparer;
    }

    /// <param name="monitors">How many session hosts to wait for, unless the scenario says.</param>
    /// <returns>What the run should note about its start.</returns>
    public async Task<IReadOnlyList<Finding>> PrepareAsync(Variant variant, int monitors, CancellationToken cancel)
    {
        var scenario = variant.Scenario;
        if (scenario.IsSimulated)
            return [];
        var previous = _current;
        _current = null;
        _experiment?.Update(journal =>
            journal with
            {
                Applied = [.. journal.Applied.Except([variant.Name]), variant.Name],
            }
        );
        Record(variant);

        var vms = scenario.Vsphere is { Resets: true } ? _hypervisors.Of(scenario)!.Vms : null;
        var layout = vms is null ? null : await vms.BeginAsync(scenario.Vsphere!, cancel);
        if (scenario.Vsphere is { Switches: true } wanted)
        {
            var switched = await _hypervisors.Of(scenario)!.SwitchAsync(wanted, keep: false, cancel);
            PlanHypervisors.RequireLabel(switched, wanted);
        }

        if (layout is null)
            await RunHookAsync("apply", previous == variant ? null : scenario.Hooks.Apply, variant, layout, cancel);
        else
            await ResetVmsAsync(variant, previous, layout, cancel);
        await RunHookAsync("reset", scenario.Hooks.Reset, variant, layout, cancel);
        var readiness = new Readiness(scenario, monitors, _context) { PoweredVms = layout?.Running.Count };
        var notes = await readiness.WaitAsync(cancel);
        await RunHookAsync("verify", scenario.Hooks.Verify, variant, layout, cancel);
        if (layout is not null)
            await vms!.RequireInEffectAsync(layout, cancel);
        _current = variant;
        return Finding.Merge([.. notes, .. UnknownPlaceholders([variant])]);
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

    private static IEnumerable<Finding> UnknownPlaceholders(IReadOnlyList<Variant> variants)
    {
        var workloads = variants.SelectMany(variant => variant.Scenario.Workloads);
        return new[] { HookRules.UnknownPlaceholders(variants), PlaceholderRules.Warning(workloads) }.OfType<Finding>();
    }

    /// <summary>
    /// The apply hook needs the guests up, and what it sets in them needs a restart. A revert undoes it, so it then
    /// runs again. Either way the guests' last step is a cold start.
    /// </summary>
    private async Task ResetVmsAsync(Variant variant, Variant? previous, VmPlan layout, CancellationToken cancel)
    {
        var vms = _hypervisors.Of(variant.Scenario)!.Vms;
        var snapshot = variant.Scenario.Vsphere!.Snapshot;
        var isApplied = previous == variant && snapshot is null;
        if (isApplied || variant.Scenario.Hooks.Apply is not { } apply)
        {
            await vms.ArrangeAsync(layout, snapshot, cancel);
            return;
        }

        // After any trouble, a guest that looks up may be on its way down.
        var areUp = previous is not null && snapshot is null && (await vms.DeviationsAsync(layout, cancel)).Count == 0;
        if (!areUp)
            await vms.ArrangeAsync(layout, snapshot, cancel);
        await RunHookAsync("apply", apply, variant, layout, cancel);
        await vms.ArrangeAsync(layout, snapshot: null, cancel);
    }

    private async Task RunHookAsync(string name, Hook? hook, Variant variant, VmPlan? layout, CancellationToken cancel)
    {
        IReadOnlyList<string> guests = [];
        if (HookCommands.NeedsGuests(hook, variant))
            guests = await _hypervisors.Of(variant.Scenario)!.Vms.GuestNamesAsync(layout!, cancel);
        _record.AddGuests(guests);
        await _hooks.RunAsync(name, hook, variant, guests, cancel);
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
        {
            _record.AddGuests(earlier.Changes.Guests);
            earlier.Delete();
        }
    }

    private void Record(Variant variant)
    {
        var scenario = variant.Scenario;
        if (!IsNeededFor(scenario))
            return;
        var host = scenario.Vsphere is { Switches: true } ? _hypervisors.Of(scenario)!.Switched : null;
        var vms = scenario.Vsphere is { Resets: true } ? _hypervisors.Of(scenario)!.Vms : null;
        if (!_record.Add(variant, host, vms is null ? null : new(vms.HostName, vms.StateFile)))
            _progress.Show(
                "  What is applied cannot be recorded, so after a kill `restore` would not know of it. The log says why."
            );
    }
}
