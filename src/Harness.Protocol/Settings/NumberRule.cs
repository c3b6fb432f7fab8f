using System.Globalization;
using System.Text.RegularExpressions;

namespace Harness.Protocol.Settings;

public enum NumberKind
{
    Any,
    Whole,
    Share,
}

/// <summary>The number; or null, and words that can follow "must be".</summary>
public sealed record NumberReading(double? Value, string Expected = "");

/// <summary>How a number that a person typed is read, in a file and on the command line alike.</summary>
public sealed partial record NumberRule(NumberKind Kind, double Least = double.MinValue, double Most = double.MaxValue)
{
    /// <summary>
    /// For a range that is far wider than life: above this, nobody means thousands by <c>169.125</c>.
    /// </summary>
    public double MostLikely { get; init; } = Most;

    public NumberReading Read(string written)
    {
        var text = written.Trim();
        var isPercentage = text.EndsWith('%');
        if (isPercentage && Kind != NumberKind.Share)
            return new(null, $"{Spelling()}. It is not a percentage, so leave out the %");

        var digits = isPercentage ? text[..^1].TrimEnd() : text;
        if (TwoReadings.Of(digits) is { } readings)
        {
            var asThousands = Parse(readings.Thousands, isPercentage);
            if (Allows(asThousands) && asThousands <= MostLikely)
            {
                var asDecimal = Parse(readings.Fractional, isPercentage);
                return new(null, readings.Expected(isPercentage ? "%" : "", Allows(asDecimal)));
            }
        }

        if (Parse(digits, isPercentage) is not { } number)
            return new(null, Spelling() + AdviceOnMarks(digits));
        if (Allows(number))
            return new(number);
        return new(null, Range() + (isPercentage ? "" : AdviceOnPercentage(digits, number)));
    }

    private bool Allows(double? number) => number >= Least && number <= Most;

    private double? Parse(string digits, bool isPercentage)
    {
        // An exponent gives exactly the number that the fraction gives, which a division does not.
        var text = isPercentage ? digits + "e-2" : digits;
        var style = Kind == NumberKind.Whole ? NumberStyles.Integer : NumberStyles.Float;
        var isNumber = double.TryParse(text, style, CultureInfo.InvariantCulture, out var number);
        return isNumber && double.IsFinite(number) ? number : null;
    }

    private string Spelling() =>
        Kind switch
        {
            NumberKind.Any => "a number such as 1.5",
            NumberKind.Whole => "a whole number",
            NumberKind.Share when Allows(1.5) => "a number such as 1.5, or a percentage such as 150%",
            NumberKind.Share => "a number such as 0.2, or a percentage such as 20%",
            _ => throw new InvalidOperationException($"{Kind} has no spelling."),
        };

    private string Range()
    {
        var range = $"from {Least:0.######} to {Most:0.######}";
        return Kind == NumberKind.Share ? $"{range} as a fraction, or from {Least:0.####%} to {Most:0.####%}" : range;
    }

    private string AdviceOnPercentage(string digits, double number)
    {
        var fraction = Parse(digits, isPercentage: true);
        if (Kind != NumberKind.Share || !Allows(fraction))
            return "";

        return $". {digits} is {number:#,0.####%}. "
            + $"If you mean {digits} percent, write {digits}% or {fraction:0.########}";
    }

    private string AdviceOnMarks(string digits)
    {
        if (GroupedDigits().IsMatch(digits))
            return ", with no mark between the thousands";
        if (Kind != NumberKind.Whole && DecimalComma().IsMatch(digits))
            return ", with a point as its decimal mark";
        return "";
    }

    [GeneratedRegex(
        @"^[+-]?[1-9][0-9]{0,2}(([.,][0-9]{3}){2,}|[.,][0-9]{3}[.,][0-9]+|(['’_\s][0-9]{3})+)([.,][0-9]+)?$"
    )]
    private static partial Regex GroupedDigits();

    [GeneratedRegex("^[+-]?[0-9]*,[0-9]+$")]
    private static partial Regex DecimalComma();
}
