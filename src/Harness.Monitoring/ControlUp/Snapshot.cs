using System.Text.RegularExpressions;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.ControlUp;

/// <param name="AtMs">NaN when the file does not say when it was taken.</param>
internal readonly record struct SnapshotValue(Series Series, double AtMs, double Value);

/// <summary>
/// What one of ControlUp's files holds: a value for each machine, moment and measure, and the logons.
/// </summary>
internal sealed partial class Snapshot
{
    private static readonly string[] Healthy = ["", "Ready", "Connected", "OK", "N/A"];

    private readonly Dictionary<(Series Series, double AtMs), (double Sum, int Count)> _values = [];
    private readonly string _path;
    private readonly View _view;
    private readonly CsvStream _rows;
    private readonly LeftOutData _leftOut;
    private readonly SnapshotColumns _columns;
    private readonly NumberCells _numbers;
    private readonly TimeCells _times;
    private readonly TimeCells _logonTimes;
    private long _totalRows;
    private bool _simulated;

    public Snapshot(ExportFile file, LeftOutData leftOut)
    {
        var (view, header) = Layout.Of(file)!;
        using var rows = new CsvStream(file, header, linesAreRows: false);
        _path = file.Path;
        _view = view;
        _rows = rows;
        _leftOut = leftOut;
        _columns = new SnapshotColumns(view, rows, file.Options);
        _numbers = new NumberCells(file, rows, header.Separator, _columns.Numeric);

        var timeInName = Layout.TimeIn(Path.GetFileName(file.Path));
        Fingerprint = file.Fingerprint($"{timeInName:s}");
        _times = new TimeCells(file, () => rows.Peek([_columns.Extracted ?? 0], int.MaxValue));
        _logonTimes = new TimeCells(file, () => rows.Peek([_columns.Sessions?.Time ?? 0], int.MaxValue))
        {
            Near = timeInName is null ? null : _times.ToUtc(timeInName.Value),
        };

        while (rows.MoveNext())
            ReadRow();
    }

    public string Fingerprint { get; }

    public List<Logon> Logons { get; } = [];

    /// <summary>Processes with one name add up. Sessions on one machine are averaged.</summary>
    public IEnumerable<SnapshotValue> Values
    {
        get
        {
            foreach (var ((series, atMs), (sum, count)) in _values)
            {
                var addsUp = series.Metric == Metrics.ProcessShare && _view == View.Processes;
                yield return new SnapshotValue(series, atMs, addsUp ? sum : sum / count);
            }
        }
    }

    public Import AddTo(Import import)
    {
        List<Finding> findings =
        [
            .. import.Findings,
            .. _times.Findings(import.Name),
            .. _logonTimes.Findings(import.Name),
        ];
        if (Logons.Count > 0 && _columns.Sessions!.Time is null)
            findings.Add(NoLogonTime(import));

        var withSnapshot = import with
        {
            Rows = import.Rows + _rows.Rows - _totalRows,
            Simulated = import.Simulated || _simulated,
            From = new[] { import.From, _times.First ?? _logonTimes.First }.Min(),
            To = new[] { import.To, _times.Last ?? _logonTimes.Last }.Max(),
            Findings = [.. findings.DistinctBy(finding => finding.Id)],
        };
        return _rows.Losses.AddTo(withSnapshot, _path);
    }

    private static Finding NoLogonTime(Import import) =>
        Finding.Warning(
            "no-logon-time",
            $"{import.Name} has no column Logon Time, "
                + "so two logons of one user with the same session id and duration count as one.",
            "Add that column to the export."
        );

    /// <summary>Our own export puts an apostrophe before text that a spreadsheet would run.</summary>
    private static string WithoutApostrophe(string text) =>
        text is ['\'', '=' or '+' or '-' or '@', ..] ? text[1..] : text;

    private void ReadRow()
    {
        if (TotalRow.LabelOf(_rows, _columns.Identifying) is { } label)
        {
            _leftOut.Total(label, _path, _rows.Line);
            _totalRows++;
            return;
        }

        _leftOut.Columns(_rows, _columns.Unread);
        _simulated |= _rows.Text(_columns.Simulated).Equals("true", StringComparison.OrdinalIgnoreCase);
        var moment = MomentOfRow();

        // The console and the listeners are sessions without a user.
        if (_columns.Sessions is not null && _rows.Text(_columns.User) is "" or "N/A")
            return;

        var name = WithoutApostrophe(_rows.Text(_columns.Entity));
        var machine = name is "" ? null : name;
        var needsName = _view.Entity[0] == View.OwnName[0];
        if (machine is null && needsName)
        {
            _rows.Reject();
            return;
        }

        ReadMeasures(machine ?? "unnamed", moment);
        if (_columns.Sessions is { } sessions)
            ReadLogon(sessions, machine, moment);
    }

    /// <summary>A merged export has it in a column. Otherwise it is the time in the file's name.</summary>
    private DateTimeOffset? MomentOfRow()
    {
        var cell = _rows.Text(_columns.Extracted);
        if (cell is "")
            return _logonTimes.Near;
        return Layout.TimeIn(cell) is { } time ? _times.ToUtc(time) : _times.Read(cell);
    }

    private void ReadMeasures(string machine, DateTimeOffset? moment)
    {
        var isStatusOfMachine = _columns.Sessions is null && _columns.Process is null;
        var isSilent =
            isStatusOfMachine && !Healthy.Contains(_rows.Text(_columns.Status), StringComparer.OrdinalIgnoreCase);
        if (isSilent)
            _leftOut.SilentMachine(machine);

        var process = _columns.Process is null ? null : _rows.Text(_columns.Process);
        foreach (var (measure, column, isAskedFor) in _columns.Measures)
        {
            var cell = _rows.Text(column);
            var value = _numbers.Read(isAskedFor ? Suffix().Replace(cell, "") : cell, column);
            var isFalseZero = value == 0 && (isSilent || measure.ZeroIsMissing);
            if (double.IsNaN(value) || isFalseZero)
                continue;
            if (!isAskedFor && !measure.IsPossible(value))
            {
                _rows.Losses.Cell(_rows.Line, _rows.Names[column]);
                continue;
            }

            var role = measure.FromOutside ? MachineRole.VirtualMachine : _view.Role;
            var series = new Series(machine, role, measure.Metric, _rows.Names[column], process)
            {
                Picked = isAskedFor,
            };
            Add(series, moment, measure.Scale * value);
        }
    }

    private void ReadLogon(SessionColumns sessions, string? machine, DateTimeOffset? moment)
    {
        var account = WithoutApostrophe(_rows.Text(_columns.User));
        var logon = sessions.Read(account, machine, _numbers, _logonTimes, moment);
        if (logon is not null)
            Logons.Add(logon);
        if (sessions.HasDurations)
            _leftOut.Session(account, machine, _rows.Text(sessions.Id), isTimed: logon is not null);
    }

    private void Add(Series series, DateTimeOffset? moment, double value)
    {
        var key = (series, TimeCells.Ms(moment));
        var (sum, count) = _values.GetValueOrDefault(key);
        _values[key] = (sum + value, count + 1);
    }

    /// <summary>As in "8 (GB)".</summary>
    [GeneratedRegex(@" *\([^)]*\)$")]
    private static partial Regex Suffix();
}
