using System.IO.Enumeration;
using Harness.Analysis.Comparisons;
using Harness.Protocol;
using Harness.Protocol.Settings;

namespace Harness.Analysis.Gating;

/// <summary>
/// The figures on which a pipeline fails: <c>worse</c>, or a list such as <c>logon:0.1,timer.*:0.2</c>.
/// </summary>
public sealed class FailOn
{
    private const string Usual = "worse";
    private const string Capacity = "capacity";
    private const string Timer = "timer";
    private const string EuxScore = "eux.score";
    private const double MostLimit = 10;

    /// <summary>A figure is of the first kind that has one of the words in its name.</summary>
    private static readonly (string Kind, string[] Words)[] Kinds =
    [
        (Timer, [Timer]),
        (Capacity, [Capacity, Figure.VsiMaxMetric]),
        ("baseline", ["baseline", "vsibase"]),
        ("logon", ["logon", "login"]),
    ];

    private readonly List<Rule> _rules;

    private FailOn(List<Rule> rules) => _rules = rules;

    /// <summary>A capacity, baseline, logon or timer, by any amount.</summary>
    public static FailOn Worse { get; } = Parse(Usual);

    /// <exception cref="BadInputException">A limit is no share.</exception>
    public static FailOn Parse(string text) =>
        new([.. text.Split(',', StringSplitOptions.TrimEntries).Select(ParseRule)]);

    /// <summary>The name without its window.</summary>
    internal static string WithoutWindow(string metric) =>
        metric.Replace(Figure.EqualLoadSuffix, "", StringComparison.Ordinal);

    /// <returns>
    /// For each figure that is watched, by its metric, how much worse it may get; null for "not at all".
    /// </returns>
    /// <exception cref="BadInputException">A name fits no figure, or only ones without a direction.</exception>
    internal Dictionary<string, double?> Limits(IReadOnlyCollection<Figure> figures)
    {
        // A whole run mostly measures overload, so a figure that is also known at equal load is judged only there.
        var atEqualLoad = figures
            .Where(each => each.Metric != WithoutWindow(each.Metric))
            .Select(each => WithoutWindow(each.Metric))
            .ToHashSet();
        var usable = figures.Where(figure => !atEqualLoad.Contains(figure.Metric)).ToList();
        var hasCapacity = usable.Exists(figure => figure.Metric == Figure.CapacityMetric);

        var limits = new Dictionary<string, double?>();
        foreach (var rule in _rules)
        {
            var fitting = usable.FindAll(figure => Fits(rule.Name, figure, hasCapacity));
            var directed = fitting.FindAll(figure => figure.Better is not null);
            if (directed.Count == 0 && rule.Name != Usual)
                throw new BadInputException(WhyNone(rule, fitting, usable));

            foreach (var figure in directed)
            {
                // "worse" keeps a limit that an earlier rule has set.
                if (rule.Name == Usual)
                    limits.TryAdd(figure.Metric, rule.Limit);
                else
                    limits[figure.Metric] = rule.Limit;
            }
        }

        return limits;
    }

    private static Rule ParseRule(string text)
    {
        var colon = text.LastIndexOf(':');
        if (colon < 0)
            return new Rule(Normalize(text), Limit: null);

        var limit = new NumberRule(NumberKind.Share, 0, MostLimit).Read(text[(colon + 1)..].Trim());
        if (limit.Value is not { } share)
            throw new BadInputException($"In --fail-on, the limit of '{text[..colon]}' must be {limit.Expected}.");

        var looksLikePercent = share >= MostLimit / 2 && !text.EndsWith('%');
        if (looksLikePercent)
        {
            var remedy = $"Write {share}% or {share / 100}.";
            throw new BadInputException($"In --fail-on, {share} would be {Say.Share(share)}. {remedy}");
        }

        return new Rule(Normalize(text[..colon]), share);
    }

    private static string Normalize(string name) => name.Trim().ToLowerInvariant().Replace('-', '_').Replace(' ', '_');

    private static bool Fits(string name, Figure figure, bool hasCapacity)
    {
        // Our own VSImax-style figure is a noisier reading of the same thing.
        var kind = hasCapacity && figure.Metric == Figure.VsiMaxMetric ? null : KindOf(figure);
        if (name == Usual)
            return kind is not null || figure.Metric == EuxScore;

        var isOfKind = name == kind || (name == $"{Timer}.*" && kind == Timer);
        return isOfKind
            || FileSystemName.MatchesSimpleExpression(name, Normalize(WithoutWindow(figure.Metric)))
            || FileSystemName.MatchesSimpleExpression(name, Normalize(ShortName(figure)));
    }

    /// <summary>Without the profile of a disk test, whose commas would end the name.</summary>
    private static string ShortName(Figure figure) => WithoutWindow(figure.Metric).Split(" (")[0];

    /// <returns>Null for anything else, such as a counter or one phase of a logon.</returns>
    private static string? KindOf(Figure figure)
    {
        var name = Normalize(WithoutWindow(figure.Metric));
        var words = name.Split('_', '.');
        if (name.Contains('.') && words[0] != Timer)
            return null;
        return Kinds.FirstOrDefault(kind => kind.Words.Intersect(words).Any()).Kind;
    }

    private static string WhyNone(Rule rule, List<Figure> fitting, List<Figure> all)
    {
        if (fitting.Count > 0)
            return $"--fail-on names '{rule.Name}', but it is not known which way is better. Give --higher or --lower.";

        var known = Say.List(all.Select(ShortName).Distinct(), most: 30);
        return $"--fail-on names '{rule.Name}', which fits no figure. There are: {known}.";
    }

    private sealed record Rule(string Name, double? Limit);
}
