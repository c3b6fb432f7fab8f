using System.Text.Json;
using Harness.Control.Storage;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Control.Experiments;

internal enum AttemptEnd
{
    /// <summary>Still going, or the controller was killed.</summary>
    Unfinished,
    Interrupted,
    Invalid,
    Valid,
}

/// <param name="Place">In the planned order, from 1.</param>
/// <param name="Folder">Inside the experiment's. It does not exist if the attempt failed before its ramp.</param>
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
}

/// <summary>The file <c>experiment.json</c>: the plan, and how far it has got.</summary>
/// <param name="Order">The configuration of each planned run.</param>
/// <param name="Settings">Of each configuration, to see that a resumed experiment is still the same one.</param>
internal sealed record Journal(
    int Format,
    string Name,
    IReadOnlyList<string> Order,
    IReadOnlyDictionary<string, Dictionary<string, string>> Settings
)
{
    public const string FileName = "experiment.json";
    public const int Version = 1;

    public IReadOnlyList<Attempt> Attempts { get; init; } = [];

    /// <summary>Configurations whose hooks have changed the hosts and were not restored yet, the latest last.</summary>
    public IReadOnlyList<string> Applied { get; init; } = [];

    public static bool IsIn(string folder) => File.Exists(Path.Combine(folder, FileName));

    public static Journal Read(string folder)
    {
        var file = Path.Combine(folder, FileName);
        try
        {
            var json = File.ReadAllText(file);
            if (StoredJson.Read<Header>(json).Format is > Version and var newer)
            {
                throw new BadInputException(
                    $"{file} has format version {newer}, and this vdi-harness reads up to {Version}. Use a newer one."
                );
            }

            return StoredJson.Read<Journal>(json) switch
            {
                {
                    Name: not null,
                    Order: [not null, ..],
                    Settings: not null,
                    Attempts: not null,
                    Applied: not null
                } journal
                    when journal.Attempts.All(attempt => attempt is { Configuration: not null, Folder: not null }) =>
                    journal,
                _ => throw new JsonException("A part of it is missing."),
            };
        }
        catch (JsonException error)
        {
            throw new BadInputException(
                $"{file} is damaged. {error.Message} Its runs can still be compared as NAME=RUN,RUN."
            );
        }
    }

    public bool IsDone(int place) => Attempts.Any(attempt => attempt.Place == place && attempt.End == AttemptEnd.Valid);

    public IEnumerable<int> OpenPlaces() => Enumerable.Range(1, Order.Count).Where(place => !IsDone(place));

    public void Write(string folder) => WholeFile.Write(Path.Combine(folder, FileName), StoredJson.Write(this));

    /// <summary>All that a later format is sure to have.</summary>
    private sealed record Header(int Format);
}
