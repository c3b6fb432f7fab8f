using System.Globalization;

namespace Harness.Monitoring.Csv;

/// <summary>The two orders in which a date such as 01/02/2026 can be read.</summary>
internal static class DateFormats
{
    public static DateTimeFormatInfo MonthFirst => DateTimeFormatInfo.InvariantInfo;

    public static DateTimeFormatInfo DayFirst { get; } =
        new() { ShortDatePattern = "dd/MM/yyyy", MonthDayPattern = "dd MMMM" };

    /// <summary>Any other year comes from a damaged cell, or from a clock that was never set.</summary>
    public static bool IsPlausibleYear(int year) => year is > 1970 and < 3000;
}
