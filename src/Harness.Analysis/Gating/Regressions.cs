using Harness.Analysis.Comparisons;

namespace Harness.Analysis.Gating;

/// <summary>A comparison, judged by <c>--fail-on</c>.</summary>
public static class Regressions
{
    /// <exception cref="Protocol.BadInputException">A name fits no figure.</exception>
    public static List<Check> Of(Comparison comparison, FailOn failOn)
    {
        const string Remedy =
            "A verdict needs three alike runs on each side. With fewer, give limits, as in logon:0.1.";
        var ofReference = ReadingsOf(comparison.Configurations[0]).Select(reading => reading.Figure).ToList();
        var figures = comparison.Comparisons.Select(each => each.Figure).Concat(ofReference);
        var limits = failOn.Limits([.. figures.DistinctBy(figure => figure.Metric)]);
        var watched = ofReference
            .DistinctBy(figure => figure.Metric)
            .Where(figure => limits.ContainsKey(figure.Metric))
            .ToList();

        var contenders = comparison.Configurations.Skip(1).Select(each => each.Name);
        var checks = new List<Check?>();
        foreach (var name in contenders.DefaultIfEmpty(comparison.Name))
        {
            var own = comparison
                .Comparisons.Where(figure => figure.Configuration == name && limits.ContainsKey(figure.Metric))
                .Select(figure => Judge(figure, limits[figure.Metric], comparison))
                .ToList();
            own = [.. Lost(comparison, name, watched).UnionBy(own, check => check.Name)];
            checks.AddRange([.. own, CheckList.NothingJudged(name, own, Remedy)]);
        }

        return [.. checks.OfType<Check>()];
    }

    /// <summary>A verdict that nothing fails on.</summary>
    internal static Check ForInformation(FigureComparison figure, string reference)
    {
        var result = figure.Verdict is null or Verdict.Worse ? CheckResult.NotJudged : CheckResult.Passed;
        var message = $"{Describe(figure, reference)}: {Say.Verdict(figure)}.";
        return new Check(figure.Configuration, figure.Metric, result, message);
    }

    /// <summary>By how much a ratio is worse, as a share; negative when it is better.</summary>
    internal static double Loss(double ratio, Direction? better) => better == Direction.Higher ? 1 - ratio : ratio - 1;

    private static IEnumerable<Reading> ReadingsOf(ConfigurationResult configuration) =>
        configuration.Runs.Where(run => run.Valid).SelectMany(run => run.Readings);

    /// <summary>A figure that is gone or has fallen to nothing has no ratio, and is the worst loss of all.</summary>
    private static IEnumerable<Check> Lost(Comparison comparison, string name, List<Figure> watched)
    {
        if (comparison.Configurations.Skip(1).FirstOrDefault(each => each.Name == name) is not { } contender)
            yield break;

        var own = ReadingsOf(contender).ToLookup(reading => reading.Figure.Metric);
        var reference = ReadingsOf(comparison.Configurations[0]).ToLookup(reading => reading.Figure.Metric);
        foreach (var figure in watched)
        {
            bool HasZero(ILookup<string, Reading> side) => side[figure.Metric].Any(reading => reading.Value <= 0);
            Check Failed(string why) => new(name, figure.Metric, CheckResult.Failed, $"{figure.Title} {why}.");
            if (!own.Contains(figure.Metric))
                yield return Failed($"has no value, though {comparison.Reference} has one");
            else if (figure.Better == Direction.Higher && HasZero(own) && !HasZero(reference))
                yield return Failed("is 0 in a run");
        }
    }

    private static Check Judge(FigureComparison figure, double? limit, Comparison comparison)
    {
        var (result, why) = Decide(figure, limit, comparison.Margin);
        var message = $"{Describe(figure, comparison.Reference)}: {why}.";
        return new Check(figure.Configuration, figure.Metric, result, message);
    }

    private static (CheckResult Result, string Why) Decide(FigureComparison figure, double? limit, double margin)
    {
        if (figure is { ReferenceBound: { } bound, Value: { } value })
            return AgainstBound(leastLoss: 1 - (value / bound), limit ?? margin);
        if (figure.Ratio is null)
            return (CheckResult.NotJudged, "there is no ratio");
        if (limit is { } most)
            return AgainstLimit(figure, most);

        return figure.Verdict switch
        {
            null => (CheckResult.NotJudged, "the runs allow no verdict"),
            Verdict.Worse => (CheckResult.Failed, "worse"),
            _ => (CheckResult.Passed, Say.Verdict(figure)),
        };
    }

    /// <summary>The reference never saturated, so the loss is at least this.</summary>
    private static (CheckResult, string) AgainstBound(double leastLoss, double limit) =>
        leastLoss > limit
            ? (CheckResult.Failed, "it saturated well below a load that the reference carried")
            : (CheckResult.NotJudged, "the reference never saturated");

    private static (CheckResult, string) AgainstLimit(FigureComparison figure, double limit)
    {
        var allowed = $"the limit of {Say.Share(limit)}";
        if (Loss(figure.Ratio!.Value, figure.Better) <= limit + Rounding.Slack)
            return (CheckResult.Passed, $"within {allowed}");

        var mayBeChance = figure.Low <= 1 && figure.High >= 1;
        return mayBeChance
            ? (CheckResult.Failed, $"beyond {allowed}, though the runs scatter so much that it may be chance")
            : (CheckResult.Failed, $"worse by more than {allowed}");
    }

    private static string Describe(FigureComparison figure, string reference)
    {
        var change = figure.Ratio is { } ratio ? $" ({ratio - 1:+0.0%;-0.0%;0%})" : "";
        return $"{figure.Figure.Title} is {figure.SpellBoth()} for {reference}{change}";
    }
}
