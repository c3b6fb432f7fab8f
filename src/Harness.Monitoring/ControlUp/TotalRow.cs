using Harness.Monitoring.Csv;

namespace Harness.Monitoring.ControlUp;

/// <summary>A row that sums up the others, as people add in a spreadsheet.</summary>
internal static class TotalRow
{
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
    /// The columns that say what a row is about. A machine that is really named Total fills several.
    /// </param>
    /// <returns>Null for an ordinary row.</returns>
    public static string? LabelOf(CsvStream rows, IReadOnlyList<int> identifying)
    {
        var filled = identifying.Where(column => !rows[column].IsEmpty).ToList();
        if (filled.Count > 1)
            return null;

        var label = rows.Text(filled.FirstOrDefault());
        return Labels.Contains(CsvText.Plain(label)) ? label : null;
    }
}
