using Harness.Analysis;
using Harness.Control.Esxi;
using Harness.Control.Inputs;
using Harness.Control.Planning;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol;

namespace Harness.Control.Checking;

/// <param name="Detail">What was found; after a failure, with its remedy.</param>
public sealed record CheckResult(string Name, bool Passed, string Detail, int ExitCode);

/// <summary>Tests a plan's paths to its targets, and changes no setting.</summary>
public static class Preflight
{
    public static Task<IReadOnlyList<CheckResult>> RunAsync(Plan plan, bool logOn, Interruption interruption) =>
        RunAsync(plan, logOn, logOffLeftovers: false, interruption);

    /// <summary>Checks each configuration. A result that is the same for several is listed once.</summary>
    public static async Task<IReadOnlyList<CheckResult>> RunAsync(
        Plan plan,
        bool logOn,
        bool logOffLeftovers,
        Interruption interruption
    )
    {
        var results = new List<CheckResult>();
        var visited = new HashSet<string>();
        await using var hypervisors = new PlanHypervisors(plan, say: _ => { }, TimeProvider.System);
        foreach (var scenario in plan.Variants.Select(variant => variant.Scenario))
        {
            results.Add(Passed("scenario", RunLength.Describe(scenario)));

            // Each target gets one logon with its accounts, and after a failure no further password is tried.
            var logsOn = false;
            if (logOn && results.TrueForAll(result => result.Passed))
                logsOn = visited.Add(StoredJson.Write(scenario.Target) + StoredJson.Write(scenario.Accounts));

            if (scenario.IsSimulated)
                results.Add(Passed("target", SimulatedRun.Client));
            else
                results.AddRange(await PathChecks.RunAsync(scenario, logsOn, logOffLeftovers, interruption));

            if (scenario.Vsphere?.Address is not null)
            {
                var vsphere = await TryAsync("vsphere", async () =>
                    await hypervisors.CheckAsync(scenario, interruption.Stop)
                );
                results.Add(vsphere);
            }
        }

        var hasVSphereFailed = results.Exists(result => result is { Name: "vsphere", Passed: false });
        if (!hasVSphereFailed)
            results.AddRange(await ResetChecks.RunAsync(plan, hypervisors, interruption.Stop));

        results.AddRange(await CheckPlanAsync(plan));
        return MergeAlike(results);
    }

    /// <summary>
    /// Fails now on what would otherwise fail hours into an experiment. A target may be down until a hook, a switch or
    /// a reset starts it.
    /// </summary>
    internal static async Task RequireAsync(Plan plan, PlanHypervisors hypervisors, CancellationToken cancel)
    {
        HookRules.RequirePrograms(plan);
        foreach (var variant in plan.Variants.Where(variant => !variant.Scenario.IsSimulated))
        {
            var scenario = variant.Scenario;

            // These are called only for the errors that they throw.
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
            catch (RunFailedException error) when (error.MayPass && hypervisors.Of(scenario)!.IsUnrestored)
            {
                // An earlier switch was cut off, so the host may be in the middle of its reboot.
            }

            var hasHook = (scenario.Hooks.Apply ?? scenario.Hooks.Reset) is not null;
            var mayBeDown = hasHook || scenario.Vsphere is { Switches: true } or { Resets: true };
            await using var infrastructure = new RunInfrastructure(scenario);
            try
            {
                await infrastructure.PrepareAsync(cancel);
            }
            catch (RunFailedException error) when (error.MayPass && mayBeDown)
            {
                // The run waits for the target after it has been started.
            }
        }
    }

    internal static async Task<CheckResult> TryAsync(string name, Func<Task<string?>> check)
    {
        try
        {
            var detail = await check();
            return Passed(name, detail!);
        }
        catch (Exception error) when (error is BadInputException or RunFailedException)
        {
            var exitCode = error is BadInputException ? ExitCodes.BadInput : ExitCodes.RunFailed;
            return new CheckResult(name, Passed: false, error.Message, exitCode);
        }
    }

    /// <summary>The checks that concern the plan as a whole, and no target.</summary>
    private static async Task<List<CheckResult>> CheckPlanAsync(Plan plan)
    {
        var results = new List<CheckResult>();
        var hasHooks =
            plan.Scenario.Hooks.Finished is not null
            || plan.Variants.Any(variant => variant.Scenario.Hooks.All().Any());
        if (hasHooks)
            results.Add(await TryAsync("hooks", () => Task.FromResult<string?>(CheckHookPrograms(plan))));

        if (HookRules.UnknownPlaceholders(plan.Variants) is { } hookWarning)
            results.Add(Passed("hooks", WarningLine.Of(hookWarning)));

        var workloads = plan.Variants.SelectMany(variant => variant.Scenario.Workloads);
        if (PlaceholderRules.Warning(workloads) is { } workloadWarning)
            results.Add(Passed("workload", WarningLine.Of(workloadWarning)));

        if (plan.IsExperiment)
            results.Add(Passed("experiment", ExperimentPlanner.Duration(plan)));
        return results;
    }

    private static string CheckHookPrograms(Plan plan)
    {
        var programs = HookRules.RequirePrograms(plan);
        return $"{Say.Count(programs, "program")} found, and not run";
    }

    /// <summary>Drops the repeats, and puts the results of the same name together.</summary>
    private static List<CheckResult> MergeAlike(List<CheckResult> results)
    {
        // The controller's port may differ between configurations, and it is still the same result.
        static CheckResult KeyOf(CheckResult result) =>
            result is { Name: "controller", Passed: true } ? result with { Detail = "" } : result;

        var byName = results.DistinctBy(KeyOf).GroupBy(result => result.Name);
        return [.. byName.SelectMany(alike => alike)];
    }

    private static CheckResult Passed(string name, string detail) => new(name, Passed: true, detail, ExitCodes.Done);
}
