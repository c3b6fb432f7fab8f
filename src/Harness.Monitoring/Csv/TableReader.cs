using System.Text;
using Harness.Monitoring.Importing;
using Harness.Protocol;
using static Harness.Monitoring.Csv.CsvText;

namespace Harness.Monitoring.Csv;

/// <summary>Finds the header of a small table in a CSV or a workbook, and reads the rows under it.</summary>
/// <param name="keyColumns">The header is the first line that names one of these.</param>
internal sealed class TableReader(string path, ImportOptions options, string[] keyColumns)
{
    private const long MostBytes = 500L << 20;

    /// <summary>Whether the user can give --column and --encoding for this file.</summary>
    public bool OffersOptions { get; init; }

    private Encoding Encoding => options.Encoding ?? Encoding.UTF8;

    private string WantedColumn =>
        keyColumns.Length == 0 ? "names of columns" : $"a column '{string.Join("' or '", keyColumns.Take(2))}'";

    public CsvTable Read()
    {
        try
        {
            if (new FileInfo(path).Length > MostBytes)
                throw new BadInputException($"{path}: the file is larger than the limit of {MostBytes >> 20} MB.");

            // Excel lets others read a file that it has open only if they let it write.
            using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
            return WorkbookFile.Read(file, path) is { } sheets ? FromWorkbook(sheets) : FromText(file);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or NotSupportedException)
        {
            throw new BadInputException($"{path}: the file cannot be read as CSV. {error.Message}");
        }
    }

    /// <summary>
    /// A single word is a title if a fuller header follows, and otherwise the header of a single column.
    /// </summary>
    private static bool HasSeveral(string[] names) => names.Count(name => name.Length > 0) > 1;

    private static bool IsData(string[] cells, string[] header) =>
        !cells.All(string.IsNullOrWhiteSpace) && !cells.SequenceEqual(header);

    private static bool IsTooWide(string[] cells, string[] header) =>
        cells.Skip(header.Length).Any(cell => !string.IsNullOrWhiteSpace(cell));

    private bool IsHeader(string[] names) =>
        keyColumns.Length == 0
            ? !names.All(string.IsNullOrWhiteSpace)
            : names.Any(name => keyColumns.Any(key => SameName(options.UsualName(name), key)));

    private CsvTable FromText(FileStream file)
    {
        using var text = new StreamReader(file, Encoding);
        CsvHeader? single = null;
        var head = new List<string>();
        for (var number = 1; number <= MostTitleLines && text.ReadLine() is { } line; number++)
        {
            head.Add(line);
            var header = Separators
                .Select(separator => new CsvHeader(number, separator, SplitLine(line, separator)))
                .Where(split => IsHeader(split.Names))
                .MaxBy(split => split.Names.Length);
            if (header is not null && HasSeveral(header.Names))
                return Table(header, ReadRows(text, header));

            single ??= header;
        }

        if (single is null)
        {
            var problem = $"{path}: none of the first {MostTitleLines} lines is a CSV header with {WantedColumn}.";
            throw new BadInputException($"{problem} {WhyNoHeader(head)}".TrimEnd());
        }

        using var below = new StringReader(string.Join('\n', File.ReadLines(path, Encoding).Skip(single.Line)));
        return Table(single, ReadRows(below, single));
    }

    /// <summary>The file's own text stays out of the message, because it may be a list of passwords.</summary>
    private string WhyNoHeader(List<string> head)
    {
        var text = string.Join('\n', head).TrimStart();
        var orGiveEncoding = OffersOptions ? ", or give --encoding utf-16" : "";
        return text switch
        {
            [] => "The file is empty.",
            _ when text.Contains('\0') =>
                $"It is not text, or it is UTF-16 without a byte order mark. Save it as CSV in UTF-8{orGiveEncoding}.",
            ['{' or '[', ..] => "It looks like JSON, which is not read here.",
            ['<', ..] => "It looks like XML or HTML, which is not read here.",
            _ when text.AsSpan().ContainsAny(Separators) => HowToRename(text.Contains(UnreadableText.Mark)),
            _ => "",
        };
    }

    private string HowToRename(bool isGarbled = false)
    {
        if (!OffersOptions)
            return "";

        var advice = $"If that column has another name, give it as --column THEIRS={keyColumns[0]}.";
        return isGarbled ? $"{advice} Some of its text is garbled, so give its --encoding too." : advice;
    }

    private List<CsvRow> ReadRows(TextReader text, CsvHeader header)
    {
        var rows = new List<CsvRow>();
        var linesAbove = header.Line;
        using var reader = Open(text, header.Separator);
        foreach (var row in reader)
        {
            var line = linesAbove + 1;
            var raw = row[..].ToStringsArray();
            linesAbove = line + row.Span.Count('\n');
            var hasOpenQuote = raw.Any(cell =>
                cell.AsSpan().ContainsAny('\r', '\n', header.Separator) && !IsQuoted(cell.Trim())
            );
            if (hasOpenQuote)
            {
                throw new BadInputException(
                    $"{path}:{line}: a quote is not closed. Put the cell in quotes, and double each quote inside it."
                );
            }

            var cells = Array.ConvertAll(raw, Unquote);
            if (IsTooWide(cells, header.Names))
            {
                throw new BadInputException(
                    $"{path}:{line}: the row has more cells than the header. "
                        + $"Put quotes around a value that holds '{header.Separator}'."
                );
            }

            if (IsData(cells, header.Names))
                rows.Add(new CsvRow(line, cells));
        }

        return rows;
    }

    private CsvTable FromWorkbook(IReadOnlyList<Worksheet> sheets)
    {
        if (sheets.Count == 0)
            throw new BadInputException($"{path}: the workbook is empty.");

        var fitting = sheets.Where(sheet => HeaderOf(sheet) is not null).ToList();
        if (fitting.Count > 1)
            throw WorkbookFile.Ambiguous(path, fitting.Select(sheet => sheet.Name), WantedColumn);
        if (fitting is not [var chosen])
        {
            var problem = $"{path}: no sheet has a header with {WantedColumn} in its first {MostTitleLines} rows.";
            var names = WorkbookFile.Names(sheets.Select(sheet => sheet.Name));
            throw new BadInputException($"{problem} Its sheets are {names}. {HowToRename()}".TrimEnd());
        }

        var header = HeaderOf(chosen)!;
        var rows = new List<CsvRow>();
        foreach (var row in chosen.Rows.Where(row => row.Number > header.Line))
        {
            var cells = row.Texts();
            if (IsTooWide(cells, header.Names))
            {
                throw new BadInputException(
                    $"{path}:{row.Number}: the row has a value to the right of the header. "
                        + "Give its column a name, or clear it."
                );
            }

            if (IsData(cells, header.Names))
                rows.Add(new CsvRow(row.Number, cells) { InSheet = row });
        }

        return Table(header, rows);
    }

    private CsvHeader? HeaderOf(Worksheet sheet)
    {
        var headers = sheet
            .Rows.TakeWhile(row => row.Number <= MostTitleLines)
            .Select(row => new CsvHeader(row.Number, ',', row.Texts()))
            .Where(header => IsHeader(header.Names))
            .ToList();
        return headers.Find(header => HasSeveral(header.Names)) ?? headers.FirstOrDefault();
    }

    private CsvTable Table(CsvHeader header, List<CsvRow> rows) =>
        new(path, header.Separator, Array.ConvertAll(header.Names, options.UsualName), rows, options);
}
