using System.Text.Json;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Saturation;

namespace Harness.Analysis;

/// <summary>Figures as people read them, the same in the terminal, in findings and in reports.</summary>
public static class Say
{
    public const string Missing = "n/a";

    public static string Number(double? value) =>
        value switch
        {
            null => Missing,
            { } number when Math.Abs(number) >= 100 => $"{number:#,0}",
            { } number when Math.Abs(number) >= 1 => $"{number:0.#}",
            { } number => $"{number:0.##}",
        };

    public static string Time(double? ms) =>
        ms switch
        {
            null => Missing,
            >= 10_800_000 => $"{ms / 3_600_000:0.#} h",
            >= 120_000 => $"{ms / 60_000:0.#} min",
            >= 10_000 => $"{ms / 1000:0.#} s",
            >= 10 => $"{ms:#,0} ms",
            >= 1 => $"{ms:0.#} ms",
            _ => $"{ms:0.####} ms",
        };

    public static string Megabytes(double? mb) => mb is null ? Missing : $"{Number(mb)} MB";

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
        amount is null ? Missing
        : Math.Abs(amount.Value) is >= 1000 or 0 ? $"{amount:#,0}"
        : $"{amount:0.00}";

    public static string Interval(FigureComparison figure) =>
        figure.Low is null ? Missing : $"{figure.Low:0.00} to {figure.High:0.00}";

    public static string Verdict(FigureComparison figure) =>
        figure.Verdict is not { } verdict
            ? "no verdict"
            : Word(verdict) + (figure.RunsNeeded is { } runs ? $" (needs {runs} runs)" : "");

    public static string Period(DateTimeOffset from, DateTimeOffset to) =>
        $"{from.UtcDateTime:d MMM yyyy HH:mm} to {to.UtcDateTime.ToString(to.UtcDateTime.Date == from.UtcDateTime.Date ? "HH:mm" : "d MMM yyyy HH:mm")} UTC";

    public static string Count(long count, string thing) =>
        $"{count:#,0} {(count == 1 ? thing : thing.Replace(" or ", "s and ", StringComparison.Ordinal) + "s")}";

    /// <summary>Rounded down: a host does not carry part of a user, and sizing should err on the safe side.</summary>
    public static string Sessions(Capacity capacity) =>
        capacity.Sessions is { } sessions
            ? (capacity.Reached ? "" : "at least ") + Count((int)sessions, "session")
            : Missing;

    public static string Sessions(VsiMax vsiMax) => Sessions(new Capacity(vsiMax.Sessions, vsiMax.Reached));

    /// <summary>What a capacity rests on.</summary>
    public static string Basis(Capacity capacity) =>
        capacity switch
        {
            { Low: { } low, High: { } high } => $"response limit; {Number(low)} to {Number(high)} within this run",
            { Limit: { } limit } => $"{Word(limit)} limit",
            { Sessions: null } => "not measured",
            _ => "no limit was met",
        };

    /// <summary>The way that a choice is spelled in scenarios, JSON and runs.</summary>
    public static string Word(Enum value) => JsonNamingPolicy.KebabCaseLower.ConvertName(value.ToString());
}
