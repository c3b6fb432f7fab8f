using Harness.Analysis.Holds;

namespace Harness.Analysis.Results;

/// <summary>
/// A gate whose figure was not measured fails. "At least N" passes a gate on capacity only if N does.
/// </summary>
public sealed record GateResult(string Name, double Limit, double? Value, bool Passed)
{
    internal const string Milliseconds = "ms";
    internal const string Share = "share";
    internal const string MinCapacity = "min_capacity";
    internal const string MaxBaseline = "max_baseline";
    internal const string MaxLogonP95 = "max_logon_p95";

    /// <summary>The unit of the limit and the value: ms, share, a counter's own unit, or nothing for a count.</summary>
    public string Unit { get; init; } = Name is MaxBaseline or MaxLogonP95 ? Milliseconds : "";

    /// <summary>Where the value comes from, what it leaves out, or why there is none.</summary>
    public string? Note { get; init; }

    /// <summary>A limit or a value of this gate, with its unit.</summary>
    public string Spell(double? figure) =>
        Unit switch
        {
            _ when figure is null => Say.Missing,
            Milliseconds => Say.Time(figure),
            Share => HoldWords.Share(figure),
            _ => $"{Say.Number(figure)} {Unit}".TrimEnd(),
        };

    /// <summary>A capacity is rounded down, as it is everywhere else.</summary>
    public string SpellValue() => Spell(Name == MinCapacity && Value is { } sessions ? Math.Floor(sessions) : Value);

    /// <summary>Such as "max_baseline 800 ms: passed with 712 ms".</summary>
    public string Describe()
    {
        var value = Value is null ? "" : $" with {SpellValue()}";
        var note = Note ?? (Value is null ? "not measured" : null);
        var verdict = Passed ? "passed" : "FAILED";
        var remark = note is null ? "" : $" ({note})";
        return $"{Name} {Spell(Limit)}: {verdict}{value}{remark}";
    }

    internal static GateResult AtMost(string name, double limit, double? value, string unit = "") =>
        new(name, limit, value, value <= limit) { Unit = unit };
}
