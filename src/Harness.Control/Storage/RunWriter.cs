using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;

namespace Harness.Control.Storage;

/// <summary>Stores a run as it happens. A write that returns true has been committed.</summary>
internal sealed class RunWriter : IDisposable
{
    private readonly SqliteConnection _db;
    private readonly string _folder;
    private SqliteCommand? _append;
    private bool _isWriting;
    private int _pictures;

    private RunWriter(SqliteConnection db, string folder) => (_db, _folder, Machines) = (db, folder, new(this));

    public MachineLog Machines { get; }

    /// <summary>A note has made the run invalid, so there is no use in going on with it.</summary>
    public bool IsInvalid { get; private set; }

    /// <summary>Why writing failed. Writes do not throw, because sessions must still be logged off when the disk is full.</summary>
    public string? Fault { get; private set; }

    public static void RequireUnused(string folder)
    {
        if (File.Exists(folder) || (Directory.Exists(folder) && Directory.EnumerateFileSystemEntries(folder).Any()))
        {
            throw new BadInputException(
                $"{folder} exists and is not empty, and a run is never overwritten. Choose another folder with --out."
            );
        }
    }

    public static RunWriter Create(
        string folder,
        Scenario scenario,
        DateTimeOffset started,
        string client,
        IReadOnlyList<string> invocation
    )
    {
        RequireUnused(folder);
        Directory.CreateDirectory(folder);
        // Of two controllers that were given the same folder, this lets only one through.
        File.Open(Path.Combine(folder, RunFormat.FileName), FileMode.CreateNew).Dispose();

        var writer = new RunWriter(RunFormat.Open(folder, SqliteOpenMode.ReadWrite), folder);
        // With these, a commit survives the end of this process without waiting for the disk, which local sessions share.
        writer.Write(db => db.Execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"), transaction: false);
        writer.Write(db =>
        {
            db.Execute(RunFormat.Tables);
            Put(db, "scenario", scenario);
            Put(db, "started", started);
            Put(db, "version", Product.Version);
            Put(db, "client", client);
            Put(db, "invocation", invocation);
            Put(db, "timeline", new Timeline());
        });
        return writer;
    }

    public void ThrowIfFaulted()
    {
        if (Fault is not null)
        {
            throw new RunFailedException(
                $"The run was stopped, because it could not be stored in {_folder} ({Fault}). What was stored until then is kept. Free some space there."
            );
        }
    }

    /// <summary>Commits many writes as one.</summary>
    public bool Together(Action writes) => Write(_ => writes());

    /// <returns>Its path in the run's folder; null when there are enough, or no room.</returns>
    public string? SavePicture(int session, byte[] png)
    {
        const int MostPictures = 50;
        try
        {
            var name = $"screenshots/{++_pictures:00}-session-{session}.png";
            if (_pictures > MostPictures)
                return null;
            Directory.CreateDirectory(Path.Combine(_folder, "screenshots"));
            File.WriteAllBytes(Path.Combine(_folder, name), png);
            return name;
        }
        catch (IOException)
        {
            return null;
        }
    }

    public void Save(Timeline timeline) => Write(db => Put(db, "timeline", timeline));

    public void Save(Import import) => Write(db => StoredImports.Add(db, [import]));

    public void Save(Session s) =>
        _ =
            s.Number == RunFormat.TracedSession
            || Write(db =>
                db.Execute(
                    "REPLACE INTO sessions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
                    s.Number,
                    s.User,
                    s.Launcher,
                    s.DueMs,
                    s.LaunchedMs,
                    s.Host,
                    s.ConnectedMs,
                    s.StartedMs,
                    s.ReadyMs,
                    s.EndedMs,
                    s.End,
                    s.Detail
                )
            );

    /// <summary>Only the first note with each id is kept.</summary>
    public void Note(Finding note)
    {
        IsInvalid |= note.Severity == Severity.Error;
        Write(db =>
            db.Execute(
                "INSERT OR IGNORE INTO notes VALUES ($1, $2, $3, $4)",
                note.Id,
                note.Severity,
                note.Message,
                note.Remedy
            )
        );
    }

    /// <param name="role">An <see cref="AgentRole"/>, or with a negative id a <see cref="MachineRole"/>.</param>
    public bool SaveAgent(int agent, Enum role, int? session, string machine, double clockOffsetMs) =>
        Write(db =>
            db.Execute("REPLACE INTO agents VALUES ($1, $2, $3, $4, $5)", agent, role, session, machine, clockOffsetMs)
        );

    /// <summary>An event that is stored already is left as it is, so a resend is harmless.</summary>
    public bool Append(int agent, long first, IReadOnlyList<AgentEvent> events) =>
        Write(db =>
        {
            if (_append is null)
            {
                _append = new SqliteCommand("INSERT OR IGNORE INTO events VALUES ($1, $2, $3, $4, $5, $6, $7, $8)", db);
                _append.Parameters.AddRange(
                    Enumerable.Range(1, 8).Select(number => new SqliteParameter($"${number}", null))
                );
            }
            for (var i = 0; i < events.Count; i++)
            {
                var (kind, atMs, name, value, outcome, detail) = events[i];
                object?[] values =
                [
                    agent,
                    first + i,
                    atMs,
                    RunFormat.Word(kind),
                    name,
                    value,
                    RunFormat.Word(outcome),
                    detail,
                ];
                for (var column = 0; column < values.Length; column++)
                    _append.Parameters[column].Value = values[column] ?? DBNull.Value;
                _append.ExecuteNonQuery();
            }
        });

    public void Dispose()
    {
        // Folds the log into the database, so that a finished run is one file that opens from a read-only share too.
        // The first step is for when another program has it open, and the second cannot be taken.
        _db.DefaultTimeout = 5;
        Write(db => db.Execute("PRAGMA wal_checkpoint(FULL); PRAGMA journal_mode = DELETE"), transaction: false);
        _append?.Dispose();
        _db.Dispose();
    }

    private static void Put<T>(SqliteConnection db, string key, T value) =>
        db.Execute("REPLACE INTO run VALUES ($1, $2)", key, StoredJson.Write(value));

    private bool Write(Action<SqliteConnection> write, bool transaction = true)
    {
        lock (_db)
        {
            var isOutermost = !_isWriting;
            try
            {
                // Nothing is written after a fault, so a run never has a hole in it. Closing rolls back what is open.
                if (Fault is not null)
                    return false;
                _isWriting = true;
                if (transaction && isOutermost)
                    _db.Execute("BEGIN");
                write(_db);
                if (transaction && isOutermost && Fault is null)
                    _db.Execute("COMMIT");
                return Fault is null;
            }
            catch (SqliteException error)
            {
                Fault = error.Message;
                return false;
            }
            finally
            {
                _isWriting = !isOutermost;
            }
        }
    }
}
