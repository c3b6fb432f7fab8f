using Harness.Monitoring.Csv;

namespace Harness.Monitoring.LoginVsi;

/// <summary>One line of the Analyzer's output.</summary>
internal sealed record AnalyzerRow(int Line, string[] Columns, string[] Cells)
{
    private static readonly string[] TimeNames = ["DataTime", "DateTime", "Date"];

    public bool IsEmpty => Cells.All(string.IsNullOrWhiteSpace);

    public bool FitsHeader
    {
        get
        {
            var width = Array.FindLastIndex(Columns, name => name.Trim() != "") + 1;
            var hasFigures = Cells.Count(cell => !string.IsNullOrWhiteSpace(cell)) > 2;
            return hasFigures && Cells.Length >= width && Cells.Skip(width).All(string.IsNullOrWhiteSpace);
        }
    }

    public bool HasTimeColumn => ColumnOf(TimeNames) >= 0;

    public string Time => this[TimeNames];

    /// <summary>When VSImax was reached, or whether.</summary>
    public string Reached => this["VSIMaxReached"];

    public bool SaysYes => Reached.ToUpperInvariant() is "TRUE" or "YES" or "1";

    public string this[params string[] names] => Cells.ElementAtOrDefault(ColumnOf(names))?.Trim() ?? "";

    private int ColumnOf(string[] names) =>
        Array.FindIndex(Columns, own => names.Any(name => CsvText.SameName(own, name)));
}
