using Harness.Analysis;
using Harness.Monitoring.Csv;

namespace Harness.Monitoring;

/// <summary>Names rows and columns in a finding, without letting a long list bury the message.</summary>
internal static class RowList
{
    private const int MostShown = 10;

    public static string Lines(IEnumerable<int> lines)
    {
        var all = lines.Order().Select(line => $"{line}").ToList();
        var noun = all.Count == 1 ? "line" : "lines";
        return $"{noun} {Of(all)}";
    }

    /// <summary>A column's name, or its number if it has no name.</summary>
    public static string Column(CsvTable table, int column) =>
        string.IsNullOrWhiteSpace(table.Header[column]) ? $"unnamed column {column + 1}" : table.Header[column].Trim();

    public static string Of(IReadOnlyList<string> items) => Say.List(items, MostShown);
}
