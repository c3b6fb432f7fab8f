using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;

namespace Harness.Control.Storage;

/// <summary>What a stored run holds besides its events and imports.</summary>
internal sealed record RunOutline(Scenario Scenario, Run Run, Dictionary<int, EventSorter.Agent> Agents)
{
    public static RunOutline Read(SqliteConnection db) => Decode(() => ReadTables(db));

    /// <summary>
    /// For turning rows into values, and nothing more: there these exceptions mean a missing, doubled or empty cell.
    /// </summary>
    public static T Decode<T>(Func<T> decode)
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

    public EventSorter.Agent AgentOf(int id) =>
        Agents.TryGetValue(id, out var agent)
            ? agent
            : throw new InvalidDataException($"It has events of an unknown agent, {id}.");

    private static RunOutline ReadTables(SqliteConnection db)
    {
        var header = db.Query("SELECT key, json FROM run")
            .ToDictionary(row => row.GetString(0), row => row.GetString(1));
        var scenario = StoredJson.Read<Scenario>(header["scenario"]);
        var run = new Run
        {
            Name = scenario.Name,
            Started = StoredJson.Read<DateTimeOffset>(header["started"]),
            Simulated = scenario.IsSimulated,
            Setup = scenario.Setup() with
            {
                Invocation = StoredJson.Read<string[]>(header["invocation"]),
                Client = StoredJson.Read<string>(header["client"]),
                Settings = StoredJson.Flatten(header["scenario"]),
            },
            Timeline = StoredJson.Read<Timeline>(header["timeline"]),
            Sessions = [.. db.Query("SELECT * FROM sessions ORDER BY number").Select(ReadSession)],
            Notes = [.. db.Query("SELECT * FROM notes").Select(ReadNote)],
        };
        return new RunOutline(scenario, run, ReadAgents(db));
    }

    private static Dictionary<int, EventSorter.Agent> ReadAgents(SqliteConnection db) =>
        db.Query("SELECT id, role, session, machine, clock_offset_ms FROM agents")
            .ToDictionary(
                row => row.GetInt32(0),
                row => new EventSorter.Agent((int?)row.Number(2), row.GetString(3), RoleOf(row), row.GetDouble(4))
            );

    private static Finding ReadNote(SqliteDataReader row) =>
        new(row.GetString(0), row.Choice<Severity>(1), row.GetString(2), row.GetString(3));

    /// <summary>A negative id is a machine without an agent, which is stored with its own role.</summary>
    private static MachineRole RoleOf(SqliteDataReader agent)
    {
        if (agent.GetInt32(0) < 0)
            return agent.Choice<MachineRole>(1);
        var isOnLauncher = agent.Choice<AgentRole>(1) == AgentRole.LauncherMonitor;
        return isOnLauncher ? MachineRole.Launcher : MachineRole.SessionHost;
    }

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
}
