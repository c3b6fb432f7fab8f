using System.Text.RegularExpressions;

namespace Harness.Monitoring.Importing;

/// <summary>
/// A time of day as Windows' regional settings spell it: 14:00:01.1, 14.00.01,1 or 2:00:01.1 PM in many languages.
/// </summary>
internal static partial class RegionalTime
{
    private static readonly string[] BeforeNoon =
    [
        "am",
        "오전",
        "上午",
        "午前",
        "πμ",
        "ص",
        "sa",
        "dop",
        "vm",
        "öö",
        "pg",
    ];
    private static readonly string[] AfterNoon =
    [
        "pm",
        "오후",
        "下午",
        "午後",
        "μμ",
        "م",
        "ch",
        "odp",
        "nm",
        "ös",
        "ptg",
    ];

    /// <summary>Words for "o'clock" beside a time of 24 hours.</summary>
    private static readonly string[] AllDay = ["", "h", "uhr", "kl", "klo", "ч"];

    /// <returns>
    /// Null without hours, minutes and seconds, or beside a word that is not known: it may mean the afternoon.
    /// </returns>
    public static TimeOnly? Parse(string text)
    {
        var match = Whole().Match(text);
        if (!match.Success)
            return null;
        if (HourOf(match) is not { } hour || hour >= 24)
            return null;

        // Seven decimals of a second are ticks.
        var ticks = long.Parse(match.Groups["fraction"].Value.PadRight(7, '0')[..7]);
        var time = new TimeOnly(hour, int.Parse(match.Groups["minute"].Value), int.Parse(match.Groups["second"].Value));
        return time.Add(TimeSpan.FromTicks(ticks));
    }

    /// <summary>A spreadsheet leaves only minutes and seconds, or a fraction of a day.</summary>
    public static bool IsCutShort(string text) => CutShort().IsMatch(text);

    /// <summary>Spells the time after a date as 14:00:01, and leaves any other text as it is.</summary>
    public static string AfterDate(string text)
    {
        var space = text.IndexOf(' ');
        return space > 0 && Parse(text[space..]) is { } time ? $"{text[..space]} {time:HH:mm:ss.fff}" : text;
    }

    private static int? HourOf(Match match)
    {
        var hour = int.Parse(match.Groups["hour"].Value);
        var word = string.Concat(match.Value.Where(char.IsLetter)).ToLowerInvariant();
        if (AllDay.Contains(word))
            return hour;
        if (AfterNoon.Contains(word))
            return hour < 12 ? hour + 12 : hour;
        return BeforeNoon.Contains(word) && hour <= 12 ? hour % 12 : null;
    }

    [GeneratedRegex(
        @"^[^0-9]*(?<hour>[0-9]{1,2})(?<mark>[:.])(?<minute>[0-5][0-9])\k<mark>(?<second>[0-5][0-9])"
            + "([.,](?<fraction>[0-9]+))?[^0-9]*$"
    )]
    private static partial Regex Whole();

    [GeneratedRegex("^([0-9]{1,2}:[0-9]{2}|0)([.,][0-9]+)?$")]
    private static partial Regex CutShort();
}
