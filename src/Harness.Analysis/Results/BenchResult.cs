using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Results;

/// <summary>As JSON it is what <c>bench</c> prints, so its property names are a promise.</summary>
public sealed record BenchResult(string File, IReadOnlyList<BenchFigure> Figures, IReadOnlyList<Finding> Findings)
{
    public static BenchResult Of(string file, IEnumerable<Replicate> runs, IReadOnlyList<Finding> findings) =>
        new(
            file,
            [
                .. from figure in runs.SelectMany(run => run.Given).GroupBy(reading => reading.Figure.Metric)
                let sample = new LogSample(figure.Select(reading => reading.Value).Where(value => value > 0))
                select new BenchFigure(
                    figure.Key,
                    figure.First().Figure.Better,
                    figure.Count(),
                    sample.GeometricMean ?? 0,
                    sample.Interval?.Low,
                    sample.Interval?.High
                ),
            ],
            findings
        );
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
