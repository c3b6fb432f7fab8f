using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Checking;
using Harness.Control.Esxi;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol;

namespace Harness.Control.Experiments;

public static class SingleRun
{
    /// <summary>Makes a plan's one run, on hosts that are set up for it if the scenario says how.</summary>
    /// <returns>The results, and why the hosts were not restored if they were not.</returns>
    public static async Task<(RunResult Result, Finding? NotRestored)> RunAsync(
        Plan plan,
        string folder,
        RunContext context
    )
    {
        RunWriter.RequireEmpty(folder);
        await using var controllerLock = ControllerLock.Take(plan);
        await using var hypervisors = new PlanHypervisors(plan, context.Say, context.Time);
        var planned = new PlannedRun(plan.Scenario, folder, plan.Invocation)
        {
            Hypervisor = hypervisors.Of(plan.Scenario),
        };

        if (!HostPreparer.IsNeededFor(plan.Scenario))
        {
            // Where there is a host preparer, it shows and notes these warnings.
            var warnings = PlaceholderWarnings.Show([plan.Variants[0]], context.Say);
            var recorded = await RecordAsync(plan, planned with { Notes = warnings }, preparer: null, context);
            return (recorded, NotRestored: null);
        }

        await Preflight.RequireAsync(plan, hypervisors, context.Interruption.Stop);
        var preparer = await HostPreparer.OpenAsync(plan, folder, experiment: null, hypervisors, context);
        RunResult result;
        try
        {
            result = await RecordAsync(plan, planned, preparer, context);
        }
        catch (Exception error)
        {
            var notRestored = await preparer.RestoreAsync(context.Interruption.Abandon);
            if (notRestored is not null && error is RunFailedException)
                throw new RunFailedException($"{error.Message} {notRestored.Message} {notRestored.Remedy}");
            throw;
        }

        return (result, await preparer.RestoreAsync(context.Interruption.Abandon));
    }

    /// <param name="preparer">Null when nothing is done to the hosts.</param>
    private static Task<RunResult> RecordAsync(
        Plan plan,
        PlannedRun planned,
        HostPreparer? preparer,
        RunContext context
    )
    {
        RunResult? previous = null;
        async Task<IReadOnlyList<Finding>> PrepareAsync()
        {
            var monitors = previous?.Hosts.Count(host => host.Counters.Count > 0) ?? 0;
            if (preparer is not null)
                return await preparer.PrepareAsync(plan.Variants[0], monitors, context.Interruption.Stop);

            // The run before must not load the next one's baseline.
            if (previous is not null && !plan.Scenario.IsSimulated)
                return await new Readiness(plan.Scenario, monitors, context).WaitAsync(context.Interruption.Stop);
            return [];
        }

        async Task<RunResult> RecordOneAsync(PlannedRun run)
        {
            var notes = await PrepareAsync();
            previous = await Controller.RunAsync(run with { Notes = [.. run.Notes, .. notes] }, context);
            context.Finished(previous, run.Folder);
            return previous;
        }

        if (plan.Scenario.Test == TestKind.Dwell)
            return new SingleDwell(planned, RecordOneAsync, context).RunAsync();
        return RecordOneAsync(planned);
    }
}
