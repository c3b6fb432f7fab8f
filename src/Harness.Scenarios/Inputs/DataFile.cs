using Harness.Analysis;
using Harness.Control.Yaml;
using Harness.Logging;
using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Control.Inputs;

/// <summary>
/// A workload's <c>data</c> or <c>loop_data</c>. No message quotes a cell, since that may be a password.
/// </summary>
internal sealed class DataFile
{
    private const int MostRows = 100_000;
    private const int LongestCell = 10_000;
    private const char Unreadable = '\uFFFD';

    private readonly CsvTable _table;

    /// <param name="columns">
    /// The columns that the workload names. The header is the first line with one of them.
    /// </param>
    /// <param name="sessions">How many sessions each need a row.</param>
    public DataFile(string path, IReadOnlyList<string> columns, int sessions)
    {
        _table = Read(path, columns);
        var rows = _table.Rows.Count;
        if (rows > MostRows)
            throw new BadInputException($"{path}: it has {rows:#,0} rows, and the limit is {MostRows:#,0}.");
        RequireNoBlankRow(columns);
        if (rows < sessions)
        {
            var shortage = $"{Say.Count(rows, "row")} of data for {Say.Count(sessions, "session")}";
            throw new BadInputException(
                $"{path}: it has {shortage}, and each session needs its own. Add rows, or lower ramp.sessions."
            );
        }
    }

    public IEnumerable<string> ColumnNames => _table.ColumnNames.Where(name => name.Any(char.IsLetterOrDigit));

    public static bool IsPasswordColumn(string name) =>
        name.Contains("passwor", StringComparison.OrdinalIgnoreCase)
        || name.Trim().ToLowerInvariant() is "pass" or "pwd" or "passwd";

    public bool AreSameColumn(string one, string other) => ColumnOf(one) == ColumnOf(other);

    public List<string> Texts(string column)
    {
        var at = ColumnOf(column);
        return [.. _table.Rows.Select(row => CheckedText(row, column, row[at]))];
    }

    /// <summary>Each row's cells, by the names of their columns.</summary>
    public List<Dictionary<string, string>> Rows()
    {
        var columns = ColumnNames.Distinct().ToDictionary(name => name.Trim(), Texts);
        Dictionary<string, string> CellsOf(int row) =>
            columns.ToDictionary(column => column.Key, column => column.Value[row]);

        return [.. Enumerable.Range(0, _table.Rows.Count).Select(CellsOf)];
    }

    /// <summary>Spaces around a password are a part of it.</summary>
    public List<string> SecretTexts(string column, int sessions)
    {
        var at = ColumnOf(column);
        var rows = _table.Rows.Take(sessions).ToList();
        if (rows.Find(row => row[at].Length == 0) is { } empty)
            throw _table.Problem(empty, $"the column '{column}' is empty, and a secret cannot be.");
        var secrets = rows.ConvertAll(row => CheckedText(row, column, row.Exactly(at)));
        secrets.ForEach(Secrets.Add);
        return secrets;
    }

    private static CsvTable Read(string path, IReadOnlyList<string> columns)
    {
        if (!File.Exists(path))
            throw new BadInputException($"{path}: there is no such data file.");
        try
        {
            return CsvTable.Read(path, [.. columns]);
        }
        catch (BadInputException) when (columns.Count > 0)
        {
            // With every name mistyped no header is found, and the nearest column tells more than that.
            return CsvTable.Read(path);
        }
    }

    private void RequireNoBlankRow(IReadOnlyList<string> columns)
    {
        if (columns.Count == 0)
            return;
        var used = columns.Select(ColumnOf).ToList();
        var blank = _table.Rows.FirstOrDefault(row => used.TrueForAll(at => row[at].Length == 0));
        if (blank is not null)
            throw _table.Problem(
                blank,
                "the row is empty in each column that the workload uses. Fill it in, or remove it."
            );
    }

    private int ColumnOf(string name)
    {
        if (_table.Column(name) is { } column)
            return column;
        var nearest = Suggestions.Nearest(name, ColumnNames.Select(each => each.Trim().ToLowerInvariant()));
        var hint = nearest is null ? "Its first row must name that column." : $"Did you mean '{nearest}'?";
        throw new BadInputException($"{_table.Path}: it has no column '{name}', which the workload uses. {hint}");
    }

    private string CheckedText(CsvRow row, string column, string text)
    {
        if (text.Contains(Unreadable))
            throw _table.Problem(row, $"the column '{column}' has an unreadable character. Save the file as UTF-8.");
        if (text.Length > LongestCell)
            throw _table.Problem(row, $"the column '{column}' exceeds the limit of {LongestCell:#,0} characters.");
        return text;
    }
}
