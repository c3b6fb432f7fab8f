namespace Harness.Monitoring.Csv;

public sealed class CsvRow(int line, string[] cells)
{
    /// <summary>In a workbook, the number of the row.</summary>
    public int Line => line;

    /// <summary>Present when it is a workbook's row.</summary>
    internal SheetRow? InSheet { get; init; }

    internal bool HasUnreadableText => Array.Exists(cells, cell => cell.Contains(UnreadableText.Mark));

    /// <summary>Without the spaces around it. A cell that the row lacks is empty.</summary>
    public string this[int column] => Exactly(column).Trim();

    public string Exactly(int column) => column < cells.Length ? cells[column] : "";

    /// <summary>A workbook stores it as a number, so a point in it is the decimal mark.</summary>
    internal bool IsStoredNumber(int column) => column < cells.Length && InSheet?.Cells[column].IsNumber == true;
}
