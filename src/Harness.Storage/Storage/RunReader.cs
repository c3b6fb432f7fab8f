using System.Text.Json;
using Harness.Analysis.Imports;
using Harness.Analysis.Lists;
using Harness.Analysis.Runs;
using Harness.Protocol;
using Microsoft.Data.Sqlite;

namespace Harness.Control.Storage;

/// <summary>Reads a run, also while it is being written or after its controller was killed.</summary>
internal static class RunReader
{
    /// <param name="withLogs">Logon events and imports are slow to read.</param>
    public static Run Read(string folder, bool withLogs = true) => Open(folder, db => Assemble(folder, db, withLogs));

    /// <summary>
    /// Only what SQLite or a decoder refuses is called damage. Any other exception is a fault of our own.
    /// </summary>
    public static T Open<T>(string folder, Func<SqliteConnection, T> read)
    {
        var file = Path.Combine(folder, RunFormat.FileName);
        try
        {
            using var db = RunFormat.Open(folder, SqliteOpenMode.ReadOnly);
            db.Execute("BEGIN");
            RequireKnownFormat(db, file);
            return read(db);
        }
        catch (Exception error) when (error is SqliteException or JsonException or InvalidDataException)
        {
            throw new BadInputException($"{file} is damaged or cannot be read. {error.Message}");
        }
    }

    private static void RequireKnownFormat(SqliteConnection db, string file)
    {
        int Pragma(string name) => db.Query($"PRAGMA {name}").Select(row => row.GetInt32(0)).First();
        if (Pragma("application_id") != RunFormat.ApplicationId)
            throw new BadInputException($"{file} is not a run of vdi-harness.");

        var version = Pragma("user_version");
        if (version > RunFormat.Version)
        {
            throw new BadInputException(
                $"{file} has format version {version}, and this vdi-harness reads up to {RunFormat.Version}. "
                    + "Use a newer one."
            );
        }
    }

    private static Run Assemble(string folder, SqliteConnection db, bool withLogs)
    {
        var outline = RunOutline.Read(db);
        var responses = new PagedList<Response>();
        var steps = new StepLog();
        var events = new EventSorter(outline.Run.Setup.Limits.SilentAfter, responses.Add, steps.Add)
        {
            Timeline = outline.Run.Timeline!,
        };

        // A finished run is read on three connections at once, and one that is being written only on ours.
        // Through a write-ahead log, another connection could see later events. Without one, ours keeps writers out.
        var isClosed = db.Query("PRAGMA journal_mode").Select(row => row.GetString(0)).First() != "wal";
        using var second = isClosed ? RunFormat.Open(folder, SqliteOpenMode.ReadOnly) : null;
        using var third = isClosed ? RunFormat.Open(folder, SqliteOpenMode.ReadOnly) : null;
        var connections = new[] { db, second, third }.OfType<SqliteConnection>().ToList();
        StoredEvents.Read(connections, outline.Agents.Keys, withLogs, (agent, happened) =>
            events.Add(outline.AgentOf(agent), happened)
        );

        var sessions = outline.Run.Sessions.Select(events.Complete).ToList();
        var recorded = outline.Run with
        {
            Sessions = sessions,
            Workloads = StoredMix.Of(outline.Scenario, sessions),
            Responses = responses,
            Steps = steps,
            Samples = events.Samples,
            ProcessSamples = events.ProcessSamples,
            Usage = events.Usage.SamplesOf(sessions),
            Machines = events.Machines(outline.Agents.Values),
        };
        if (!withLogs)
            return recorded;
        var imports = RunOutline.Decode(() => StoredImports.Read(db)).Select(each => each.Import);
        return RunImports.Merge(recorded, [.. events.Logs.AsImports(), .. imports]);
    }
}
