using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>One configuration beside the reference.</summary>
internal sealed record Pair(Side Reference, Side Side, IReadOnlyList<FigureTest> Tests, double? EqualLoad)
{
    public string Names => $"{Side.Name} and {Reference.Name}";
}

internal static class ComparisonChecks
{
    private static readonly Func<Side, Finding?>[] OfEachSide =
    [
        RunCounts.Few,
        side => RunCounts.LeftOut(side.Configuration),
        RunCounts.NeverSaturated,
        side => RunCounts.Warned(side.Configuration),
        ImportedSides.Uneven,
    ];

    private static readonly Func<Pair, Finding?>[] OfEachPair =
    [
        UnlikeRuns.Probe,
        UnlikeRuns.Threshold,
        UnlikeRuns.Workload,
        UnlikeRuns.LaunchRate,
        UnlikeRuns.PhysicalHosts,
        UnlikeRuns.Ramps,
        StepRate.Check,
        Interleaving.Check,
        SuspectData.Identical,
        SuspectData.NoSpread,
        SuspectData.NotPositive,
        SuspectData.NothingShared,
        ImportedSides.Load,
        ImportedSides.Periods,
        ImportedSides.Phases,
        ImportedSides.Traces,
    ];

    private static readonly Func<Comparison, Finding?>[] OfTheWhole =
    [
        UnlikeEnvironments.Machines,
        UnlikeEnvironments.Settings,
        comparison => SuspectData.Mixed(comparison.Study),
        SuspectData.NoDirection,
        ImportedSides.Observed,
        SharedVm.Check,
    ];

    public static IEnumerable<Finding?> Apply(
        Comparison comparison,
        IReadOnlyList<Side> sides,
        IReadOnlyList<FigureTest> tests
    )
    {
        var pairs = sides
            .Skip(1)
            .Select(side => new Pair(sides[0], side, [.. tests.Where(test => test.Side == side)], comparison.EqualLoad))
            .ToList();
        // Exports on their own are only shown, and need no replicates.
        return OfEachSide
            .SelectMany(check =>
                sides.Where(side => sides.Count > 1 || side.Configuration.Imports is null).Select(check)
            )
            .Concat(OfEachPair.SelectMany(check => pairs.Select(check)))
            .Concat(OfTheWhole.Select(check => check(comparison)));
    }
}
