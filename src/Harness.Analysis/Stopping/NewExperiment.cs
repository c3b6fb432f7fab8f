using Harness.Analysis.Comparisons;
using Harness.Analysis.Planning;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Stopping;

/// <summary>What it would take to settle an inconclusive contender, with only the reference beside it.</summary>
/// <param name="MoreHours">
/// The hours beyond those of the experiment that did not settle it.
/// Zero when that had enough, and spent them on other things.
/// </param>
public sealed record NewExperiment(int Rounds, double Hours, double MoreHours)
{
    /// <param name="schedule">A schedule for two configurations, at the pace that the experiment had.</param>
    /// <returns>Null when there is a verdict, or when more runs would not give one.</returns>
    public static NewExperiment? For(Look look, double margin, Schedule schedule, double usedHours)
    {
        if (look.Verdict != Verdict.Inconclusive || look.HasLowerBounds)
            return null;

        // Two samples of n runs know their spread as well as one of 2n - 1.
        var spread = look.Spread is { } seen
            ? seen * SpreadAllowance.Factor(look.Runs + look.ReferenceRuns - 1)
            : Capacity.UsualSpread;
        var design = new Design(spread, LossToFind(look, margin)) { Margin = margin, IsSequential = true };
        var rounds = Math.Max(look.Round + 1, design.RoundsNeeded());
        var hours = schedule.Hours(rounds);
        return new NewExperiment(rounds, hours, Math.Max(0, hours - usedHours));
    }

    internal string Describe()
    {
        var more = MoreHours > 0 ? $", which is {Ruling.Time(MoreHours)} more than this one took" : "";
        var needs = $"A new experiment would need about {Ruling.Time(Hours)} for {Say.Count(Rounds, "round")}{more}.";
        if (Rounds <= StoppingRule.MostRounds)
            return needs;

        return $"{needs} With repeats: auto it ends after {StoppingRule.MostRounds}, "
            + "so give a number of repeats, or widen experiment.margin.";
    }

    /// <summary>
    /// The interval has to clear 1, or to fit inside the margin, whichever is further from the ratio as it seems.
    /// </summary>
    private static double LossToFind(Look look, double margin)
    {
        if (look is not { Ratio: { } ratio, Spread: not null })
            return margin;

        var room = Math.Min(Math.Log((1 + margin) / ratio), Math.Log(ratio / (1 - margin)));
        return 1 - Math.Exp(-Math.Max(Math.Abs(Math.Log(ratio)), room));
    }
}
