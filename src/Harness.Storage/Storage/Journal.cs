using System.Text.Json;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Control.Storage;

internal enum AttemptEnd
{
    /// <summary>Still going, or the controller was killed.</summary>
    Unfinished,
    Interrupted,
    Invalid,
    Valid,
}

/// <param name="Place">Its place in the planned order, from 1. A ramp that finds the guess has 0.</param>
/// <param name="Folder">
/// The run's folder inside the experiment's. It does not exist if the attempt failed before its ramp.
/// </param>
internal sealed record Attempt(
    int Place,
    string Configuration,
    string Folder,
    AttemptEnd End = AttemptEnd.Unfinished,
    string? Reason = null
)
{
    /// <summary>How many session hosts sent counters.</summary>
    public int Monitors { get; init; }

    /// <summary>A lower bound unless <see cref="Reached"/>.</summary>
    public double? Capacity { get; init; }

    public bool Reached { get; init; }

    /// <summary>The load that a dwell measured, if it was rejected because its guess was too high.</summary>
    public double? LowerGuess { get; init; }

    /// <summary>How long the attempt took by the experiment's clock, its <see cref="Reset"/> included.</summary>
    public TimeSpan Took { get; init; }

    /// <summary>How long it took to get the hosts ready.</summary>
    public TimeSpan Reset { get; init; }
}

/// <summary>The file <c>experiment.json</c>: the plan, and how far it has got.</summary>
/// <param name="Order">
/// The configuration of each planned run. With <c>repeats: auto</c> it grows by a round at a time.
/// </param>
/// <param name="Settings">
/// The settings of each configuration, to check that a resumed experiment is still the same one.
/// </param>
internal sealed record Journal(
    int Format,
    string Name,
    IReadOnlyList<string> Order,
    IReadOnlyDictionary<string, Dictionary<string, string>> Settings
)
{
    public const string FileName = "experiment.json";

    /// <summary>
    /// The format of an experiment with dwells or <c>repeats: auto</c>, which a reader of the first format would
    /// misread.
    /// </summary>
    public const int Version = 2;

    public const int FirstVersion = 1;

    public IReadOnlyList<Attempt> Attempts { get; init; } = [];

    /// <summary>Configurations whose hooks have changed the hosts and were not restored yet, the latest last.</summary>
    public IReadOnlyList<string> Applied { get; init; } = [];

    /// <summary>The ramps that were to find the dwells' guess. They are no results.</summary>
    public IReadOnlyList<Attempt> GuessRamps { get; init; } = [];

    /// <summary>The time that the experiment has used so far, by its own clock.</summary>
    public TimeSpan Used { get; init; }

    /// <summary>Absent with a fixed number of repeats.</summary>
    public AutomaticRepeats? Automatic { get; init; }

    /// <summary>The configurations' names, the reference first.</summary>
    internal IReadOnlyList<string> Configurations => [.. Order.Distinct()];

    /// <summary>How many places belong to rounds that the stopping rule has looked at.</summary>
    internal int ClosedPlaces => Automatic?.Rounds is [.., var last] ? last.LastPlace : 0;

    internal bool IsFinished => Automatic is null ? !OpenPlaces().Any() : ClosedPlaces == Order.Count;

    public static bool ExistsIn(string folder) => File.Exists(Path.Combine(folder, FileName));

    public static Journal Read(string folder)
    {
        var file = Path.Combine(folder, FileName);
        try
        {
            var json = File.ReadAllText(file);
            var format = StoredJson.Read<Header>(json).Format;
            if (format > Version)
            {
                throw new BadInputException(
                    $"{file} has format version {format}, and this vdi-harness reads up to {Version}. Use a newer one."
                );
            }

            var journal = StoredJson.Read<Journal>(json);
            return journal.HasAllParts() ? journal : throw new JsonException("A part of it is missing.");
        }
        catch (JsonException error)
        {
            throw new BadInputException(
                $"{file} is damaged. {error.Message} Its runs can still be compared as NAME=RUN,RUN."
            );
        }
    }

    public bool IsDone(int place) => Attempts.Any(attempt => attempt.Place == place && attempt.End == AttemptEnd.Valid);

    public IEnumerable<int> OpenPlaces() =>
        Enumerable.Range(1, Order.Count).Skip(ClosedPlaces).Where(place => !IsDone(place));

    public IEnumerable<Attempt> ValidOf(string configuration) =>
        Attempts.Where(attempt => attempt.Configuration == configuration && attempt.End == AttemptEnd.Valid);

    public void Write(string folder) => WholeFile.Write(Path.Combine(folder, FileName), StoredJson.Write(this));

    /// <summary>A damaged file can leave any property null, whatever its type says.</summary>
    private bool HasAllParts()
    {
        var hasHeader = Name is not null && Order is [not null, ..] && Settings is not null;
        if (!hasHeader || Attempts is null || GuessRamps is null || Applied is null)
            return false;

        var attempts = Attempts.Concat(GuessRamps);
        return attempts.All(attempt => attempt is { Configuration: not null, Folder: not null })
            && (Automatic is null || Automatic.HasAllParts(Order!.Count));
    }

    /// <summary>All that a later format is sure to have.</summary>
    private sealed record Header(int Format);
}
