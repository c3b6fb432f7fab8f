using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Results;
using Harness.Protocol;

namespace Harness.Monitoring;

/// <summary>
/// A row for each run and a column for each figure, as people keep Login VSI's or a benchmark's results.
/// </summary>
internal sealed class ResultsCsv
{
    private const int MostHosts = 10_000;

    private readonly CsvTable _table;
    private readonly FigureColumns _columns;
    private readonly int? _configuration;
    private readonly int? _run;
    private readonly int? _tool;
    private readonly int? _valid;
    private readonly int? _simulated;
    private readonly int? _date;
    private readonly double?[]? _hosts;

    /// <summary>Each run's date, by its line in the file. Null when the column cannot be read.</summary>
    private readonly Dictionary<int, DateTimeOffset>? _dates;

    private ResultsCsv(CsvTable table, IReadOnlyDictionary<string, Direction> directions)
    {
        _table = table;
        _columns = new FigureColumns(table, directions);
        _configuration = table.Column("configuration");
        _run = table.Column("run");
        _tool = table.Column("tool");
        _valid = table.Column("valid");
        _simulated = table.Column("simulated");
        _date = table.Column("date") ?? table.Column("started");
        _hosts = table.Column("physical_hosts") is { } hosts ? table.Numbers(hosts, whole: true) : null;
        _dates = _date is { } date ? ReadDates(table, date) : [];
    }

    public static Study Read(CsvTable all, IReadOnlyDictionary<string, Direction> directions)
    {
        var summaries = SummaryRows.Find(all);
        var table = all.With(all.Rows.Except(summaries));
        if (table.Rows.Count == 0)
            throw new BadInputException($"{table.Path}: there are no runs under the header.");
        return new ResultsCsv(table, directions).ToStudy(summaries);
    }

    private static Dictionary<int, DateTimeOffset>? ReadDates(CsvTable table, int column)
    {
        var dated = table.With(table.Rows.Where(row => row[column].Length > 0));
        return dated.Dates(column)?.Zip(dated.Rows).ToDictionary(pair => pair.Second.Line, pair => pair.First);
    }

    private Study ToStudy(List<CsvRow> summaries)
    {
        RequireNames();
        var runs = _table.Rows.Select(ReadRun).ToList();
        var groups = Enumerable
            .Range(0, runs.Count)
            .GroupBy(index => ConfigurationOf(_table.Rows[index]), StringComparer.OrdinalIgnoreCase)
            .ToList();
        var emptyCells = groups.SelectMany(group => EmptyCells([.. group.Where(index => runs[index].LeftOut is null)]));
        Finding?[] notes =
        [
            _table.EncodingWarning,
            ResultNotes.Summaries(summaries),
            ResultNotes.TextColumns(_columns.OfText),
            ResultNotes.UnnamedColumns(_columns.Unnamed),
            ResultNotes.EmptyCells([.. emptyCells]),
            _dates is null ? ResultNotes.UnreadDates(_table.Header[_date!.Value].Trim()) : null,
        ];
        var configurations = groups.ConvertAll(group => new Configuration(
            group.Key,
            [.. group.Select(index => runs[index])]
        ));
        return new Study(Path.GetFileNameWithoutExtension(_table.Path), configurations)
        {
            Notes = [.. notes.OfType<Finding>()],
        };
    }

    private void RequireNames()
    {
        var seen = new HashSet<string>(StringComparer.OrdinalIgnoreCase);
        foreach (var row in _table.Rows)
        {
            var configuration = ConfigurationOf(row);
            if (configuration.Length == 0 && _configuration is not null)
            {
                throw _table.Problem(
                    row,
                    "'configuration' is empty. Name it in every row; merged cells are saved only in their first."
                );
            }

            var isNew = seen.Add($"{configuration}\n{NameOf(row)}\n{Occasion(row)}");
            if (!isNew)
            {
                var garbled = row.HasUnreadableText ? " The name is garbled, so give the file's --encoding first." : "";
                throw _table.Problem(
                    row,
                    $"run '{NameOf(row)}' of '{configuration}' is listed twice. "
                        + $"Each row must be a run of its own.{garbled}"
                );
            }
        }
    }

    private string ConfigurationOf(CsvRow row) => Text(row, _configuration) ?? "";

    /// <summary>In a history, each date may number its runs from 1.</summary>
    private string? Occasion(CsvRow row) => _table.Options.IsHistory ? $"{Text(row, _date)}\n{Text(row, _tool)}" : null;

    private string NameOf(CsvRow row) => Text(row, _run) ?? $"line {row.Line}";

    private static string? Text(CsvRow row, int? column) =>
        column is { } at && row[at].Length > 0 ? row.Name(at) : null;

    private Replicate ReadRun(CsvRow row, int index)
    {
        var hosts = _hosts?[index];
        if (hosts is < 1 or > MostHosts || hosts % 1 > 0)
            throw _table.Problem(row, $"'physical_hosts' must be a whole number from 1 to {MostHosts:#,0}.");

        var given = _columns.ReadingsOf(index);
        return new Replicate(NameOf(row))
        {
            Given = given,
            PhysicalHosts = (int?)hosts,
            Tool = Text(row, _tool),
            Tags = _columns.TagsOf(row),
            Date = _dates is not null && _dates.TryGetValue(row.Line, out var date) ? date : null,
            Simulated = _table.YesOrNo(row, _simulated) == true,
            LeftOut = WhyLeftOut(row, given),
        };
    }

    private string? WhyLeftOut(CsvRow row, List<Reading> given)
    {
        if (_table.YesOrNo(row, _valid) == false)
            return "it is marked as not valid";
        return given.Count == 0 ? "it has no figures" : null;
    }

    /// <param name="indexes">The rows of one configuration, without those that are left out.</param>
    private IEnumerable<string> EmptyCells(List<int> indexes) =>
        from column in _columns.Figures
        where indexes.Exists(index => column.Values[index] is not null)
        from index in indexes
        where column.Values[index] is null
        select $"{RowList.Column(_table, column.Column)} in line {_table.Rows[index].Line}";
}
