using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>One configuration beside the reference.</summary>
internal sealed record ComparedPair(Side Reference, Side Side, IReadOnlyList<FigureTest> Tests, double? EqualLoad)
{
    public string Names => $"{Side.Name} and {Reference.Name}";

    public bool IsExperiment { get; init; }

    /// <summary>
    /// How the runs of the two sides are unlike. A side whose own runs differ has a finding of its own too.
    /// </summary>
    public IReadOnlyList<Mismatch> Mismatches { get; } = Side.MismatchesWith(Reference);

    public IEnumerable<Replicate> Runs => Reference.Configuration.Valid.Concat(Side.Configuration.Valid);
}

internal static class ComparisonChecks
{
    private static readonly Func<Side, Finding?>[] OfEachSide =
    [
        RunCounts.Few,
        side => RunCounts.LeftOut(side.Configuration),
        side => RunCounts.Warned(side.Configuration),
        ImportedSideChecks.Uneven,
    ];

    private static readonly Func<ComparedPair, Finding?>[] OfEachPair =
    [
        .. UnlikeRuns.OfCapacity,
        UnlikeRuns.PhysicalHosts,
        UnlikeRuns.Ramps,
        UnlikeRuns.Dwells,
        StepRate.Check,
        Interleaving.Check,
        SuspectData.Identical,
        SuspectData.NoSpread,
        SuspectData.NotPositive,
        SuspectData.NothingShared,
        ImportedSideChecks.Load,
        ImportedSideChecks.Periods,
        ImportedSideChecks.Phases,
        ImportedSideChecks.Traces,
    ];

    private static readonly Func<Comparison, Finding?>[] OfTheWhole =
    [
        comparison => NeverSaturated.Check(comparison.Study),
        UnlikeEnvironments.Machines,
        UnlikeEnvironments.Settings,
        comparison => SuspectData.Mixed(comparison.Study),
        SuspectData.NoDirection,
        ImportedSideChecks.Observed,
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
            .Select(side => new ComparedPair(
                sides[0],
                side,
                [.. tests.Where(test => test.Side == side)],
                comparison.EqualLoad
            )
            {
                IsExperiment = comparison.Study.IsExperiment,
            })
            .ToList();

        // Exports on their own are only shown, and need no replicates.
        var judgedSides = sides.Where(side => sides.Count > 1 || side.Configuration.Imports is null);
        var ofSides = OfEachSide.SelectMany(check => judgedSides.Select(check));
        var doubts = sides.SelectMany(side => Doubts.Of(side.Configuration));
        var ofPairs = OfEachPair.SelectMany(check => pairs.Select(check));
        var ofWhole = OfTheWhole.Select(check => check(comparison));
        return ofSides.Concat(doubts).Concat(ofPairs).Concat(ofWhole);
    }
}
