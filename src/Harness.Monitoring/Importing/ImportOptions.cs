using System.IO.Enumeration;
using System.Text;
using System.Text.RegularExpressions;
using Harness.Analysis.Logons;
using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Monitoring.Importing;

/// <summary>What a user says about exports, where they do not say it themselves.</summary>
public sealed partial record ImportOptions
{
    private const int MostHoursFromUtc = 14;

    /// <summary>A results CSV then needs a date in place of a configuration.</summary>
    public bool IsHistory { get; init; }

    public Encoding? Encoding { get; init; }

    public TimeZoneInfo? Zone { get; init; }

    public bool? DayFirst { get; init; }

    /// <summary>Further columns to read: a part of the name, in which a star is anything.</summary>
    public IReadOnlyList<string> Counters { get; init; } = [];

    /// <summary>
    /// The usual name of a column, or of a counter's path or a part of it, by the name that the file has for it.
    /// </summary>
    public IReadOnlyList<(string Theirs, string Usual)> Renamed { get; init; } = [];

    public TraceFilter Filter { get; init; } = new();

    /// <summary>The logons whose Group Policy extensions a trace may hold.</summary>
    internal IReadOnlyList<Logon> Logons { get; init; } = [];

    /// <summary>The day of a trace that has only times of day.</summary>
    public DateTimeOffset? Around { get; init; }

    public static Encoding EncodingNamed(string name)
    {
        Encoding.RegisterProvider(CodePagesEncodingProvider.Instance);
        try
        {
            return CodePage().Match(name) is { Success: true } page
                ? Encoding.GetEncoding(int.Parse(page.Groups[2].Value))
                : Encoding.GetEncoding(name);
        }
        catch (Exception error) when (error is ArgumentException or NotSupportedException)
        {
            throw new BadInputException(
                $"--encoding: '{name}' is not an encoding. Write it like windows-1252, cp1251 or utf-16."
            );
        }
    }

    public static TimeZoneInfo ZoneNamed(string name)
    {
        var offset = Offset().Match(name);
        if (offset.Success)
        {
            var hours = offset.Groups[2].Value.TrimStart('+');
            var minutes = offset.Groups[3].Value.PadLeft(2, '0');
            var isOffset = TimeSpan.TryParse($"{hours}:{minutes}", out var fromUtc);
            if (isOffset && fromUtc.Duration().TotalHours <= MostHoursFromUtc)
                return ZoneAt(fromUtc);
        }

        if (TimeZoneInfo.TryFindSystemTimeZoneById(name, out var zone))
            return zone;

        var example = OperatingSystem.IsWindows() ? "'Romance Standard Time'" : "Europe/Paris";
        throw new BadInputException(
            $"--time-zone: '{name}' is not known here. "
                + $"Write UTC, an offset such as +02:00, or a name such as {example}."
        );
    }

    public static TimeZoneInfo ZoneAt(TimeSpan fromUtc)
    {
        var sign = fromUtc < TimeSpan.Zero ? '-' : '+';
        var name = $"UTC{sign}{fromUtc:hh\\:mm}";
        return TimeZoneInfo.CreateCustomTimeZone(name, fromUtc, name, name);
    }

    internal static bool Matches(string pattern, string name) =>
        FileSystemName.MatchesSimpleExpression($"*{pattern.Replace(@"\", @"\\", StringComparison.Ordinal)}*", name);

    /// <summary>Whether --counter asks for this column.</summary>
    internal bool AsksFor(string name) => Counters.Any(pattern => Matches(pattern, name));

    /// <summary>The name that --column gives to a column, or else its own.</summary>
    internal string UsualName(string name) => Renaming(name) ?? name;

    /// <returns>Null when --column does not rename it.</returns>
    internal string? Renaming(string name) => Renamed.FirstOrDefault(pair => CsvText.SameName(pair.Theirs, name)).Usual;

    [GeneratedRegex(@"^(cp-?)?([0-9]{3,5})$", RegexOptions.IgnoreCase)]
    private static partial Regex CodePage();

    [GeneratedRegex(@"^(UTC|GMT)?([+-][0-9]{1,2}):?([0-9]{2})?$", RegexOptions.IgnoreCase)]
    private static partial Regex Offset();
}

/// <summary>Which rows of a Process Monitor trace count. The times are times of day, as the trace has them.</summary>
public sealed record TraceFilter
{
    /// <summary>By name or by id.</summary>
    public IReadOnlyList<string> Processes { get; init; } = [];

    public string? User { get; init; }

    public int? Session { get; init; }

    public TimeOnly? From { get; init; }

    public TimeOnly? To { get; init; }

    internal bool IsSet =>
        Processes.Count > 0 || User is not null || Session is not null || From is not null || To is not null;
}
