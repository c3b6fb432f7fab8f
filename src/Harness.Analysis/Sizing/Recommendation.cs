using System.Text.Json.Serialization;
using Harness.Analysis.Findings;

namespace Harness.Analysis.Sizing;

/// <summary>The one configuration to plan with. The terminal, the JSON and the pages all show this.</summary>
/// <param name="Configuration">Absent when the runs allow no sizing at all.</param>
/// <param name="Answer">The whole of it in words, with its doubts.</param>
public sealed record Recommendation(string? Configuration, string Answer)
{
    /// <summary>Absent when it is not sized.</summary>
    [JsonIgnore]
    public Farm? Farm { get; init; }

    public int? Density => Farm?.Density;

    public int? Hosts => Farm?.Hosts;

    public double? Cost => Farm?.Cost;

    public bool Provisional => ProvisionalBecause is not null;

    /// <summary>The doubts about its own density, and those about the others that it was chosen over.</summary>
    public string? ProvisionalBecause { get; init; }

    /// <summary>The side-channel protection that it lacks, and what that would cost.</summary>
    public string? GivesUp { get; init; }

    public string? NotSizedBecause { get; init; }

    /// <summary>
    /// What the number of hosts takes for growth and concurrency, in words. Absent without a number of users.
    /// </summary>
    public string? Assumptions { get; init; }
}

/// <summary>What comes of sizing a study, also when it cannot be sized.</summary>
/// <param name="Findings">Those that the sizing adds to a comparison's.</param>
public sealed record SizingOutcome(
    SizingPlan Plan,
    FarmSize? Size,
    Recommendation Recommendation,
    IReadOnlyList<Finding> Findings
)
{
    internal static SizingOutcome NotSized(SizingPlan plan, string why) =>
        new(plan, null, new Recommendation(null, $"No farm is sized. {why}") { NotSizedBecause = why }, []);
}
