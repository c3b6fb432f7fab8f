using System.Text.Json.Serialization;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Gating;

namespace Harness.Analysis.Trends;

/// <summary>Results over time. As JSON it is what <c>history</c> prints, so its property names are a promise.</summary>
public sealed record History(string Name, [property: JsonIgnore] IReadOnlyList<HistorySeries> Series)
{
    public string Answer => HistoryWords.Answer(this);

    public bool Simulated => Points.Any(point => point.Simulated);

    public IReadOnlyList<HistoryPoint> Points => [.. Series.SelectMany(series => series.Points)];

    public IReadOnlyList<Change> Changes => [.. Trends.SelectMany(trend => trend.Changes).OrderBy(change => change.At)];

    /// <summary>Each figure of each series, with its newest value.</summary>
    public IReadOnlyList<Trend> Trends => [.. Series.SelectMany(series => series.Trends)];

    /// <summary>Empty without <c>--fail-on</c>.</summary>
    public IReadOnlyList<Check> Checks { get; init; } = [];

    public IReadOnlyList<Finding> Findings { get; init; } = [];

    /// <summary>Tests that came after the newest point of their series, and gave none. Each is a sentence.</summary>
    internal IReadOnlyList<string> FailedSince { get; init; } = [];
}

/// <summary>Tests that are alike, in order of time.</summary>
/// <param name="EqualLoad">The load up to which its logons and timers are taken.</param>
public sealed record HistorySeries(string Name, IReadOnlyList<HistoryPoint> Points, double? EqualLoad)
{
    public IReadOnlyList<Trend> Trends { get; init; } = [];

    /// <summary>What it was called before its newest scenario or file gave it its name.</summary>
    internal IReadOnlyList<string> EarlierNames { get; init; } = [];
}

/// <summary>One run; or the repeats of one experiment or one day, by their geometric mean.</summary>
public sealed record HistoryPoint(string Series, DateTimeOffset At, string Name, int Runs)
{
    public IReadOnlyDictionary<string, string> Tags { get; init; } = new Dictionary<string, string>();

    /// <summary>Its values by metric, with the lower bounds among them.</summary>
    public IReadOnlyDictionary<string, double> Figures =>
        Readings.ToDictionary(each => each.Figure.Metric, each => each.Value);

    /// <summary>The metrics of which only a lower bound is known.</summary>
    public IReadOnlyList<string> LowerBounds =>
        [.. Readings.Where(each => each.LowerBound).Select(each => each.Figure.Metric)];

    public bool Simulated { get; init; }

    [JsonIgnore]
    public IReadOnlyList<Reading> Readings { get; init; } = [];

    /// <summary>The folder of the run or the experiment.</summary>
    [JsonIgnore]
    public string? Folder { get; init; }

    /// <summary>Its first run, for its settings and its machines.</summary>
    internal Replicate? Sample { get; init; }

    /// <summary>Its configuration or scenario.</summary>
    internal string? Subject { get; init; }

    internal DateTimeOffset LastRunAt { get; init; }

    public string DescribeTags() => string.Join(", ", Tags.Select(tag => $"{tag.Key}: {tag.Value}"));

    public Reading? ReadingOf(string metric) => Readings.FirstOrDefault(each => each.Figure.Metric == metric);
}

public enum ChangeKind
{
    Step,
    Drift,
}

/// <param name="At">The first point after a step, or the last of a drift.</param>
/// <param name="From">The last point before a step, or the first of a drift.</param>
public sealed record Change(
    string Series,
    [property: JsonIgnore] Figure Figure,
    ChangeKind Kind,
    DateTimeOffset At,
    DateTimeOffset From,
    double Before,
    double After
)
{
    [JsonPropertyOrder(-1)]
    public string Metric => Figure.Metric;

    public double Ratio => After / Before;

    /// <summary>Absent when nobody has said which way is better.</summary>
    public bool? Worse => Figure.Better is null ? null : Regressions.Loss(Ratio, Figure.Better) > 0;

    /// <summary>It was for the worse, and later points are back where they were.</summary>
    public bool MadeGood { get; init; }

    /// <summary>The note that it was accepted with.</summary>
    public string? Accepted { get; init; }

    /// <summary>
    /// Tags, facts about the machines and settings that differ between its two ends. They need not be its cause.
    /// </summary>
    public IReadOnlyList<Companion> ChangedWith { get; init; } = [];

    /// <summary>It is for the worse, and neither made good nor accepted.</summary>
    public bool Open => Worse == true && !MadeGood && Accepted is null;

    public string Sentence => HistoryWords.Sentence(this);
}

