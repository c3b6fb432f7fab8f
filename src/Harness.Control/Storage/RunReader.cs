using System.Text.Json;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;

namespace Harness.Control.Storage;

/// <summary>Reads a run, also while it is being written or after its controller was killed.</summary>
internal static class RunReader
{
    /// <param name="withLogs">Steering a ramp needs neither logon events nor imports, which are slow to read.</param>
    public static Run Read(string folder, bool withLogs = true) => Open(folder, db => Assemble(db, withLogs));

    /// <summary>Only what SQLite or a decoder refuses is called damage. Any other exception is a fault of our own.</summary>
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
        if (Pragma("user_version") is > RunFormat.Version and var version)
        {
            throw new BadInputException(
                $"{file} has format version {version}, and this vdi-harness reads up to {RunFormat.Version}. Use a newer one."
            );
        }
    }

    /// <summary>For turning rows into values, and nothing more: there these exceptions mean a missing, doubled or empty cell.</summary>
    private static T Decode<T>(Func<T> decode)
    {
        try
        {
            return decode();
        }
        catch (Exception error)
            when (error is KeyNotFoundException or ArgumentException or InvalidOperationException or OverflowException)
        {
            throw new InvalidDataException(error.Message, error);
        }
    }

    private static Run Assemble(SqliteConnection db, bool withLogs)
    {
        var header = Decode(() => ReadHeader(db));
        var agents = Decode(() => ReadAgents(db));
        var events = ReadEvents(db, header.Timeline, agents, withLogs);
        var stored = Decode(() => db.Query("SELECT * FROM sessions ORDER BY number").Select(ReadSession).ToList());
        var sessions = stored.ConvertAll(events.Complete);
        var recorded = new Run
        {
            Name = header.Scenario.Name,
            Started = header.Started,
            Simulated = header.Scenario.IsSimulated,
            Setup = header.Setup,
            Timeline = header.Timeline,
            Sessions = sessions,
            Workloads = StoredMix.Of(header.Scenario, sessions),
            Responses = events.Responses,
            Steps = events.Steps,
            Samples = events.Samples,
            ProcessSamples = events.ProcessSamples,
            Usage = events.Usage.SamplesOf(sessions),
            Machines = events.Machines(agents.Values),
            Notes = Decode(() => db.Query("SELECT * FROM notes").Select(ReadNote).ToList()),
        };
        if (!withLogs)
            return recorded;
        var imports = Decode(() => StoredImports.Read(db)).Select(each => each.Import);
        return RunImports.Merge(recorded, [.. events.Logs.AsImports(), .. imports]);
    }

    private static Header ReadHeader(SqliteConnection db)
    {
        var run = db.Query("SELECT key, json FROM run").ToDictionary(row => row.GetString(0), row => row.GetString(1));
        var scenario = StoredJson.Read<Scenario>(run["scenario"]);
        var setup = scenario.Setup() with
        {
            Invocation = StoredJson.Read<string[]>(run["invocation"]),
            Client = StoredJson.Read<string>(run["client"]),
            Settings = StoredJson.Flatten(run["scenario"]),
        };
        var started = StoredJson.Read<DateTimeOffset>(run["started"]);
        return new Header(scenario, setup, started, StoredJson.Read<Timeline>(run["timeline"]));
    }

    private static Dictionary<int, EventSorter.Agent> ReadAgents(SqliteConnection db) =>
        db.Query("SELECT id, role, session, machine, clock_offset_ms FROM agents")
            .ToDictionary(
                row => row.GetInt32(0),
                row => new EventSorter.Agent((int?)row.Number(2), row.GetString(3), RoleOf(row), row.GetDouble(4))
            );

    private static EventSorter ReadEvents(
        SqliteConnection db,
        Timeline timeline,
        Dictionary<int, EventSorter.Agent> agents,
        bool withLogs
    )
    {
        const string Count = "SELECT total((SELECT max(sequence) + 1 FROM events WHERE agent = id)) FROM agents";
        var expected = db.Query(Count).Select(row => row.GetDouble(0)).First();
        var events = new EventSorter(timeline, (int)Math.Clamp(expected, 0, 10_000_000));
        EventSorter.Agent AgentOf(int id) =>
            agents.TryGetValue(id, out var agent)
                ? agent
                : throw new InvalidDataException($"It has events of an unknown agent, {id}.");
        StoredEvents.Read(db, withLogs, (agent, happened) => events.Add(AgentOf(agent), happened));
        return events;
    }

    private static Finding ReadNote(SqliteDataReader row) =>
        new(row.GetString(0), row.Choice<Severity>(1), row.GetString(2), row.GetString(3));

    private static MachineRole RoleOf(SqliteDataReader agent) =>
        agent.GetInt32(0) < 0 ? agent.Choice<MachineRole>(1)
        : agent.Choice<AgentRole>(1) == AgentRole.LauncherMonitor ? MachineRole.Launcher
        : MachineRole.SessionHost;

    private static Session ReadSession(SqliteDataReader row) =>
        new(row.GetInt32(0), row.GetString(1), row.GetString(2), row.GetDouble(3), row.GetDouble(4))
        {
            Host = row.Text(5),
            ConnectedMs = row.Number(6),
            StartedMs = row.Number(7),
            ReadyMs = row.Number(8),
            EndedMs = row.Number(9),
            End = row.IsDBNull(10) ? null : row.Choice<SessionEnd>(10),
            Detail = row.Text(11),
        };

    private sealed record Header(Scenario Scenario, RunSetup Setup, DateTimeOffset Started, Timeline Timeline);
}
