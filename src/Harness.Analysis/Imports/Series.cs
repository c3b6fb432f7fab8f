using Harness.Analysis.Runs;

namespace Harness.Analysis.Imports;

/// <summary>One value, or in a long series several in a row.</summary>
/// <param name="AtMs">Since 1970, in UTC. NaN when the file does not say.</param>
public readonly record struct SeriesPoint(double AtMs, double Mean, double Max, int Count)
{
    public SeriesPoint Plus(SeriesPoint other)
    {
        var share = (double)other.Count / (Count + other.Count);
        return new(
            AtMs + (share * (other.AtMs - AtMs)),
            Mean + (share * (other.Mean - Mean)),
            Math.Max(Max, other.Max),
            Count + other.Count
        );
    }
}

/// <summary>A counter that another tool recorded.</summary>
/// <param name="Source">
/// The column's name as the file has it, without the host. A star stands for several that were combined.
/// </param>
/// <param name="Instance">The disk, CPU or process. Absent when it is about the whole machine.</param>
public sealed record Series(string Entity, MachineRole Role, string Metric, string Source, string? Instance = null)
{
    /// <summary>
    /// The user asked for it, or no column of its file was known. Its metric is then the tool's own name.
    /// </summary>
    public bool Picked { get; init; }

    /// <summary>In order of time.</summary>
    public IReadOnlyList<SeriesPoint> Points { get; init; } = [];

    public SeriesPoint Whole() => Points.Aggregate((sum, point) => sum.Plus(point));
}
