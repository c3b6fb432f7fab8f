using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Checking;
using Harness.Control.Hypervisors;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Experiments;

/// <summary>Makes a plan's runs unattended, from the first that has no valid attempt yet.</summary>
public sealed class Experiment
{
    private readonly Plan _plan;
    private readonly ExperimentFolder _folder;
    private readonly RunContext _context;
    private readonly PlanHypervisors _hypervisors;
    private readonly Stage _stage;
    private readonly Progress _progress;

    private Experiment(Plan plan, PlanHypervisors hypervisors, ExperimentFolder folder, Stage stage, RunContext context)
    {
        _plan = plan;
        _hypervisors = hypervisors;
        _folder = folder;
        _stage = stage;
        _context = context;
        _progress = new Progress(context.Say);
    }

    private CancellationToken Stop => _context.Interruption.Stop;

    /// <summary>Once the folder is open, a failure is returned and not thrown, so that what was stored gets its report.</summary>
    /// <returns>Errors of the experiment as a whole: why it stopped, or that the hosts were not restored.</returns>
    public static async Task<IReadOnlyList<Finding>> RunAsync(Plan plan, string path, RunContext context)
    {
        await using var claim = Claim.OfHosts(plan);
        await using var hypervisors = new PlanHypervisors(plan, context.Say, context.Time);
        await Preflight.RequireAsync(plan, hypervisors, context.Interruption.Stop);
        using var folder = ExperimentFolder.Open(path, plan);
        Logs.EnterExperiment(path);
        var stage = await Stage.OpenAsync(plan, path, folder, hypervisors, context);

        Finding? stopped;
        try
        {
            stopped = await new Experiment(plan, hypervisors, folder, stage, context).RunOpenPlacesAsync();
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, "The experiment was stopped.");
            stopped = StoppedBy(error);
        }
        var notRestored = await stage.RestoreAsync(context.Interruption.Abandon);
        return Finding.Merge([stopped, notRestored]);
    }

    internal static string Expected(IEnumerable<Variant> runs) =>
        runs.All(run => run.Scenario.IsSimulated)
            ? $"They are simulated, and stand for up to {Say.Time(Duration(runs).TotalMilliseconds)}."
            : $"Expected duration: up to {Say.Time(Duration(runs.Where(run => !run.Scenario.IsSimulated)).TotalMilliseconds)}, plus "
                + $"{(runs.Any(run => run.Scenario.Vsphere?.Switches == true) ? "a reboot of the host for each, and " : "")}hooks. A ramp that stops past saturation is shorter.";

    internal static TimeSpan Duration(IEnumerable<Variant> runs) =>
        TimeSpan.FromSeconds(
            runs.Select(run => run.Scenario)
                .Sum(scenario =>
                {
                    var probes =
                        scenario.Baseline.Probes == 0 ? 0 : scenario.Baseline.Probes + scenario.Baseline.WarmUp;
                    var baseline = probes * (scenario.Baseline.Pause + TimeSpan.FromSeconds(scenario.Probe.Scale));
                    return (
                        scenario.Experiment.SettleWith(scenario.Target)
                        + baseline
                        + scenario.Ramp.Over
                        + scenario.Ramp.Hold
                        + (3 * scenario.Controller.Heartbeat)
                    ).TotalSeconds;
                })
        );

    /// <summary>The next run would try the same password again.</summary>
    private static bool EndangersAccounts(Run run, Target target)
    {
        var wasRejected = run.Sessions.Any(session => session.End == SessionEnd.Rejected);
        // A server that only hangs up, or a client that only shows a dialog, may mean a wrong password too.
        var wasHungUpOn = run.Sessions is [{ End: SessionEnd.Refused }];
        var mayShowDialog = target.Connector is ConnectorKind.Mstsc or ConnectorKind.Browser or ConnectorKind.Command;
        var neverStarted = run.Sessions is [{ End: SessionEnd.TimedOut or SessionEnd.BrokerRefused, StartedMs: null }];
        return target.NeedsPassword() && (wasRejected || wasHungUpOn || (mayShowDialog && neverStarted));
    }

    private static Attempt Ended(Attempt attempt, RunResult result)
    {
        var end = result.Valid ? AttemptEnd.Valid : AttemptEnd.Invalid;
        return attempt with
        {
            End = result.End == RunEnd.Interrupted ? AttemptEnd.Interrupted : end,
            Reason = result.Findings.FirstOrDefault(finding => finding.Severity == Severity.Error)?.Message,
            Monitors = result.Hosts.Count(host => host.Counters.Count > 0),
        };
    }

    private static Finding StoppedBy(Exception error)
    {
        var cause = Secrets.Hide(error.Message).TrimEnd('.');
        if (error is IOException or UnauthorizedAccessException or BadInputException or RunFailedException)
            return Stopped($"of this: {cause}.");
        return Finding.Error(
            RunTasks.FailureId,
            $"The experiment was stopped by an unexpected error in the controller ({error.GetType().Name}: {cause}).",
            "Its trace is in logs/controller.log. Run the experiment again on the same folder to resume."
        );
    }

    private static Finding Stopped(string why) =>
        Finding.Error(
            "experiment-stopped",
            $"The experiment was stopped, because {why}",
            "Mend that, and run it again on the same folder to resume."
        );

    private async Task<Finding?> RunOpenPlacesAsync()
    {
        var order = _plan.Order();
        var open = _folder.Journal.OpenPlaces().ToList();
        var runs = Say.Count(order.Count, "run");
        var resuming = open.Count < order.Count ? $"Resuming with {open.Count} of " : "";
        _progress.Tell(
            open.Count == 0
                ? $"All {runs} in {_folder.Path} are done."
                : $"{resuming}{runs} into {_folder.Path}. {Expected(open.Select(place => order[place - 1]))}"
        );
        await OutwaitKilledRunAsync();

        foreach (var place in open)
        {
            var variant = order[place - 1];
            for (var tries = 0; tries <= variant.Scenario.Experiment.Retries && !_folder.Journal.IsDone(place); tries++)
            {
                if (Stop.IsCancellationRequested)
                    return null;
                _progress.Tell($"Run {place} of {order.Count}: {variant.Name}{(tries > 0 ? ", again" : "")}");
                var endangersAccounts = await AttemptAsync(_folder.Begin(place), variant);
                if (endangersAccounts)
                    return Stopped("a logon was rejected or refused, and further runs could lock the account.");
                if (_hypervisors.IsRejected)
                    return Stopped("vSphere rejected its password.");
            }
            // One bad run must not lose the night, but a set-up that has never worked will not start to.
            if (
                !Stop.IsCancellationRequested
                && _folder.Journal.Attempts.All(attempt => attempt.End != AttemptEnd.Valid)
            )
            {
                return Stopped("its first run is invalid.");
            }
        }
        return null;
    }

    /// <summary>Local sessions are no logons, so no monitor would show those of a killed controller.</summary>
    private async Task OutwaitKilledRunAsync()
    {
        var scenario = _plan.Scenario;
        if (
            _folder.Journal.Attempts is [.., { End: AttemptEnd.Unfinished }]
            && scenario.Target.Connector == ConnectorKind.Local
        )
        {
            await Task.Delay(
                    scenario.Controller.PatienceWith(scenario.Target) + scenario.Controller.Heartbeat,
                    _context.Time,
                    Stop
                )
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    /// <returns>Whether another could lock an account.</returns>
    private async Task<bool> AttemptAsync(Attempt attempt, Variant variant)
    {
        var runFolder = Path.Combine(_folder.Path, attempt.Folder);
        try
        {
            var result = await RunAsync(variant, runFolder);
            Finish(Ended(attempt, result), result.Answer);
            _context.Finished(result, runFolder);
            return EndangersAccounts(result.Run, variant.Scenario.Target);
        }
        catch (RunFailedException error)
        {
            Finish(attempt with { End = AttemptEnd.Invalid, Reason = Secrets.Hide(error.Message) });
            return error.EndangersAccounts;
        }
        catch (OperationCanceledException) when (Stop.IsCancellationRequested)
        {
            Finish(attempt with { End = AttemptEnd.Interrupted });
            return false;
        }
        finally
        {
            Logs.EnterExperiment(_folder.Path);
        }
    }

    private async Task<RunResult> RunAsync(Variant variant, string runFolder)
    {
        var attempts = _folder.Journal.Attempts;
        var lastValid = attempts.LastOrDefault(each =>
            each.Configuration == variant.Name && each.End == AttemptEnd.Valid
        );
        var notes = await _stage.PrepareAsync(variant, lastValid?.Monitors ?? 0, Stop);
        var planned = new PlannedRun(variant.Scenario, runFolder, _plan.Invocation)
        {
            Notes = notes,
            Hypervisor = _hypervisors.Of(variant.Scenario),
            Attempt = attempts.Count,
        };
        return await Controller.RunAsync(planned, _context);
    }

    private void Finish(Attempt attempt, string? answer = null)
    {
        _folder.Finish(attempt);
        if (attempt.End == AttemptEnd.Valid)
        {
            _progress.Tell($"  {answer}");
            return;
        }
        _stage.ForceReapply();
        _progress.Tell($"  {Say.Word(attempt.End)}{(attempt.Reason is null ? "" : $": {attempt.Reason}")}");
    }
}
