using nietras.SeparatedValues;

namespace Harness.Monitoring.Csv;

/// <summary>Splits lines into cells, and compares names of columns, for files of any size.</summary>
internal static class CsvText
{
    public const int MostTitleLines = 50;

    public static readonly char[] Separators = [',', ';', '\t', '|'];

    /// <summary>A column's name without its letter case, spaces and punctuation.</summary>
    public static string Plain(string name) =>
        string.Concat(name.Where(char.IsLetterOrDigit).Select(char.ToLowerInvariant));

    public static bool SameName(string one, string other) => Plain(one) == Plain(other);

    /// <param name="quotes">Whether a quoted cell may hold a separator or a line break.</param>
    public static SepReader Open(TextReader text, char separator, bool quotes = true) =>
        Sep.New(separator)
            .Reader(options =>
                options with
                {
                    HasHeader = false,
                    DisableColCountCheck = true,
                    DisableQuotesParsing = !quotes,
                }
            )
            .From(text);

    public static string[] SplitLine(string line, char separator)
    {
        using var reader = Open(new StringReader(line), separator);
        return reader.MoveNext() ? Array.ConvertAll(reader.Current[..].ToStringsArray(), Unquote) : [];
    }

    public static bool IsQuoted(string cell) => cell is ['"', .., '"'];

    public static string Unquote(string cell)
    {
        var trimmed = cell.Trim();
        return IsQuoted(trimmed) ? trimmed[1..^1].Replace("\"\"", "\"", StringComparison.Ordinal) : cell;
    }
}
