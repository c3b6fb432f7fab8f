using Harness.Analysis.Comparisons;

namespace Harness.Analysis.Stopping;

/// <summary>What the stopping rule saw of one contender after a round.</summary>
/// <param name="Level">The chance that its interval misses the true ratio.</param>
public sealed record Look(int Round, double Level)
{
    /// <summary>Absent while the experiment has to go on. Once present, it is final.</summary>
    public Verdict? Verdict { get; init; }

    /// <summary>The geometric mean of the contender's runs that saturated.</summary>
    public double? Value { get; init; }

    public double? ReferenceValue { get; init; }

    public int Runs { get; init; }

    public int ReferenceRuns { get; init; }

    public double? Ratio => Value / ReferenceValue;

    /// <summary>
    /// With <see cref="High"/>, the interval of the ratio. Absent with too few runs, or with no spread among them.
    /// </summary>
    public double? Low { get; init; }

    public double? High { get; init; }

    public double? PValue { get; init; }

    /// <summary>The share by which the runs differ from their side's mean.</summary>
    public double? Spread { get; init; }

    /// <summary>Some runs never saturated, and are not among those counted.</summary>
    public bool HasLowerBounds { get; init; }
}
