using Harness.Monitoring.Csv;

namespace Harness.Monitoring.ControlUp;

/// <summary>A row that sums up the others, as people add in a spreadsheet.</summary>
internal static class TotalRow
{
    private const int FirstColumn = 0;

    /// <summary>In lower case, without spaces or punctuation.</summary>
    private static readonly HashSet<string> Labels =
    [
        "total",
        "totals",
        "grandtotal",
        "subtotal",
        "sum",
        "average",
        "avg",
        "mean",
        "summe",
        "gesamt",
        "gesamtergebnis",
        "ergebnis",
        "mittelwert",
        "durchschnitt",
        "totalgénéral",
        "somme",
        "moyenne",
        "totaal",
        "eindtotaal",
        "gemiddelde",
        "totale",
        "totalgeneral",
        "suma",
        "promedio",
        "totalt",
        "summa",
        "итого",
        "итог",
        "合計",
        "合计",
        "합계",
    ];

    /// <param name="identifying">
    /// The columns that say what a row is about. A total row fills at most one of them. A machine that is
    /// really named Total also fills others.
    /// </param>
    /// <returns>Null for an ordinary row.</returns>
    public static string? LabelOf(CsvStream currentRow, IReadOnlyList<int> identifying)
    {
        var filled = identifying.Where(column => !currentRow[column].IsEmpty).ToList();
        if (filled.Count > 1)
            return null;

        // People also type the label at the start of the row, whatever that column holds.
        var labelColumn = filled.Count == 1 ? filled[0] : FirstColumn;
        var label = currentRow.Text(labelColumn);
        return Labels.Contains(CsvText.Plain(label)) ? label : null;
    }
}
