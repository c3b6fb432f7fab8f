using System.Text;
using Harness.Analysis.Findings;
using Harness.Monitoring.Importing;
using Harness.Protocol;
using static Harness.Monitoring.Csv.CsvText;

namespace Harness.Monitoring.Csv;

/// <summary>A table as people save it: a workbook or any usual separator, a title above the header, empty rows, names in any case.</summary>
public sealed class CsvTable
{
    private readonly Encoding? _encoding;

    internal CsvTable(string path, char separator, IReadOnlyList<string> header, List<CsvRow> rows, Encoding? encoding)
    {
        Path = path;
        Separator = separator;
        Header = header;
        Rows = rows;
        _encoding = encoding;
    }

    public string Path { get; }

    public IReadOnlyList<CsvRow> Rows { get; }

    /// <summary>The columns' names, as the file has them or as the user renamed them.</summary>
    internal IReadOnlyList<string> Header { get; }

    internal char Separator { get; }

    /// <summary>Whether some of its bytes were no text in the encoding in which it was read.</summary>
    internal bool HasUnreadableText =>
        Header.Any(name => name.Contains(UnreadableText.Mark)) || Rows.Any(row => row.HasUnreadableText);

    /// <summary>Present when it has unreadable text. It names <c>--encoding</c>.</summary>
    internal Finding? EncodingWarning => HasUnreadableText ? UnreadableText.Warning(Path, _encoding) : null;

    /// <param name="keyColumns">The header is the first line that names one of these.</param>
    public static CsvTable Read(string path, params string[] keyColumns) => Read(path, new ImportOptions(), keyColumns);

    /// <param name="encoding">Of a file without a byte order mark. The default is UTF-8.</param>
    public static CsvTable Read(string path, Encoding? encoding, params string[] keyColumns) =>
        Read(path, new ImportOptions { Encoding = encoding }, keyColumns);

    /// <param name="options">Its encoding and its renamed columns apply.</param>
    internal static CsvTable Read(string path, ImportOptions options, params string[] keyColumns) =>
        new TableReader(path, options, keyColumns).Read();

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

    internal CsvTable With(IEnumerable<CsvRow> rows) => new(Path, Separator, Header, [.. rows], _encoding);

    public BadInputException Problem(CsvRow row, string message) => new($"{Path}:{row.Line}: {message}");
}
