using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;

namespace Harness.Analysis.Sizing;

/// <summary>
/// The reference is recommended, unless another configuration was shown to carry more on each physical host.
/// </summary>
internal static class Recommender
{
    public static Recommendation Alone(Farm farm, SizingPlan plan) =>
        Of(farm, plan, "Plan", [], farm.ProvisionalBecause);

    public static Recommendation Choose(Study study, Farm reference, List<Contender> contenders, SizingPlan plan)
    {
        if (contenders.Count == 0)
            return Alone(reference, plan) with { GivesUp = SideChannelProtection.GivenUp(study, reference, []) };

        var winner = contenders
            .Where(contender => contender.CarriesMore)
            .OrderByDescending(contender => contender.Farm?.Density)
            .ThenByDescending(contender => contender.Farm?.CapacityUsed)
            .FirstOrDefault();
        if (winner is { Farm: null })
        {
            var why =
                $"{winner.Name} carries more users than {reference.Configuration}, "
                + "but a limit leaves it room for less than one user on a host.";
            return new Recommendation(winner.Name, $"No farm is sized. {why}") { NotSizedBecause = why };
        }

        var farm = winner?.Farm ?? reference;
        var grounds = winner is null ? WhyStay(study, reference, contenders) : WhyLeave(reference, winner, plan);
        var reasons = farm.Reasons.Select(each => each.Clause).Concat(DoubtsOfChoice(study, farm, contenders));
        var comparable = contenders.Where(each => each.Mismatch is null).Select(each => each.Farm).OfType<Farm>();
        var givenUp = SideChannelProtection.GivenUp(study, farm, comparable.Prepend(reference));
        if (givenUp is not null)
            grounds = grounds.Append(givenUp);
        var recommendation = Of(farm, plan, $"With {farm.Configuration}, plan", grounds, Doubts.Join(reasons));
        return recommendation with { GivesUp = givenUp };
    }

    private static Recommendation Of(
        Farm farm,
        SizingPlan plan,
        string opening,
        IEnumerable<string> grounds,
        string? doubts
    )
    {
        var provisionally = doubts is null ? "" : "provisionally ";
        List<string> sentences = [$"{opening} {provisionally}for {farm.Describe(plan)}.", .. grounds];
        if (doubts is not null)
            sentences.Add($"This is provisional, because {doubts}.");
        if (farm is { AssumedSpread: { } spread, Limit: DensityLimit.Headroom })
            sentences.Add($"The capacity used allows for an assumed spread of {Say.Share(spread)} between runs.");
        if (farm.WithoutOutlier is { } without)
            sentences.Add(without.Describe());
        return new Recommendation(farm.Configuration, string.Join(' ', sentences))
        {
            Farm = farm,
            ProvisionalBecause = doubts,
            Assumptions = Assumptions(plan),
        };
    }

    private static IEnumerable<string> WhyLeave(Farm reference, Contender winner, SizingPlan plan)
    {
        yield return winner.Verdict == Verdict.Better
            ? $"It carries more users than {reference.Configuration} on each physical host."
            : $"Even its lower bound is above what {reference.Configuration} carries on each physical host.";
        if (winner.Farm is { } farm && farm.Density < reference.Density)
        {
            yield return $"Yet with {farm.DescribeLimit(plan)}, "
                + $"its density is below the {reference.Density:#,0} of {reference.Configuration}.";
        }
    }

    /// <summary>A reader who sees a higher density in the table wants to know why it was passed over.</summary>
    private static IEnumerable<string> WhyStay(Study study, Farm reference, List<Contender> contenders)
    {
        yield return "No other configuration was shown to carry more.";
        var densest = contenders
            .Where(each => each.Farm?.Density > reference.Density)
            .MaxBy(each => each.Farm!.Density);
        if (densest is null)
            yield break;

        var referenceSaturated = study.Configurations[0].WithCapacity.Exists(run => run.HasSaturated);
        var but = densest switch
        {
            { Mismatch: { } mismatch } => $"the two {Comparability.Describe(mismatch)}",
            _ when !referenceSaturated => $"{reference.Configuration} never saturated, and may carry as much",
            { Verdict: Verdict.Equivalent } => "its capacity is equivalent",
            { Verdict: Verdict.Worse } => "it saturates sooner",
            { Verdict: Verdict.Inconclusive } => "the runs do not show that it saturates later",
            _ => "the runs allow no verdict on that",
        };
        yield return $"{densest.Name} comes to {Say.Count(densest.Farm!.Density, "user")} per host, but {but}.";
    }

    /// <summary>
    /// The choice rests on every configuration that took part in it, and on their having been tested alike.
    /// </summary>
    private static IEnumerable<string> DoubtsOfChoice(Study study, Farm chosen, List<Contender> contenders)
    {
        var rivals = contenders.FindAll(contender => contender.Mismatch is null);
        var ofOthers =
            from configuration in rivals.Select(rival => rival.Configuration).Prepend(study.Configurations[0])
            where configuration.Name != chosen.Configuration
            from reason in Doubts.Reasons(Doubts.Of(configuration))
            select $"for {configuration.Name}, {reason}";
        var ofTesting = rivals.Where(rival => rival.Verdict != Verdict.Worse).SelectMany(rival => rival.Findings);
        return ofOthers.Concat(Doubts.Reasons(ofTesting.Append(SuspectData.Mixed(study))));
    }

    private static string? Assumptions(SizingPlan plan)
    {
        if (plan.PeakUsers() is not { } peak)
            return null;

        var growth = plan.Growth == 0 ? "no" : Say.Share(plan.Growth);
        var atOnce = Say.Count((long)Rounding.Up(peak), "user");
        return $"The farm allows for {Say.Share(plan.Concurrency)} of the users at once, "
            + $"and for {growth} growth: {atOnce} at the peak.";
    }
}
