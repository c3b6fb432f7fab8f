using System.Diagnostics;

namespace Harness.Analysis.Holds;

/// <summary>A hold's result in words, the same wherever it is shown.</summary>
public static class HoldWords
{
    /// <summary>Such as "held for 8 h" or "not held from 3 h 15 min on".</summary>
    public static string Verdict(HoldFigures hold) =>
        hold switch
        {
            { LengthMs: 0, Held: { } held } => held ? "held" : "not held",
            { NotHeldFromMs: 0 } => "not held from the start",
            { NotHeldFromMs: { } fromMs } => $"not held from {Elapsed.Spell(fromMs)} on",
            { Held: true } => $"held for {Elapsed.Spell(hold.LengthMs)}",
            _ => "not proven",
        };

    public static string Share(double? share) => Say.Percent(100 * share);

    public static string Fault(HoldFault fault) =>
        fault switch
        {
            HoldFault.SlowResponses => "too slow",
            HoldFault.MissingSessions => "sessions missing",
            HoldFault.FailedSteps => "steps failing",
            _ => throw new UnreachableException($"{fault} has no words."),
        };

    /// <summary>The verdict with its evidence, as one sentence.</summary>
    internal static string Sentence(HoldFigures hold, double? thresholdMs) =>
        $"The load of {Say.Count(hold.Sessions, "session")} was {Verdict(hold)}: {Evidence(hold, thresholdMs)}.";

    private static string Evidence(HoldFigures hold, double? thresholdMs)
    {
        string Slow(double? share) =>
            $"{Share(share)} of the responses took over {Say.Time(thresholdMs)}, "
            + $"and the limit is {Share(hold.MaxSlowShare)}";

        if (hold.FirstFault is not { } first)
        {
            if (hold.Held == true)
                return Slow(hold.SlowShare) + Missing(hold);

            return hold.Responses == 0
                ? "no probe ran during the hold"
                : $"the hold was cut short after {Elapsed.Spell(hold.LengthMs)}";
        }

        var fault = first.Fault switch
        {
            HoldFault.SlowResponses => Slow(first.SlowShare),
            HoldFault.MissingSessions => $"only {first.Load} of them worked",
            HoldFault.FailedSteps => $"{first.FailedSteps:#,0} of {Say.Count(first.Steps ?? 0, "step")} failed",
            _ => throw new UnreachableException($"{first.Fault} has no words."),
        };
        if (hold.Windows.Count == 1)
            return fault;

        var length = Elapsed.Spell(first.ToMs - first.FromMs);
        var failed = hold.Windows.Count(window => window.Fault is not null);
        return $"in the next {length}, {fault}. {failed} of the hold's {hold.Windows.Count} windows failed";
    }

    private static string Missing(HoldFigures hold)
    {
        var lowest = hold.Windows.Min(window => window.Load);
        return lowest < hold.Sessions ? $". At the lowest, {lowest} of the sessions worked" : "";
    }
}
