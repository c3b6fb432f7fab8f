using Harness.Analysis.Findings;
using Harness.Control.Hypervisors;
using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>Sets the hosts up for each run, and puts them back at the end.</summary>
/// <param name="applied">What an earlier sitting changed and did not restore.</param>
/// <param name="remember">Stores that list. It is called before a hook changes anything.</param>
internal sealed class Stage(
    Plan plan,
    PlanHypervisors hypervisors,
    IReadOnlyList<string> applied,
    Action<IReadOnlyList<string>> remember,
    Action<string> say,
    TimeProvider time
)
{
    private readonly HookRunner _hooks = new(plan, say);
    private readonly List<Variant> _applied =
    [
        .. applied.SelectMany(name => plan.Variants.Where(variant => variant.Name == name)),
    ];

    /// <summary>Unknown at the start and after any trouble, so that the configuration is applied again.</summary>
    private Variant? _current;

    /// <param name="monitors">How many session hosts to wait for, unless the scenario says.</param>
    /// <returns>What the run should note about its start.</returns>
    public async Task<IReadOnlyList<Finding>> PrepareAsync(Variant variant, int monitors, CancellationToken cancel)
    {
        if (variant.Scenario.IsSimulated)
            return [];
        var (hooks, changes) = (variant.Scenario.Hooks, _current != variant);
        _current = null;
        _applied.Remove(variant);
        _applied.Add(variant);
        remember([.. _applied.Select(each => each.Name)]);

        if (variant.Scenario.Vsphere is { Switches: true } wanted)
        {
            PlanHypervisors.RequireLabel(
                await hypervisors.Of(variant.Scenario)!.SwitchAsync(wanted, keep: false, cancel),
                wanted
            );
        }

        await _hooks.RunAsync("apply", changes ? hooks.Apply : null, variant, cancel);
        await _hooks.RunAsync("reset", hooks.Reset, variant, cancel);
        var notes = await new Readiness(variant.Scenario, monitors, say, time).WaitAsync(cancel);
        await _hooks.RunAsync("verify", hooks.Verify, variant, cancel);
        _current = variant;
        return notes;
    }

    public void Doubt() => _current = null;

    /// <summary>Restores ESXi hosts, and then runs each different restore hook once, the latest configuration's first. One that fails does not hold up the others.</summary>
    /// <returns>What went wrong, if anything.</returns>
    public async Task<Finding?> RestoreAsync(CancellationToken abandon)
    {
        var problems = new List<string>();
        async Task Try(string what, Func<Task> restore)
        {
            try
            {
                await restore();
            }
            catch (Exception error) when (error is RunFailedException or OperationCanceledException or IOException)
            {
                problems.Add(error is OperationCanceledException ? $"{what} was interrupted." : error.Message);
                // Said at once as well, since the run may be on its way out with another error.
                say($"  {problems[^1]}");
            }
        }

        foreach (var host in hypervisors.Unrestored())
            await Try("Restoring the ESXi host", () => host.RestoreAsync(abandon));
        foreach (
            var variant in Enumerable
                .Reverse(_applied)
                .DistinctBy(variant => string.Join('\0', variant.Scenario.Hooks.Restore?.Command ?? []))
        )
        {
            await Try($"The restore hook of {variant.Name}", () =>
                _hooks.RunAsync("restore", variant.Scenario.Hooks.Restore, variant, abandon)
            );
        }

        if (problems.Count > 0)
        {
            return Finding.Error(
                "not-restored",
                $"{string.Join(' ', problems)} The hosts may not be as they were.",
                "Restore them by hand, or an ESXi host with `vdi-harness host SCENARIO --restore`. For an experiment, running it again on the same folder tries once more."
            );
        }

        remember([]);
        return null;
    }
}
