using System.Text.Json;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Saturation;

namespace Harness.Analysis;

/// <summary>Figures as people read them, the same in the terminal, in findings and in reports.</summary>
public static class Say
{
    public const string Missing = "n/a";

    public static string Number(double? value) => FinerNumber(value, extraDigits: 0);

    public static string Time(double? ms) => FinerTime(ms, extraDigits: 0);

    /// <summary>A capacity or an end of its interval. Rounded down: a host does not carry part of a user.</summary>
    public static string Load(double? sessions) => sessions is { } load ? $"{Whole(load):#,0}" : Missing;

    /// <summary>A fraction as a percentage, with the digits that a user may have given it.</summary>
    public static string Share(double fraction) => $"{100 * fraction:#,0.##}%";

    /// <summary>A ratio as a percentage of the reference, without the percent sign.</summary>
    public static string OfReference(double? ratio) => ratio is null ? Missing : $"{100 * ratio:#,0}";

    public static string Megabytes(double? mb) => mb is null ? Missing : $"{Number(mb)} MB";

    public static string Gigabytes(double? gb) => gb is null ? Missing : $"{Number(gb)} GB";

    public static string Percent(double? percent) => percent is null ? Missing : $"{Number(percent)}%";

    /// <summary>Both ways, since "165%" has been printed for either meaning.</summary>
    public static string Change(double? ratio) =>
        ratio switch
        {
            null => Missing,
            > 0.9 and < 1.1 => $"x{ratio:0.00} ({ratio - 1:+0.0%;-0.0%;+0.0%})",
            _ => $"x{ratio:0.00} ({ratio - 1:+0%;-0%})",
        };

    public static string Money(double? amount) =>
        amount switch
        {
            null => Missing,
            >= 1000 or <= -1000 or 0 => $"{amount:#,0}",
            _ => $"{amount:0.00}",
        };

    /// <summary>Such as "EUR 18,000".</summary>
    public static string Money(double? amount, string? currency) =>
        amount is null || currency is null ? Money(amount) : $"{currency} {Money(amount)}";

    /// <summary>A price that someone will multiply, so its cents are not rounded away.</summary>
    public static string Price(double? amount) =>
        amount switch
        {
            null => Missing,
            { } exact when double.IsInteger(Math.Round(exact, 4)) => $"{exact:#,0}",
            _ => $"{amount:#,0.00##}",
        };

    /// <inheritdoc cref="Price(double?)"/>
    public static string Price(double? amount, string? currency) =>
        amount is null || currency is null ? Price(amount) : $"{currency} {Price(amount)}";

    /// <summary>Such as "8 more" or "EUR 160,000 less".</summary>
    /// <param name="size">The difference without its sign, spelled.</param>
    public static string MoreOr(string less, double difference, string size) =>
        difference switch
        {
            > 0 => $"{size} more",
            < 0 => $"{size} {less}",
            _ => "the same",
        };

    /// <summary>Hosts or money beyond the reference's.</summary>
    public static string Extra(double amount) => $"{amount:+#,0;-#,0}";

    public static string Interval(FigureComparison figure) =>
        figure.Low is null ? Missing : $"{figure.Low:0.00} to {figure.High:0.00}";

    public static string Verdict(FigureComparison figure)
    {
        if (figure.Verdict is not { } verdict)
            return "no verdict";
        return figure.RunsNeeded is { } runs ? $"{Word(verdict)} (needs {runs} runs)" : Word(verdict);
    }

    public static string Period(DateTimeOffset from, DateTimeOffset to)
    {
        var start = from.UtcDateTime;
        var end = to.UtcDateTime;
        var until = end.Date == start.Date ? $"{end:HH:mm}" : $"{end:d MMM yyyy HH:mm}";
        return $"{start:d MMM yyyy HH:mm} to {until} UTC";
    }

    /// <summary>Such as "1 run" or "3 runs". The plural of "day or trace" is "days and traces".</summary>
    public static string Count(long count, string thing)
    {
        if (count == 1)
            return $"1 {thing}";

        var plural = thing.Replace(" or ", "s and ", StringComparison.Ordinal) + "s";
        return $"{count:#,0} {plural}";
    }

    public static string Sessions(Capacity capacity)
    {
        if (capacity.Sessions is not { } sessions)
            return Missing;

        var count = Count(Whole(sessions), "session");
        return capacity.Reached ? count : $"at least {count}";
    }

