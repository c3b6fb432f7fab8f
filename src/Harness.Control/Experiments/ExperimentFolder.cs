using Harness.Analysis.Comparisons;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>An experiment's folder, held by one controller at a time.</summary>
internal sealed class ExperimentFolder : IDisposable
{
    private const string LockName = "experiment.lock";

    /// <summary>What may be mended between two sittings, because it does not bear on the figures.</summary>
    private static readonly string[] Mendable =
    [
        "hooks.",
        "experiment.",
        "timeouts.logoff",
        "controller.patience",
        "vsphere.other_vms",
        "vsphere.timeout",
    ];

    private readonly FileStream _lock;

    private ExperimentFolder(string path, FileStream held, Journal journal) =>
        (Path, _lock, Journal) = (path, held, journal);

    public string Path { get; }

    public Journal Journal { get; private set; }

    public static ExperimentFolder Open(string path, Plan plan)
    {
        var planned = new Journal(
            Journal.Version,
            plan.Name,
            [.. plan.Order().Select(variant => variant.Name)],
            plan.Variants.ToDictionary(
                variant => variant.Name,
                variant => StoredJson.Flatten(StoredJson.Write(variant.Scenario))
            )
        );
        if (!Journal.IsIn(path))
            RunWriter.RequireUnused(path);
        var held = Claim.Of(
            System.IO.Path.Combine(Directory.CreateDirectory(path).FullName, LockName),
            $"is running the experiment in {path}."
        );
        try
        {
            if (!Journal.IsIn(path))
                planned.Write(path);
            var journal = Journal.Read(path);
            return Changes(journal, planned) is { } changes
                ? throw new BadInputException(
                    $"{path} holds an experiment that differs from this scenario in {changes}, so it cannot be resumed. Choose another folder with --out."
                )
                : new ExperimentFolder(path, held, journal);
        }
        catch
        {
            held.Dispose();
            throw;
        }
    }

    public void Update(Func<Journal, Journal> change) => (Journal = change(Journal)).Write(Path);

    /// <summary>Each attempt has a folder of its own, so none is ever overwritten.</summary>
    public Attempt Begin(int place)
    {
        var (configuration, earlier) = (
            Journal.Order[place - 1],
            Journal.Attempts.Count(attempt => attempt.Place == place)
        );
        var attempt = new Attempt(
            place,
            configuration,
            $"{place:00}-{FolderNames.Safe(configuration)}{(earlier == 0 ? "" : $"-try{earlier + 1}")}"
        );
        Update(journal => journal with { Attempts = [.. journal.Attempts, attempt] });
        return attempt;
    }

    public void Finish(Attempt attempt) =>
        Update(journal => journal with { Attempts = [.. journal.Attempts.SkipLast(1), attempt] });

    public void Dispose() => _lock.Dispose();

    private static string? Changes(Journal stored, Journal planned)
    {
        if (!stored.Order.SequenceEqual(planned.Order))
            return "its configurations or repeats";
        var keys = planned
            .Settings.SelectMany(configuration =>
                Difference.KeysBetween(stored.Settings.GetValueOrDefault(configuration.Key) ?? [], configuration.Value)
            )
            .Where(key => !Mendable.Any(start => key.StartsWith(start, StringComparison.Ordinal)))
            .Distinct()
            .Take(5)
            .ToList();
        return keys.Count == 0 ? null : string.Join(", ", keys);
    }
}
