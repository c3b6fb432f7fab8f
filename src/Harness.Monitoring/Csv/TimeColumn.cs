using System.Globalization;
using static Harness.Monitoring.Csv.DateFormats;

namespace Harness.Monitoring.Csv;

/// <summary>Reads a column of times. Its cells together decide whether the day or the month comes first.</summary>
internal static class TimeColumn
{
    /// <summary>The years 2009 to 2064, as a spreadsheet counts days.</summary>
    private const double FirstDay = 40_000;
    private const double LastDay = 60_000;

    /// <returns>
    /// Milliseconds since the earliest row, and that row's time unless its date can be read two ways.
    /// </returns>
    public static (double[] Ms, DateTimeOffset? Start) Times(this CsvTable table, int column)
    {
        var attempts = Formats(table).Select(format => Parse(table, column, format)).ToList();
        var readings = attempts.FindAll(times => times.Count == table.Rows.Count);
        if (readings.Count == 0)
        {
            var row = table.Rows[attempts.Max(times => times.Count)];
            throw table.Problem(
                row,
                $"'{NumberText.Shorten(row[column])}' in column '{table.Header[column]}' is not a time. "
                    + "Write it as 2026-03-31T14:05:00Z."
            );
        }

        // Within one day both readings give the same intervals, and only those matter.
        var ms = Elapsed(readings[0]);
        var other = Elapsed(readings[^1]);
        var unclear = Enumerable.Range(0, ms.Length).FirstOrDefault(i => ms[i] != other[i], -1);
        if (unclear >= 0)
        {
            throw table.Problem(
                table.Rows[unclear],
                $"'{table.Rows[unclear][column]}' may have the day or the month first. "
                    + "Give --date-order, or write times as 2026-03-31T14:05:00Z."
            );
        }

        var isStartClear = readings[0].Min() == readings[^1].Min();
        return (ms, isStartClear ? readings[0].Min() : null);
    }

    /// <returns>A date for each row, or null if one is no date or can be read two ways.</returns>
    public static List<DateTimeOffset>? Dates(this CsvTable table, int column)
    {
        var readings = Formats(table)
            .Select(format => Parse(table, column, format))
            .Where(dates => dates.Count == table.Rows.Count)
            .ToList();
        return readings.Count > 0 && readings[0].SequenceEqual(readings[^1]) ? readings[0] : null;
    }

    private static DateTimeFormatInfo[] Formats(CsvTable table) =>
        table.Options.DayFirst switch
        {
            true => [DayFirst],
            false => [MonthFirst],
            null => [MonthFirst, DayFirst],
        };

    private static double[] Elapsed(List<DateTimeOffset> times)
    {
        var start = times.Min();
        return [.. times.Select(time => (time - start).TotalMilliseconds)];
    }

    /// <summary>The times of the rows, up to the first that is none.</summary>
    private static List<DateTimeOffset> Parse(CsvTable table, int column, DateTimeFormatInfo format) =>
        [
            .. table
                .Rows.Select(row => Parse(row[column], format))
                .TakeWhile(time => time is not null)
                .OfType<DateTimeOffset>(),
        ];

    private static DateTimeOffset? Parse(string cell, DateTimeFormatInfo format)
    {
        // A spreadsheet shows a date that lost its format as a number of days. Any other number is no time.
        if (NumberText.ParseWithEitherMark(cell) is { } days)
        {
            var isDate = days is > FirstDay and < LastDay;
            return isDate ? new DateTimeOffset(DateTime.FromOADate(days), TimeSpan.Zero) : null;
        }

        var text = cell.Replace(" UTC", "Z", StringComparison.Ordinal);
        return DateTimeOffset.TryParse(text, format, DateTimeStyles.AssumeUniversal, out var time) ? time : null;
    }
}
