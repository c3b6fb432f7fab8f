using System.Text.Json;
using Harness.Control.Esxi;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Protocol.Files;

namespace Harness.Control.Experiments;

/// <summary>
/// The file that keeps <see cref="AppliedChanges"/> through a kill or a power cut. All are in one folder of the user's,
/// so that the scenario and the run's folder both lead to them.
/// </summary>
internal sealed class ChangeRecord
{
    private readonly string _file;

    private ChangeRecord(string file, AppliedChanges changes)
    {
        _file = file;
        Changes = changes;
    }

    public AppliedChanges Changes { get; private set; }

    /// <summary>Its controller is gone, so nothing will restore the hosts unless the user asks for it.</summary>
    public bool IsAbandoned => !Changes.Controller.IsRunning;

    /// <summary>Starts a record. Its file is written only with the first change.</summary>
    public static ChangeRecord Begin(Plan plan, string? folder, DateTimeOffset now)
    {
        var fullFolder = folder is null ? null : Path.GetFullPath(folder);
        var changes = new AppliedChanges(plan.Name, plan.File, plan.Folder, fullFolder, now, ProcessIdentity.Own);
        return new(Path.Combine(plan.RecordFolder, $"{Guid.NewGuid():N}.json"), changes);
    }

    /// <returns>The latest first.</returns>
    public static List<ChangeRecord> ReadAll(string recordFolder)
    {
        var files = Directory.Exists(recordFolder) ? Directory.GetFiles(recordFolder, "*.json") : [];
        return [.. files.Select(Read).OfType<ChangeRecord>().OrderByDescending(record => record.Changes.Began)];
    }

    /// <summary>The records that earlier commands left for the same scenario or folder.</summary>
    public List<ChangeRecord> Earlier()
    {
        bool IsRelated(AppliedChanges other) =>
            other.Concerns(Changes.ScenarioFile) || other.IsOfFolder(Changes.Folder);

        var all = ReadAll(Path.GetDirectoryName(_file)!);
        return all.FindAll(other => other._file != _file && other.IsAbandoned && IsRelated(other.Changes));
    }

    /// <summary>Records a configuration as applied. Call it before anything is changed.</summary>
    /// <returns>False when the record could not be written.</returns>
    public bool Add(Variant configuration, SwitchedHost? host, ResetVms? vms = null)
    {
        var others = Changes.Configurations.Where(each => each.Name != configuration.Name);
        var changes = Changes with
        {
            Configurations = [.. others, configuration],
            Hosts = host is null ? Changes.Hosts : [.. Changes.Hosts.Union([host])],
            Vms = vms is null ? Changes.Vms : [.. Changes.Vms.Union([vms])],
        };
        return Save(changes);
    }

    /// <summary>Records the guests' host names. Call it before a hook gets them.</summary>
    public void AddGuests(IEnumerable<string> guests)
    {
        var all = Changes.Guests.Union(guests, StringComparer.OrdinalIgnoreCase).ToList();
        if (all.Count > Changes.Guests.Count)
            Save(Changes with { Guests = all });
    }

    /// <returns>False when it could not be written. That never holds up a hook or a restore.</returns>
    public bool Save(AppliedChanges changes)
    {
        Changes = changes;
        return TryOnDisk(() => WholeFile.Write(_file, StoredJson.Write(changes)));
    }

    /// <summary>Notes that restore hooks have done their work.</summary>
    public void MarkRestored(Func<Variant, bool> isRestored)
    {
        Variant WithoutHooks(Variant each) => each with { Scenario = each.Scenario with { Hooks = new() } };
        Changes = Changes with
        {
            Configurations = [.. Changes.Configurations.Select(each => isRestored(each) ? WithoutHooks(each) : each)],
        };
    }

    /// <summary>Removes the file if all is as it was, and otherwise leaves the rest to <c>restore</c>.</summary>
    public void Release()
    {
        if (Changes.Outstanding().Count == 0)
        {
            Delete();
            return;
        }

        // Without its start time the controller matches no process, so the record counts as abandoned.
        var endedController = Changes.Controller with { Started = "" };
        Save(Changes with { Controller = endedController });
    }

    public void Delete()
    {
        if (File.Exists(_file))
            TryOnDisk(() => File.Delete(_file));
    }

    private static ChangeRecord? Read(string file)
    {
        try
        {
            var changes = StoredJson.Read<AppliedChanges>(File.ReadAllText(file));
            var isWhole =
                changes is
                {
                    ScenarioFile: not null,
                    Controller: not null,
                    Configurations: not null,
                    Hosts: not null,
                    Vms: not null,
                    Guests: not null
                };
            return isWhole ? new(file, changes) : throw new JsonException("A part of it is missing.");
        }
        catch (FileNotFoundException)
        {
            // Its controller has just finished.
            return null;
        }
        catch (Exception error) when (error is JsonException or IOException or UnauthorizedAccessException)
        {
            Logs.Controller.Warn($"{file} should say what a run applied, and cannot be read. {error.Message}");
            return null;
        }
    }

    private static bool TryOnDisk(Action write)
    {
        try
        {
            write();
            return true;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Logs.Controller.Warn($"What is applied could not be recorded. {error.Message}");
            return false;
        }
    }
}
