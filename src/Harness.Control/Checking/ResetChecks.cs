using Harness.Control.Esxi;
using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Control.Checking;

/// <summary>Lists what a plan's resets would do to the VMs, or why they cannot work. It changes nothing.</summary>
internal static class ResetChecks
{
    private const string Name = "vms";

    public static async Task<List<CheckResult>> RunAsync(
        Plan plan,
        PlanHypervisors hypervisors,
        CancellationToken cancel
    )
    {
        var variants = plan.Variants.Where(variant => variant.Scenario.Vsphere is { Resets: true }).ToList();
        var results = new List<CheckResult>();
        foreach (var variant in variants)
        {
            var runs = plan.Variants.Count > 1 ? $"each run of {variant.Name}" : "each run";
            var result = await Preflight.TryAsync(Name, async () =>
            {
                var steps = await hypervisors.CheckResetAsync(variant, cancel);
                return $"before {runs}: {steps}";
            });
            results.Add(result);
        }

        if (variants.Count > 0 && results.TrueForAll(result => result.Passed))
            results.AddRange(Consequences(variants).Select(line => new CheckResult(Name, true, line, ExitCodes.Done)));
        return results;
    }

    private static IEnumerable<string> Consequences(List<Variant> variants)
    {
        var reverting = variants.FindAll(variant => variant.Scenario.Vsphere!.Reset == ResetKind.Revert);
        if (reverting.Count > 0)
        {
            yield return "A REVERT DISCARDS THE VMS' PRESENT STATE, and the restore cannot bring it back. "
                + "To keep it, take a snapshot first.";
        }

        if (reverting.Exists(variant => variant.Scenario.Hooks.Apply is not null))
            yield return "a revert undoes what the apply hook did in the guests, so that hook runs after each revert";
        if (variants.Exists(variant => (variant.Scenario.Hooks.Apply ?? variant.Scenario.Hooks.Restore) is not null))
            yield return "the guests are restarted after the apply and restore hooks, for their changes to act";
        yield return "at the end the VMs are shut down, and get back their vCPUs, memory and power state. "
            + "A reset changes no other VM, and never reboots the host";
    }
}
