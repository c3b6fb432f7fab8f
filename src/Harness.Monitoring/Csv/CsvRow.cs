namespace Harness.Monitoring.Csv;

public sealed class CsvRow(int line, string[] cells)
{
    /// <summary>In a workbook, the number of the row.</summary>
    public int Line => line;

    /// <summary>Present when it is a workbook's row.</summary>
    internal SheetRow? InSheet { get; init; }

    internal int FilledCells => cells.Count(cell => !string.IsNullOrWhiteSpace(cell));

    internal bool HasUnreadableText => Array.Exists(cells, cell => cell.Contains(UnreadableText.Mark));

    /// <summary>Without the spaces around it. A cell that the row lacks is empty.</summary>
    public string this[int column] => Exactly(column).Trim();

    public string Exactly(int column) => column < cells.Length ? cells[column] : "";

    /// <summary>
    /// For a cell by which rows are grouped. A pasted name often has a no-break space or a tab in place of a space.
    /// </summary>
    internal string Name(int column) =>
        string.Join(' ', Exactly(column).Split(default(char[]), StringSplitOptions.RemoveEmptyEntries));

    /// <summary>A workbook stores it as a number, so a point in it is the decimal mark.</summary>
    internal bool IsStoredNumber(int column) => column < cells.Length && InSheet?.Cells[column].IsNumber == true;
}
