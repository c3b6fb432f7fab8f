using Harness.Protocol.Files;
using nietras.SeparatedValues;

namespace Harness.Reporting.Data;

internal static class CsvExport
{
    public static FileContent Of(Sheet sheet, string path) => new(path, stream => Write(sheet, stream));

    private static void Write(Sheet sheet, Stream stream)
    {
        using var writer = Sep.New(',').Writer(options => options with { Escape = true }).To(stream, leaveOpen: true);
        writer.Header.Add(sheet.Head);
        foreach (var cells in sheet.Rows)
        {
            using var row = writer.NewRow();
            for (var i = 0; i < cells.Length; i++)
                row[i].Set(Format(cells[i]));
        }
    }

    /// <summary>A spreadsheet would run text that starts like a formula.</summary>
    public static string WithoutFormula(string text) =>
        text.TrimStart() is ['=' or '+' or '-' or '@', ..] ? $"'{text}" : text;

    private static string Format(object? cell) =>
        cell switch
        {
            string text => WithoutFormula(text),
            double number => $"{number:0.######}",
            bool truth => truth ? "true" : "false",
            DateTimeOffset time => $"{time.UtcDateTime:yyyy-MM-ddTHH:mm:ss.fff}Z",
            _ => $"{cell}",
        };
}
