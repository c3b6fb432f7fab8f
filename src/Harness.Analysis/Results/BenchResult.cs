using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Results;

/// <summary>As JSON it is what <c>bench</c> prints, so its property names are a promise.</summary>
public sealed record BenchResult(string File, IReadOnlyList<BenchFigure> Figures, IReadOnlyList<Finding> Findings)
{
    public static BenchResult Of(string file, IEnumerable<Replicate> runs, IReadOnlyList<Finding> findings)
    {
        var byMetric = runs.SelectMany(run => run.Given).GroupBy(reading => reading.Figure.Metric);
        return new BenchResult(file, [.. byMetric.Select(repeats => FigureOf([.. repeats]))], findings);
    }

    private static BenchFigure FigureOf(List<Reading> repeats)
    {
        var figure = repeats[0].Figure;
        var sample = new LogSample(repeats.Select(reading => reading.Value).Where(value => value > 0));
        var mean = sample.GeometricMean ?? 0;
        var interval = sample.Interval;
        return new BenchFigure(figure.Metric, figure.Better, repeats.Count, mean, interval?.Low, interval?.High);
    }
}

/// <param name="Value">The geometric mean of the repeats, with its 95% interval.</param>
public sealed record BenchFigure(
    string Metric,
    Direction? Better,
    int Repeats,
    double Value,
    double? Low,
    double? High
);
