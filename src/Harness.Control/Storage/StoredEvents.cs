using System.Runtime.InteropServices;
using System.Text;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;
using SQLitePCL;

namespace Harness.Control.Storage;

/// <summary>Reads the events through SQLite's own interface. A large run has millions, and a data reader is several times slower.</summary>
internal static partial class StoredEvents
{
    public const int Batch = 16_384;

    private const string Library = "e_sqlite3";

    /// <param name="add">Is called in order, on another thread, while the next events are read.</param>
    public static void Read(SqliteConnection db, bool withLogs, Action<int, AgentEvent> add)
    {
        var adding = Task.CompletedTask;
        foreach (var batch in Batches(db, withLogs))
        {
            adding.GetAwaiter().GetResult();
            adding = Task.Run(() =>
            {
                foreach (var row in batch.Span)
                    add(row.Agent, new(row.Kind, row.AtMs, row.Name, row.Value, row.Outcome, row.Detail));
            });
        }
        adding.GetAwaiter().GetResult();
    }

    /// <summary>Fills two buffers in turn.</summary>
    private static IEnumerable<Memory<Row>> Batches(SqliteConnection db, bool withLogs)
    {
        var sql =
            $"SELECT agent, kind, at_ms, name, value, outcome, detail FROM events {(withLogs ? "" : "WHERE kind <> 'log-event'")} ORDER BY agent, sequence";
        SqliteException.ThrowExceptionForRC(raw.sqlite3_prepare_v2(db.Handle, sql, out var prepared), db.Handle);
        using var statement = prepared;
        var (kinds, names, outcomes) = (
            new Words<EventKind>(RunFormat.Choice<EventKind>),
            new Words<string?>(name => name.Length == 0 ? null : name),
            new Words<Outcome>(RunFormat.Choice<Outcome>)
        );
        var row = statement.DangerousGetHandle();
        var (filling, full, count) = (new Row[Batch], new Row[Batch], 0);
        int status;
        while ((status = Step(row)) == raw.SQLITE_ROW)
        {
            filling[count++] = new(
                (int)Number(row, 0),
                kinds.Of(Text(row, 1)),
                Number(row, 2),
                names.Of(Text(row, 3)),
                Number(row, 4),
                outcomes.Of(Text(row, 5)),
                Marshal.PtrToStringUTF8(Terminated(row, 6))
            );
            if (count < Batch)
                continue;
            (filling, full, count) = (full, filling, 0);
            yield return full;
        }
        SqliteException.ThrowExceptionForRC(status, db.Handle);
        yield return filling.AsMemory(0, count);
    }

    private static unsafe ReadOnlySpan<byte> Text(nint row, int column)
    {
        var value = Value(row, column);
        return new(Bytes(value), Length(value));
    }

    [LibraryImport(Library, EntryPoint = "sqlite3_step")]
    private static partial int Step(nint statement);

    [LibraryImport(Library, EntryPoint = "sqlite3_column_double"), SuppressGCTransition]
    private static partial double Number(nint row, int column);

    [LibraryImport(Library, EntryPoint = "sqlite3_column_text"), SuppressGCTransition]
    private static partial nint Terminated(nint row, int column);

    [LibraryImport(Library, EntryPoint = "sqlite3_column_value"), SuppressGCTransition]
    private static partial nint Value(nint row, int column);

    [LibraryImport(Library, EntryPoint = "sqlite3_value_blob"), SuppressGCTransition]
    private static unsafe partial byte* Bytes(nint value);

    [LibraryImport(Library, EntryPoint = "sqlite3_value_bytes"), SuppressGCTransition]
    private static partial int Length(nint value);

    private readonly record struct Row(
        int Agent,
        EventKind Kind,
        double AtMs,
        string? Name,
        double Value,
        Outcome Outcome,
        string? Detail
    );

    /// <summary>A column in which a few words recur.</summary>
    private sealed class Words<T>(Func<string, T> parse)
    {
        private readonly Dictionary<int, (byte[] Word, T Value)> _known = [];

        public T Of(ReadOnlySpan<byte> word)
        {
            var hash = default(HashCode);
            hash.AddBytes(word);
            var key = hash.ToHashCode();
            if (!_known.TryGetValue(key, out var known) || !word.SequenceEqual(known.Word))
                _known[key] = known = (word.ToArray(), parse(Encoding.UTF8.GetString(word)));
            return known.Value;
        }
    }
}
