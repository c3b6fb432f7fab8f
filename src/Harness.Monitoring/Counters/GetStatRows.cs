using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Counters;

/// <summary>Makes series of the rows of one Get-Stat file.</summary>
internal sealed class GetStatRows
{
    /// <summary>All are held at once, since the rows of one moment may lie far apart.</summary>
    private const int MostValues = 5_000_000;

    private readonly ExportFile _file;
    private readonly CsvStream _rows;
    private readonly NumberCells _numbers;
    private readonly TimeCells _times;
    private readonly int _value;
    private readonly int _time;
    private readonly int _id;
    private readonly int? _entity;
    private readonly int? _entityId;
    private readonly int? _interval;
    private readonly int? _instance;
    private readonly Dictionary<(Series Series, string Cpu), Dictionary<double, (double Sum, int Count)>> _values = [];
    private readonly SortedSet<double> _intervals = [];
    private long _held;
    private long _repeated;
    private long _conflicting;

    public GetStatRows(ExportFile file, CsvStream rows, char separator)
    {
        _file = file;
        _rows = rows;
        _value = Needs("Value");
        _time = Needs("Timestamp");
        _id = Needs("MetricId");
        _entityId = rows.Column("EntityId");
        _entity = rows.Column("Entity") ?? _entityId;
        _interval = rows.Column("IntervalSecs");
        _instance = rows.Column("Instance");
        _numbers = new NumberCells(file, rows, separator, [_value]);
        _times = new TimeCells(file, () => rows.Peek([_time], int.MaxValue));
    }

    public Import Read()
    {
        var ids = _rows.Peek([_id], int.MaxValue).Where(id => id is not "").Distinct().ToList();
        var wanted = ids.Where(id => Known(id) is not null || _file.Options.AsksFor(id)).ToHashSet();
        var noneIsKnown = wanted.Count == 0;
        if (noneIsKnown)
            wanted = [.. ids];
        ReadRows(wanted);

        var series = Collect();
        var import = new Import(_file.Path, Import.PowerCli)
        {
            Fingerprints = [_file.Fingerprint()],
            Rows = _rows.Rows,
            From = _times.First,
            To = _times.Last,
            Findings = [.. _times.Findings(_file.Path), .. Findings(noneIsKnown)],
        };
        import = LeftOutColumns.AddTo(import, [.. ids.Except(wanted)]);
        return _rows.Losses.AddTo(series.AddTo(import), _file.Path);
    }

    private int Needs(string column) =>
        _rows.Column(column)
        ?? throw _file.Problem(
            $"this is Get-Stat's output, but it has no column '{column}'. Export all of its columns."
        );

    private static GetStatCounter? Known(string id) => GetStatCounters.ById.GetValueOrDefault(id);

    private void ReadRows(HashSet<string> wanted)
    {
        string? firstTime = null;
        while (_rows.MoveNext())
        {
            firstTime ??= _rows.Text(_time);
            var id = _rows.Text(_id);
            var time = _times.Read(RegionalTime.AfterDate(_rows.Text(_time)));
            if (time is null || id is "")
                _rows.Reject();
            else if (wanted.Contains(id))
                ReadValue(id, TimeCells.Ms(time));
        }

        if (_rows.Rows == 0)
        {
            throw _file.Problem(
                firstTime is null
                    ? "there is no complete row under the header."
                    : "no row has both a MetricId and a date with a time. "
                        + $"The first Timestamp is '{NumberText.Shorten(firstTime)}'; "
                        + "write it as 2026-03-31 14:05:00."
            );
        }
    }

    private void ReadValue(string id, double atMs)
    {
        var value = _numbers.Read(_value);
        if (value == CounterRows.NoSample)
            _rows.Losses.Blanks++;
        if (value is CounterRows.NoSample or double.NaN)
            return;

        var seconds = IntervalSeconds();
        if (seconds > 0)
            _intervals.Add(seconds.Value);
        var instance = _rows.Text(_instance);
        var name = _rows.Text(_entity);
        var entity = name is "" ? "unnamed" : name;
        var series = new Series(entity, RoleOf(entity), id, id, instance is "" ? null : instance);
        var counter = Known(id);
        if (counter is null)
            Add(series with { Picked = true }, "", atMs, value);
        else if (counter.OfOneCpu is null)
            Add(series with { Metric = counter.Metric }, "", atMs, counter.Scale * value);
        else
            AddWait(series, counter, atMs, value, seconds);
    }

