using ClosedXML.Excel;

namespace Harness.Reporting.Data.FarmWorkbook;

/// <summary>
/// The only kind of cell that becomes a formula. It is made of addresses and our own words, and never of a user's text.
/// </summary>
internal sealed record Formula(string Text, string Format = Grid.Whole);

/// <summary>A cell that the reader may change. It holds a value, or a formula for a default.</summary>
internal sealed record Input(object? Content, string Format = Grid.Whole);

/// <summary>A worksheet that is written from the top down.</summary>
internal sealed class Grid
{
    public const string Whole = "#,##0";
    public const string Decimals = "#,##0.00";
    public const string Percent = "0.0%";

    private const int FirstColumnWidth = 30;
    private const int ColumnWidth = 16;
    private const int StyledColumns = 26;

    private readonly IXLWorksheet _sheet;
    private int _nextRow = 1;

    public Grid(XLWorkbook workbook, string name, string title, bool simulated)
    {
        _sheet = workbook.AddWorksheet(name);
        _sheet.Columns(2, StyledColumns).Width = ColumnWidth;
        _sheet.Column(1).Width = FirstColumnWidth;
        _sheet.ShowGridLines = false;
        _sheet.PageSetup.PageOrientation = XLPageOrientation.Landscape;
        _sheet.PageSetup.FitToPages(1, 0);
        var font = Add(simulated ? $"{title} (simulated)" : title).Cell(1).Style.Font;
        font.Bold = true;
        font.FontSize = 14;
    }

    /// <summary>The row that is added next, for formulas that refer to their own row.</summary>
    public GridRow Next => new(_sheet, _nextRow);

    public GridRow Add(params object?[] cells)
    {
        var row = new GridRow(_sheet, _nextRow++);
        for (var column = 1; column <= cells.Length; column++)
            Put(row.Cell(column), cells[column - 1]);
        return row;
    }

    /// <summary>Text that wraps across the sheet.</summary>
    public void Note(string text)
    {
        const int Columns = 7;
        const int LettersPerLine = 115;
        const int LineHeight = 15;
        const int HighestRow = 400;
        var row = Add(text);
        var cells = _sheet.Range(row.Cell(1), row.Cell(Columns)).Merge();
        cells.Style.Alignment.WrapText = true;
        cells.Style.Alignment.Vertical = XLAlignmentVerticalValues.Top;
        _sheet.Row(row.Number).Height = Math.Min(HighestRow, LineHeight * (1 + (text.Length / LettersPerLine)));
    }

    /// <param name="textColumns">How many, from the left, hold words.</param>
    public void BeginTable(string title, int textColumns, params string[] head)
    {
        const int HeadHeight = 32;
        _nextRow++;
        Add(title).Cell(1).Style.Font.Bold = true;
        var row = Add([.. head]);
        _sheet.Row(row.Number).Height = HeadHeight;
        for (var column = 1; column <= head.Length; column++)
        {
            var style = row.Cell(column).Style;
            style.Font.Bold = true;
            style.Fill.BackgroundColor = XLColor.FromHtml("#e8edf3");
            style.Alignment.WrapText = true;
            if (column > textColumns)
                style.Alignment.Horizontal = XLAlignmentHorizontalValues.Right;
        }
    }

    public void Select() => _sheet.SetTabActive().SetTabSelected();

    private static void Put(IXLCell cell, object? content)
    {
        switch (content)
        {
            case Input input:
                Put(cell, input.Content);
                SetFormat(cell, input.Format);
                cell.Style.Fill.BackgroundColor = XLColor.FromHtml("#fff6d6");
                break;
            case Formula formula:
                cell.FormulaA1 = formula.Text;
                SetFormat(cell, formula.Format);
                break;
            default:
                cell.Value = Workbook.Value(content);
                break;
        }
    }

    private static void SetFormat(IXLCell cell, string format)
    {
        cell.Style.NumberFormat.Format = format;
        cell.Style.Alignment.Horizontal = XLAlignmentHorizontalValues.Right;
    }
}

/// <summary>A row of a worksheet. Its columns count from 1.</summary>
internal sealed record GridRow(IXLWorksheet Sheet, int Number)
{
    /// <summary>The address of a cell, for a formula on any sheet.</summary>
    public string this[int column] => $"{Sheet.Name}!{Local(column)}";

    /// <summary>The address of a cell, for a formula on the same sheet.</summary>
    public string Local(int column) => $"{XLHelper.GetColumnLetterFromNumber(column)}{Number}";

    public IXLCell Cell(int column) => Sheet.Cell(Number, column);

    /// <summary>The range of one column, over rows that follow each other.</summary>
    public static string Range(IReadOnlyList<GridRow> rows, int column) =>
        $"{rows[0][column]}:{rows[^1].Local(column)}";
}
