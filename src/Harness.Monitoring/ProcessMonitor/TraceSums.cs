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
    private readonly int? _eventClass;
    private readonly Dictionary<string, ClassSums> _classes = [];
    private readonly Dictionary<(string Extension, OperationSums Operation), Sum> _extensions = [];
    private readonly SpanMap<OperationSums> _operations;
    private readonly SpanMap<Sum> _keys = new(_ => new());
    private readonly SpanMap<Sum> _hives = new(_ => new());

    public TraceSums(CsvStream rows)
    {
        _rows = rows;
        _process = rows.Column("Process Name");
        _path = rows.Column("Path");
        _result = rows.Column("Result");
        _category = rows.Column("Category");
        _eventClass = rows.Column("Event Class");
        _operations = new(NewOperation);
    }

    /// <param name="ms">NaN when it has no duration.</param>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public void Add(ReadOnlySpan<char> name, double ms, string? extension)
    {
        var operation = _operations.Get(name);
        var kind = operation.Class;
        operation.Sum.Add(ms);

        // The time of a wait is no work, so it counts only for its own operation.
        var workMs = operation.IsWait ? double.NaN : ms;
        kind.Sum.Add(workMs);
        AccessOf(operation).Add(workMs);
        if (_process is { } process)
            kind.Processes.Get(_rows[process]).Add(workMs);
        if (_result is { } result)
            kind.Results.Get(_rows[result]).Add(workMs);
        if (kind.IsRegistry && _path is { } column)
            AddKey(_rows[column], operation.IsOnValue, workMs);
        if (extension is not null)
            SumOfExtension(extension, operation).Add(workMs);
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

    private static Tally TallyOf(string extension, OperationSums operation, Sum sum) =>
        sum.As(operation.Class.Name, operation.Name) with
        {
            Extension = extension,
        };

    private static IEnumerable<Tally> Tallies(string kind, SpanMap<Sum> sums) =>
        sums.Entries.Select(entry => entry.Value.As(kind, entry.Name));

    private OperationSums NewOperation(string name)
    {
        var className = Operation.ClassOf(name, NumberText.Shorten(_rows.Text(_eventClass)));
        if (!_classes.TryGetValue(className, out var kind))
        {
            kind = new ClassSums(className);
            _classes[className] = kind;
        }

        var access = kind.Access[Operation.AccessOf(name)];
        return new OperationSums(name, kind, access, Operation.IsWait(name), Operation.IsOnValue(name));
    }

    /// <summary>Reads, writes or others: by the column Category, or else by the operation's name.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Sum AccessOf(OperationSums operation)
    {
        if (_category is not { } column)
            return operation.Access;
        return _rows[column] switch
        {
            ['R' or 'r', ..] => operation.Class.Reads,
            ['W' or 'w', ..] => operation.Class.Writes,
            _ => operation.Class.Others,
        };
    }

    private Sum SumOfExtension(string extension, OperationSums operation)
    {
        if (!_extensions.TryGetValue((extension, operation), out var sum))
        {
            sum = new Sum();
            _extensions[(extension, operation)] = sum;
        }

        return sum;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void AddKey(ReadOnlySpan<char> path, bool endsInValue, double ms)
    {
        var beforeValue = endsInValue ? path.LastIndexOf('\\') : -1;
        var key = beforeValue > 0 ? path[..beforeValue] : path;

        var afterHive = key.IndexOf('\\');
        var hive = afterHive >= 0 ? key[..afterHive] : key;
        _hives.Get(hive).Add(ms);

        var end = 0;
        for (var level = 0; level <= KeyDepth && end < key.Length; level++)
        {
            var nameLength = key[(end + 1)..].IndexOf('\\');
            end = nameLength >= 0 ? end + 1 + nameLength : key.Length;
        }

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
            if (double.IsNaN(ms))
                return;

            _timed++;
            _ms += ms;
            _max = Math.Max(_max, ms);
        }

        public Tally As(string kind, string name) =>
            new(kind, name, _count, _timed > 0 ? _ms : null, _timed > 0 ? _max : null);
    }

    private sealed class ClassSums
    {
        public ClassSums(string name)
        {
            Name = name;
            IsRegistry = name == Trace.Registry;
            Access = new()
            {
                [Operation.Read] = Reads,
                [Operation.Write] = Writes,
                [Operation.Other] = Others,
            };
        }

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

    private sealed record OperationSums(string Name, ClassSums Class, Sum Access, bool IsWait, bool IsOnValue)
    {
        public Sum Sum { get; } = new();

        public Tally Tally()
        {
            var tally = Sum.As(Class.Name, Name);
            if (!IsWait)
                return tally;
            return tally with { TotalMs = null, MaxMs = null, WaitMs = tally.TotalMs };
        }
    }
}
