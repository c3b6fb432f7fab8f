using System.Globalization;

namespace Harness.Monitoring.Csv;

/// <summary>Reads a column of times. Its cells together decide whether the day or the month comes first.</summary>
internal static class TimeColumn
{
    private static readonly DateTimeFormatInfo MonthFirst = DateTimeFormatInfo.InvariantInfo;
    private static readonly DateTimeFormatInfo DayFirst = new()
    {
        ShortDatePattern = "dd/MM/yyyy",
        MonthDayPattern = "dd MMMM",
    };

    /// <returns>Milliseconds since the earliest row, and that row's time unless its date can be read two ways.</returns>
    public static (double[] Ms, DateTimeOffset? Start) Times(this CsvTable table, int column)
    {
        var (monthFirst, dayFirst) = (Parse(table, column, MonthFirst), Parse(table, column, DayFirst));
        var readings = new[] { monthFirst, dayFirst }.Where(times => times.Count == table.Rows.Count).ToList();
        if (readings.Count == 0)
        {
            var row = table.Rows[Math.Max(monthFirst.Count, dayFirst.Count)];
            throw table.Problem(
                row,
                $"'{NumberText.Shorten(row[column])}' in column '{table.Header[column]}' is not a time. Write it as 2026-03-31T14:05:00Z."
            );
        }

        // Within one day both readings give the same intervals, and only those matter.
        var (ms, other) = (Elapsed(readings[0]), Elapsed(readings[^1]));
        if (Enumerable.Range(0, ms.Length).FirstOrDefault(i => ms[i] != other[i], -1) is >= 0 and var unclear)
        {
            throw table.Problem(
                table.Rows[unclear],
                $"'{table.Rows[unclear][column]}' may have the day or the month first. Write times as 2026-03-31T14:05:00Z."
            );
        }

        return (ms, readings[0].Min() == readings[^1].Min() ? readings[0].Min() : null);
    }

    private static double[] Elapsed(List<DateTimeOffset> times)
    {
        var start = times.Min();
        return [.. times.Select(time => (time - start).TotalMilliseconds)];
    }

    /// <summary>The times of the rows, up to the first that is none. A bare number would pass for a date, so it is refused.</summary>
    private static List<DateTimeOffset> Parse(CsvTable table, int column, DateTimeFormatInfo format) =>
        [
            .. table
                .Rows.Select(row => row[column].Replace(" UTC", "Z", StringComparison.Ordinal))
                .Select(cell =>
                    !double.TryParse(cell, out _)
                    && DateTimeOffset.TryParse(cell, format, DateTimeStyles.AssumeUniversal, out var time)
                        ? time
                        : (DateTimeOffset?)null
                )
                .TakeWhile(time => time is not null)
                .Select(time => time!.Value),
        ];
}
