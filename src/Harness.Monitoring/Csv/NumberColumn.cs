using static Harness.Monitoring.Csv.NumberText;

namespace Harness.Monitoring.Csv;

/// <summary>Reads a column of numbers. Its cells together decide whether a comma or a point is the decimal mark.</summary>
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
        var mark = cells.Select(DecimalMarkOf).FirstOrDefault(found => found is not null);
        if (mark is null && Array.FindIndex(cells, IsAmbiguous) is >= 0 and var unclear)
        {
            var usesComma = cells[unclear].Contains(',');
            mark =
                table.Separator == ',' && !usesComma ? '.'
                : whole && cells.Any(cell => cell.Length > 0 && !IsAmbiguous(cell)) ? (usesComma ? '.' : ',')
                : throw table.Problem(
                    table.Rows[unclear],
                    $"'{cells[unclear]}' in column '{table.Header[column]}' may have a decimal mark or a thousands separator. "
                        + "Save the file without thousands separators, and with other than three decimals."
                );
        }
        return
        [
            .. cells.Select(
                (cell, i) =>
                    cell.Length == 0
                        ? (double?)null
                        : Parse(cell, mark ?? '.')
                            ?? throw table.Problem(
                                table.Rows[i],
                                $"'{Shorten(table.Rows[i][column])}' in column '{table.Header[column]}' is not a number"
                                    + (
                                        Parse(cell, mark == ',' ? '.' : ',') is null
                                            ? "."
                                            : $" like the column's others, whose decimal mark is '{mark}'."
                                    )
                            )
            ),
        ];
    }
}
