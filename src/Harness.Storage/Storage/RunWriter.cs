using System.Runtime.ExceptionServices;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;
using SQLitePCL;

namespace Harness.Control.Storage;

/// <summary>Stores a run as it happens. A write that returns true has been committed.</summary>
internal sealed class RunWriter : IDisposable
{
    private const int SecondsToWaitAtClose = 5;

    private readonly SqliteConnection _db;
    private readonly string _folder;
    private readonly Action<Exception>? _onBug;
    private readonly HashSet<string> _noted = [];
    private SqliteCommand? _append;
    private SqliteException? _diskFault;
    private Exception? _bug;
    private bool _isWriting;
    private bool _isClosed;
    private int _pictures;

    private RunWriter(SqliteConnection db, string folder, Action<Exception>? onBug)
    {
        _db = db;
        _folder = folder;
        _onBug = onBug;
        Machines = new MachineLog(this);
    }

    public MachineLog Machines { get; }

    /// <summary>A note has made the run invalid, so there is no use in going on with it.</summary>
    public bool IsInvalid { get; private set; }

    /// <summary>
    /// Why the disk takes no more. Writes do not throw, because sessions must still be logged off when it is full.
    /// </summary>
    public string? Fault => _diskFault?.Message;

    public static void RequireEmpty(string folder) => RequireEmpty(folder, except: null);

    /// <summary>The folder must be empty, except for the runs that this command made to find a dwell's guess.</summary>
    public static void RequireUnused(string folder) => RequireEmpty(folder, except: RunFormat.EarlierFolder);

    private static void RequireEmpty(string folder, string? except)
    {
        var entries = Directory.Exists(folder) ? Directory.EnumerateFileSystemEntries(folder) : [];
        if (File.Exists(folder) || entries.Any(entry => Path.GetFileName(entry) != except))
        {
            throw new BadInputException(
                $"{folder} exists and is not empty, and a run is never overwritten. Choose another folder with --out."
            );
        }
    }

    /// <param name="onBug">
    /// Gets each fault that is not the disk's. That write is rolled back, and later ones go on.
    /// </param>
    public static RunWriter Create(
        string folder,
        Scenario scenario,
        DateTimeOffset started,
        string client,
        IReadOnlyList<string> invocation,
        Action<Exception>? onBug = null
    )
    {
        RequireUnused(folder);
        Directory.CreateDirectory(folder);
        // Of two controllers that were given the same folder, this lets only one through.
        File.Open(Path.Combine(folder, RunFormat.FileName), FileMode.CreateNew).Dispose();

        var writer = new RunWriter(RunFormat.Open(folder, SqliteOpenMode.ReadWrite), folder, onBug);
        // With these, a commit survives the end of this process without waiting for the disk, which local
        // sessions share.
        writer.Write(db => db.Execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"), transaction: false);
        writer.Write(db =>
        {
            db.Execute(RunFormat.Tables);
            db.Execute($"PRAGMA user_version = {RunFormat.VersionOf(scenario)}");
            Put(db, "scenario", scenario);
            Put(db, "started", started);
            Put(db, "version", Product.Version);
            Put(db, "client", client);
            Put(db, "invocation", invocation);
            Put(db, "timeline", new Timeline());
        });
        return writer;
    }

    /// <returns>Null while the disk has taken everything.</returns>
    public RunFailedException? DiskFailure()
    {
        if (_diskFault is null)
            return null;
        var remedy = _diskFault.SqliteErrorCode switch
        {
            raw.SQLITE_BUSY or raw.SQLITE_LOCKED =>
                $"Do not let another program change {RunFormat.FileName} during a run.",
            raw.SQLITE_FULL => "Free some space there.",
            _ => "See that the disk works, and has free space.",
        };
        return new RunFailedException(
            $"The run was stopped, because it could not be stored in {_folder} ({Fault}). "
                + $"What was stored until then is kept. {remedy}"
        );
    }

    public void ThrowIfFaulted()
    {
        if (DiskFailure() is { } failure)
            throw failure;
        if (_bug is not null)
            ExceptionDispatchInfo.Throw(_bug);
    }

    /// <summary>Commits many writes as one.</summary>
    public bool InTransaction(Action writes) => Write(_ => writes());

    /// <returns>
    /// The picture's path in the run's folder. Null if the run has enough of them, or the write fails.
    /// </returns>
    public string? SavePicture(int session, byte[] png)
    {
        const int MostPictures = 50;
        try
        {
            var number = Interlocked.Increment(ref _pictures);
            if (number > MostPictures)
                return null;
            var name = $"screenshots/{number:00}-session-{session}.png";
            Directory.CreateDirectory(Path.Combine(_folder, "screenshots"));
            File.WriteAllBytes(Path.Combine(_folder, name), png);
            return name;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Logs.Controller.Warn($"A screenshot of session {session} could not be saved. {error.Message}");
            return null;
        }
    }

    public void Save(Timeline timeline) => Write(db => Put(db, "timeline", timeline));

    public void Save(Import import) => Write(db => StoredImports.Add(db, [import]));

    public void Save(Session session)
    {
        if (session.Number == RunFormat.TracedSession)
            return;
        Write(db =>
            db.Execute(
                "REPLACE INTO sessions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
                session.Number,
                session.User,
                session.Launcher,
                session.DueMs,
                session.LaunchedMs,
                session.Host,
                session.ConnectedMs,
                session.StartedMs,
                session.ReadyMs,
                session.EndedMs,
                session.End,
                session.Detail
            )
        );
    }

    /// <summary>Only the first note with each id is kept.</summary>
    public void Note(Finding note)
    {
        if (note.Severity == Severity.Error)
            IsInvalid = true;
        LogOnce(note);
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
            _append ??= CreateAppendCommand(db);
            for (var i = 0; i < events.Count; i++)
                Insert(_append, agent, first + i, events[i]);
        });

