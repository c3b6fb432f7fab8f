using Harness.Analysis.Stopping;

namespace Harness.Analysis.Planning;

internal static class OutlookWords
{
    public static string Answer(Outlook outlook)
    {
        var proposal = outlook.Proposal;
        var loss = $"a loss of {Say.Share(outlook.Detect)}";
        var needed = $"{Say.Count(outlook.Rounds, "round")} and {TimeNeeded(outlook.Hours)}";
        if (proposal.IsOpen)
            return $"To find {loss} with a chance of {Chance(outlook.Power)}, allow {needed}.";

        var rounds = Say.Count(outlook.PlannedRounds, "round");
        var planned =
            proposal.Repeats is null && proposal.RoundsThatFit == outlook.PlannedRounds
                ? $"A budget of {Time(outlook.WithinHours)} has room for {rounds}."
                : $"The experiment has {rounds}, in up to {Time(outlook.PlannedHours)}.";
        var finds =
            outlook.PlannedRounds < StoppingRule.LeastRounds
                ? $"That gives no verdict, which needs {StoppingRule.LeastRounds} rounds."
                : $"That finds {loss} with a chance of {Chance(outlook.Power)}.";

        // The rounds that are needed have a little to spare, so one fewer may just do.
        if (outlook.Enough && outlook.Rounds >= outlook.PlannedRounds)
            return $"{planned} {finds}";
        return $"{planned} {finds} A chance of 90% needs {needed}.";
    }

    public static IReadOnlyList<string> Lines(Outlook outlook) =>
        [outlook.Answer, .. Reach(outlook), .. Improvements(outlook), "", "Assumed:", .. Assumptions(outlook)];

    private static IEnumerable<string> Reach(Outlook outlook)
    {
        var proposal = outlook.Proposal;
        if (outlook.SmallestLoss is { } smallest)
        {
            var rounds = Say.Count(outlook.PlannedRounds, "round");
            yield return $"The smallest loss that {rounds} find nine times in ten is {100 * smallest:0.#}%.";
            var chance = Chance(outlook.ChanceOfEquivalent);
            yield return "Identical configurations are called equivalent, "
                + $"within {Say.Share(outlook.Margin)}, with a chance of {chance}.";
        }
        if (proposal.Repeats is { } repeats && repeats > proposal.RoundsThatFit)
        {
            var needed = Time(proposal.Schedule.Hours(repeats));
            yield return $"Its {Say.Count(repeats, "repeat")} need up to {needed}, "
                + "which is more than experiment.within. Only repeats: auto keeps to a budget.";
        }
        if (outlook.Detect < outlook.Margin)
        {
            yield return $"A loss of {Say.Share(outlook.Detect)} is inside the margin, and may be called equivalent. "
                + $"These figures need experiment.margin: {outlook.Detect}.";
        }
    }

    private static IEnumerable<string> Improvements(Outlook outlook)
    {
        var improvements = outlook.Improvements;
        if (improvements.Count == 0)
            yield break;
        yield return "";
        yield return "What would help, each on its own:";
        foreach (var each in improvements)
            yield return $"  {each.Change}: {Gain(each, outlook)}.";
    }

    private static string Gain(Improvement improvement, Outlook outlook)
    {
        var gains = new List<string>();
        if (improvement.Power > outlook.Power && Chance(improvement.Power) != Chance(outlook.Power))
            gains.Add($"the chance of finding the loss becomes {Chance(improvement.Power)}");
        if (improvement.Hours < outlook.Hours)
            gains.Add($"a chance of 90% needs {TimeNeeded(improvement.Hours)}");
        if (gains.Count == 0)
        {
            var chance = Chance(improvement.ChanceOfEquivalent);
            gains.Add($"identical configurations are called equivalent with a chance of {chance}");
        }

        return string.Join(", and ", gains);
    }

    private static IEnumerable<string> Assumptions(Outlook outlook) => outlook.Assumptions.Select(each => $"  {each}");

    private static string Time(double? hours) => Say.Time(hours * TimeSpan.FromHours(1).TotalMilliseconds);

    /// <summary>Rounded up, since the reader will take it for a budget.</summary>
    private static string TimeNeeded(double hours)
    {
        const double LeastShownInHours = 3;
        var rounded = hours >= LeastShownInHours ? Schedule.RoundedUp(hours) : Rounding.Up(60 * hours) / 60;
        return Time(rounded);
    }

    /// <summary>Rounded down, so that 89.6% does not pass for enough and nothing is promised for certain.</summary>
    private static string Chance(double chance) => $"{Math.Min(99, Say.Whole(100 * chance))}%";
}
