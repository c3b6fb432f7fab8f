using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Data from which no honest verdict can be had.</summary>
internal static class SuspectData
{
    public static Finding? Identical(Pair pair) =>
        Labels(pair, test => test.IsIdentical) is { } figures
            ? Finding.Warning(
                "identical-data",
                $"{pair.Names} hold identical data for {figures}, so there is no verdict.",
                "Look for a run that is given twice, or a column that was copied."
            )
            : null;

    public static Finding? NoSpread(Pair pair) =>
        Labels(pair, test => test.HasNoSpread) is { } figures
            ? Finding.Info(
                "no-spread",
                $"Within {pair.Names}, every run has the same value for {figures}, which is too coarse for a verdict.",
                "Use more digits, or a larger test."
            )
            : null;

    public static Finding? NotPositive(Pair pair) =>
        Labels(pair, test => test is { HasNoLog: true, Figure.MayBeZero: false }) is { } figures
            ? Finding.Warning(
                "not-positive",
                $"{pair.Names} have a zero or a negative value for {figures}, so there is no ratio.",
                "Leave the cell empty if it was not measured."
            )
            : null;

    public static Finding? NothingShared(Pair pair) =>
        pair is { Tests.Count: 0, Side.Runs: > 0, Reference.Runs: > 0 }
            ? Finding.Warning(
                "nothing-to-compare",
                $"{pair.Names} have no figure in common.",
                pair.Side.Configuration.Imports is null
                    ? "Give the same figure the same column name on both sides."
                    : "Export the same counters on both sides, or run disk tests with one tool and the same flags."
            )
            : null;

    public static Finding? Mixed(Study study) =>
        Mixed(study.Configurations.SelectMany(configuration => configuration.Valid));

    public static Finding? Mixed(IEnumerable<Replicate> runs) =>
        runs.DistinctBy(run => run.Simulated).Count() > 1
            ? Finding.Warning(
                "simulated-and-measured",
                "Simulated and measured runs are mixed, so a ratio says as much about the model as about the change.",
                "Compare like with like."
            ) with
            {
                Doubt = "simulated and measured runs are mixed",
            }
            : null;

    public static Finding? NoDirection(Comparison comparison) =>
        comparison
            .Comparisons.Where(figure => figure.Better is null)
            .Select(figure => figure.Metric)
            .Distinct()
            .ToList()
            is [_, ..] metrics
            ? Finding.Warning(
                "unknown-direction",
                $"It is not known whether more is better for {string.Join(", ", metrics)}, so a difference there has no verdict.",
                "Name the column in --higher or --lower."
            )
            : null;

    private static string? Labels(Pair pair, Func<FigureTest, bool> affected) =>
        pair.Tests.Where(affected).ToList() switch
        {
            [] => null,
            { Count: > 3 } many => $"{many.Count} figures",
            var few => string.Join(", ", few.Select(test => test.Figure.Metric)),
        };
}
