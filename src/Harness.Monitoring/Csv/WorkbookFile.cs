using System.IO.Compression;
using ClosedXML.Excel;
using Harness.Protocol;

namespace Harness.Monitoring.Csv;

/// <summary>Reads the sheets of an .xlsx file, for every reader of CSV.</summary>
internal static class WorkbookFile
{
    /// <summary>A workbook is loaded whole. This is about two million cells.</summary>
    private const long MostUnpackedBytes = 100L << 20;

    /// <summary>Counting the empty ones to the left of a value.</summary>
    private const long MostCells = 20_000_000;

    /// <summary>A spreadsheet counts days from 1900, and this is in 1982.</summary>
    private const double EarliestDate = 30_000;

    private const int PercentFormat = 9;
    private const int PercentWithDecimalsFormat = 10;

    private static ReadOnlySpan<byte> ZipSignature => [0x50, 0x4B, 0x03, 0x04];

    private static ReadOnlySpan<byte> CompoundFileSignature => [0xD0, 0xCF, 0x11, 0xE0];

    /// <summary>Whether it is a workbook, or claims to be one.</summary>
    public static bool IsOne(FileStream file) =>
        file.CanSeek
        && (
            StartsWith(file, ZipSignature)
            || StartsWith(file, CompoundFileSignature)
            || file.Name.EndsWith(".xlsx", StringComparison.OrdinalIgnoreCase)
        );

    /// <returns>The sheets that hold something, or null when the file is to be read as text.</returns>
    public static IReadOnlyList<Worksheet>? Read(FileStream file, string path)
    {
        if (!IsOne(file))
            return null;
        if (StartsWith(file, CompoundFileSignature))
        {
            throw new BadInputException(
                $"{path}: this is an old .xls workbook, or one with a password. "
                    + "Save it as .xlsx without a password, or as CSV."
            );
        }

        try
        {
            RequireSmallWorkbook(file, path);
            using var workbook = new XLWorkbook(file);
            return
            [
                .. workbook.Worksheets.Select(sheet => ReadSheet(sheet, path)).Where(sheet => sheet.Rows.Count > 0),
            ];
        }
        // The library has no exception of its own for a damaged file, and throws whatever the damage leads to.
        catch (Exception error) when (error is not (BadInputException or OutOfMemoryException))
        {
            throw new BadInputException(
                $"{path}: the workbook is damaged or cut short. "
                    + "Copy it again, or open it in Excel and save it as .xlsx or CSV."
            );
        }
    }

    /// <param name="what">What each of the sheets holds.</param>
    public static BadInputException Ambiguous(string path, IEnumerable<string> sheets, string what) =>
        new($"{path}: the sheets {Names(sheets)} each hold {what}. Save the one that you mean as a file of its own.");

    public static string Names(IEnumerable<string> sheets) => string.Join(", ", sheets.Select(name => $"'{name}'"));

    private static bool StartsWith(FileStream file, ReadOnlySpan<byte> signature)
    {
        Span<byte> start = stackalloc byte[signature.Length];
        RandomAccess.Read(file.SafeFileHandle, start, 0);
        return start.SequenceEqual(signature);
    }

    private static void RequireSmallWorkbook(FileStream file, string path)
    {
        using var zip = new ZipArchive(file, ZipArchiveMode.Read, leaveOpen: true);
        if (zip.GetEntry("xl/workbook.xml") is null)
        {
            throw new BadInputException(
                $"{path}: this is a zip archive, or a document that is not an .xlsx workbook. "
                    + "Unpack it, or save it as .xlsx or CSV."
            );
        }

        if (zip.Entries.Sum(entry => entry.Length) > MostUnpackedBytes)
        {
            throw new BadInputException(
                $"{path}: the workbook unpacks to more than the limit of {MostUnpackedBytes >> 20} MB. "
                    + "Save the sheet as CSV."
            );
        }
    }

    private static Worksheet ReadSheet(IXLWorksheet sheet, string path)
    {
        var rows = new List<SheetRow>();
        var cellCount = 0L;
        var used = sheet.CellsUsed(XLCellsUsedOptions.Contents, cell => cell.HasFormula || !cell.CachedValue.IsBlank);
        foreach (var row in used.GroupBy(cell => cell.Address.RowNumber).OrderBy(row => row.Key))
        {
            var cells = new SheetCell[row.Max(cell => cell.Address.ColumnNumber)];
            cellCount += cells.Length;
            if (cellCount > MostCells)
            {
                throw new BadInputException(
                    $"{path}: the sheet '{sheet.Name}' has more than the limit of {MostCells:#,0} cells. "
                        + "Save it as CSV."
                );
            }

            Array.Fill(cells, new SheetCell(""));
            foreach (var cell in row)
                cells[cell.Address.ColumnNumber - 1] = ReadCell(cell);
            rows.Add(new SheetRow(row.Key, cells));
        }

        return new Worksheet(sheet.Name, rows);
    }

    /// <summary>A formula gives the value that was saved with it, and is never run.</summary>
    private static SheetCell ReadCell(IXLCell cell)
    {
        var value = cell.CachedValue;
        return value.Type switch
        {
            XLDataType.Blank => new SheetCell($"={cell.FormulaA1}"),
            XLDataType.Number when IsPercentage(cell) => new SheetCell($"{100 * value.GetNumber():G15}%", true),
            XLDataType.Number => new SheetCell($"{value.GetNumber():R}", true),
            XLDataType.DateTime or XLDataType.TimeSpan => ReadTime(value),
            _ => new SheetCell(value.ToString()),
        };
    }

    /// <summary>A spreadsheet that opens "25%" stores 0.25.</summary>
    private static bool IsPercentage(IXLCell cell)
    {
        var format = cell.Style.NumberFormat;
        var endsInSign = format.Format.EndsWith('%') && !format.Format.EndsWith(@"\%", StringComparison.Ordinal);
        return endsInSign || format.NumberFormatId is PercentFormat or PercentWithDecimalsFormat;
    }

    /// <summary>By its size and not its format: Excel shows a whole date with milliseconds as mm:ss.0.</summary>
    private static SheetCell ReadTime(XLCellValue value)
    {
        var days = value.GetUnifiedNumber();
        if (days >= EarliestDate)
            return new SheetCell($"{DateTime.FromOADate(days):yyyy-MM-dd HH:mm:ss.FFF}");

        var isSpan = days is >= 0 and < 1 || value.IsTimeSpan;
        return isSpan
            ? new SheetCell($"{TimeSpan.FromTicks((long)Math.Round(days * TimeSpan.TicksPerDay)):c}")
            : new SheetCell($"{days:R}", true);
    }
}
