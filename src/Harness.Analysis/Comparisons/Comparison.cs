using System.Text.Json.Serialization;
using Harness.Analysis.Findings;
using Harness.Analysis.Gating;
using Harness.Analysis.Saturation;
using Harness.Analysis.Sizing;
using Harness.Analysis.Statistics;
using Harness.Analysis.Stopping;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons;

/// <summary>
/// Configurations against a reference. As JSON it is what <c>compare</c> prints, so its property names are a promise.
/// </summary>
public sealed record Comparison
{
    public string Name => Study.Name;

    public bool Simulated => Study.Simulated;

    public string Reference => Study.Configurations[0].Name;

    /// <summary>A ratio within this of 1 is no difference worth having.</summary>
    public double Margin { get; init; }

    /// <summary>Present for an experiment with <c>repeats: auto</c>.</summary>
    public Ruling? Experiment => Study.Ruling;

    /// <summary>The load up to which figures "at equal load" are taken.</summary>
    public double? EqualLoad { get; init; }

    public IReadOnlyList<ConfigurationResult> Configurations { get; init; } = [];

    public IReadOnlyList<FigureComparison> Comparisons { get; init; } = [];

    public IReadOnlyList<Difference> Differences { get; init; } = [];

    /// <summary>
    /// For the scheduler and each of the guests' defences, what each configuration's valid runs had in effect.
    /// </summary>
    public IReadOnlyDictionary<string, Dictionary<string, string>> Mitigations
    {
        get
        {
            var rows =
                from configuration in Study.Configurations
                from fact in configuration.Results.SelectMany(Difference.Environment).Distinct()
                let isScheduler = fact.Key == Difference.Physical + Facts.EffectiveScheduler
                where isScheduler || fact.Key.StartsWith(Facts.Mitigation, StringComparison.Ordinal)
                let title = isScheduler ? fact.Key : fact.Key[Facts.Mitigation.Length..]
                orderby isScheduler descending
                group (configuration.Name, fact.Value) by title;
            return rows.ToDictionary(row => row.Key, JoinByConfiguration);
        }
    }

    /// <param name="row">
    /// A row of <see cref="Mitigations"/>. A configuration that is missing from it differs too.
    /// </param>
    public bool DifferIn(Dictionary<string, string> row) =>
        Configurations.Select(each => row.GetValueOrDefault(each.Name)).Distinct().Count() > 1;

    public IReadOnlyList<Finding> Findings { get; init; } = [];

    /// <summary>Empty without <c>--fail-on</c>.</summary>
    public IReadOnlyList<Check> Checks { get; init; } = [];

    /// <summary>The name of a configuration. Absent when the runs allow no sizing.</summary>
    public string? Recommended => Recommendation.Configuration;

    public Recommendation Recommendation => Sizing.Recommendation;

    public IReadOnlyList<Finding> SizingFindings => Sizing.Findings;

    /// <summary>By the plan in the reference's scenario, unless <see cref="SizedFor"/> gave another.</summary>
    [JsonIgnore]
    public SizingOutcome Sizing { get; init; } = SizingOutcome.NotSized(new SizingPlan(), "There are no runs.");

    [JsonIgnore]
    public Study Study { get; init; } = new("", []);

    public Comparison SizedFor(SizingPlan plan)
    {
        var isSizedAlready = Sizing.Size is not null && Sizing.Plan == plan;
        return isSizedAlready ? this : this with { Sizing = FarmSizing.Attempt(Study, plan, Margin) };
    }

    private static Dictionary<string, string> JoinByConfiguration(IEnumerable<(string Name, string Value)> cells) =>
        cells
            .GroupBy(cell => cell.Name, cell => cell.Value)
            .ToDictionary(side => side.Key, side => string.Join(" or ", side));
}

public enum Verdict
{
    Better,
    Worse,
    Equivalent,
    Inconclusive,
}

