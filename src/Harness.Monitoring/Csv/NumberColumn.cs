using Harness.Protocol;
using static Harness.Monitoring.Csv.NumberText;

namespace Harness.Monitoring.Csv;

/// <summary>
/// Reads a column of numbers. Its cells together decide whether a comma or a point is the decimal mark.
/// </summary>
internal static class NumberColumn
{
    /// <param name="whole">The column holds counts, so a mark that only some cells have groups thousands.</param>
    /// <param name="bare">Takes off what a cell may have beside its number.</param>
    /// <returns>A value for each row; null for an empty cell.</returns>
    public static double?[] Numbers(
        this CsvTable table,
        int column,
        bool whole = false,
        Func<string, string>? bare = null
    )
    {
        var cells = table.Rows.Select(row => Ungrouped(bare?.Invoke(row[column]) ?? row[column])).ToArray();
        var mark = MarkOf(table, column, cells, whole);
        var values = new double?[cells.Length];
        for (var i = 0; i < cells.Length; i++)
        {
            if (cells[i].Length == 0)
                continue;

            var row = table.Rows[i];
            values[i] = Parse(cells[i], row.IsStoredNumber(column) ? '.' : mark)
                ?? throw NoNumber(table, row, column, cells[i], mark);
        }

        return values;
    }

    /// <summary>The decimal mark of the cells that are text.</summary>
    private static char MarkOf(CsvTable table, int column, string[] cells, bool whole)
    {
        var typed = Enumerable.Range(0, cells.Length).Where(i => !table.Rows[i].IsStoredNumber(column));
        if (typed.Select(i => DecimalMarkOf(cells[i])).FirstOrDefault(found => found is not null) is { } shown)
            return shown;

        var unclear = typed.FirstOrDefault(i => IsAmbiguous(cells[i]), -1);
        if (unclear < 0)
            return '.';

        var usesComma = cells[unclear].Contains(',');
        if (table.Separator == ',' && !usesComma)
            return '.';
        if (whole && cells.Any(cell => cell.Length > 0 && !IsAmbiguous(cell)))
            return usesComma ? '.' : ',';
        throw table.Problem(
            table.Rows[unclear],
            $"'{cells[unclear]}' in column '{table.Header[column]}' may have a decimal mark or a thousands separator. "
                + "Save the file without thousands separators, and with two or four decimals."
        );
    }

    private static BadInputException NoNumber(CsvTable table, CsvRow row, int column, string cell, char mark)
    {
        var hasOtherMark = Parse(cell, mark == ',' ? '.' : ',') is not null;
        var ending = hasOtherMark ? $" like the column's others, whose decimal mark is '{mark}'." : ".";
        return table.Problem(
            row,
            $"'{Shorten(row[column])}' in column '{table.Header[column]}' is not a number{ending}"
        );
    }
}
