using Harness.Analysis;
using Harness.Control.Esxi;
using Harness.Control.Inputs;
using Harness.Control.Planning;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Protocol;

namespace Harness.Control.Checking;

/// <param name="Detail">What was found; after a failure, with its remedy.</param>
public sealed record CheckResult(string Name, bool Passed, string Detail, int ExitCode);

/// <summary>Tests a plan's paths to its targets, and changes no setting.</summary>
public static class Preflight
{
    public static Task<IReadOnlyList<CheckResult>> RunAsync(Plan plan, bool logOn, Interruption interruption) =>
        RunAsync(plan, logOn, logOffLeftovers: false, interruption);

    /// <summary>What holds for every configuration alike is said once.</summary>
    public static async Task<IReadOnlyList<CheckResult>> RunAsync(
        Plan plan,
        bool logOn,
        bool logOffLeftovers,
        Interruption interruption
    )
    {
        var results = new List<CheckResult>();
        var visited = new HashSet<string>();
        await using var hypervisors = new PlanHypervisors(plan, _ => { }, TimeProvider.System);
        foreach (var scenario in plan.Variants.Select(variant => variant.Scenario))
        {
            results.Add(new("scenario", true, RunLength.Describe(scenario), ExitCodes.Done));
            // After a failure no further password is tried.
            var isNew =
                logOn
                && results.TrueForAll(result => result.Passed)
                && visited.Add(StoredJson.Write(scenario.Target) + StoredJson.Write(scenario.Accounts));
            results.AddRange(
                scenario.IsSimulated
                    ? [new("target", true, SimulatedRun.Client, ExitCodes.Done)]
                    : await PathChecks.RunAsync(scenario, isNew, logOffLeftovers, interruption)
            );
            if (scenario.Vsphere?.Address is not null)
            {
                results.Add(
                    await TryAsync("vsphere", async () => await hypervisors.CheckAsync(scenario, interruption.Stop))
                );
            }
        }
        if (results.TrueForAll(result => result.Name != "vsphere" || result.Passed))
            results.AddRange(await ResetChecks.RunAsync(plan, hypervisors, interruption.Stop));
        if (
            plan.Scenario.Hooks.Finished is not null
            || plan.Variants.Any(variant => variant.Scenario.Hooks.All().Any())
        )
        {
            results.Add(
                await TryAsync("hooks", () =>
                    Task.FromResult<string?>(
                        $"{Say.Count(HookRules.RequirePrograms(plan), "program")} found, and not run"
                    )
                )
            );
        }

        if (HookRules.UnknownPlaceholders(plan.Variants) is { } warning)
            results.Add(new("hooks", true, WarningLine.Of(warning), ExitCodes.Done));

        if (PlaceholderRules.Warning(plan.Variants.SelectMany(variant => variant.Scenario.Workloads)) is { } braces)
            results.Add(new("workload", true, WarningLine.Of(braces), ExitCodes.Done));

        if (plan.IsExperiment)
        {
            results.Add(new("experiment", true, ExperimentPlanner.Duration(plan), ExitCodes.Done));
        }

        return
        [
            .. results
                .DistinctBy(result =>
                    result is { Name: "controller", Passed: true } ? result with { Detail = "" } : result
                )
                .GroupBy(result => result.Name)
                .SelectMany(alike => alike),
        ];
    }

    /// <summary>
    /// Fails now on what would otherwise fail hours into the night. A target may be down until a hook, a switch or a
    /// reset starts it.
    /// </summary>
    internal static async Task RequireAsync(Plan plan, PlanHypervisors hypervisors, CancellationToken cancel)
    {
        HookRules.RequirePrograms(plan);
        foreach (var variant in plan.Variants.Where(variant => !variant.Scenario.IsSimulated))
        {
            var scenario = variant.Scenario;
            WorkloadMix.Require(scenario);
            InputAllocator.Of(scenario);
            Accounts.Load(scenario);
            try
            {
                if (scenario.Vsphere?.Address is not null)
                    await hypervisors.CheckAsync(scenario, cancel);
                if (scenario.Vsphere is { Resets: true })
                    await hypervisors.CheckResetAsync(variant, cancel);
            }
            catch (RunFailedException error) when (error.MayPass && hypervisors.Of(scenario)!.IsUnrestored) { }
            var hasHook = (scenario.Hooks.Apply ?? scenario.Hooks.Reset) is not null;
            var mayBeDown = hasHook || scenario.Vsphere is { Switches: true } or { Resets: true };
            await using var infrastructure = new RunInfrastructure(scenario);
            try
            {
                await infrastructure.PrepareAsync(cancel);
            }
            catch (RunFailedException error) when (error.MayPass && mayBeDown) { }
        }
    }

    internal static async Task<CheckResult> TryAsync(string name, Func<Task<string?>> check)
    {
        try
        {
            return new CheckResult(name, true, (await check())!, ExitCodes.Done);
        }
        catch (Exception error) when (error is BadInputException or RunFailedException)
        {
            return new CheckResult(
                name,
                false,
                error.Message,
                error is BadInputException ? ExitCodes.BadInput : ExitCodes.RunFailed
            );
        }
    }
}