/// <param name="Ratio">The configuration's geometric mean over the reference's.</param>
public sealed record FigureComparison(
    string Configuration,
    [property: JsonIgnore] Figure Figure,
    double? Value,
    double? ReferenceValue,
    int Runs,
    int ReferenceRuns,
    double? Ratio
)
{
    [JsonPropertyOrder(-1)]
    public string Metric => Figure.Metric;

    public double? Low { get; init; }

    public double? High { get; init; }

    /// <summary>The chance that the interval misses the true ratio: 0.05, unless a stopping rule gave it.</summary>
    public double? Level { get; init; }

    /// <summary>Such as "99.5%", for an interval that is not the usual one of 95%.</summary>
    [JsonIgnore]
    public string? OtherConfidence => Level is { } level and not Welch.Alpha ? Say.Share(1 - level) : null;

    /// <summary>Absent when the runs allow no verdict.</summary>
    public Verdict? Verdict { get; init; }

    /// <summary>Corrected for the number of figures that were tested together (Holm's adjustment).</summary>
    public double? PValue { get; init; }

    public int? RunsNeeded { get; init; }

    public Window? Window => Figure.Window;

    public string Unit => Figure.Unit;

    public Direction? Better => Figure.Better;

    /// <summary>The lowest value among the runs, when none of them saturated.</summary>
    internal double? Bound { get; init; }

    internal double? ReferenceBound { get; init; }

    internal int ExtraDigits { get; init; }

    /// <summary>
    /// The heading of a column of intervals. An interval that is not of 95% is marked in its own cell.
    /// </summary>
    public static string IntervalHeading(IEnumerable<FigureComparison> figures) =>
        figures.Any(figure => figure.OtherConfidence is not null) ? "interval (95% unless marked)" : "95% interval";

    public string SpellValue() => Spell(Value, Bound);

    public string SpellReference() => Spell(ReferenceValue, ReferenceBound);

    internal string SpellBoth() => $"{SpellValue()} against {SpellReference()}";

    private string Spell(double? value, double? bound) =>
        bound is null ? Figure.Spell(value, ExtraDigits) : $"at least {Figure.Spell(bound)}";
}

public enum Cost
{
    Neither,
    Capacity,
    Speed,
    Both,
}

/// <param name="Capacity">The geometric mean of its valid runs, with a 95% interval across them.</param>
/// <param name="WorseIn">
/// Where it was shown to be worse than the reference. Absent when the runs neither show a loss nor rule one out.
/// </param>
public sealed record ConfigurationResult(
    string Name,
    string Answer,
    int ValidRuns,
    Capacity Capacity,
    Verdict? CapacityVerdict,
    Cost? WorseIn,
    IReadOnlyList<RunRow> Runs
)
{
    /// <summary>What makes its capacity doubtful.</summary>
    public string? ProvisionalBecause { get; init; }

    /// <summary>Present once the stopping rule of <c>repeats: auto</c> has settled it.</summary>
    public Decision? Decision { get; init; }

    /// <summary>Present when one run lies far from the others.</summary>
    public Outlier? Outlier { get; init; }
}

/// <param name="CapacityWithout">The capacity of the configuration's other runs.</param>
public sealed record Outlier(string Run, Capacity CapacityWithout);

/// <param name="LeftOut">Why it does not count.</param>
/// <param name="Warnings">The ids of its own findings.</param>
public sealed record RunRow(
    string Name,
    DateTimeOffset? Started,
    string? LeftOut,
    Capacity Capacity,
    IReadOnlyList<string> Warnings,
    [property: JsonIgnore] IReadOnlyList<Reading> Readings
)
{
    public bool Valid => LeftOut is null;

    /// <summary>Its number for each figure. Lower bounds are not among them.</summary>
    public IReadOnlyDictionary<string, double> Figures =>
        Readings
            .Where(reading => !reading.LowerBound)
            .ToDictionary(reading => reading.Figure.Metric, reading => reading.Value);
}
