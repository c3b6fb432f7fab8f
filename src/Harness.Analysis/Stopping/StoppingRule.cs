using Harness.Analysis.Comparisons;
using Harness.Analysis.Saturation;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Stopping;

/// <summary>
/// Looks at the capacities after each round of an experiment.
/// The early looks are strict, so that all of them together give
/// a false verdict in under 5% of experiments.
/// </summary>
/// <param name="Margin">A ratio within this of 1 is no difference worth having.</param>
/// <param name="Contenders">
/// How many configurations beside the reference the experiment began with. They share the 5%.
/// </param>
public sealed record StoppingRule(double Margin, int Contenders = 1)
{
    public const int LeastRounds = LogSample.LeastRuns;
    public const int MostRounds = 20;

    /// <summary>One night seldom shows two sides to be closer than this.</summary>
    public const double UsualMargin = 0.05;

    /// <summary>The chance of a false verdict that each look before the last may take.</summary>
    private const double EarlyLevel = 0.005;

    /// <summary>What each early look takes off the 5% that is left for the last.</summary>
    private const double CostOfEarlyLook = 0.002;

    /// <summary>
    /// Whether a round is the last goes by the clock alone. If the results had a say, the last level would be too lax.
    /// </summary>
    /// <param name="left">What is left of the budget, with the time for the restore set aside.</param>
    public static bool IsLast(int round, TimeSpan left, TimeSpan meanRound) => round >= MostRounds || meanRound > left;

    /// <summary>The chance of a false verdict that this look may take for each contender.</summary>
    public double Level(int round, bool isLast)
    {
        var earlyLooks = Math.Max(0, round - LeastRounds);
        var level = isLast ? Welch.Alpha - (CostOfEarlyLook * earlyLooks) : EarlyLevel;
        return Math.Round(level / Contenders, 12);
    }

    /// <param name="reference">With <paramref name="contender"/>, the capacities of all valid runs so far.</param>
    public Look Look(int round, bool isLast, IReadOnlyList<Capacity> reference, IReadOnlyList<Capacity> contender)
    {
        var theirs = Saturated(reference);
        var ours = Saturated(contender);
        var look = new Look(round, Level(round, isLast))
        {
            Value = ours.GeometricMean,
            ReferenceValue = theirs.GeometricMean,
            Runs = ours.Count,
            ReferenceRuns = theirs.Count,
            HasLowerBounds = theirs.Count < reference.Count || ours.Count < contender.Count,
        };

        if (Welch.Test(theirs, ours) is { } welch)
        {
            var (low, high) = welch.Interval(look.Level);
            look = look with
            {
                Low = low,
                High = high,
                PValue = welch.P,
                Spread = Math.Sqrt((theirs.Variance + ours.Variance) / 2),
            };
        }

        var verdict = VerdictOf(look, theirs.Count < reference.Count, ours.Count < contender.Count);
        var isHopeless = NeverSaturates(reference) || NeverSaturates(contender);
        if (verdict is null && (isLast || isHopeless))
            verdict = Verdict.Inconclusive;
        return look with { Verdict = verdict };
    }

    private static bool IsSaturated(Capacity capacity) => capacity is { Reached: true, Sessions: > 0 };

    private static LogSample Saturated(IEnumerable<Capacity> runs) =>
        new(runs.Where(IsSaturated).Select(run => run.Sessions!.Value));

    /// <summary>More rounds would only add lower bounds.</summary>
    private static bool NeverSaturates(IReadOnlyList<Capacity> runs) =>
        runs.Count >= LeastRounds && !runs.Any(IsSaturated);

    /// <summary>
    /// Runs that never saturated were their side's best. Without them, only a result in that side's favour stands.
    /// </summary>
    private Verdict? VerdictOf(Look look, bool referenceHasBounds, bool contenderHasBounds)
    {
        if (!look.HasLowerBounds && look.Low > 1 - Margin && look.High < 1 + Margin)
            return Verdict.Equivalent;
        if (look.Low > 1 && !referenceHasBounds)
            return Verdict.Better;
        if (look.High < 1 && !contenderHasBounds)
            return Verdict.Worse;
        return null;
    }
}
