using System.Text.RegularExpressions;

namespace Harness.Protocol.Settings;

/// <summary>
/// <c>18.000</c> is eighteen in London and eighteen thousand in Berlin, and <c>18,000</c> is the reverse.
/// </summary>
/// <param name="Thousands">One reading, spelled so that it has no other. So is <paramref name="Fractional"/>.</param>
public sealed partial record TwoReadings(string Written, string Thousands, string Fractional)
{
    /// <returns>Null for digits that nobody writes for thousands, such as 0.125, 1.5 or 1250.000.</returns>
    public static TwoReadings? Of(string digits)
    {
        var match = OneGroup().Match(digits);
        if (!match.Success)
            return null;

        var before = match.Groups["before"].Value;
        var after = match.Groups["after"].Value;
        // Three decimals would be refused again, so there are fewer or more.
        var decimals = after.EndsWith('0') ? after.TrimEnd('0') : after + "0";
        return new(digits, before + after, $"{before}.{decimals}".TrimEnd('.'));
    }

    /// <summary>Words that can follow "must be".</summary>
    public string Expected(string unit, bool isDecimalAllowed = true) =>
        isDecimalAllowed
            ? $"written as {Thousands}{unit} or as {Fractional}{unit}, because {Written}{unit} can mean either"
            : $"written as {Thousands}{unit} if you mean that, "
                + $"because {Written}{unit} can also mean {Fractional}{unit}";

    [GeneratedRegex("^(?<before>[+-]?[1-9][0-9]{0,2})[.,](?<after>[0-9]{3})$")]
    private static partial Regex OneGroup();
}
