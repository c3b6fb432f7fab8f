using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Checking;
using Harness.Control.Hypervisors;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Launching;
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

    private Experiment(Plan plan, PlanHypervisors hypervisors, ExperimentFolder folder, RunContext context)
    {
        (_plan, _hypervisors, _folder, _context) = (plan, hypervisors, folder, context);
        _stage = new Stage(
            plan,
            hypervisors,
            folder.Journal.Applied,
            applied => folder.Update(journal => journal with { Applied = applied }),
            context.Say,
            context.Time
        );
    }

    private CancellationToken Stop => _context.Interruption.Stop;

    /// <returns>Errors of the experiment as a whole: why it stopped, or that the hosts were not restored.</returns>
    public static async Task<IReadOnlyList<Finding>> RunAsync(Plan plan, string path, RunContext context)
    {
        await using var claim = Claim.OfHosts(plan);
        await using var hypervisors = new PlanHypervisors(plan, context.Say, context.Time);
        await Preflight.RequireAsync(plan, hypervisors, context.Interruption.Stop);
        using var folder = ExperimentFolder.Open(path, plan);
        var experiment = new Experiment(plan, hypervisors, folder, context);
        Finding? stopped,
            notRestored;
        try
        {
            stopped = await experiment.RunOpenPlacesAsync();
        }
        finally
        {
            notRestored = await experiment._stage.RestoreAsync(context.Interruption.Abandon);
        }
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

    /// <summary>The next run would try the same password again. A server that only hangs up, or a client that only shows a dialog, may mean a wrong one too.</summary>
    private static bool EndangersAccounts(Run run, Target target) =>
        target.NeedsPassword()
        && (
            run.Sessions.Any(session => session.End == SessionEnd.Rejected)
            || run.Sessions is [{ End: SessionEnd.Refused }]
            || (
                target.Connector is ConnectorKind.Mstsc or ConnectorKind.Browser or ConnectorKind.Command
                && run.Sessions is [{ End: SessionEnd.TimedOut or SessionEnd.BrokerRefused, StartedMs: null }]
            )
        );

    private static Finding Stopped(string why) =>
        Finding.Error(
            "experiment-stopped",
            $"The experiment was stopped, because {why}",
            "Mend that, and run it again on the same folder to resume."
        );

    private async Task<Finding?> RunOpenPlacesAsync()
    {
        var (order, open) = (_plan.Order(), _folder.Journal.OpenPlaces().ToList());
        _context.Say(
            open.Count == 0
                ? $"All {Say.Count(order.Count, "run")} in {_folder.Path} are done."
                : $"{(open.Count < order.Count ? $"Resuming with {open.Count} of " : "")}{Say.Count(order.Count, "run")} into {_folder.Path}. {Expected(open.Select(place => order[place - 1]))}"
        );
        await OutwaitKilledRunAsync();

        foreach (var place in open)
        {
            var variant = order[place - 1];
            for (var tries = 0; tries <= variant.Scenario.Experiment.Retries && !_folder.Journal.IsDone(place); tries++)
            {
                if (Stop.IsCancellationRequested)
                    return null;
                _context.Say($"Run {place} of {order.Count}: {variant.Name}{(tries > 0 ? ", again" : "")}");
                if (await AttemptAsync(_folder.Begin(place), variant))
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
        var (result, isRejected) = ((RunResult?)null, false);
        try
        {
            var monitors = _folder
                .Journal.Attempts.LastOrDefault(earlier =>
                    earlier.Configuration == variant.Name && earlier.End == AttemptEnd.Valid
                )
                ?.Monitors
                ?? 0;
            var notes = await _stage.PrepareAsync(variant, monitors, Stop);
            var planned = new PlannedRun(
                variant.Scenario,
                Path.Combine(_folder.Path, attempt.Folder),
                _plan.Invocation
            );
            result = await Controller.RunAsync(
                planned with
                {
                    Notes = notes,
                    Hypervisor = _hypervisors.Of(variant.Scenario),
                    Attempt = _folder.Journal.Attempts.Count,
                },
                _context
            );
            attempt = attempt with
            {
                End =
                    result.End == RunEnd.Interrupted ? AttemptEnd.Interrupted
                    : result.Valid ? AttemptEnd.Valid
                    : AttemptEnd.Invalid,
                Reason = result.Findings.FirstOrDefault(finding => finding.Severity == Severity.Error)?.Message,
                Monitors = result.Hosts.Count(host => host.Counters.Count > 0),
            };
        }
        catch (RunFailedException error)
        {
            (attempt, isRejected) = (
                attempt with
                {
                    End = AttemptEnd.Invalid,
                    Reason = error.Message,
                },
                error.EndangersAccounts
            );
        }
        catch (OperationCanceledException)
        {
            attempt = attempt with { End = AttemptEnd.Interrupted };
        }
        _folder.Finish(attempt);
        if (result is not null)
            _context.Finished(result, Path.Combine(_folder.Path, attempt.Folder));
        if (attempt.End != AttemptEnd.Valid)
            _stage.Doubt();
        _context.Say(
            attempt.End == AttemptEnd.Valid
                ? $"  {result!.Answer}"
                : $"  {Say.Word(attempt.End)}{(attempt.Reason is null ? "" : $": {attempt.Reason}")}"
        );
        return isRejected || (result is not null && EndangersAccounts(result.Run, variant.Scenario.Target));
    }
}
