using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Data from which no honest verdict can be had.</summary>
internal static class SuspectData
{
    private const int MostNamed = 3;

    public static Finding? Identical(ComparedPair pair)
    {
        if (NameFigures(pair, test => test.IsIdentical) is not { } figures)
            return null;

        return Finding.Warning(
            "identical-data",
            $"{pair.Names} hold identical data for {figures}, so there is no verdict.",
            "Look for a run that is given twice, or a column that was copied."
        );
    }

    public static Finding? NoSpread(ComparedPair pair)
    {
        if (NameFigures(pair, test => test.HasNoSpread) is not { } figures)
            return null;

        return Finding.Info(
            "no-spread",
            $"Within {pair.Names}, every run has the same value for {figures}, which is too coarse for a verdict.",
            "Use more digits, or a larger test."
        );
    }

    public static Finding? NotPositive(ComparedPair pair)
    {
        if (NameFigures(pair, test => test.HasNoLog && !test.Figure.MayBeZero) is not { } figures)
            return null;

        return Finding.Warning(
            "not-positive",
            $"{pair.Names} have a zero or a negative value for {figures}, so there is no ratio.",
            "Leave the cell empty if it was not measured."
        );
    }

    public static Finding? NothingShared(ComparedPair pair)
    {
        var bothHaveRuns = pair.Side.Runs > 0 && pair.Reference.Runs > 0;
        if (!bothHaveRuns || pair.Tests.Count > 0)
            return null;

        var remedy = pair.Side.Configuration.Imports is null
            ? "Give the same figure the same column name on both sides."
            : "Export the same counters on both sides, or run disk tests with one tool and the same flags.";
        return Finding.Warning("nothing-to-compare", $"{pair.Names} have no figure in common.", remedy);
    }

    public static Finding? Mixed(Study study) =>
        Mixed(study.Configurations.SelectMany(configuration => configuration.Valid));

    public static Finding? Mixed(IEnumerable<Replicate> runs)
    {
        var areMixed = runs.DistinctBy(run => run.Simulated).Count() > 1;
        if (!areMixed)
            return null;

        return Finding.Warning(
            "simulated-and-measured",
            "Simulated and measured runs are mixed, so a ratio says as much about the model as about the change.",
            "Compare like with like."
        ) with
        {
            Doubt = "simulated and measured runs are mixed",
        };
    }

    public static Finding? NoDirection(Comparison comparison)
    {
        var undirected = comparison.Comparisons.Where(figure => figure.Better is null);
        var metrics = undirected.Select(figure => figure.Metric).Distinct().ToList();
        if (metrics.Count == 0)
            return null;

        return Finding.Warning(
            "unknown-direction",
            $"It is not known whether more is better for {string.Join(", ", metrics)}, "
                + "so a difference there has no verdict.",
            "Name the column in --higher or --lower."
        );
    }

    /// <returns>The names of the affected figures, or their number if they are many. Null when there is none.</returns>
    private static string? NameFigures(ComparedPair pair, Func<FigureTest, bool> isAffected)
    {
        var metrics = pair.Tests.Where(isAffected).Select(test => test.Figure.Metric).ToList();
        if (metrics.Count == 0)
            return null;
        return metrics.Count > MostNamed ? $"{metrics.Count} figures" : string.Join(", ", metrics);
    }
}
