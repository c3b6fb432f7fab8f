using Harness.Analysis.Findings;
using Harness.Control.Esxi;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Logging;

namespace Harness.Control.Experiments;

/// <summary>
/// Sets the hosts up for each run, and puts them back at the end. Each change is recorded before it is made.
/// </summary>
internal sealed class HostPreparer
{
    private readonly PlanHypervisors _hypervisors;
    private readonly ExperimentFolder? _experiment;
    private readonly RunContext _context;
    private readonly Progress _progress;
    private readonly ChangeRecord _record;
    private readonly HookRunner _hooks;

    /// <summary>
    /// The configuration in effect. It is null at the start and after any trouble, so that it is applied again.
    /// </summary>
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
        PlaceholderWarnings.Show(plan.Variants, preparer._progress.Tell);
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
        _experiment?.Update(journal => WithApplied(journal, variant.Name));
        Record(variant);

        var vms = scenario.Vsphere is { Resets: true } ? _hypervisors.Of(scenario)!.Vms : null;
        var vmPlan = vms is null ? null : await vms.BeginAsync(scenario.Vsphere!, cancel);
        if (scenario.Vsphere is { Switches: true } wanted)
        {
            var switched = await _hypervisors.Of(scenario)!.SwitchAsync(wanted, keep: false, cancel);
            PlanHypervisors.RequireScheduler(switched, wanted);
        }

        if (vmPlan is not null)
            await ResetVmsAsync(variant, previous, vmPlan, cancel);
        else if (previous != variant)
            await RunHookAsync("apply", scenario.Hooks.Apply, variant, vmPlan, cancel);

        await RunHookAsync("reset", scenario.Hooks.Reset, variant, vmPlan, cancel);

        var readiness = new Readiness(scenario, monitors, _context) { PoweredVms = vmPlan?.Running.Count };
        var notes = await readiness.WaitAsync(cancel);
        await RunHookAsync("verify", scenario.Hooks.Verify, variant, vmPlan, cancel);
        if (vmPlan is not null)
            await vms!.RequireInEffectAsync(vmPlan, cancel);

        _current = variant;
        return Finding.Merge([.. notes, .. PlaceholderWarnings.Of([variant])]);
    }

    /// <summary>Makes the next run apply its configuration again, even if it is the same as the last.</summary>
    public void ForceReapply() => _current = null;

    /// <summary>Puts the hosts back. It never throws.</summary>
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

    /// <summary>Puts the configuration last among those that the journal shows as applied.</summary>
    private static Journal WithApplied(Journal journal, string name) =>
        journal with
        {
            Applied = [.. journal.Applied.Except([name]), name],
        };

    /// <summary>
    /// The apply hook needs the guests up, and what it sets in them needs a restart. A revert undoes it, so it then
    /// runs again. Either way the guests' last step is a cold start.
    /// </summary>
    private async Task ResetVmsAsync(Variant variant, Variant? previous, VmPlan vmPlan, CancellationToken cancel)
    {
        var vms = _hypervisors.Of(variant.Scenario)!.Vms;
        var snapshot = variant.Scenario.Vsphere!.Snapshot;
        var isApplied = previous == variant && snapshot is null;
        if (isApplied || variant.Scenario.Hooks.Apply is not { } apply)
        {
            await vms.ArrangeAsync(vmPlan, snapshot, cancel);
            return;
        }

        // After any trouble, a guest that looks up may be on its way down.
        var areUp = false;
        if (previous is not null && snapshot is null)
        {
            var deviations = await vms.DeviationsAsync(vmPlan, cancel);
            areUp = deviations.Count == 0;
        }

        if (!areUp)
            await vms.ArrangeAsync(vmPlan, snapshot, cancel);
        await RunHookAsync("apply", apply, variant, vmPlan, cancel);
        await vms.ArrangeAsync(vmPlan, snapshot: null, cancel);
    }

    private async Task RunHookAsync(string name, Hook? hook, Variant variant, VmPlan? vmPlan, CancellationToken cancel)
    {
        IReadOnlyList<string> guests = [];
        if (HookCommands.NeedsGuests(hook, variant))
            guests = await _hypervisors.Of(variant.Scenario)!.Vms.GuestNamesAsync(vmPlan!, cancel);
        _record.AddGuests(guests);
        await _hooks.RunAsync(name, hook, variant, guests, cancel);
    }

    /// <summary>
    /// A resumed experiment restores what it applied earlier, with its hooks as they are now, so they can be mended.
    /// </summary>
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
        var resetVms = vms is null ? null : new ResetVms(vms.HostName, vms.StateFile);
        var isRecorded = _record.Add(variant, host, resetVms);
        if (!isRecorded)
        {
            _progress.Show(
                "  What is applied cannot be recorded, so after a kill `restore` would not know of it. "
                    + "The log says why."
            );
        }
    }
}
