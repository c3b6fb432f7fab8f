using System.Text.RegularExpressions;
using Harness.Analysis;
using Harness.Protocol.Settings;

namespace Harness.Control.Yaml;

/// <summary>How single values are spelled.</summary>
internal static partial class Scalars
{
    public const string TimePattern = @"^(0|([0-9]+(\.[0-9]+)? ?(ms|s|sec|m|min|h) ?)+)$";
    public const string PercentagePattern = @"^[0-9]+(\.[0-9]+)? ?%$";
    public const string BytesPattern = @"^([0-9]+(\.[0-9]+)?) ?(B|KB|MB|GB|TB)$";

    private const double Gigabyte = 1 << 30;

    private static readonly (double Least, double Most) AnyTime = (0, TimeSpan.FromDays(7).TotalSeconds);
    private static readonly (double Least, double Most) AnySize = (1, 1024 * Gigabyte);

    /// <returns>The value; or null, and what was expected in its place, in words that can follow "must be".</returns>
    public static (object? Value, string Expected) Parse(string? text, Type type, Key key)
    {
        var trimmed = text?.Trim() ?? "";
        return type switch
        {
            _ when key.IsBytes => ParseSize(trimmed, key),
            _ when type == typeof(TimeSpan) => ParseTime(trimmed, key),
            _ when type == typeof(int) => ParseWhole(trimmed, key),
            _ when type == typeof(double) => ParseNumber(trimmed, key),
            _ when type == typeof(bool) => (ParseBoolean(trimmed), "true or false"),
            _ when type == typeof(string) && trimmed.Contains('\0') => (null, $"text, with no \\0. {Escapes.Advice}"),
            _ when type == typeof(string) => (text, "text"),
            { IsEnum: true } => (ParseChoice(trimmed, type), $"one of {string.Join(", ", Choices(type))}"),
            _ => throw new NotSupportedException($"The key {key.Name} is a {type.Name}, which has no spelling."),
        };
    }

    /// <summary>As a scenario writes it, in the largest unit that keeps it exact.</summary>
    public static string FormatTime(TimeSpan time)
    {
        if (time.Ticks == 0)
            return "0s";
        if (time.Ticks % TimeSpan.TicksPerHour == 0)
            return $"{time.TotalHours}h";
        if (time.Ticks % TimeSpan.TicksPerMinute == 0)
            return $"{time.TotalMinutes}m";
        return time.TotalSeconds >= 1 ? $"{time.TotalSeconds}s" : $"{time.TotalMilliseconds:0.####}ms";
    }

    /// <returns>Null unless the text is a time such as 1h30m.</returns>
    public static double? Seconds(string text) =>
        Time().IsMatch(text) ? TimePart().Matches(text).Sum(SecondsOfPart) : null;

    public static IReadOnlyList<string> Choices(Type type) => [.. Enum.GetValues(type).Cast<Enum>().Select(Say.Word)];

    private static double SecondsOfPart(Match part)
    {
        var amount = double.Parse(part.Groups[1].Value);
        var secondsPerUnit = part.Groups[2].Value.ToLowerInvariant() switch
        {
            "ms" => 0.001,
            "h" => 3600,
            "m" or "min" => 60,
            _ => 1,
        };
        return amount * secondsPerUnit;
    }

    private static (object? Value, string Expected) ParseWhole(string text, Key key)
    {
        var (least, most) = key.Range ?? (int.MinValue, int.MaxValue);
        var reading = new NumberRule(NumberKind.Whole, least, most).Read(text);
        return ((int?)reading.Value, reading.Expected);
    }

    private static (object? Value, string Expected) ParseNumber(string text, Key key)
    {
        var (least, most) = key.Range ?? (double.MinValue, double.MaxValue);
        var reading = new NumberRule(key.IsShare ? NumberKind.Share : NumberKind.Any, least, most).Read(text);
        return (reading.Value, reading.Expected);
    }

    private static (object? Value, string Expected) ParseTime(string text, Key key)
    {
        var (least, most) = key.Range ?? AnyTime;
        bool Allows(double? seconds) => seconds >= least && seconds <= most;

        // Three decimals are how seconds are commonly written, as in 1.500s. Milliseconds are what comes in thousands.
        var isDecimalSeconds = !text.EndsWith("ms", StringComparison.OrdinalIgnoreCase) && !text.Contains(',');
        if (!isDecimalSeconds && ExpectedIfAmbiguous(text, spelled => Allows(Seconds(spelled))) is { } expected)
            return (null, expected);
        if (Seconds(text) is not { } time)
            return (null, "a time with its unit, such as 500ms, 30s, 48m or 1h30m");
        return (Allows(time) ? TimeSpan.FromSeconds(time) : null, $"from {least}s to {most}s");
    }

    private static (object? Value, string Expected) ParseSize(string text, Key key)
    {
        var (least, most) = key.Range ?? AnySize;
        bool Allows(double? bytes) => bytes >= least && bytes <= most;

        if (ExpectedIfAmbiguous(text, spelled => Allows(Bytes(spelled))) is { } expected)
            return (null, expected);
        var examples = least < Gigabyte ? "512KB or 2MB" : "48GB or 1.5TB";
        var size = Bytes(text);
        return (Allows(size) ? (long?)size : null, $"a size such as {examples}, up to {most / Gigabyte}GB");
    }

    /// <returns>What is expected in place of a number with a unit that may mean thousands; otherwise null.</returns>
    private static string? ExpectedIfAmbiguous(string text, Func<string, bool> isAllowed)
    {
        var parts = NumberWithUnit().Match(text);
        var unit = parts.Groups["unit"].Value;
        if (TwoReadings.Of(parts.Groups["digits"].Value) is not { } readings || !isAllowed(readings.Thousands + unit))
            return null;
        return readings.Expected(unit, isAllowed(readings.Fractional + unit));
    }

    private static bool? ParseBoolean(string text) =>
        text.ToLowerInvariant() switch
        {
            "true" or "yes" or "on" => true,
            "false" or "no" or "off" => false,
            _ => null,
        };

    private static Enum? ParseChoice(string text, Type type) =>
        Enum.GetValues(type)
            .Cast<Enum>()
            .FirstOrDefault(choice =>
                Say.Word(choice).Equals(text.Replace('_', '-'), StringComparison.OrdinalIgnoreCase)
            );

    private static double? Bytes(string text)
    {
        if (Size().Match(text) is not { Success: true } size)
            return null;

        // The unit's first letter says which power of 1024 it is.
        var power = "BKMGT".IndexOf(char.ToUpperInvariant(size.Groups[3].Value[0]));
        return double.Parse(size.Groups[1].Value) * Math.Pow(1024, power);
    }

    [GeneratedRegex(TimePattern, RegexOptions.IgnoreCase)]
    private static partial Regex Time();

    [GeneratedRegex(@"([0-9.]+) ?([a-z]+)", RegexOptions.IgnoreCase)]
    private static partial Regex TimePart();

    [GeneratedRegex("^(?<digits>[0-9.,]+) ?(?<unit>[a-z]+)$", RegexOptions.IgnoreCase)]
    private static partial Regex NumberWithUnit();

    [GeneratedRegex(BytesPattern, RegexOptions.IgnoreCase)]
    private static partial Regex Size();
}
