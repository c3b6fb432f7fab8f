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
    public static Run Read(string folder, bool withLogs = true)
    {
        var file = Path.Combine(folder, RunFormat.FileName);
        try
        {
            using var db = RunFormat.Open(folder, SqliteOpenMode.ReadOnly);
            db.Execute("BEGIN");
            int Pragma(string name) => db.Query($"PRAGMA {name}").Select(row => row.GetInt32(0)).First();
            if (Pragma("application_id") != RunFormat.ApplicationId)
                throw new BadInputException($"{file} is not a run of vdi-harness.");
            if (Pragma("user_version") is > RunFormat.Version and var version)
            {
                throw new BadInputException(
                    $"{file} has format version {version}, and this vdi-harness reads up to {RunFormat.Version}. Use a newer one."
                );
            }

            return Read(db, withLogs);
        }
        catch (Exception error)
            when (error
                    is SqliteException
                        or JsonException
                        or KeyNotFoundException
                        or ArgumentException
                        or InvalidOperationException
            )
        {
            throw new BadInputException($"{file} is damaged or cannot be read. {error.Message}");
        }
    }

    private static Run Read(SqliteConnection db, bool withLogs)
    {
        var run = db.Query("SELECT key, json FROM run").ToDictionary(row => row.GetString(0), row => row.GetString(1));
        var scenario = StoredJson.Read<Scenario>(run["scenario"]);
        var timeline = StoredJson.Read<Timeline>(run["timeline"]);

        var agents = db.Query("SELECT id, role, session, machine, clock_offset_ms FROM agents")
            .ToDictionary(
                row => row.GetInt32(0),
                row => new EventSorter.Agent((int?)row.Number(2), row.GetString(3), RoleOf(row), row.GetDouble(4))
            );
        var expected = db.Query("SELECT total((SELECT max(sequence) + 1 FROM events WHERE agent = id)) FROM agents")
            .Select(row => row.GetDouble(0))
            .First();
        var events = new EventSorter(timeline, (int)Math.Clamp(expected, 0, 10_000_000));
        StoredEvents.Read(db, withLogs, (agent, happened) => events.Add(agents[agent], happened));

        var sessions = db.Query("SELECT * FROM sessions ORDER BY number")
            .Select(ReadSession)
            .Select(events.Complete)
            .ToList();
        var recorded = new Run
        {
            Name = scenario.Name,
            Started = StoredJson.Read<DateTimeOffset>(run["started"]),
            Simulated = scenario.IsSimulated,
            Setup = scenario.Setup() with
            {
                Invocation = StoredJson.Read<string[]>(run["invocation"]),
                Client = StoredJson.Read<string>(run["client"]),
                Settings = StoredJson.Flatten(run["scenario"]),
            },
            Timeline = timeline,
            Sessions = sessions,
            Workloads = StoredMix.Of(scenario, sessions),
            Responses = events.Responses,
            Steps = events.Steps,
            Samples = events.Samples,
            ProcessSamples = events.ProcessSamples,
            Usage = events.Usage.SamplesOf(sessions),
            Machines = events.Machines(agents.Values),
            Notes =
            [
                .. db.Query("SELECT * FROM notes")
                    .Select(row => new Finding(
                        row.GetString(0),
                        row.Choice<Severity>(1),
                        row.GetString(2),
                        row.GetString(3)
                    )),
            ],
        };
        return withLogs
            ? RunImports.Merge(
                recorded,
                [.. events.Logs.AsImports(), .. StoredImports.Read(db).Select(stored => stored.Import)]
            )
            : recorded;
    }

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
}
