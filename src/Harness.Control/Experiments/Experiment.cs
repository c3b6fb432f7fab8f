using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Checking;
using Harness.Control.Esxi;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Logging;

namespace Harness.Control.Experiments;

/// <summary>Makes a plan's runs unattended, from the first that has no valid attempt yet.</summary>
public sealed class Experiment
{
    private readonly Plan _plan;
    private readonly ExperimentFolder _folder;
    private readonly ExperimentClock _clock;
    private readonly AttemptRunner _runner;
    private readonly RunContext _context;
    private readonly Progress _progress;

    private Experiment(
        Plan plan,
        ExperimentFolder folder,
        ExperimentClock clock,
        AttemptRunner runner,
        RunContext context
    )
    {
        _plan = plan;
        _folder = folder;
        _clock = clock;
        _runner = runner;
        _context = context;
        _progress = new Progress(context.Say);
    }

    private CancellationToken Stop => _context.Interruption.Stop;

    private Journal Journal => _folder.Journal;

    /// <summary>
    /// Once the folder is open, a failure is returned and not thrown, so that what was stored gets its report.
    /// </summary>
    /// <returns>Errors of the experiment as a whole: why it stopped, or that the hosts were not restored.</returns>
    public static async Task<IReadOnlyList<Finding>> RunAsync(Plan plan, string path, RunContext context)
    {
        await using var controllerLock = ControllerLock.Take(plan);
        await using var hypervisors = new PlanHypervisors(plan, context.Say, context.Time);
        await Preflight.RequireAsync(plan, hypervisors, context.Interruption.Stop);

        using var folder = ExperimentFolder.Open(path, plan);
        Logs.EnterExperiment(path);
        if (context.ShowExperiment is { } show)
            LiveExperimentStatus.Follow(folder, show);
        await using var clock = new ExperimentClock(plan, folder, context.Time);
        var preparer = await HostPreparer.OpenAsync(plan, path, folder, hypervisors, context);

        Finding? stopped;
        try
        {
            var runner = new AttemptRunner(plan, folder, preparer, hypervisors, clock, context);
            var experiment = new Experiment(plan, folder, clock, runner, context);
            stopped = await experiment.RunRoundsAsync();
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, "The experiment was stopped.");
            stopped = StopReasons.ForError(error);
        }

        var notRestored = await preparer.RestoreAsync(context.Interruption.Abandon);
        return Finding.Merge([stopped, notRestored]);
    }

    /// <summary>Makes round after round. With a fixed number of repeats, all runs are planned at once.</summary>
    /// <returns>Why the experiment must stop; null when it is done or was interrupted.</returns>
    private async Task<Finding?> RunRoundsAsync()
    {
        Tell(ExperimentLines.Opening(_plan, Journal, _folder.Path));
        await WaitForKilledRunAsync();
        while (!Journal.IsFinished)
        {
            var stopped = await RunOpenPlacesAsync();
            var wasCutOff = Stop.IsCancellationRequested && Journal.OpenPlaces().Any();
            if (stopped is not null || wasCutOff || Journal.Automatic is null)
                return stopped;
            if (Rounds.IsBroken(Journal, _clock.Used))
                return StopReasons.Because("no run of a whole round was valid.");

            _folder.Update(journal => Rounds.Close(journal, _clock.Used));
            Tell(ExperimentLines.AfterRound(Journal));
        }

        return null;
    }

    /// <summary>
    /// A place is a position in the order of runs, counted from 1. It is open until it has a valid run.
    /// </summary>
    private async Task<Finding?> RunOpenPlacesAsync()
    {
        foreach (var place in Journal.OpenPlaces().ToList())
        {
            var variant = _plan.Variants.Single(each => each.Name == Journal.Order[place - 1]);
            var stopped = await FindGuessAsync(variant) ?? await RunPlaceAsync(place, variant);
            if (stopped is not null || Stop.IsCancellationRequested)
                return stopped;

            // One bad run must not end the experiment, but a set-up that has never worked will not start to.
            if (Journal.Attempts.All(attempt => attempt.End != AttemptEnd.Valid))
                return StopReasons.Because("its first run is invalid.");
        }

        return null;
    }

    /// <summary>Runs a ramp first, if the variant is a dwell that has no guess yet.</summary>
    private async Task<Finding?> FindGuessAsync(Variant variant)
    {
        var tries = 0;
        while (variant.Scenario.Test == TestKind.Dwell && GuessFor(variant) is null && !Stop.IsCancellationRequested)
        {
            if (tries > variant.Scenario.Experiment.Retries)
                return StopReasons.Because("the ramp that was to find the guess is invalid.");

            var again = tries > 0 ? ", again" : "";
            _progress.Tell($"A ramp of {variant.Name} finds the guess{again}. It does not count as a result.");
            var attempt = _folder.BeginGuessRamp(variant.Name);
            var stopped = await _runner.RunAsync(attempt, variant, variant.Scenario.GuessRamp());
            if (stopped is not null)
                return stopped;
            tries++;
        }

        return null;
    }

    /// <summary>Repeats the run until it is valid, or until its tries or the time are used up.</summary>
    private async Task<Finding?> RunPlaceAsync(int place, Variant variant)
    {
        var retries = 0;
        var corrections = 0;
        while (!Stop.IsCancellationRequested)
        {
            var scenario = GuessFor(variant) is { } guess
                ? DwellGuesses.WithGuess(variant.Scenario, guess)
                : variant.Scenario;
            _progress.Tell(ExperimentLines.Run(Journal, place, scenario, isAgain: retries + corrections > 0));
            var stopped = await _runner.RunAsync(_folder.Begin(place), variant, scenario);
            if (stopped is not null || Journal.IsDone(place))
                return stopped;

            if (Journal.Attempts[^1].LowerGuess is null)
                retries++;
            else
                corrections++;
            var hasTries =
                retries <= variant.Scenario.Experiment.Retries && corrections <= DwellGuesses.MostCorrections;
            if (!hasTries || !HasTimeToRepeat(place))
                break;
        }

        return null;
    }

    /// <summary>
    /// Whether a repeat leaves time for the rest of the round. The first round is made whatever the budget, since it
    /// shows whether the set-up works.
    /// </summary>
    private bool HasTimeToRepeat(int place)
    {
        var runsLeft = Journal.OpenPlaces().Count(open => open >= place);
        return Journal.ClosedPlaces == 0 || Rounds.HaveTimeFor(runsLeft, Journal, _clock.Used);
    }

    private double? GuessFor(Variant variant) =>
        variant.Scenario.Test == TestKind.Dwell ? DwellGuesses.Next(variant, _plan.Variants, Journal) : null;

    /// <summary>
    /// Waits until the local sessions of a killed controller have given up. They are not logons, so no monitor would
    /// show them.
    /// </summary>
    private async Task WaitForKilledRunAsync()
    {
        var scenario = _plan.Scenario;
        var wasKilled =
            Journal.Attempts is [.., { End: AttemptEnd.Unfinished }]
            || Journal.GuessRamps is [.., { End: AttemptEnd.Unfinished }];
        if (!wasKilled || scenario.Target.Connector != ConnectorKind.Local)
            return;

        var patience = scenario.Controller.PatienceWith(scenario.Target) + scenario.Controller.Heartbeat;
        await Task.Delay(patience, _context.Time, Stop).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }

    private void Tell(IEnumerable<string> lines)
    {
        foreach (var line in lines)
            _progress.Tell(line);
    }
}
