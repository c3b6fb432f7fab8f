using ClosedXML.Excel;
using Harness.Analysis.Farms;
using Harness.Protocol;
using Harness.Protocol.Files;
using Harness.Reporting.Data.FarmWorkbook;

namespace Harness.Reporting.Data;

internal static class Workbook
{
    private const int ColumnWidth = 20;

    /// <summary>Excel's limit, less the row of headings.</summary>
    private const int MostRows = 1_048_575;

    /// <summary>A little under Excel's limit for a cell.</summary>
    private const int LongestText = 32_000;

    public static void Write(IReadOnlyList<Sheet> sheets, FarmDesign? farm, string file)
    {
        if (sheets.FirstOrDefault(sheet => sheet.Rows.Skip(MostRows).Any()) is { } tooLong)
        {
            throw new BadInputException(
                $"There are more {tooLong.Name} than the {MostRows:#,0} rows that a worksheet holds. "
                    + "Use --format csv, or --no-raw-data."
            );
        }

        using var workbook = new XLWorkbook();
        foreach (var sheet in sheets)
            Fill(workbook.AddWorksheet(sheet.Name), sheet);
        if (farm is not null)
            new FarmSheets(workbook, farm).Write();

        // ClosedXML reads back what it has written, which a draft or a pipe does not allow.
        using var packed = new MemoryStream();
        // With their results stored, the formulas also show in a preview, and in Excel's protected view.
        workbook.SaveAs(packed, new SaveOptions { EvaluateFormulasBeforeSaving = true });
        WholeFile.WriteAll([new FileContent(file, packed.WriteTo)]);
    }

    /// <summary>Text is stored as text, so it is never a formula, however it starts.</summary>
    public static XLCellValue Value(object? cell) =>
        cell switch
        {
            null => Blank.Value,
            string text => Quoted(text.Length > LongestText ? text[..LongestText] : text),
            bool truth => truth,
            DateTimeOffset time => time.UtcDateTime,
            _ => Convert.ToDouble(cell),
        };

    private static void Fill(IXLWorksheet page, Sheet sheet)
    {
        var row = 1;
        foreach (var cells in sheet.Rows.Prepend([.. sheet.Head]))
        {
            for (var column = 0; column < cells.Length; column++)
                page.Cell(row, column + 1).Value = Value(cells[column]);
            row++;
        }

        page.Row(1).Style.Font.Bold = true;
        page.SheetView.FreezeRows(1);
        page.Columns(1, sheet.Head.Count).Width = ColumnWidth;
    }

    /// <summary>
    /// ClosedXML turns a first apostrophe into the mark that keeps a cell text, also after someone edits it.
    /// </summary>
    private static string Quoted(string text) => text is ['=' or '+' or '-' or '@' or '\'', ..] ? $"'{text}" : text;
}
