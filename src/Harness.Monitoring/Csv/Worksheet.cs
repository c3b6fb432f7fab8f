using System.Text;

namespace Harness.Monitoring.Csv;

/// <param name="Text">
/// As a CSV would have it, but never rounded: numbers with a decimal point, dates with the year first.
/// </param>
/// <param name="IsNumber">The workbook stores a number, so the point in 1.234 is a decimal mark.</param>
internal readonly record struct SheetCell(string Text, bool IsNumber = false);

/// <param name="Number">From 1, as the spreadsheet shows it.</param>
internal sealed record SheetRow(int Number, SheetCell[] Cells)
{
    public string[] Texts() => Array.ConvertAll(Cells, cell => cell.Text);
}

/// <param name="Rows">Only those that hold something.</param>
internal sealed record Worksheet(string Name, IReadOnlyList<SheetRow> Rows)
{
    /// <summary>A line for each row, so that a line's number is its row's.</summary>
    public string ToCsv()
    {
        var csv = new StringBuilder();
        var lines = 0;
        foreach (var row in Rows)
        {
            csv.Append('\n', row.Number - 1 - lines);
            csv.AppendJoin(',', row.Cells.Select(Spell));
            csv.Append('\n');
            lines = row.Number;
        }

        return csv.ToString();
    }

    private static string Spell(SheetCell cell)
    {
        // With a fourth decimal, the point cannot be taken for a thousands separator.
        if (cell.IsNumber && NumberText.IsAmbiguous(cell.Text.TrimEnd('%')))
            return cell.Text.Insert(cell.Text.IndexOf('.') + 4, "0");

        var text = cell.Text.ReplaceLineEndings(" ");
        return text.AsSpan().ContainsAny(',', '"') ? $"\"{text.Replace("\"", "\"\"")}\"" : text;
    }
}