    /// <summary>An interval is whole seconds, so the mark in 1,800 or 1.800 groups thousands.</summary>
    private double? IntervalSeconds()
    {
        var cell = NumberText.Ungrouped(_rows.Text(_interval));
        if (NumberText.IsAmbiguous(cell))
            cell = cell.Remove(cell.Length - 4, 1);
        return NumberText.Parse(cell, NumberText.DecimalMarkOf(cell) ?? '.');
    }

    /// <summary>
    /// The row without an instance is the sum over all vCPUs, and the file does not say how many there are.
    /// </summary>
    private void AddWait(Series series, GetStatCounter counter, double atMs, double waitMs, double? seconds)
    {
        if (_interval is not { } column)
        {
            throw _file.Problem(
                $"{series.Source} is milliseconds in each interval, and there is no column IntervalSecs. "
                    + "Export all columns of Get-Stat."
            );
        }

        if (seconds is not > 0)
        {
            _rows.Losses.Cell(_rows.Line, _rows.Names[column]);
            return;
        }

        var percent = 100 * waitMs / (1000 * seconds.Value);
        var metric = series.Instance is null ? counter.Metric : counter.OfOneCpu!;
        Add(series with { Metric = metric, Instance = null }, series.Instance ?? "", atMs, percent);
    }

    /// <summary>
    /// Without an id, as in a chart: vCenter knows hosts by their full name, and VMs mostly by a short one.
    /// </summary>
    private MachineRole RoleOf(string entity)
    {
        var id = _rows.Text(_entityId);
        if (id is "")
            return entity.Contains('.') ? MachineRole.PhysicalHost : MachineRole.VirtualMachine;
        if (id.Contains("VirtualMachine", StringComparison.OrdinalIgnoreCase))
            return MachineRole.VirtualMachine;
        return id.Contains("HostSystem", StringComparison.OrdinalIgnoreCase)
            ? MachineRole.PhysicalHost
            : MachineRole.Folder;
    }

    private void Add(Series series, string cpu, double atMs, double value)
    {
        if (!_values.TryGetValue((series, cpu), out var byTime))
        {
            byTime = [];
            _values[(series, cpu)] = byTime;
        }

        var (sum, count) = byTime.GetValueOrDefault(atMs);
        byTime[atMs] = (sum + value, count + 1);
        if (count == 0)
            _held++;
        else if (Math.Abs((sum / count) - value) < 1e-9)
            _repeated++;
        else
            _conflicting++;
        if (_held > MostValues)
            throw _file.Problem(
                $"it has more than the limit of {MostValues:#,0} values. Export a shorter period to each file."
            );
    }

    /// <summary>The vCPUs of a VM give their mean.</summary>
    private SeriesSet Collect()
    {
        var set = new SeriesSet();
        foreach (var cpus in _values.GroupBy(each => each.Key.Series, each => each.Value))
        {
            var points = set.Track(cpus.Key);
            var moments = cpus.SelectMany(byTime => byTime)
                .GroupBy(each => each.Key, each => each.Value.Sum / each.Value.Count);
            foreach (var moment in moments.OrderBy(moment => moment.Key))
                set.Add(points, moment.Key, moment.Average());
        }

        return set;
    }

    private IEnumerable<Finding> Findings(bool noneIsKnown)
    {
        if (noneIsKnown)
        {
            yield return Finding.Info(
                "unknown-counters",
                $"No MetricId of {_file.Path} is known here, "
                    + "so all are read under their own names and in their own units.",
                "Choose among them with --counter."
            );
        }

        if (_conflicting > 0)
        {
            var count = Say.Count(_conflicting, "row");
            yield return Finding.Warning(
                "same-time-values",
                $"{_file.Path}: {count} gave another value for a counter, "
                    + "machine and time that already had one. Each time counts once, with the mean of its values.",
                "A spreadsheet drops the seconds, and without Entity or Instance rows cannot be told apart. "
                    + "Import the file as Export-Csv wrote it."
            );
        }
        else if (_repeated > 0)
        {
            yield return Finding.Info(
                "rows-repeated",
                $"{_file.Path}: {Say.Count(_repeated, "row")} repeated an earlier one, and did not count again.",
                "That is usual after Export-Csv -Append."
            );
        }

        if (_intervals.Count > 1)
        {
            var intervals = NameList.Of(_intervals.Select(seconds => $"{seconds:0} s"));
            yield return Finding.Warning(
                "mixed-intervals",
                $"{_file.Path} has values for intervals of {intervals}. "
                    + "Each counts alike in a mean, so the periods with short intervals weigh more.",
                "Give Get-Stat either -Realtime or one -IntervalSecs."
            );
        }
    }
}
