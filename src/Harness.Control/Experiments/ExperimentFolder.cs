using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>An experiment's folder, held by one controller at a time.</summary>
internal sealed class ExperimentFolder : IDisposable
{
    private const string LockName = "experiment.lock";
    private const int MostKeysNamed = 5;

    /// <summary>The keys that may change before a resume, because they do not bear on the figures.</summary>
    private static readonly string[] ChangeableKeys =
    [
        "hooks.",
        "experiment.",
        "timeouts.logoff",
        "controller.patience",
        "vsphere.other_vms",
        "vsphere.timeout",
    ];

    private readonly FileStream _lock;

    /// <summary>The clock saves the time used from a thread of its own.</summary>
    private readonly object _writing = new();

    private ExperimentFolder(string path, FileStream held, Journal journal)
    {
        Path = path;
        _lock = held;
        Journal = journal;
    }

    public string Path { get; }

    public Journal Journal { get; private set; }

    public Action<Journal>? Changed { get; set; }

    public static ExperimentFolder Open(string path, Plan plan)
    {
        var planned = JournalOf(plan);
        if (!Journal.ExistsIn(path))
            RunWriter.RequireEmpty(path);
        Directory.CreateDirectory(path);
        var held = Lock(path);
        try
        {
            if (!Journal.ExistsIn(path))
                planned.Write(path);
            var journal = Journal.Read(path);
            if (Changes(journal, planned) is { } changes)
            {
                throw new BadInputException(
                    $"{path} holds an experiment that differs from this scenario in {changes}, "
                        + "so it cannot be resumed. Choose another folder with --out."
                );
            }

            // A resume may give the experiment more time, or less.
            if (journal is { Automatic: { } course, IsFinished: false })
                journal = journal with { Automatic = course with { Within = planned.Automatic!.Within } };
            return new ExperimentFolder(path, held, journal);
        }
        catch
        {
            held.Dispose();
            throw;
        }
    }

    /// <returns>
    /// The configuration that its journal shows as applied last, if a restore hook has yet to undo it.
    /// </returns>
    public static string? LeftApplied(string path)
    {
        if (!Journal.ExistsIn(path))
            return null;

        try
        {
            var journal = Journal.Read(path);
            bool HasRestoreHook(string name) =>
                journal.Settings.GetValueOrDefault(name)?.ContainsKey("hooks.restore.command") == true;
            return journal.Applied.LastOrDefault(HasRestoreHook);
        }
        catch (BadInputException)
        {
            // Whatever goes on to read the experiment says what is wrong with it.
            return null;
        }
    }

    /// <summary>
    /// Tells an experiment that another command has restored its hosts. Any other path is left alone.
    /// </summary>
    public static void TryMarkRestored(string? path)
    {
        if (path is null || !Journal.ExistsIn(path))
            return;

        try
        {
            using var held = Lock(path);
            var restored = Journal.Read(path) with { Applied = [] };
            restored.Write(path);
        }
        catch (Exception error)
            when (error is IOException or UnauthorizedAccessException or RunFailedException or BadInputException)
        {
            Logs.Controller.Warn(
                $"The experiment in {path} could not be told that its hosts are restored. {error.Message}"
            );
        }
    }

    public void Update(Func<Journal, Journal> change)
    {
        lock (_writing)
        {
            Journal = change(Journal);
            Journal.Write(Path);
            Changed?.Invoke(Journal);
        }
    }

    /// <summary>Each attempt has a folder of its own, so none is ever overwritten.</summary>
    public Attempt Begin(int place)
    {
        var configuration = Journal.Order[place - 1];
        var earlier = Journal.Attempts.Count(attempt => attempt.Place == place);
        var attempt = new Attempt(place, configuration, FolderName(place, configuration, earlier));
        Update(journal => journal with { Attempts = [.. journal.Attempts, attempt] });
        return attempt;
    }

    public Attempt BeginGuessRamp(string configuration)
    {
        var attempt = new Attempt(Place: 0, configuration, FolderName(0, "guess", Journal.GuessRamps.Count));
        Update(journal => journal with { GuessRamps = [.. journal.GuessRamps, attempt] });
        return attempt;
    }

    public void Finish(Attempt attempt, TimeSpan used)
    {
        var isGuessRamp = attempt.Place == 0;
        if (isGuessRamp)
            Update(journal => journal with { GuessRamps = [.. journal.GuessRamps.SkipLast(1), attempt], Used = used });
        else
            Update(journal => journal with { Attempts = [.. journal.Attempts.SkipLast(1), attempt], Used = used });
    }

    public void Dispose() => _lock.Dispose();

    private static string FolderName(int place, string name, int earlierTries)
    {
        var suffix = earlierTries == 0 ? "" : $"-try{earlierTries + 1}";
        return $"{place:00}-{FolderNames.Safe(name)}{suffix}";
    }

    private static Journal JournalOf(Plan plan)
    {
        // An experiment that the first release could have made keeps that release's format.
        var needsNewFormat = plan.IsAutomatic || plan.Scenario.Test == TestKind.Dwell;
        var version = needsNewFormat ? Journal.Version : Journal.FirstVersion;
        var order = plan.Order().Select(variant => variant.Name);
        var settings = plan.Variants.ToDictionary(variant => variant.Name, variant => SettingsOf(variant.Scenario));
        return new Journal(version, plan.Name, [.. order], settings)
        {
            Automatic = plan.IsAutomatic ? new AutomaticRepeats(plan.Margin, plan.Budget!.Value) : null,
        };
    }

    /// <summary>
    /// A dwell's defaults are spelled out, so that adding <c>dwell.guess</c> for a resume changes nothing else.
    /// </summary>
    private static Dictionary<string, string> SettingsOf(Scenario scenario)
    {
        var spelledOut = scenario with { Dwell = scenario.Setup().Dwell ?? scenario.Dwell };
        return StoredJson.Flatten(StoredJson.Write(spelledOut));
    }

    private static FileStream Lock(string path) =>
        LockFile.Take(System.IO.Path.Combine(path, LockName), $"is running the experiment in {path}.");

    /// <returns>What differs so that the experiment cannot be resumed, in words; null when nothing does.</returns>
    private static string? Changes(Journal stored, Journal planned)
    {
        var storedOrder = stored.Automatic is null ? stored.Order : stored.Configurations;
        var isSameKind = (stored.Automatic is null) == (planned.Automatic is null);
        if (!storedOrder.SequenceEqual(planned.Order) || !isSameKind)
            return "its configurations or repeats";

        // A margin that is chosen once the results are in could give any verdict.
        if (stored.Automatic?.Margin != planned.Automatic?.Margin)
            return "experiment.margin";

        var keys = planned
            .Settings.SelectMany(configuration =>
                Difference.KeysBetween(stored.Settings.GetValueOrDefault(configuration.Key) ?? [], configuration.Value)
            )
            .Where(key => !ChangeableKeys.Any(start => key.StartsWith(start, StringComparison.Ordinal)))
            .Distinct()
            .Take(MostKeysNamed)
            .ToList();
        return keys.Count == 0 ? null : string.Join(", ", keys);
    }
}
