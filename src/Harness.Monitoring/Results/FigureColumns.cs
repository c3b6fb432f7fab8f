using System.Text.RegularExpressions;
using Harness.Analysis.Comparisons;
using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Monitoring.Results;

/// <param name="Values">One for each row; null where it has none.</param>
internal sealed record FigureColumn(int Column, Figure Figure, double?[] Values);

/// <summary>The columns of a results CSV that hold figures, and those that are passed over.</summary>
internal sealed partial class FigureColumns
{
    private static readonly string[] Descriptive =
    [
        "configuration",
        "run",
        "valid",
        "simulated",
        "physical_hosts",
        "tool",
        "date",
        "started",
        "left_out",
        "note",
        "notes",
        "comment",
    ];

    private readonly CsvTable _table;
    private readonly List<int> _textColumns = [];

    public FigureColumns(CsvTable table, IReadOnlyDictionary<string, Direction> directions)
    {
        _table = table;
        for (var column = 0; column < table.Header.Count; column++)
            Add(column, directions);
        if (Figures.Count == 0)
        {
            throw new BadInputException(
                $"{table.Path}: beside 'configuration' and 'run' it needs a column of numbers, such as 'capacity'."
            );
        }

        if (Figures.GroupBy(each => each.Figure.Metric).FirstOrDefault(alike => alike.Count() > 1) is { } twice)
        {
            throw new BadInputException(
                $"{table.Path}: more than one column is named '{twice.Key}'. Remove or rename all but one."
            );
        }
    }

    public List<FigureColumn> Figures { get; } = [];

    /// <summary>The names of the columns that hold no numbers.</summary>
    public List<string> OfText { get; } = [];

    /// <summary>The columns that hold numbers, but whose name does not say of what.</summary>
    public List<string> Unnamed { get; } = [];

    /// <param name="index">The row's place among the table's rows.</param>
    public List<Reading> ReadingsOf(int index) =>
        [
            .. from each in Figures
            where each.Values[index] is not null
            let isLowerBound = AtLeast().IsMatch(_table.Rows[index][each.Column])
            select new Reading(each.Figure, each.Values[index]!.Value, isLowerBound),
        ];

    /// <summary>The cells of the text columns, by the columns' names.</summary>
    public Dictionary<string, string> TagsOf(CsvRow row) =>
        _textColumns
            .Where(column => row[column].Length > 0)
            .Select(column => (Name: TagPrefix().Replace(_table.Header[column].Trim(), ""), Text: row.Name(column)))
            .DistinctBy(tag => tag.Name)
            .ToDictionary(tag => tag.Name, tag => tag.Text);

    private static string Bare(string cell) =>
        NumberCells.NotMeasured().IsMatch(cell) ? "" : AtLeast().Replace(cell, "");

    private void Add(int column, IReadOnlyDictionary<string, Direction> directions)
    {
        var name = _table.Header[column];
        var metric = GivenFigure.Metric(name);
        var cells = _table.Rows.Select(row => Bare(row[column])).Where(cell => cell.Length > 0).ToList();
        if (cells.Count == 0 || Descriptive.Contains(metric))
            return;

        if (!cells.Exists(LikeNumber().IsMatch) || TagPrefix().IsMatch(name))
            AddText(column);
        else if (string.IsNullOrWhiteSpace(name) || metric == "time")
            Unnamed.Add(RowList.Column(_table, column));
        else
            Figures.Add(
                new FigureColumn(column, GivenFigure.Named(name, directions), _table.Numbers(column, bare: Bare))
            );
    }

    private void AddText(int column)
    {
        _textColumns.Add(column);
        OfText.Add(RowList.Column(_table, column));
    }

    /// <summary>Such a column is a tag even if it holds numbers, as a build does.</summary>
    [GeneratedRegex(@"^\s*tags\.", RegexOptions.IgnoreCase)]
    private static partial Regex TagPrefix();

    [GeneratedRegex(@"^(>=?|≥|at least)\s*", RegexOptions.IgnoreCase)]
    private static partial Regex AtLeast();

    /// <summary>
    /// A number with a unit is meant as a figure too, and must be refused rather than passed over. A date is not.
    /// </summary>
    [GeneratedRegex(@"^(?!\d+\.\d\d?\.\d)[+-]?[\d.,'’\s]+([eE][+-]?\d+|%|ms|s|users|sessions)?$")]
    private static partial Regex LikeNumber();
}
