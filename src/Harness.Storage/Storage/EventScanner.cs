using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;
using SQLitePCL;

namespace Harness.Control.Storage;

/// <summary>
/// Reads the events of some agents at a time. SQLite hands each row to a function of ours, since asking it for each
/// cell takes a lock, and twice as long.
/// </summary>
internal sealed unsafe partial class EventScanner(SqliteConnection db, bool withLogs)
{
    private const string Library = "e_sqlite3";
    private const string Function = "take_event";
    private const int Columns = 7;
    private const int Stop = 1;

    private readonly WordCache<EventKind> _kinds = new(RunFormat.Choice<EventKind>);
    private readonly WordCache<string?> _names = new(name => name.Length == 0 ? null : name);
    private readonly WordCache<Outcome> _outcomes = new(RunFormat.Choice<Outcome>);
    private readonly List<Row> _rows = [];
    private long _lastAgent;
    private ExceptionDispatchInfo? _fault;

    /// <returns>Their events in order. The next scan fills the same list.</returns>
    public List<Row> Scan(long firstAgent, long lastAgent)
    {
        _rows.Clear();
        _lastAgent = lastAgent;
        var self = GCHandle.Alloc(this);
        var connection = db.Handle!.DangerousGetHandle();
        try
        {
            var status = CreateFunction(connection, Function, Columns, raw.SQLITE_UTF8, (nint)self, &OnRow, 0, 0);
            SqliteException.ThrowExceptionForRC(status, db.Handle);
            // The function gives NULL, and so no row, until it stops the scan. That is faster than an upper bound.
            var take = $"{Function}(agent, kind, at_ms, name, value, outcome, detail)";
            var condition = withLogs ? take : $"iif(kind = 'log-event', NULL, {take})";
            db.Execute(
                $"SELECT 1 FROM events WHERE agent >= $1 AND {condition} ORDER BY agent, sequence LIMIT 1",
                firstAgent
            );
        }
        finally
        {
            _ = CreateFunction(connection, Function, Columns, raw.SQLITE_UTF8, 0, null, 0, 0);
            self.Free();
        }
        _fault?.Throw();
        return _rows;
    }

    /// <summary>An exception must not pass through SQLite.</summary>
    [UnmanagedCallersOnly]
    private static void OnRow(nint context, int count, nint* cells)
    {
        var scanner = (EventScanner)GCHandle.FromIntPtr(UserData(context)).Target!;
        try
        {
            var row = scanner.RowOf(cells);
            if (row.Agent <= scanner._lastAgent)
                scanner._rows.Add(row);
            else
                ResultInt(context, Stop);
        }
        catch (Exception error)
        {
            scanner._fault = ExceptionDispatchInfo.Capture(error);
            ResultInt(context, Stop);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Row RowOf(nint* cells) =>
        new(
            (int)Number(cells[0]),
            _kinds.Of(Text(cells[1])),
            Number(cells[2]),
            _names.Of(Text(cells[3])),
            Number(cells[4]),
            _outcomes.Of(Text(cells[5])),
            Marshal.PtrToStringUTF8(NullTerminatedText(cells[6]))
        );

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
    private static partial nint NullTerminatedText(nint cell);

    [LibraryImport(Library, EntryPoint = "sqlite3_value_blob"), SuppressGCTransition]
    private static partial byte* Bytes(nint cell);

    [LibraryImport(Library, EntryPoint = "sqlite3_value_bytes"), SuppressGCTransition]
    private static partial int Length(nint cell);

    public readonly record struct Row(
        int Agent,
        EventKind Kind,
        double AtMs,
        string? Name,
        double Value,
        Outcome Outcome,
        string? Detail
    );
}
