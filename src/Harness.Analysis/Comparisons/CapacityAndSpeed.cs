using Harness.Analysis.Saturation;

namespace Harness.Analysis.Comparisons;

/// <summary>
/// What a change does to capacity and to speed.
/// They are separate results: a host can carry half the users just as fast.
/// </summary>
/// <param name="Speed">The response time of the host without load.</param>
internal sealed record CapacityAndSpeed(FigureComparison? Capacity, FigureComparison? Speed)
{
    /// <summary>Null when neither is worse, but one of them has no clear verdict.</summary>
    public Cost? WorseIn =>
        (Capacity?.Verdict, Speed?.Verdict) switch
        {
            (Verdict.Worse, Verdict.Worse) => Cost.Both,
            (Verdict.Worse, _) => Cost.Capacity,
            (_, Verdict.Worse) => Cost.Speed,
            (Verdict.Better or Verdict.Equivalent, Verdict.Better or Verdict.Equivalent) => Cost.Neither,
            _ => null,
        };

    /// <summary>Describes a configuration that is compared with no other.</summary>
    /// <param name="replicateWord">"run", or another word for imports. Only runs have a capacity.</param>
    public static string DescribeAlone(string name, int runs, string replicateWord, Capacity capacity)
    {
        if (runs == 0)
            return $"{name} has no valid {replicateWord}.";
        if (capacity.Sessions is null)
            return $"{name} has {Say.Count(runs, replicateWord)}.";

        var interval = capacity.Low is null ? "" : $"{Say.Load(capacity.Low)} to {Say.Load(capacity.High)}, ";
        return $"{name} carries {Say.Sessions(capacity)} ({interval}{Say.Count(runs, "run")}).";
    }

    public string Describe(Side side, Side reference, IReadOnlyList<FigureComparison> figures, bool isBrief)
    {
        var mismatches = side.MismatchesWith(reference);
        var areAlike = mismatches.Count == 0;
        var decision = side.Configuration.Decision;
        var logons = LogonChange.Describe(figures, reference.Name);

        // Where a ratio of the capacities would mislead or does not exist, this clause gives both figures instead.
        string? bothCapacities = null;
        if (areAlike)
            bothCapacities = DescribePerHost(side, reference) ?? DescribeBounds(side, reference);

        var sentences = new List<string>();
        if (decision is not null)
        {
            sentences.Add(decision.Sentence);
            if (bothCapacities is not null)
                sentences.Add($"It {bothCapacities}.");
        }
        else if (Capacity is not null)
        {
            var clause = bothCapacities ?? OfCapacity(Capacity, reference.Name);
            sentences.Add($"{side.Name} {clause}.");
        }

        if (Speed is not null)
            sentences.Add(OfSpeed(Speed, reference.Name, isFirstSentence: sentences.Count == 0));
        if (sentences.Count == 0)
            sentences.Add(logons ?? LargestChange.Describe(side, reference, figures));
        else if (!isBrief && logons is not null)
            sentences.Add(logons);

        if (!areAlike)
            sentences.Add($"Their runs {Comparability.Describe(mismatches[0])}.");
        return string.Join(' ', sentences);
    }

    private static string OfCapacity(FigureComparison figure, string reference)
    {
        if (figure.Ratio is not { } ratio)
            return $"cannot be compared with {reference} on capacity";

        var both = figure.SpellBoth();
        var gap = $"{Say.FewerOrMore(ratio)} users than {reference} ({both})";
        return figure.Verdict switch
        {
            Verdict.Worse or Verdict.Better => $"carries {gap}",
            Verdict.Equivalent => $"carries as many users as {reference}, within the margin ({both})",
            Verdict.Inconclusive => $"shows no clear difference from {reference} in capacity ({both})",
            _ => $"carried {gap}, but the runs allow no verdict on that",
        };
    }

    private static string OfSpeed(FigureComparison figure, string reference, bool isFirstSentence)
    {
        var subject = isFirstSentence ? $"the response of {figure.Configuration}" : "its response";
        if (figure.Ratio is not { } ratio)
            return $"Without load, {subject} cannot be compared with that of {reference}.";

        var both = figure.SpellBoth() + (isFirstSentence ? $" for {reference}" : "");
        return figure.Verdict switch
        {
            Verdict.Worse or Verdict.Better => $"Without load, {subject} takes {Say.TimeGap(ratio)} ({both}).",
            Verdict.Equivalent => $"Without load, {subject} is as fast ({both}).",
            Verdict.Inconclusive => $"Without load, {subject} shows no clear difference ({both}).",
            _ => $"Without load, {subject} took {Say.TimeGap(ratio)} ({both}), with no verdict.",
        };
    }

    /// <summary>A side that never saturated has no ratio, but still a figure to set beside the other.</summary>
    private string? DescribeBounds(Side side, Side reference)
    {
        if (Capacity is null or { Bound: null, ReferenceBound: null })
            return null;

        var ours = StudyAnalysis.CapacityOf(side.Configuration);
        var theirs = StudyAnalysis.CapacityOf(reference.Configuration);
        return $"carries {Say.Sessions(ours)} where {reference.Name} carries {Say.Sessions(theirs)}";
    }

    /// <summary>A ratio of totals misleads when the two had different numbers of physical hosts.</summary>
    private string? DescribePerHost(Side side, Side reference)
    {
        if (Capacity is null || side.Configuration.PhysicalHosts is not { } ourHosts)
            return null;
        if (reference.Configuration.PhysicalHosts is not { } theirHosts || ourHosts == theirHosts)
            return null;

        var ours = SessionsPerHost(side, ourHosts);
        var theirs = SessionsPerHost(reference, theirHosts);
        var tested = $"tested on {Say.Count(ourHosts, "host")} and on {theirHosts}";
        return $"carries {ours} on each physical host where {reference.Name} carries {theirs} ({tested})";
    }

    private static string SessionsPerHost(Side side, int hosts)
    {
        var total = StudyAnalysis.CapacityOf(side.Configuration);
        return Say.Sessions(total with { Sessions = total.Sessions / hosts });
    }
}
