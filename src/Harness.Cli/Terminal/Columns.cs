namespace Harness.Cli.Terminal;

internal static class Columns
{
    /// <summary>
    /// Plain lines that read the same in a terminal and in a pipe. A column with nothing under its head is left out.
    /// </summary>
    public static IEnumerable<string> Align(IReadOnlyList<string[]> rows)
    {
        var shown = Enumerable
            .Range(0, rows[0].Length)
            .Where(column => rows.Skip(1).Any(row => row[column].Length > 0))
            .Select(column => (Index: column, Width: rows.Max(row => row[column].Length)))
            .ToList();

        string Line(string[] row)
        {
            var cells = shown.Select(column => row[column.Index].PadRight(column.Width));
            return "  " + string.Join("  ", cells).TrimEnd();
        }

        return rows.Select(Line);
    }
}
