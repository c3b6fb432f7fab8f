using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;
using SQLitePCL;

namespace Harness.Control.Storage;

/// <summary>
/// Reads all events, of which a large run has millions. SQLite hands each row to a function of ours, since asking it
/// for each cell takes a lock, and twice as long.
/// </summary>
internal sealed unsafe partial class StoredEvents
{
    public const int Batch = 16_384;

    private const string Library = "e_sqlite3";
    private const string Function = "take_event";
    private const int Columns = 7;

    private readonly RecurringWords<EventKind> _kinds = new(RunFormat.Choice<EventKind>);
    private readonly RecurringWords<string?> _names = new(name => name.Length == 0 ? null : name);
    private readonly RecurringWords<Outcome> _outcomes = new(RunFormat.Choice<Outcome>);
    private readonly Action<int, AgentEvent> _add;
    private Row[] _filling = new Row[Batch];
    private Row[] _spare = new Row[Batch];
    private int _count;
    private Task _adding = Task.CompletedTask;
    private ExceptionDispatchInfo? _fault;

    private StoredEvents(Action<int, AgentEvent> add) => _add = add;

    /// <param name="add">Is called in order, on another thread, while the next events are read.</param>
    public static void Read(SqliteConnection db, bool withLogs, Action<int, AgentEvent> add)
    {
        var reader = new StoredEvents(add);
        reader.Scan(db, withLogs);
        reader._fault?.Throw();
        reader.HandOver();
        reader._adding.GetAwaiter().GetResult();
    }

    private void Scan(SqliteConnection db, bool withLogs)
    {
        var self = GCHandle.Alloc(this);
        var connection = db.Handle!.DangerousGetHandle();
        try
        {
            var status = CreateFunction(connection, Function, Columns, raw.SQLITE_UTF8, (nint)self, &OnRow, 0, 0);
            SqliteException.ThrowExceptionForRC(status, db.Handle);
            // The function gives NULL, and so no row, until it has failed.
            var take = $"{Function}(agent, kind, at_ms, name, value, outcome, detail)";
            var condition = withLogs ? take : $"iif(kind = 'log-event', NULL, {take})";
            db.Execute($"SELECT 1 FROM events WHERE {condition} ORDER BY agent, sequence LIMIT 1");
        }
        finally
        {
            _ = CreateFunction(connection, Function, Columns, raw.SQLITE_UTF8, 0, null, 0, 0);
            self.Free();
        }
    }

    /// <summary>An exception must not pass through SQLite.</summary>
    [UnmanagedCallersOnly]
    private static void OnRow(nint context, int count, nint* cells)
    {
        var reader = (StoredEvents)GCHandle.FromIntPtr(UserData(context)).Target!;
        try
        {
            reader.Take(cells);
        }
        catch (Exception error)
        {
            reader._fault = ExceptionDispatchInfo.Capture(error);
            ResultInt(context, 1);
        }
    }

    private void Take(nint* cells)
    {
        _filling[_count++] = new Row(
            (int)Number(cells[0]),
            _kinds.Of(Text(cells[1])),
            Number(cells[2]),
            _names.Of(Text(cells[3])),
            Number(cells[4]),
            _outcomes.Of(Text(cells[5])),
            Marshal.PtrToStringUTF8(Terminated(cells[6]))
        );
        if (_count == Batch)
            HandOver();
    }

    private void HandOver()
    {
        _adding.GetAwaiter().GetResult();
        var full = _filling;
        var count = _count;
        _filling = _spare;
        _spare = full;
        _count = 0;
        _adding = Task.Run(() =>
        {
            foreach (var row in full.AsSpan(0, count))
                _add(row.Agent, new(row.Kind, row.AtMs, row.Name, row.Value, row.Outcome, row.Detail));
        });
    }

    private static ReadOnlySpan<byte> Text(nint cell) => new(Bytes(cell), Length(cell));

    [LibraryImport(Library, EntryPoint = "sqlite3_create_function", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int CreateFunction(
        nint connection,
        string name,
        int arguments,
        int encoding,
        nint userData,
        delegate* unmanaged<nint, int, nint*, void> call,
        nint step,
        nint final
    );

    [LibraryImport(Library, EntryPoint = "sqlite3_result_int")]
    private static partial void ResultInt(nint context, int value);

    [LibraryImport(Library, EntryPoint = "sqlite3_user_data"), SuppressGCTransition]
    private static partial nint UserData(nint context);

    [LibraryImport(Library, EntryPoint = "sqlite3_value_double"), SuppressGCTransition]
    private static partial double Number(nint cell);

    [LibraryImport(Library, EntryPoint = "sqlite3_value_text"), SuppressGCTransition]
    private static partial nint Terminated(nint cell);

    [LibraryImport(Library, EntryPoint = "sqlite3_value_blob"), SuppressGCTransition]
    private static partial byte* Bytes(nint cell);

    [LibraryImport(Library, EntryPoint = "sqlite3_value_bytes"), SuppressGCTransition]
    private static partial int Length(nint cell);

    private readonly record struct Row(
        int Agent,
        EventKind Kind,
        double AtMs,
        string? Name,
        double Value,
        Outcome Outcome,
        string? Detail
    );
}
