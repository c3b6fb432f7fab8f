using System.Globalization;
using System.Text.RegularExpressions;

namespace Harness.Monitoring.Csv;

/// <summary>What one cell tells about its number.</summary>
internal static partial class NumberText
{
    public static string Ungrouped(string cell) => Grouping().Replace(cell, "");

    /// <summary>As 1.234 is.</summary>
    public static bool IsAmbiguous(string cell) => Ambiguous().IsMatch(cell);

    public static string Shorten(string cell) => cell.Length > 40 ? cell[..40] + "..." : cell;

    public static char? DecimalMarkOf(string cell) =>
        Ambiguous().IsMatch(cell) ? null
        : WithPoint().IsMatch(cell) && (cell.Contains('.') || cell.Contains(',')) ? '.'
        : WithComma().IsMatch(cell) && (cell.Contains('.') || cell.Contains(',')) ? ','
        : null;

    public static double? Parse(string cell, char mark) =>
        (mark == '.' ? WithPoint() : WithComma()).IsMatch(cell)
        && double.TryParse(
            mark == '.' ? cell : cell.Replace(".", "").Replace(',', '.'),
            NumberStyles.Float | NumberStyles.AllowThousands,
            null,
            out var value
        )
        && double.IsFinite(value)
            ? value
            : null;

    [GeneratedRegex(@"(?<=\d)[\s'’](?=\d{3}(?!\d))")]
    private static partial Regex Grouping();

    [GeneratedRegex(@"^[+-]?[1-9]\d{0,2}[.,]\d{3}$")]
    private static partial Regex Ambiguous();

    [GeneratedRegex(@"^[+-]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][+-]?\d+)?$")]
    private static partial Regex WithPoint();

    [GeneratedRegex(@"^[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][+-]?\d+)?$")]
    private static partial Regex WithComma();
}