    public void Dispose()
    {
        lock (_db)
        {
            if (_isClosed)
                return;
            // Folds the log into the database, so that a finished run is one file that opens on a read-only share.
            // While another program has the file open, only the checkpoint can succeed.
            _db.DefaultTimeout = SecondsToWaitAtClose;
            Write(db => db.Execute("PRAGMA wal_checkpoint(FULL); PRAGMA journal_mode = DELETE"), transaction: false);
            _isClosed = true;
            _append?.Dispose();
            _db.Dispose();
        }
    }

    private static SqliteCommand CreateAppendCommand(SqliteConnection db)
    {
        const int Columns = 8;
        var command = new SqliteCommand("INSERT OR IGNORE INTO events VALUES ($1, $2, $3, $4, $5, $6, $7, $8)", db);
        for (var number = 1; number <= Columns; number++)
            command.Parameters.Add(new SqliteParameter($"${number}", null));
        return command;
    }

    private static void Insert(SqliteCommand append, int agent, long sequence, AgentEvent happened)
    {
        var (kind, atMs, name, value, outcome, detail) = happened;
        object?[] values = [agent, sequence, atMs, RunFormat.Word(kind), name, value, RunFormat.Word(outcome), detail];
        for (var column = 0; column < values.Length; column++)
            append.Parameters[column].Value = values[column] ?? DBNull.Value;
        append.ExecuteNonQuery();
    }

    private static void Put<T>(SqliteConnection db, string key, T value) =>
        db.Execute("REPLACE INTO run VALUES ($1, $2)", key, StoredJson.Write(value));

    /// <summary>The other codes say that our own statement or value was wrong.</summary>
    private static bool IsDiskFault(SqliteException error) =>
        error.SqliteErrorCode
            is raw.SQLITE_FULL
                or raw.SQLITE_IOERR
                or raw.SQLITE_CANTOPEN
                or raw.SQLITE_READONLY
                or raw.SQLITE_PERM
                or raw.SQLITE_BUSY
                or raw.SQLITE_LOCKED
                or raw.SQLITE_PROTOCOL
                or raw.SQLITE_CORRUPT
                or raw.SQLITE_NOTADB
                or raw.SQLITE_NOLFS;

    private void LogOnce(Finding note)
    {
        bool isNew;
        lock (_noted)
            isNew = _noted.Add(note.Id);
        if (!isNew)
            return;
        var line = $"Noted {note.Id} ({Say.Word(note.Severity)}): {note.Message}";
        if (note.Severity == Severity.Info)
            Logs.Controller.Info(line);
        else
            Logs.Controller.Warn(line);
    }

    private bool Write(Action<SqliteConnection> write, bool transaction = true)
    {
        lock (_db)
        {
            // Nothing is written after a fault of the disk, so a run that reads as valid never has a hole in it.
            if (_diskFault is not null || _isClosed)
                return false;
            if (!_isWriting)
                return WriteOutermost(write, transaction);
            write(_db);
            return true;
        }
    }

    private bool WriteOutermost(Action<SqliteConnection> write, bool transaction)
    {
        _isWriting = true;
        try
        {
            if (transaction)
                _db.Execute("BEGIN");
            write(_db);
            if (transaction)
                _db.Execute("COMMIT");
            return true;
        }
        catch (Exception error)
        {
            RollBack();
            RecordFault(error);
            return false;
        }
        finally
        {
            _isWriting = false;
        }
    }

    private void RollBack()
    {
        try
        {
            var isInTransaction = raw.sqlite3_get_autocommit(_db.Handle) == 0;
            if (isInTransaction)
                _db.Execute("ROLLBACK");
        }
        catch (SqliteException error)
        {
            // Closing rolls back what is open.
            _diskFault = error;
        }
    }

    private void RecordFault(Exception error)
    {
        if (error is SqliteException refusal && IsDiskFault(refusal))
        {
            _diskFault = refusal;
            Logs.Controller.Warn($"{RunFormat.FileName} in {_folder} cannot be written. {error.Message}");
            return;
        }
        _bug ??= error;
        _onBug?.Invoke(error);
    }
}
