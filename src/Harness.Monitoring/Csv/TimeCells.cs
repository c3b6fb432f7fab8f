using System.Globalization;
using System.Text.RegularExpressions;
using Harness.Analysis.Findings;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Csv;

/// <summary>Reads the times of one file, and notes what it had to assume about their zone and their order of day and month.</summary>
/// <param name="all">The column's cells, in case a date can be read two ways.</param>
internal sealed partial class TimeCells(ExportFile file, Func<IEnumerable<string>> all)
{
    private static readonly DateTimeFormatInfo DayFirstFormat = new()
    {
        ShortDatePattern = "dd/MM/yyyy",
        MonthDayPattern = "dd MMMM",
    };

    private bool? _dayFirst = file.Options.DayFirst;
    private string? _assumedDate;
    private bool _assumedZone;
    private DateTime? _repeated;

    /// <summary>What the file itself says. It wins over the option, which may be meant for another file.</summary>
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
        if (
            Numeric().Match(cell) is { Success: true } date
            && date.Groups[1].Value.TrimStart('0') != date.Groups[2].Value.TrimStart('0')
        )
        {
            var shown = ShowsDayFirst(date);
            _dayFirst ??= shown ?? (IsMonthFirst ? false : Decide(cell));
            if (shown is { } dayFirst && dayFirst != _dayFirst && Parse(cell, dayFirst) is not null)
            {
                throw file.Problem(
                    $"'{NumberText.Shorten(cell)}' has the {(dayFirst ? "day" : "month")} first, and other dates were read the other way round. Give --date-order, or spell all dates alike."
                );
            }
        }
        return Parse(cell, _dayFirst == true) is { } time ? Place(time) : null;
    }

    /// <summary>Takes a time of the file's own clock.</summary>
    public DateTimeOffset Place(DateTime time)
    {
        _assumedZone |= time.Kind != DateTimeKind.Utc && (Zone ?? file.Options.Zone) is null;
        var zone = time.Kind == DateTimeKind.Utc ? TimeZoneInfo.Utc : Zone ?? file.Options.Zone ?? TimeZoneInfo.Local;
        _repeated ??= zone.SupportsDaylightSavingTime && zone.IsAmbiguousTime(time) ? time : null;
        var placed = new DateTimeOffset(time.Ticks, zone.GetUtcOffset(time)).ToUniversalTime();
        First = First < placed ? First : placed;
        Last = Last > placed ? Last : placed;
        return placed;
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

        if (_repeated is { } time)
        {
            yield return Finding.Warning(
                "repeated-hour",
                $"{name}: {time:yyyy-MM-dd HH:mm} came twice, when the clocks went back. All times of that hour were taken as the second.",
                "If the file ends in the first of them, give the summer's offset as --time-zone, such as +02:00."
            );
        }
        if (_assumedDate is not null)
        {
            yield return Finding.Warning(
                "date-order-assumed",
                $"{name}: the date '{NumberText.Shorten(_assumedDate)}' may have the day or the month first, and was read with the {(_dayFirst == true ? "day" : "month")} first. Only its dates depend on that.",
                "Say which with --date-order dmy or mdy."
            );
        }
    }

    private static bool? ShowsDayFirst(Match date) =>
        !date.Success ? null
        : int.Parse(date.Groups[1].Value) > 12 ? true
        : int.Parse(date.Groups[2].Value) > 12 ? false
        : null;

    /// <returns>Of kind UTC if the cell has a zone.</returns>
    private static DateTime? Parse(string cell, bool dayFirst)
    {
        // A spreadsheet shows a date as its number of days when the cell has lost its format.
        if (NumberText.Parse(cell, cell.Contains(',') ? ',' : '.') is { } days)
            return days is > 30_000 and < 80_000 ? DateTime.FromOADate(days) : null;
        var format = dayFirst ? DayFirstFormat : DateTimeFormatInfo.InvariantInfo;
        return
            DateTime.TryParse(
                cell.Replace(" UTC", "Z", StringComparison.Ordinal),
                format,
                DateTimeStyles.AdjustToUniversal | DateTimeStyles.NoCurrentDateDefault,
                out var time
            ) && time.Year is > 1970 and < 3000
            ? time
            : null;
    }

    /// <summary>By another date that is clear; else by the reading in which the times lie far closer together; else by a guess that is noted.</summary>
    private bool Decide(string unclear)
    {
        var dates = all()
            .Select(cell => Numeric().Match(cell))
            .Where(date => date.Success)
            .DistinctBy(date => date.Value)
            .ToList();
        if (dates.Select(ShowsDayFirst).FirstOrDefault(shown => shown is not null) is { } clear)
            return clear;
        double Days(bool dayFirst) =>
            dates.Select(date => Parse(date.Value, dayFirst)).Append(Near?.UtcDateTime).OfType<DateTime>().ToList()
                is [_, ..] days
                ? (days.Max() - days.Min()).TotalDays
                : 0;
        if (Math.Abs(Days(true) - Days(false)) > 20)
            return Days(true) < Days(false);
        _assumedDate = unclear;
        return Numeric().Match(unclear).Value.Contains('.');
    }

    [GeneratedRegex(@"^([0-9]{1,2})[./-] ?([0-9]{1,2})[./-] ?[0-9]{2,4}")]
    private static partial Regex Numeric();
}
