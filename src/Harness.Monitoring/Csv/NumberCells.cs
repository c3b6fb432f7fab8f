using System.Globalization;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Csv;

/// <summary>
/// Reads numbers from a stream. A cell that can be read two ways goes by the decimal mark of the others.
/// </summary>
/// <param name="columns">All columns that hold numbers.</param>
internal sealed partial class NumberCells(
    ExportFile file,
    CsvStream rows,
    char separator,
    IReadOnlyCollection<int> columns
)
{
    private const int RowsOfEvidence = 2000;

    private char? _decimalMark;

    /// <returns>NaN for a cell that is blank or bad, which is counted.</returns>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public double Read(int column)
    {
        var cell = rows[column];

        // Most cells are plain numbers, and need no string. One like 1.234 must wait until the mark is known.
        var isClear = _decimalMark == '.' || cell.Length < 5 || cell[^4] != '.';
        if (isClear)
        {
            var isNumber = double.TryParse(cell, NumberStyles.Float, NumberFormatInfo.InvariantInfo, out var plain);
            if (isNumber && double.IsFinite(plain))
                return plain;
        }

        return Read(cell.ToString(), column);
    }

    /// <param name="text">The cell, or the part of it that is the number.</param>
    public double Read(string text, int column)
    {
        if (text.Length == 0 || NotMeasured().IsMatch(text))
        {
            rows.Losses.Blanks++;
            return double.NaN;
        }

        var cell = Bare(text);
        if (NumberText.Parse(cell, DecimalMarkFor(cell, column)) is { } value)
            return value;

        rows.Losses.Cell(rows.Line, rows.Names[column]);
        return double.NaN;
    }

    private static string Bare(string cell) => NumberText.Ungrouped(cell.TrimEnd('%', ' '));

    private char DecimalMarkFor(string cell, int column)
    {
        if (!NumberText.IsAmbiguous(cell))
            return NumberText.DecimalMarkOf(cell) ?? '.';

        _decimalMark ??= FindDecimalMark(cell, column);
        return _decimalMark.Value;
    }

    private char FindDecimalMark(string unclear, int column)
    {
        var shownByOthers = rows.Peek(columns, RowsOfEvidence)
            .Select(cell => NumberText.DecimalMarkOf(Bare(cell)))
            .FirstOrDefault(mark => mark is not null);
        if (shownByOthers is not null)
            return shownByOthers.Value;

        // The tools themselves never group thousands.
        var isAsToolWroteIt = separator == ',' || rows.IsQuoted;
        if (unclear.Contains('.') && isAsToolWroteIt)
            return '.';

        throw file.Problem(
            $"'{unclear}' in column '{rows.Names[column]}' may have a decimal mark or a thousands separator. "
                + "Import the file as the tool wrote it.",
            rows.Line
        );
    }

    [GeneratedRegex(@"^(-|#?n[/\\]?a|null|err)$", RegexOptions.IgnoreCase)]
    internal static partial Regex NotMeasured();
}