public sealed record Companion(string Key, string Before, string After);

/// <summary>One figure of one series.</summary>
/// <param name="Latest">Absent when the newest point lacks it, or has only a lower bound.</param>
public sealed record Trend(string Series, [property: JsonIgnore] Figure Figure, double? Latest)
{
    [JsonPropertyOrder(-1)]
    public string Metric => Figure.Metric;

    /// <summary>The level of the points before the newest.</summary>
    public double? Earlier { get; init; }

    public double? Ratio => Latest / Earlier;

    /// <summary>The standard deviation of the points around their levels, as a share.</summary>
    public double? Spread { get; init; }

    /// <summary>There are too few points to measure it.</summary>
    public bool SpreadAssumed { get; init; }

    /// <summary>The value at the pinned point, or the level that was accepted after it.</summary>
    public double? Reference { get; init; }

    public double? ReferenceRatio => Latest / Reference;

    /// <summary>The newest point is worse than the reference, by more than chance and the margin.</summary>
    public bool WorseThanReference { get; init; }

    [JsonIgnore]
    public IReadOnlyList<Change> Changes { get; init; } = [];

    /// <summary>The level that was fitted to each point that counts.</summary>
    [JsonIgnore]
    public IReadOnlyList<(DateTimeOffset At, double Value)> Levels { get; init; } = [];

    internal bool IsNewestAccepted { get; init; }

    /// <summary>
    /// Earlier points have it. The newest lacks it, or has 0 where more is better, and nobody has accepted that.
    /// </summary>
    internal bool IsLost { get; init; }

    public string State => HistoryWords.State(this);

    /// <summary>The column headings for <see cref="Cells"/>.</summary>
    public static IReadOnlyList<string> Head { get; } =
    ["Figure", "State", "Newest", "Before", "Change", "Spread", "Against the reference"];

    /// <summary>Its row in the terminal and in a report.</summary>
    public string[] Cells()
    {
        static string Signed(double? ratio) => ratio is null ? "" : $"{ratio - 1:+0.0%;-0.0%;0%}";
        var assumed = SpreadAssumed ? " (assumed)" : "";
        var spread = Spread is null ? "" : $"{Spread:0.0%}{assumed}";
        return
        [
            Say.Capital(Figure.Label),
            State,
            Figure.Spell(Latest),
            Figure.Spell(Earlier),
            Signed(Ratio),
            spread,
            Signed(ReferenceRatio),
        ];
    }
}

/// <summary>From this time on, a figure's level is its new normal.</summary>
public sealed record Acceptance(DateTimeOffset At, string Note)
{
    /// <summary>Absent for all figures.</summary>
    public string? Metric { get; init; }

    /// <summary>Absent for all series.</summary>
    public string? Series { get; init; }
}

/// <param name="Reference">A point's name, a tag's value, or the start of a date such as 2026-03.</param>
public sealed record HistoryOptions(string? Reference, IReadOnlyList<Acceptance> Accepted)
{
    /// <summary>A later date is a mistake.</summary>
    public DateTimeOffset Today { get; init; } = DateTimeOffset.MaxValue;

    /// <summary>A smaller change is not reported.</summary>
    public double Margin { get; init; } = StudyAnalysis.UsualMargin;

    /// <summary>
    /// The spread that is assumed for the capacity and the baseline, while there are too few points to measure it.
    /// </summary>
    public double Spread { get; init; } = Saturation.Capacity.UsualSpread;
}