    public static string Sessions(VsiMax vsiMax) => Sessions(new Capacity(vsiMax.Sessions, vsiMax.Reached));

    /// <summary>What a capacity rests on.</summary>
    public static string Basis(Capacity capacity) =>
        capacity switch
        {
            { Low: { } low, High: { } high, AssumedSpread: { } spread } =>
                $"response limit; {Load(low)} to {Load(high)} if runs spread by {Share(spread)}",
            { Low: { } low, High: { } high } => $"response limit; {Load(low)} to {Load(high)}",
            { Limit: { } limit } => $"{Word(limit)} limit",
            { Sessions: null } => "not measured",
            _ => "the host did not saturate",
        };

    /// <summary>The first few, and the number of the others, so that a long list does not bury a message.</summary>
    public static string List(IEnumerable<string> items, int most)
    {
        var all = items.ToList();
        var first = string.Join(", ", all.Take(most));
        return all.Count <= most ? first : $"{first} and {all.Count - most:#,0} more";
    }

    /// <summary>With a capital as its first letter.</summary>
    public static string Capital(string words) => words is "" ? "" : char.ToUpperInvariant(words[0]) + words[1..];

    /// <summary>The way that a choice is spelled in scenarios, JSON and runs.</summary>
    public static string Word(Enum value) => JsonNamingPolicy.KebabCaseLower.ConvertName(value.ToString());

    /// <summary>How far a ratio is from 1, to stand before "more" or "fewer".</summary>
    internal static string Gap(double ratio) =>
        ratio is > 0.9 and < 1.1 ? $"{Math.Abs(ratio - 1):0.#%}" : $"{Math.Abs(ratio - 1):#,0%}";

    /// <summary>Such as "43% fewer", to stand before what is counted.</summary>
    internal static string FewerOrMore(double ratio) => ratio < 1 ? $"{Gap(ratio)} fewer" : $"{Gap(ratio)} more";

    /// <summary>A ratio of two times, to follow "takes".</summary>
    internal static string TimeGap(double ratio) =>
        ratio switch
        {
            >= 2 => $"{ratio:#,0.#} times as long",
            >= 1 => $"{Gap(ratio)} longer",
            _ => $"{Gap(ratio)} less time",
        };

    /// <summary>Such as "a, b and c".</summary>
    internal static string All(IEnumerable<string> items)
    {
        var all = items.ToList();
        return all.Count < 2 ? string.Concat(all) : $"{string.Join(", ", all[..^1])} and {all[^1]}";
    }

    /// <summary>Rounds down, but not a product such as 150 x 0.8 that falls a hair short in binary.</summary>
    internal static long Whole(double load) => (long)Rounding.Down(load);

    internal static string FinerLoad(double sessions, int extraDigits)
    {
        var scale = Math.Pow(10, extraDigits);
        return Decimals(Whole(sessions * scale) / scale, extraDigits);
    }

    internal static string FinerNumber(double? value, int extraDigits) =>
        value switch
        {
            null => Missing,
            { } number when Math.Abs(number) >= 100 => Decimals(number, extraDigits),
            { } number when Math.Abs(number) >= 1 => Decimals(number, 1 + extraDigits),
            { } number => Decimals(number, 2 + extraDigits),
        };

    internal static string FinerTime(double? ms, int extraDigits) =>
        ms switch
        {
            null => Missing,
            >= 10_800_000 => $"{Decimals(ms.Value / 3_600_000, 1 + extraDigits)} h",
            >= 120_000 => $"{Decimals(ms.Value / 60_000, 1 + extraDigits)} min",
            >= 10_000 => $"{Decimals(ms.Value / 1000, 1 + extraDigits)} s",
            >= 10 => $"{Decimals(ms.Value, extraDigits)} ms",
            >= 1 => $"{Decimals(ms.Value, 1 + extraDigits)} ms",
            _ => $"{Decimals(ms.Value, 4 + extraDigits)} ms",
        };

    /// <summary>Three digits that count, and never an exponent.</summary>
    internal static string FinerRate(double megabytes, int extraDigits)
    {
        const int MostDecimals = 6;
        var decimals = Math.Clamp(2 - Math.Floor(Math.Log10(Math.Abs(megabytes))), 0, MostDecimals);
        return $"{Decimals(megabytes, (int)decimals + extraDigits)} MB/s";
    }

    private static string Decimals(double number, int most) => number.ToString("#,0." + new string('#', most));
}
