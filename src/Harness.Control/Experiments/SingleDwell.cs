using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Steering;
using Harness.Control.Running;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>
/// One dwell, with what it takes to get its guess right. The runs before the last are kept in a folder inside its own.
/// </summary>
/// <param name="record">Prepares the hosts, and makes a run.</param>
internal sealed class SingleDwell(PlannedRun planned, Func<PlannedRun, Task<RunResult>> record, RunContext context)
{
    private readonly Progress _progress = new(context.Say);
    private readonly List<Finding> _notes = [];

    public async Task<RunResult> RunAsync()
    {
        var guess = DwellGuesses.Given(planned.Scenario) ?? await FindGuessAsync();
        for (var tries = 1; ; tries++)
        {
            var scenario = DwellGuesses.WithGuess(planned.Scenario, guess);
            var run = planned with { Scenario = scenario, Notes = Finding.Merge(_notes), Attempt = tries - 1 };
            var result = await record(run);
            var mayRepeat =
                tries <= DwellGuesses.MostCorrections
                && !context.Interruption.Stop.IsCancellationRequested
                && !StopReasons.EndangersAccounts(result.Run, scenario.Target);
            if (!mayRepeat || DwellGuesses.Correction(result) is not { } lower)
                return result;

            SetAside($"try{tries}", guess, lower);
            guess = lower;
        }
    }

    private async Task<double> FindGuessAsync()
    {
        const string Name = "guess";
        var folder = Earlier(Name);
        _progress.Tell($"A ramp finds the guess first, into {folder}. Set dwell.guess to save that time.");

        var rampRun = planned with { Scenario = planned.Scenario.GuessRamp(), Folder = folder, Attempt = -1 };
        var ramp = await record(rampRun);
        context.Interruption.Stop.ThrowIfCancellationRequested();

        var isUsable = ramp.Valid && !StopReasons.EndangersAccounts(ramp.Run, planned.Scenario.Target);
        if (!isUsable || ramp.Capacity.Sessions is not { } capacity)
        {
            var remedy = ramp.Findings.FirstOrDefault(finding => finding.Severity == Severity.Error)?.Remedy;
            throw new RunFailedException(
                $"The ramp in {folder} found no guess for the dwell. {ramp.Answer} {remedy}".TrimEnd()
            );
        }

        var guess = NextGuess.FromRamp(capacity);
        Note(
            $"A ramp, which is kept in {RunFormat.EarlierFolder}/{Name}, read {Say.Sessions(ramp.Capacity)}. "
                + $"Ramps read low, so the guess became {Say.Load(guess)}."
        );
        return guess;
    }

    /// <summary>
    /// Moves a rejected dwell into a folder of its own, since the run's folder must be empty for the next try.
    /// </summary>
    private void SetAside(string name, double guess, double lower)
    {
        var aside = Directory.CreateDirectory(Earlier(name)).FullName;
        var entries = new DirectoryInfo(planned.Folder).GetFileSystemInfos();
        foreach (var entry in entries.Where(entry => entry.Name != RunFormat.EarlierFolder))
            Directory.Move(entry.FullName, Path.Combine(aside, entry.Name));
        Logs.EnterExperiment(aside);
        Note(
            $"A guess of {Say.Load(guess)} was too high, so that dwell was repeated with {Say.Load(lower)}. "
                + $"It is kept in {RunFormat.EarlierFolder}/{name}."
        );
    }

    private void Note(string message)
    {
        _progress.Tell(message);
        _notes.Add(
            Finding.Info(
                "dwell-guess",
                message,
                "Set dwell.guess to this run's capacity, to save that time in the next."
            )
        );
    }

    private string Earlier(string name) => Path.Combine(planned.Folder, RunFormat.EarlierFolder, name);
}
