namespace Harness.Analysis.Imports;

/// <summary>The operations of one class that have something in common.</summary>
/// <param name="TotalMs">Summed over all threads, without waits. Absent when no duration was recorded.</param>
public sealed record Tally(string Class, string Name, long Count, double? TotalMs, double? MaxMs)
{
    /// <summary>The time of operations that only wait for something to happen.</summary>
    public double? WaitMs { get; init; }

    /// <summary>The Group Policy extension that did them, where that is what they have in common.</summary>
    public string? Extension { get; init; }
}

/// <summary>A Process Monitor trace, summed in several ways. Each list is in order of time spent.</summary>
/// <param name="Id">Tells the same capture in another file.</param>
public sealed record Trace(string Id, double? SpanMs)
{
    public const string Registry = "registry";
    public const string Files = "file";

    public IReadOnlyList<Tally> Classes { get; init; } = [];

    public IReadOnlyList<Tally> Operations { get; init; } = [];

    /// <summary>By read, write and other.</summary>
    public IReadOnlyList<Tally> Access { get; init; } = [];

    public IReadOnlyList<Tally> Hives { get; init; } = [];

    public IReadOnlyList<Tally> Keys { get; init; } = [];

    public IReadOnlyList<Tally> Processes { get; init; } = [];

    public IReadOnlyList<Tally> Results { get; init; } = [];

    /// <summary>By extension and operation.</summary>
    public IReadOnlyList<Tally> Extensions { get; init; } = [];
}
