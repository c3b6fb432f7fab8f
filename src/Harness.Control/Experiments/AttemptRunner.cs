using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Esxi;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>Makes one attempt of an experiment, and writes into the journal how it ended.</summary>
internal sealed class AttemptRunner(
    Plan plan,
    ExperimentFolder folder,
    HostPreparer preparer,
    PlanHypervisors hypervisors,
    ExperimentClock clock,
    RunContext context
)
{
    private readonly Progress _progress = new(context.Say);

    /// <param name="scenario">
    /// The variant's scenario, perhaps with a guess filled in, or the ramp that finds a guess.
    /// </param>
    /// <returns>Why no further attempt may be made, if so.</returns>
    public async Task<Finding?> RunAsync(Attempt attempt, Variant variant, Scenario scenario)
    {
        var endangersAccounts = await AttemptAsync(attempt, variant, scenario);
        if (endangersAccounts)
            return StopReasons.Because("a logon was rejected or refused, and further runs could lock the account.");
        return hypervisors.IsRejected ? StopReasons.Because("vSphere rejected its password.") : null;
    }

    private static Attempt Ended(Attempt attempt, RunResult result)
    {
        var end = result.Valid ? AttemptEnd.Valid : AttemptEnd.Invalid;
        return attempt with
        {
            End = result.End == RunEnd.Interrupted ? AttemptEnd.Interrupted : end,
            Reason = result.Findings.FirstOrDefault(finding => finding.Severity == Severity.Error)?.Message,
            Monitors = result.Hosts.Count(host => host.Counters.Count > 0),
            Capacity = result.Capacity.Sessions,
            Reached = result.Capacity.Reached,
            LowerGuess = DwellGuesses.Correction(result),
        };
    }

    /// <returns>Whether another attempt could lock an account.</returns>
    private async Task<bool> AttemptAsync(Attempt attempt, Variant variant, Scenario scenario)
    {
        var began = clock.Used;
        var runFolder = Path.Combine(folder.Path, attempt.Folder);
        try
        {
            var monitors = folder.Journal.ValidOf(variant.Name).LastOrDefault()?.Monitors ?? 0;
            var notes = await preparer.PrepareAsync(variant, monitors, context.Interruption.Stop);
            attempt = attempt with { Reset = clock.Used - began };

            var planned = new PlannedRun(scenario, runFolder, plan.Invocation)
            {
                Notes = notes,
                Hypervisor = hypervisors.Of(variant.Scenario),
                Attempt = folder.Journal.Attempts.Count + folder.Journal.GuessRamps.Count,
            };
            var result = await Controller.RunAsync(planned, context with { Time = clock.Time });

            clock.PassSimulated(result, scenario);
            Finish(Ended(attempt, result), began, result.Answer);
            context.Finished(result, runFolder);
            return StopReasons.EndangersAccounts(result.Run, scenario.Target);
        }
        catch (RunFailedException error)
        {
            Finish(attempt with { End = AttemptEnd.Invalid, Reason = Secrets.Hide(error.Message) }, began);
            return error.EndangersAccounts;
        }
        catch (OperationCanceledException) when (context.Interruption.Stop.IsCancellationRequested)
        {
            Finish(attempt with { End = AttemptEnd.Interrupted }, began);
            return false;
        }
        finally
        {
            Logs.EnterExperiment(folder.Path);
        }
    }

    private void Finish(Attempt attempt, TimeSpan began, string? answer = null)
    {
        var used = clock.Used;
        folder.Finish(attempt with { Took = used - began }, used);
        if (attempt.End == AttemptEnd.Valid)
        {
            _progress.Tell($"  {answer}");
            return;
        }

        preparer.ForceReapply();
        var reason = attempt.Reason is null ? "" : $": {attempt.Reason}";
        _progress.Tell($"  {Say.Word(attempt.End)}{reason}");
    }
}
