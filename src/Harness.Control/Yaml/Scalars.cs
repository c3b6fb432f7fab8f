using System.Globalization;
using System.Text.RegularExpressions;
using Harness.Analysis;

namespace Harness.Control.Yaml;

/// <summary>How single values are spelled.</summary>
internal static partial class Scalars
{
    public const string TimePattern = @"^(0|([0-9]+(\.[0-9]+)? ?(ms|s|sec|m|min|h) ?)+)$";
    public const string BytesPattern = @"^([0-9]+(\.[0-9]+)?) ?(B|KB|MB|GB)$";

    private static readonly (double Least, double Most) AnyTime = (0, TimeSpan.FromDays(7).TotalSeconds);
    private const long MostBytes = 1L << 40;

    /// <returns>The value; or null, and what was expected in its place.</returns>
    public static (object? Value, string Expected) Parse(string? text, Type type, Key key)
    {
        var (value, kind) = Convert(text?.Trim() ?? "", type, key);
        if (type == typeof(string))
            return (text is null || text.Contains('\0') ? null : text, kind);
        var range = key.Range ?? (type == typeof(TimeSpan) ? AnyTime : ((double Least, double Most)?)null);
        if (value is null || range is not var (least, most))
            return (value, kind);

        var unit = type == typeof(TimeSpan) ? "s" : "";
        var number = System.Convert.ToDouble(value);
        return (
            number >= least && number <= most
                ? (type == typeof(TimeSpan) ? TimeSpan.FromSeconds(number) : value)
                : null,
            $"from {least}{unit} to {most}{unit}"
        );
    }

    public static string Spell(TimeSpan time) =>
        time.Ticks == 0 ? "0s"
        : time.Ticks % TimeSpan.TicksPerHour == 0 ? $"{time.TotalHours}h"
        : time.Ticks % TimeSpan.TicksPerMinute == 0 ? $"{time.TotalMinutes}m"
        : time.TotalSeconds >= 1 ? $"{time.TotalSeconds}s"
        : $"{time.TotalMilliseconds:0.####}ms";

    public static double? Seconds(string text) =>
        Time().IsMatch(text)
            ? TimePart()
                .Matches(text)
                .Sum(part =>
                    double.Parse(part.Groups[1].Value)
                    * part.Groups[2].Value.ToLowerInvariant() switch
                    {
                        "ms" => 0.001,
                        "h" => 3600,
                        "m" or "min" => 60,
                        _ => 1,
                    }
                )
            : null;

    public static IReadOnlyList<string> Choices(Type type) => [.. Enum.GetValues(type).Cast<Enum>().Select(Say.Word)];

    private static (object? Value, string Kind) Convert(string text, Type type, Key key) =>
        type switch
        {
            _ when key.IsBytes => (Bytes(text), "a size such as 512KB or 2MB, up to 1024GB"),
            _ when type == typeof(TimeSpan) => (
                Seconds(text),
                "a time with its unit, such as 500ms, 30s, 48m or 1h30m"
            ),
            _ when type == typeof(int) => (int.TryParse(text, out var whole) ? whole : null, "a whole number"),
            _ when type == typeof(double) => (
                double.TryParse(text, NumberStyles.Float, null, out var number) && double.IsFinite(number)
                    ? number
                    : null,
                "a number such as 1.5"
            ),
            _ when type == typeof(bool) => (
                text.ToLowerInvariant() switch
                {
                    "true" or "yes" or "on" => true,
                    "false" or "no" or "off" => false,
                    _ => null,
                },
                "true or false"
            ),
            { IsEnum: true } => (
                Enum.GetValues(type)
                    .Cast<Enum>()
                    .FirstOrDefault(choice => Say.Word(choice).Equals(text, StringComparison.OrdinalIgnoreCase)),
                $"one of {string.Join(", ", Choices(type))}"
            ),
            _ => (text, "text"),
        };

    private static long? Bytes(string text) =>
        Size().Match(text) is { Success: true } size
        && double.Parse(size.Groups[1].Value)
            * Math.Pow(1024, "BKMG".IndexOf(char.ToUpperInvariant(size.Groups[3].Value[0])))
            is >= 1
                and <= MostBytes
                and var bytes
            ? (long)bytes
            : null;

    [GeneratedRegex(TimePattern, RegexOptions.IgnoreCase)]
    private static partial Regex Time();

    [GeneratedRegex(@"([0-9.]+) ?([a-z]+)", RegexOptions.IgnoreCase)]
    private static partial Regex TimePart();

    [GeneratedRegex(BytesPattern, RegexOptions.IgnoreCase)]
    private static partial Regex Size();
}
