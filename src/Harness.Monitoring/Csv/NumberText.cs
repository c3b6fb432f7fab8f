using System.Globalization;
using System.Text.RegularExpressions;

namespace Harness.Monitoring.Csv;

/// <summary>What one cell tells about its number.</summary>
internal static partial class NumberText
{
    public static string Ungrouped(string cell) => Grouping().Replace(cell, "");

    /// <summary>Whether its mark may be a decimal mark or a thousands separator, as in 1.234.</summary>
    public static bool IsAmbiguous(string cell) => Ambiguous().IsMatch(cell);

    public static string Shorten(string cell) => cell.Length > 40 ? cell[..40] + "..." : cell;

    /// <returns>Null when the cell does not show it.</returns>
    public static char? DecimalMarkOf(string cell)
    {
        var hasMark = cell.Contains('.') || cell.Contains(',');
        if (!hasMark || IsAmbiguous(cell))
            return null;
        if (WithPoint().IsMatch(cell))
            return '.';
        return WithComma().IsMatch(cell) ? ',' : null;
    }

    /// <param name="mark">The decimal mark.</param>
    public static double? Parse(string cell, char mark)
    {
        var spelling = mark == '.' ? WithPoint() : WithComma();
        if (!spelling.IsMatch(cell))
            return null;

        var withPoint = mark == '.' ? cell : cell.Replace(".", "").Replace(',', '.');
        var isNumber = double.TryParse(
            withPoint,
            NumberStyles.Float | NumberStyles.AllowThousands,
            null,
            out var value
        );
        return isNumber && double.IsFinite(value) ? value : null;
    }

    /// <summary>For a cell that never groups thousands, so that a comma in it is the decimal mark.</summary>
    public static double? ParseWithEitherMark(string cell) => Parse(cell, cell.Contains(',') ? ',' : '.');

    [GeneratedRegex(@"(?<=\d)[\s'’](?=\d{3}(?!\d))")]
    private static partial Regex Grouping();

    [GeneratedRegex(@"^[+-]?[1-9]\d{0,2}[.,]\d{3}$")]
    private static partial Regex Ambiguous();

    [GeneratedRegex(@"^[+-]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][+-]?\d+)?$")]
    private static partial Regex WithPoint();

    [GeneratedRegex(@"^[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][+-]?\d+)?$")]
    private static partial Regex WithComma();
}
