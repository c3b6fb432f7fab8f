using System.Globalization;
using System.Text.RegularExpressions;
using Harness.Analysis.Findings;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Csv;

/// <summary>
/// Reads the times of one file, and notes what it had to assume about their zone and their order of day and month.
/// </summary>
/// <param name="all">The column's cells, in case a date can be read two ways.</param>
internal sealed partial class TimeCells(ExportFile file, Func<IEnumerable<string>> all)
{
    /// <summary>The years 1982 to 2119, as a spreadsheet counts days.</summary>
    private const double FirstDay = 30_000;
    private const double LastDay = 80_000;

    /// <summary>One order of day and month is taken when it brings the dates this much closer together.</summary>
    private const double DecisiveDays = 20;

    private bool? _dayFirst = file.Options.DayFirst;
    private string? _assumedDate;
    private bool _assumedZone;
    private DateTime? _repeatedHour;

    /// <summary>The zone that the file states. It wins over the option, which may be meant for another file.</summary>
    public TimeZoneInfo? Zone { get; init; }

    /// <summary>Set where the tool always writes the month first, and no spreadsheet has been at the file.</summary>
    public bool IsMonthFirst { get; set; }

    /// <summary>A moment that the times are not long before.</summary>
    public DateTimeOffset? Near { get; init; }

    public DateTimeOffset? First { get; private set; }

    public DateTimeOffset? Last { get; private set; }

    public static double Ms(DateTimeOffset? time) => (time - DateTimeOffset.UnixEpoch)?.TotalMilliseconds ?? double.NaN;

    public DateTimeOffset? Read(string cell)
    {
        var date = NumericDate().Match(cell);
        var orderMatters = date.Success && date.Groups[1].Value.TrimStart('0') != date.Groups[2].Value.TrimStart('0');
        if (orderMatters)
            SettleDateOrder(cell, date);
        return Parse(cell, _dayFirst == true) is { } time ? ToUtc(time) : null;
    }

    /// <summary>Converts a time of the file's own clock, and counts it for the first and the last.</summary>
    public DateTimeOffset ToUtc(DateTime time)
    {
        var knownZone = time.Kind == DateTimeKind.Utc ? TimeZoneInfo.Utc : Zone ?? file.Options.Zone;
        var zone = knownZone ?? TimeZoneInfo.Local;
        _assumedZone |= knownZone is null;
        if (zone.SupportsDaylightSavingTime && zone.IsAmbiguousTime(time))
            _repeatedHour ??= time;

        var utc = new DateTimeOffset(time.Ticks, zone.GetUtcOffset(time)).ToUniversalTime();
        if (First is null || utc < First)
            First = utc;
        if (Last is null || utc > Last)
            Last = utc;
        return utc;
    }

    public IEnumerable<Finding> Findings(string name)
    {
        if (_assumedZone)
        {
            yield return Finding.Info(
                "time-zone-assumed",
                $"{name} does not say its time zone, so this machine's was taken ({TimeZoneInfo.Local.Id}).",
                "If its clock was in another, give --time-zone."
            );
        }

        if (_repeatedHour is { } time)
        {
            yield return Finding.Warning(
                "repeated-hour",
                $"{name}: {time:yyyy-MM-dd HH:mm} came twice, when the clocks went back. "
                    + "All times of that hour were taken as the second.",
                "If the file ends in the first of them, give the summer's offset as --time-zone, such as +02:00."
            );
        }

        if (_assumedDate is not null)
        {
            var date = NumberText.Shorten(_assumedDate);
            var first = FirstPart(_dayFirst == true);
            yield return Finding.Warning(
                "date-order-assumed",
                $"{name}: the date '{date}' may have the day or the month first, "
                    + $"and was read with the {first} first. Only its dates depend on that.",
                "Say which with --date-order dmy or mdy."
            );
        }
    }

    private static string FirstPart(bool dayFirst) => dayFirst ? "day" : "month";

    /// <returns>Null when either number could be the month.</returns>
    private static bool? ShowsDayFirst(Match date)
    {
        if (int.Parse(date.Groups[1].Value) > 12)
            return true;
        if (int.Parse(date.Groups[2].Value) > 12)
            return false;
        return null;
    }

    /// <returns>Of kind UTC if the cell has a zone.</returns>
    private static DateTime? Parse(string cell, bool dayFirst)
    {
        // A spreadsheet shows a date as its number of days when the cell has lost its format.
        if (NumberText.ParseWithEitherMark(cell) is { } days)
            return days is > FirstDay and < LastDay ? DateTime.FromOADate(days) : null;

        var text = cell.Replace(" UTC", "Z", StringComparison.Ordinal);
        var format = dayFirst ? DateFormats.DayFirst : DateFormats.MonthFirst;
        var styles = DateTimeStyles.AdjustToUniversal | DateTimeStyles.NoCurrentDateDefault;
        var isTime = DateTime.TryParse(text, format, styles, out var time);
        return isTime && DateFormats.IsPlausibleYear(time.Year) ? time : null;
    }

    /// <summary>The first date decides the order of day and month, and no later one may contradict it.</summary>
    private void SettleDateOrder(string cell, Match date)
    {
        var shown = ShowsDayFirst(date);
        _dayFirst ??= shown ?? (!IsMonthFirst && GuessDayFirst(cell));
        if (shown is { } dayFirst && dayFirst != _dayFirst && Parse(cell, dayFirst) is not null)
        {
            throw file.Problem(
                $"'{NumberText.Shorten(cell)}' has the {FirstPart(dayFirst)} first, "
                    + "and other dates were read the other way round. Give --date-order, or spell all dates alike."
            );
        }
    }

    private bool GuessDayFirst(string unclear)
    {
        var dates = all()
            .Select(cell => NumericDate().Match(cell))
            .Where(date => date.Success)
            .DistinctBy(date => date.Value)
            .ToList();

        // Another date of the column may be clear.
        if (dates.Select(ShowsDayFirst).FirstOrDefault(shown => shown is not null) is { } clear)
            return clear;

        // Read the wrong way round, days that follow one another lie months apart.
        var daysIfDayFirst = DaysCovered(dates, dayFirst: true);
        var daysIfMonthFirst = DaysCovered(dates, dayFirst: false);
        if (Math.Abs(daysIfDayFirst - daysIfMonthFirst) > DecisiveDays)
            return daysIfDayFirst < daysIfMonthFirst;

        // Dates with points mostly have the day first. This guess is reported.
        _assumedDate = unclear;
        return NumericDate().Match(unclear).Value.Contains('.');
    }

    private double DaysCovered(List<Match> dates, bool dayFirst)
    {
        var days = dates
            .Select(date => Parse(date.Value, dayFirst))
            .Append(Near?.UtcDateTime)
            .OfType<DateTime>()
            .ToList();
        return days.Count == 0 ? 0 : (days.Max() - days.Min()).TotalDays;
    }

    [GeneratedRegex(@"^([0-9]{1,2})[./-] ?([0-9]{1,2})[./-] ?[0-9]{2,4}")]
    private static partial Regex NumericDate();
}
