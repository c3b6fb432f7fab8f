using System.Runtime.CompilerServices;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>Adds the rows of a trace up in each of the ways that it is shown.</summary>
internal sealed class TraceSums
{
    /// <summary>Levels below the hive. Deeper keys count with their ancestor.</summary>
    private const int KeyDepth = 5;

    private readonly CsvStream _rows;
    private readonly int? _process;
    private readonly int? _path;
    private readonly int? _result;
    private readonly int? _category;
    private readonly Dictionary<string, OfClass> _classes = [];
    private readonly Dictionary<(string Extension, OfOperation Operation), Sum> _extensions = [];
    private readonly SpanMap<OfOperation> _operations;
    private readonly SpanMap<Sum> _keys = new(_ => new());
    private readonly SpanMap<Sum> _hives = new(_ => new());

    public TraceSums(CsvStream rows)
    {
        (_rows, _process, _path, _result, _category) = (
            rows,
            rows.Column("Process Name"),
            rows.Column("Path"),
            rows.Column("Result"),
            rows.Column("Category")
        );
        var eventClass = rows.Column("Event Class");
        _operations = new(name =>
        {
            var kind = Operation.ClassOf(name, NumberText.Shorten(rows.Text(eventClass)));
            var own = _classes.TryGetValue(kind, out var known) ? known : _classes[kind] = new OfClass(kind);
            return new OfOperation(
                name,
                own,
                own.Access[Operation.AccessOf(name)],
                Operation.IsWait(name),
                Operation.IsOnValue(name)
            );
        });
    }

    /// <param name="ms">NaN when it has no duration.</param>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public void Add(ReadOnlySpan<char> name, double ms, string? extension)
    {
        var operation = _operations.Get(name);
        var kind = operation.Class;
        var worked = operation.IsWait ? double.NaN : ms;
        operation.Sum.Add(ms);
        kind.Sum.Add(worked);
        (
            _category is not { } category
                ? operation.Access
                : _rows[category] switch
                {
                    ['R' or 'r', ..] => kind.Reads,
                    ['W' or 'w', ..] => kind.Writes,
                    _ => kind.Others,
                }
        ).Add(worked);
        if (_process is { } process)
            kind.Processes.Get(_rows[process]).Add(worked);
        if (_result is { } result)
            kind.Results.Get(_rows[result]).Add(worked);
        if (kind.IsRegistry && _path is { } column)
            AddKey(_rows[column], operation.IsOnValue, worked);
        if (extension is not null)
        {
            (
                _extensions.TryGetValue((extension, operation), out var sum)
                    ? sum
                    : _extensions[(extension, operation)] = new()
            ).Add(worked);
        }
    }

    /// <summary>Gives the trace every tally, in no order.</summary>
    public Trace AddTo(Trace trace)
    {
        var classes = _classes.Values;
        return trace with
        {
            Classes = [.. classes.Select(kind => kind.Sum.As(kind.Name, kind.Name))],
            Operations = [.. _operations.Entries.Select(entry => entry.Value.Tally())],
            Access = [.. classes.SelectMany(kind => kind.Access.Select(each => each.Value.As(kind.Name, each.Key)))],
            Processes = [.. classes.SelectMany(kind => Tallies(kind.Name, kind.Processes))],
            Results = [.. classes.SelectMany(kind => Tallies(kind.Name, kind.Results))],
            Hives = [.. Tallies(Trace.Registry, _hives)],
            Keys = [.. Tallies(Trace.Registry, _keys)],
            Extensions = [.. _extensions.Select(each => TallyOf(each.Key.Extension, each.Key.Operation, each.Value))],
        };
    }

    private static Tally TallyOf(string extension, OfOperation operation, Sum sum) =>
        sum.As(operation.Class.Name, operation.Name) with
        {
            Extension = extension,
        };

    private static IEnumerable<Tally> Tallies(string kind, SpanMap<Sum> sums) =>
        sums.Entries.Select(entry => entry.Value.As(kind, entry.Name));

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void AddKey(ReadOnlySpan<char> path, bool endsInValue, double ms)
    {
        var key = endsInValue && path.LastIndexOf('\\') is > 0 and var last ? path[..last] : path;
        var hiveEnd = key.IndexOf('\\') is >= 0 and var first ? first : key.Length;
        var end = 0;
        for (var level = 0; level <= KeyDepth && end < key.Length; level++)
            end = key[(end + 1)..].IndexOf('\\') is >= 0 and var next ? end + 1 + next : key.Length;
        _hives.Get(key[..hiveEnd]).Add(ms);
        _keys.Get(key[..end]).Add(ms);
    }

    private sealed class Sum
    {
        private long _count;
        private long _timed;
        private double _ms;
        private double _max;

        public void Add(double ms)
        {
            _count++;
            if (!double.IsNaN(ms))
                (_timed, _ms, _max) = (_timed + 1, _ms + ms, Math.Max(_max, ms));
        }

        public Tally As(string kind, string name) =>
            new(kind, name, _count, _timed > 0 ? _ms : null, _timed > 0 ? _max : null);
    }

    private sealed class OfClass
    {
        public OfClass(string name) =>
            (Name, IsRegistry, Access) = (
                name,
                name == Trace.Registry,
                new()
                {
                    [Operation.Read] = Reads,
                    [Operation.Write] = Writes,
                    [Operation.Other] = Others,
                }
            );

        public string Name { get; }

        public bool IsRegistry { get; }

        public Sum Sum { get; } = new();

        public Sum Reads { get; } = new();

        public Sum Writes { get; } = new();

        public Sum Others { get; } = new();

        public Dictionary<string, Sum> Access { get; }

        public SpanMap<Sum> Processes { get; } = new(_ => new());

        public SpanMap<Sum> Results { get; } = new(_ => new());
    }

    private sealed record OfOperation(string Name, OfClass Class, Sum Access, bool IsWait, bool IsOnValue)
    {
        public Sum Sum { get; } = new();

        public Tally Tally() =>
            Sum.As(Class.Name, Name) is var tally && IsWait
                ? tally with
                {
                    TotalMs = null,
                    MaxMs = null,
                    WaitMs = tally.TotalMs,
                }
                : tally;
    }
}
