using System.Text;
using Harness.Analysis.Findings;
using Harness.Monitoring.Importing;
using Harness.Protocol;
using static Harness.Monitoring.Csv.CsvText;

namespace Harness.Monitoring.Csv;

/// <summary>
/// A table as people save it: a workbook or any usual separator, a title above the header, empty rows, names in any
/// case.
/// </summary>
public sealed class CsvTable
{
    private static readonly string[] TrueWords = ["true", "yes", "y", "1"];
    private static readonly string[] FalseWords = ["false", "no", "n", "0"];

    internal CsvTable(
        string path,
        char separator,
        IReadOnlyList<string> header,
        List<CsvRow> rows,
        ImportOptions options
    )
    {
        Path = path;
        Separator = separator;
        Header = header;
        Rows = rows;
        Options = options;
    }

    public string Path { get; }

    public IReadOnlyList<CsvRow> Rows { get; }

    /// <summary>The columns' names, as the file has them or as the user renamed them.</summary>
    internal IReadOnlyList<string> Header { get; }

    public IEnumerable<string> ColumnNames => Header;

    internal char Separator { get; }

    internal ImportOptions Options { get; }

    /// <summary>Whether some of its bytes were no text in the encoding in which it was read.</summary>
    internal bool HasUnreadableText =>
        Header.Any(name => name.Contains(UnreadableText.Mark)) || Rows.Any(row => row.HasUnreadableText);

    /// <summary>Present when it has unreadable text. It names <c>--encoding</c>.</summary>
    internal Finding? EncodingWarning => HasUnreadableText ? UnreadableText.Warning(Path, Options.Encoding) : null;

    /// <param name="keyColumns">
    /// The header is the first line that names one of these. Without any, it is the first that has several names.
    /// </param>
    public static CsvTable Read(string path, params string[] keyColumns) => Read(path, encoding: null, keyColumns);

    /// <param name="encoding">Of a file without a byte order mark. The default is UTF-8.</param>
    public static CsvTable Read(string path, Encoding? encoding, params string[] keyColumns) =>
        new TableReader(path, new ImportOptions { Encoding = encoding }, keyColumns).Read();

    /// <param name="options">From the command line: its encoding, renamed columns and order of dates apply.</param>
    internal static CsvTable Read(string path, ImportOptions options, params string[] keyColumns) =>
        new TableReader(path, options, keyColumns) { OffersOptions = true }.Read();

    /// <summary>The column with one of these names, whatever its letter case, spaces and underscores.</summary>
    public int? Column(params string[] names)
    {
        bool IsWanted(int column) => names.Any(name => SameName(Header[column], name));

        var found = Enumerable.Range(0, Header.Count).Where(IsWanted).ToList();
        if (found.Count > 1)
        {
            throw new BadInputException(
                $"{Path}: more than one column is named '{names[0]}'. Remove or rename all but one."
            );
        }

        return found.Count == 1 ? found[0] : null;
    }

    /// <summary>
    /// A word that is not known is refused: a spreadsheet translates FALSE, and that must not pass for true.
    /// </summary>
    /// <returns>Null for an empty cell, and without the column.</returns>
    internal bool? YesOrNo(CsvRow row, int? column)
    {
        if (column is not { } at || row[at].Length == 0)
            return null;
        if (TrueWords.Contains(row[at], StringComparer.OrdinalIgnoreCase))
            return true;
        if (FalseWords.Contains(row[at], StringComparer.OrdinalIgnoreCase))
            return false;
        throw Problem(
            row,
            $"'{NumberText.Shorten(row[at])}' in column '{Header[at]}' must be yes or no, or true or false."
        );
    }

    internal CsvTable With(IEnumerable<CsvRow> rows) => new(Path, Separator, Header, [.. rows], Options);

    public BadInputException Problem(CsvRow row, string message) => new($"{Path}:{row.Line}: {message}");
}
