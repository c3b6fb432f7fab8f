using System.Text.RegularExpressions;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.ControlUp;

/// <summary>What one of ControlUp's files holds: a value for each machine, moment and measure, and the logons.</summary>
internal sealed partial class Snapshot
{
    private static readonly string[] Healthy = ["", "Ready", "Connected", "OK", "N/A"];

    private readonly Dictionary<(Series Series, double AtMs), (double Sum, int Count)> _values = [];
    private readonly string _path;
    private readonly View _view;
    private readonly TimeCells _times;
    private readonly TimeCells _logonTimes;
    private readonly Losses _losses;
    private readonly long _rows;
    private readonly bool _simulated;
    private readonly bool _lacksLogonTime;

    public Snapshot(ExportFile file, Omissions omissions)
    {
        var (view, header) = Layout.Of(file)!;
        using var rows = new CsvStream(file, header, linesAreRows: false);
        _path = file.Path;
        _view = view;
        _losses = rows.Losses;
        var stamp = Layout.TimeIn(Path.GetFileName(file.Path));
        var extracted = rows.Column(Layout.TimeColumn);
        var status = rows.Column("Status");
        var simulated = rows.Column("Simulated");
        var entity = rows.Column(view.Entity);
        var user = rows.Column(View.User);
        var process = view == View.Processes ? rows.Column(View.OwnName) : null;
        Fingerprint = file.Fingerprint($"{stamp:s}");

        var measures = view
            .Measures.Select(measure => (Measure: measure, Column: rows.Column(measure.Names) ?? -1, Picked: false))
            .Where(each => each.Column >= 0)
            .ToList();
        measures.AddRange([
            .. rows
                .Names.Select((name, i) => (Measure: new Measure(name), Column: i, Picked: true))
                .Where(each =>
                    file.Options.Picks(each.Measure.Metric) && !measures.Exists(known => known.Column == each.Column)
                ),
        ]);
        var sessions = view == View.Sessions ? new SessionColumns(rows) : null;
        var numbers = new NumberCells(
            file,
            rows,
            header.Separator,
            [.. measures.Select(each => each.Column), .. sessions?.Durations ?? []]
        );
        _times = new TimeCells(file, () => rows.Peek([extracted ?? 0], int.MaxValue));
        _logonTimes = new TimeCells(file, () => rows.Peek([sessions?.Time ?? 0], int.MaxValue))
        {
            Near = stamp is { } named ? _times.Place(named) : null,
        };

        var identifying = new[] { entity, user, process, status }.OfType<int>().Distinct().ToList();
        var unread = Enumerable
            .Range(0, rows.Names.Length)
            .Except(identifying)
            .Except(measures.Select(each => each.Column))
            .Except(sessions?.Durations ?? [])
            .Except(new[] { extracted, sessions?.Time, sessions?.Id, rows.Column("PID", "iPID") }.OfType<int>())
            .Where(column => rows.Names[column] is not "")
            .ToList();
        var totals = 0;

        while (rows.MoveNext())
        {
            if (TotalRow.LabelOf(rows, identifying) is { } label)
            {
                omissions.Total(label, file.Path, rows.Line);
                totals++;
                continue;
            }

            omissions.Columns(rows, unread);
            var moment = rows.Text(extracted) is [_, ..] cell
                ? (Layout.TimeIn(cell) is { } own ? _times.Place(own) : _times.Read(cell))
                : _logonTimes.Near;
            var name = Unguarded(rows.Text(entity)) is [_, ..] given ? given : null;
            _simulated |= rows.Text(simulated).Equals("true", StringComparison.OrdinalIgnoreCase);
            // The console and the listeners are sessions without a user.
            if (sessions is not null && rows.Text(user) is "" or "N/A")
                continue;
            if (name is null && view.Entity[0] == View.OwnName[0])
            {
                rows.Reject();
                continue;
            }

            var isReporting =
                Healthy.Contains(rows.Text(status), StringComparer.OrdinalIgnoreCase)
                || sessions is not null
                || process is not null;
            if (!isReporting)
                omissions.SilentMachine(name ?? "unnamed");
            foreach (var (measure, column, picked) in measures)
            {
                var value = numbers.Read(picked ? Suffix().Replace(rows.Text(column), "") : rows.Text(column), column);
                if (double.IsNaN(value) || (value == 0 && (!isReporting || measure.ZeroIsMissing)))
                    continue;
                if (!picked && !measure.IsPossible(value))
                {
                    rows.Losses.Cell(rows.Line, rows.Names[column]);
                    continue;
                }
                var role = measure.FromOutside ? MachineRole.VirtualMachine : view.Role;
                Add(
                    new Series(
                        name ?? "unnamed",
                        role,
                        measure.Metric,
                        rows.Names[column],
                        process is null ? null : rows.Text(process)
                    )
                    {
                        Picked = picked,
                    },
                    moment,
                    measure.Scale * value
                );
            }
            if (sessions is null)
                continue;
            var account = Unguarded(rows.Text(user));
            var logon = sessions.Read(account, name, numbers, _logonTimes, moment);
            if (logon is not null)
                Logons.Add(logon);
            if (sessions.HasDurations)
                omissions.Session(account, name, rows.Text(sessions.Id), isTimed: logon is not null);
        }
        _rows = rows.Rows - totals;
        _lacksLogonTime = Logons.Count > 0 && sessions!.Time is null;
    }

    public string Fingerprint { get; }

    public List<Logon> Logons { get; } = [];

    /// <summary>Processes with one name add up. Sessions on one machine are averaged.</summary>
    public IEnumerable<(Series Series, double AtMs, double Value)> Values =>
        _values.Select(each =>
            (
                each.Key.Series,
                each.Key.AtMs,
                each.Key.Series.Metric == Metrics.ProcessShare && _view == View.Processes
                    ? each.Value.Sum
                    : each.Value.Sum / each.Value.Count
            )
        );

    public Import AddTo(Import import) =>
        _losses.AddTo(
            import with
            {
                Rows = import.Rows + _rows,
                Simulated = import.Simulated || _simulated,
                From = new[] { import.From, _times.First ?? _logonTimes.First }.Min(),
                To = new[] { import.To, _times.Last ?? _logonTimes.Last }.Max(),
                Findings =
                [
                    .. import
                        .Findings.Concat(_times.Findings(import.Name))
                        .Concat(_logonTimes.Findings(import.Name))
                        .Concat(_lacksLogonTime ? [Untold(import)] : [])
                        .DistinctBy(finding => finding.Id),
                ],
            },
            _path
        );

    private static Finding Untold(Import import) =>
        Finding.Warning(
            "no-logon-time",
            $"{import.Name} has no column Logon Time, so two logons of one user with the same session id and duration count as one.",
            "Add that column to the export."
        );

    /// <summary>Our own export puts an apostrophe before text that a spreadsheet would run.</summary>
    private static string Unguarded(string text) => text is ['\'', '=' or '+' or '-' or '@', ..] ? text[1..] : text;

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
