using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Comparisons;

public static class StudyAnalysis
{
    public const double UsualMargin = 0.03;

    /// <summary>Past this share of the lowest capacity, averages mostly measure overload.</summary>
    internal const double EqualLoadShare = 0.8;

    /// <summary>With more configurations than this, each one's answer is kept short.</summary>
    private const int MostWithFullAnswers = 3;

    public static Comparison Compare(Study study) => Compare(study, study.Margin);

    /// <param name="margin">An experiment with <c>repeats: auto</c> keeps its own.</param>
    public static Comparison Compare(Study study, double margin = UsualMargin)
    {
        margin = study.Ruling?.Margin ?? margin;
        study = Comparability.PreferRamps(study);
        var equalLoad = EqualLoadOf(study);
        var sides = study.Configurations.Select(configuration => new Side(configuration, equalLoad)).ToList();

        var tests = sides.Skip(1).SelectMany(side => FigureTest.All(sides[0], side, study.IsExperiment)).ToList();
        var primary = FigureTest.PrimaryMetric(tests);

        // The capacity is judged alone. All other figures are one family, and share the chance of a false verdict.
        var judged = tests
            .GroupBy(test => test.Figure.Metric == primary)
            .SelectMany(family => FigureTest.Judge([.. family], margin))
            .ToDictionary();
        var comparisons = TableDigits.Fit(tests.ConvertAll(test => judged[test]));

        ConfigurationResult ResultOf(Side side)
        {
            var figures = comparisons.FindAll(figure => figure.Configuration == side.Name);
            var isBrief = sides.Count > MostWithFullAnswers;
            return Summarize(side, sides[0], figures, primary, study.Notes, isBrief);
        }

        var comparison = new Comparison
        {
            Study = study,
            Margin = margin,
            EqualLoad = equalLoad,
            Comparisons = comparisons,
            Differences = Difference.Among(study.Configurations),
            Configurations = [.. sides.Select(ResultOf)],
        };
        var sized = comparison.SizedFor(study.Sizing);
        var findings = Finding.Merge([.. study.Notes, .. ComparisonChecks.Apply(comparison, sides, tests)]);
        return sized with { Findings = findings };
    }

    /// <summary>
    /// One run that never saturated makes the whole a lower bound: without it, the best runs would be the ones left
    /// out.
    /// </summary>
    internal static Capacity CapacityOf(Configuration configuration)
    {
        var capacities = configuration.WithCapacity.ConvertAll(run => run.Capacity);
        if (capacities.Count == 0)
            return Capacity.Unknown;
        if (capacities.Exists(capacity => !capacity.Reached || capacity.Sessions <= 0))
            return new Capacity(capacities.Min(capacity => capacity.Sessions), Reached: false);
        if (Comparability.MismatchesAmong(configuration.Valid).Count > 0)
            return capacities.MinBy(capacity => capacity.Sessions)! with { Low = null, High = null };

        var sample = new LogSample(capacities.Select(capacity => capacity.Sessions!.Value));
        var byLimit = capacities.GroupBy(capacity => capacity.Limit).OrderBy(alike => alike.Key);
        var commonestLimit = byLimit.MaxBy(alike => alike.Count())!.Key;

        // The logarithm and back can turn 150 into 149.99..., which would be said as 149.
        var mean = Math.Round(sample.GeometricMean!.Value, 9);
        return new Capacity(mean, Reached: true, commonestLimit, sample.Interval?.Low, sample.Interval?.High);
    }

    /// <summary>
    /// A dwell has no equal load: it logs on at a load and a pace that follow its guess, and then goes to its own
    /// capacity.
    /// </summary>
    private static double? EqualLoadOf(Study study)
    {
        var results = study.Configurations.SelectMany(configuration => configuration.Results);
        if (results.All(result => result.Test == TestKind.Dwell))
            return null;

        var lowest = study.Configurations.Min(configuration => CapacityOf(configuration).Sessions);
        var load = lowest * EqualLoadShare;
        return load >= 1 ? Math.Floor(load.Value) : null;
    }

    private static ConfigurationResult Summarize(
        Side side,
        Side reference,
        List<FigureComparison> figures,
        string? primary,
        IReadOnlyList<Finding> notes,
        bool isBrief
    )
    {
        var capacity = CapacityOf(side.Configuration);
        var effect = new CapacityAndSpeed(
            figures.Find(figure => figure.Metric == primary),
            figures.Find(figure => figure.Metric is Figure.BaselineMetric or "baseline_ms")
        );
        var runs = side.Configuration.Runs.Select(run => RowOf(run, side));

        var answer =
            side == reference || side.Runs == 0
                ? CapacityAndSpeed.DescribeAlone(side.Name, side.Runs, side.Configuration.Unit, capacity)
                : effect.Describe(side, reference, figures, isBrief);
        var doubts = capacity.Sessions is null
            ? null
            : Doubts.Join(Doubts.Reasons([.. notes, .. Doubts.Of(side.Configuration)]));
        if (doubts is not null)
            answer += $" That is provisional, because {doubts}.";

        var outlier = OutlierOf(side.Configuration);
        if (outlier is not null)
            answer += $" Without run {outlier.Run}, {side.Name} carries {Say.Sessions(outlier.CapacityWithout)}.";

        return new ConfigurationResult(
            side.Name,
            answer,
            side.Runs,
            capacity,
            effect.Capacity?.Verdict,
            effect.WorseIn,
            [.. runs]
        )
        {
            ProvisionalBecause = doubts,
            Decision = side.Configuration.Decision,
            Outlier = outlier,
        };
    }

    private static RunRow RowOf(Replicate run, Side side)
    {
        var capacity = run.LeftOut is null ? run.Capacity : Capacity.Unknown;
        var findings = run.Result?.Findings ?? [];
        var warnings = findings.Where(finding => finding.Severity == Severity.Warning).Select(finding => finding.Id);
        return new RunRow(run.Name, run.Result?.Started, run.LeftOut, capacity, [.. warnings], side.ReadingsOf(run));
    }

    private static Outlier? OutlierOf(Configuration configuration) =>
        RunAgreement.OutlierOf(configuration) is { } run ? new(run.Name, CapacityOf(configuration.Without(run))) : null;
}
