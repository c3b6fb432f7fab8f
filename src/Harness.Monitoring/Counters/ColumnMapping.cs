using Harness.Analysis.Imports;

namespace Harness.Monitoring.Counters;

/// <summary>A series, and how each row gives its value.</summary>
/// <param name="Combine">Gets the columns' values, with NaN for one that is missing.</param>
internal sealed record ColumnMapping(Series Series, int[] Columns, Func<double[], double> Combine)
{
    public static ColumnMapping One(Series series, int column, double scale = 1) =>
        new(series, [column], values => scale * values[0]);

    public static ColumnMapping Sum(Series series, IEnumerable<int> columns, double scale = 1) =>
        new(series, [.. columns], values => scale * values.Sum());

    public static ColumnMapping Mean(Series series, IEnumerable<int> columns) =>
        new(series, [.. columns], values => values.Average());
}
