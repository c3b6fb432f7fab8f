using Harness.Protocol;
using static Harness.Monitoring.Csv.CsvText;

namespace Harness.Monitoring.Csv;

/// <summary>A table as people save it: any usual separator, a title above the header, empty rows, names in any case.</summary>
public sealed class CsvTable
{
    private const long MostBytes = 500L << 20;

    private readonly List<CsvRow> _rows;

    private CsvTable(string path, char separator, IReadOnlyList<string> header, List<CsvRow> rows) =>
        (Path, Separator, Header, _rows) = (path, separator, header, rows);

    public string Path { get; }

    public IReadOnlyList<CsvRow> Rows => _rows;

    /// <summary>The columns' names, as the file has them.</summary>
    internal IReadOnlyList<string> Header { get; }

    internal char Separator { get; }

    /// <param name="keyColumns">The header is the first line that names one of these.</param>
    public static CsvTable Read(string path, params string[] keyColumns)
    {
        try
        {
            if (new FileInfo(path).Length > MostBytes)
                throw new BadInputException($"{path}: the file is larger than the limit of {MostBytes >> 20} MB.");
            using var text = File.OpenText(path);
            (char Separator, string[] Header, int Line)? lone = null;
            for (var number = 1; number <= MostTitleLines && text.ReadLine() is { } line; number++)
            {
                var (separator, header) = Separators
                    .Select(separator => (separator, Cells: SplitLine(line, separator)))
                    .Where(split => split.Cells.Any(name => keyColumns.Any(key => SameName(name, key))))
                    .DefaultIfEmpty()
                    .MaxBy(split => split.Cells?.Length);
                if (header?.Count(name => name.Length > 0) > 1)
                    return new CsvTable(path, separator, header, ReadRows(text, separator, header, path, number));
                lone ??= header is null ? null : (separator, header, number);
            }

            // A single word is a title if a fuller header follows, and otherwise the header of a single column.
            if (lone is var (only, names, at))
            {
                return new CsvTable(
                    path,
                    only,
                    names,
                    ReadRows(new StringReader(string.Join('\n', File.ReadLines(path).Skip(at))), only, names, path, at)
                );
            }
            // The file's own text stays out of the message, because it may be a list of passwords.
            throw new BadInputException(
                $"{path}: none of the first {MostTitleLines} lines is a CSV header with a column '{string.Join("' or '", keyColumns.Take(2))}'."
            );
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or NotSupportedException)
        {
            throw new BadInputException($"{path}: the file cannot be read as CSV. {error.Message}");
        }
    }

    /// <summary>The column with one of these names, whatever its letter case, spaces and underscores.</summary>
    public int? Column(params string[] names) =>
        Enumerable.Range(0, Header.Count).Where(i => names.Any(name => SameName(Header[i], name))).ToList() switch
        {
            [] => null,
            [var only] => only,
            _ => throw new BadInputException(
                $"{Path}: more than one column is named '{names[0]}'. Remove or rename all but one."
            ),
        };

    /// <summary>Whether a column of truth values says <paramref name="value"/> in this row.</summary>
    internal bool Says(CsvRow row, string name, bool value) =>
        Column(name) is { } column
        && (value ? "true|yes|1" : "false|no|0").Split('|').Contains(row[column], StringComparer.OrdinalIgnoreCase);

    internal CsvTable With(IEnumerable<CsvRow> rows) => new(Path, Separator, Header, [.. rows]);

    public BadInputException Problem(CsvRow row, string message) => new($"{Path}:{row.Line}: {message}");

    private static List<CsvRow> ReadRows(TextReader text, char separator, string[] header, string path, int linesAbove)
    {
        var rows = new List<CsvRow>();
        using var reader = Open(text, separator);
        foreach (var row in reader)
        {
            var (line, raw) = (linesAbove + 1, row[..].ToStringsArray());
            linesAbove = line + row.Span.Count('\n');
            if (raw.Any(cell => cell.AsSpan().ContainsAny('\r', '\n', separator) && !IsQuoted(cell.Trim())))
            {
                throw new BadInputException(
                    $"{path}:{line}: a quote is not closed. Put the cell in quotes, and double each quote inside it."
                );
            }

            var cells = Array.ConvertAll(raw, Unquote);
            if (cells.Skip(header.Length).Any(cell => !string.IsNullOrWhiteSpace(cell)))
            {
                throw new BadInputException(
                    $"{path}:{line}: the row has more cells than the header. Put quotes around a value that holds '{separator}'."
                );
            }

            if (!cells.All(string.IsNullOrWhiteSpace) && !cells.SequenceEqual(header))
                rows.Add(new CsvRow(line, cells));
        }
        return rows;
    }
}

public sealed class CsvRow(int line, string[] cells)
{
    public int Line => line;

    /// <summary>Without the spaces around it. A cell that the row lacks is empty.</summary>
    public string this[int column] => Exactly(column).Trim();

    public string Exactly(int column) => column < cells.Length ? cells[column] : "";
}
