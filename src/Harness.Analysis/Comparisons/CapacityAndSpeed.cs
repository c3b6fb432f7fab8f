using Harness.Analysis.Saturation;

namespace Harness.Analysis.Comparisons;

/// <summary>
/// What a change does to capacity and to speed.
/// They are separate results: a host can carry half the users just as fast.
/// </summary>
/// <param name="Speed">The baseline, which is the response with no queue in the way.</param>
internal sealed record CapacityAndSpeed(FigureComparison? Capacity, FigureComparison? Speed)
{
    public Cost? WorseIn =>
        (Capacity?.Verdict, Speed?.Verdict) switch
        {
            (Verdict.Worse, Verdict.Worse) => Cost.Both,
            (Verdict.Worse, _) => Cost.Capacity,
            (_, Verdict.Worse) => Cost.Speed,
            (Verdict.Better or Verdict.Equivalent, Verdict.Better or Verdict.Equivalent) => Cost.Neither,
            _ => null,
        };

    public static string Alone(string name, int runs, string unit, Capacity capacity)
    {
        if (runs == 0)
            return $"{name} has no valid {unit}.";
        if (capacity.Sessions is null)
            return $"{name} has {Say.Count(runs, unit)}.";

        var interval = capacity.Low is null ? "" : $"{Say.Load(capacity.Low)} to {Say.Load(capacity.High)}, ";
        return $"{name} carries {Say.Sessions(capacity)} ({interval}{Say.Count(runs, "run")}).";
    }

    public string Describe(Side side, Side reference, IReadOnlyList<FigureComparison> figures, bool isBrief)
    {
        var mismatches = side.MismatchesWith(reference);
        var areAlike = mismatches.Count == 0;
        var withoutRatio = areAlike ? PerHost(side, reference) ?? Bounds(side, reference) : null;
        var decision = side.Configuration.Decision;
        var logons = LogonChange.Describe(figures, reference.Name);

        var sentences = new List<string?>();
        if (decision is not null)
        {
            sentences.Add(decision.Sentence);
            sentences.Add(withoutRatio is null ? null : $"It {withoutRatio}.");
        }
        else if (Capacity is not null)
        {
            sentences.Add($"{side.Name} {withoutRatio ?? OfCapacity(Capacity, reference.Name)}.");
        }

        if (Speed is not null)
            sentences.Add(OfSpeed(Speed, reference.Name, isFirst: sentences.Count == 0));
        if (sentences.Count == 0)
            sentences.Add(logons ?? LargestChange.Describe(side, reference, figures));
        else if (!isBrief)
            sentences.Add(logons);

        if (!areAlike)
            sentences.Add($"Their runs {Comparability.Describe(mismatches[0])}.");
        return string.Join(' ', sentences.OfType<string>());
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

    private static string OfSpeed(FigureComparison figure, string reference, bool isFirst)
    {
        var subject = isFirst ? $"the response of {figure.Configuration}" : "its response";
        if (figure.Ratio is not { } ratio)
            return $"Without load, {subject} cannot be compared with that of {reference}.";

        var both = figure.SpellBoth() + (isFirst ? $" for {reference}" : "");
        return figure.Verdict switch
        {
            Verdict.Worse or Verdict.Better => $"Without load, {subject} takes {Say.TimeGap(ratio)} ({both}).",
            Verdict.Equivalent => $"Without load, {subject} is as fast ({both}).",
            Verdict.Inconclusive => $"Without load, {subject} shows no clear difference ({both}).",
            _ => $"Without load, {subject} took {Say.TimeGap(ratio)} ({both}), with no verdict.",
        };
    }

    /// <summary>A side that never saturated has no ratio, but still a figure to set beside the other.</summary>
    private string? Bounds(Side side, Side reference)
    {
        if (Capacity is null or { Bound: null, ReferenceBound: null })
            return null;

        var ours = StudyAnalysis.CapacityOf(side.Configuration);
        var theirs = StudyAnalysis.CapacityOf(reference.Configuration);
        return $"carries {Say.Sessions(ours)} where {reference.Name} carries {Say.Sessions(theirs)}";
    }

    /// <summary>A ratio of totals misleads when the two had different numbers of physical hosts.</summary>
    private string? PerHost(Side side, Side reference)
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
