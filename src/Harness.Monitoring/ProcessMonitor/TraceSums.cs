using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>Adds the rows of a trace up in each of the ways that it is shown.</summary>
internal sealed partial class TraceSums
{
    /// <summary>Levels below the hive. Deeper keys count with their ancestor.</summary>
    private const int KeyDepth = 5;

    private const int MostListed = 50;

    private readonly CsvStream _rows;
    private readonly int? _process,
        _path,
        _result,
        _category;
    private readonly Dictionary<string, OfClass> _classes = [];
    private readonly Dictionary<(string Extension, OfOperation Operation), Sum> _extensions = [];
    private readonly SpanMap<OfOperation> _operations;
    private readonly SpanMap<Sum> _keys = new(_ => new()),
        _hives = new(_ => new());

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
        var (kind, worked) = (operation.Class, operation.IsWait ? double.NaN : ms);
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

    public Trace Result(Trace trace) =>
        trace with
        {
            Classes = Ranked(_classes.Values.Select(kind => kind.Sum.As(kind.Name, kind.Name))),
            Operations = Ranked(_operations.Entries.Select(entry => entry.Value.Tally())),
            Access = Ranked(
                _classes.Values.SelectMany(kind => kind.Access.Select(access => access.Value.As(kind.Name, access.Key)))
            ),
            Processes =
            [
                .. _classes.Values.SelectMany(kind => Ranked(Tallies(kind.Name, kind.Processes)).Take(MostListed)),
            ],
            Results =
            [
                .. _classes.Values.SelectMany(kind => Ranked(Tallies(kind.Name, kind.Results)).Take(MostListed)),
            ],
            Hives = [.. Ranked(Tallies(Trace.Registry, _hives)).Take(MostListed)],
            // The same key has another path for each user.
            Keys =
            [
                .. Ranked(
                        _keys.Entries.GroupBy(
                            key => UserSid().Replace(key.Name, "<user>"),
                            key => key.Value,
                            (name, sums) => Sum.Of(sums).As(Trace.Registry, name),
                            StringComparer.OrdinalIgnoreCase
                        )
                    )
                    .Take(MostListed),
            ],
            Extensions = Ranked(
                _extensions.Select(each =>
                    each.Value.As(each.Key.Operation.Class.Name, each.Key.Operation.Name) with
                    {
                        Extension = each.Key.Extension,
                    }
                )
            ),
        };

    private static IEnumerable<Tally> Tallies(string kind, SpanMap<Sum> sums) =>
        sums.Entries.Select(entry => entry.Value.As(kind, entry.Name));

    private static List<Tally> Ranked(IEnumerable<Tally> tallies) =>
        [
            .. tallies
                .Where(tally => tally.Count > 0)
                .OrderByDescending(tally => tally.TotalMs)
                .ThenByDescending(tally => tally.Count)
                .ThenBy(tally => tally.Name),
        ];

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void AddKey(ReadOnlySpan<char> path, bool endsInValue, double ms)
    {
        var key = endsInValue && path.LastIndexOf('\\') is > 0 and var last ? path[..last] : path;
        var (hiveEnd, end) = (key.IndexOf('\\') is >= 0 and var first ? first : key.Length, 0);
        for (var level = 0; level <= KeyDepth && end < key.Length; level++)
            end = key[(end + 1)..].IndexOf('\\') is >= 0 and var next ? end + 1 + next : key.Length;
        _hives.Get(key[..hiveEnd]).Add(ms);
        _keys.Get(key[..end]).Add(ms);
    }

    [GeneratedRegex(@"S-1-(5-21|12-1)(-[0-9]+)+", RegexOptions.IgnoreCase)]
    private static partial Regex UserSid();

    private sealed class Sum
    {
        private long _count,
            _timed;
        private double _ms,
            _max;

        public static Sum Of(IEnumerable<Sum> sums) =>
            sums.Aggregate(
                (all, one) =>
                    new Sum
                    {
                        _count = all._count + one._count,
                        _timed = all._timed + one._timed,
                        _ms = all._ms + one._ms,
                        _max = Math.Max(all._max, one._max),
                    }
            );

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
