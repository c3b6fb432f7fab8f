using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Microsoft.Data.Sqlite;

namespace Harness.Control.Storage;

/// <summary>
/// The layout of <c>run.db</c>. Times are milliseconds on the controller's clock, from the start of the run.
/// </summary>
internal static class RunFormat
{
    public const string FileName = "run.db";

    /// <summary>
    /// The format of a dwell, and of a run with scripts, timers around groups or skipped steps. A reader of the first
    /// format would take their events for damage.
    /// </summary>
    public const int Version = 2;

    /// <summary>Every other run is still written in this format, so that an older vdi-harness can read them.</summary>
    public const int FirstVersion = 1;

    /// <summary>The folder beside <c>run.db</c> that holds the runs that gave a single dwell its guess.</summary>
    public const string EarlierFolder = "earlier";

    /// <summary>
    /// The number of the extra logon that is traced. It is not among the sessions, and counts in no figure of theirs.
    /// </summary>
    public const int TracedSession = 0;

    /// <summary>The letters "VDIH", which mark a SQLite file as one of our runs.</summary>
    public const int ApplicationId = 0x56444948;

    /// <summary>SQLite keeps this text in each file, as it is written here.</summary>
    public static readonly string Tables = $"""
        PRAGMA application_id = {ApplicationId};
        CREATE TABLE run (key TEXT PRIMARY KEY, json TEXT NOT NULL);
        CREATE TABLE sessions (
            number INTEGER PRIMARY KEY, user TEXT NOT NULL, launcher TEXT NOT NULL, due_ms REAL NOT NULL, launched_ms REAL NOT NULL,
            host TEXT, connected_ms REAL, started_ms REAL, ready_ms REAL, ended_ms REAL, ending TEXT, detail TEXT);
        CREATE TABLE agents (id INTEGER PRIMARY KEY, role TEXT NOT NULL, session INTEGER, machine TEXT NOT NULL, clock_offset_ms REAL NOT NULL);
        CREATE TABLE events (
            agent INTEGER NOT NULL, sequence INTEGER NOT NULL, at_ms REAL NOT NULL, kind TEXT NOT NULL,
            name TEXT, value REAL NOT NULL, outcome TEXT NOT NULL, detail TEXT, PRIMARY KEY (agent, sequence)) WITHOUT ROWID;
        CREATE TABLE imports (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
        CREATE TABLE notes (id TEXT PRIMARY KEY, severity TEXT NOT NULL, message TEXT NOT NULL, remedy TEXT NOT NULL);
        """;

    public static int VersionOf(Scenario scenario)
    {
        var steps = scenario.Workloads.SelectMany(workload => workload.AllSteps());
        var hasNewEvents =
            steps.Any(step => step.TimesGroups() || step.Optional)
            || scenario.Workloads.Any(each => each.Teardown is not null);
        return scenario.Test == TestKind.Dwell || hasNewEvents ? Version : FirstVersion;
    }

    public static SqliteConnection Open(string folder, SqliteOpenMode mode)
    {
        var source = new SqliteConnectionStringBuilder
        {
            DataSource = Path.GetFullPath(Path.Combine(folder, FileName)),
            Mode = mode,
            Pooling = false,
        };
        var connection = new SqliteConnection(source.ToString());
        connection.Open();
        return connection;
    }

    /// <summary>The values fill $1, $2 and so on.</summary>
    public static void Execute(this SqliteConnection connection, string sql, params object?[] values)
    {
        using var command = connection.CreateCommand();
        command.CommandText = sql;
        for (var i = 0; i < values.Length; i++)
        {
            var stored = values[i] is Enum choice ? Say.Word(choice) : values[i];
            command.Parameters.AddWithValue($"${i + 1}", stored ?? DBNull.Value);
        }

        command.ExecuteNonQuery();
    }

    public static IEnumerable<SqliteDataReader> Query(this SqliteConnection connection, string sql)
    {
        using var command = connection.CreateCommand();
        command.CommandText = sql;
        using var row = command.ExecuteReader();
        while (row.Read())
            yield return row;
    }

    public static string? Text(this SqliteDataReader row, int column) =>
        row.IsDBNull(column) ? null : row.GetString(column);

    public static double? Number(this SqliteDataReader row, int column) =>
        row.IsDBNull(column) ? null : row.GetDouble(column);

    public static T Choice<T>(this SqliteDataReader row, int column)
        where T : struct, Enum => Choice<T>(row.GetString(column));

    public static T Choice<T>(string word)
        where T : struct, Enum =>
        Words<T>.Choices.TryGetValue(word, out var choice)
            ? choice
            : throw new InvalidDataException($"'{word}' is not a known {typeof(T).Name}.");

    public static string Word<T>(T choice)
        where T : struct, Enum => Words<T>.Spellings[choice];

    /// <summary>The stored word of each enum member, worked out once, since a large run has millions of them.</summary>
    private static class Words<T>
        where T : struct, Enum
    {
        public static readonly Dictionary<T, string> Spellings = Enum.GetValues<T>()
            .ToDictionary(choice => choice, choice => Say.Word(choice));
        public static readonly Dictionary<string, T> Choices = Spellings.ToDictionary(
            each => each.Value,
            each => each.Key
        );
    }
}
