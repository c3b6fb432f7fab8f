using System.Text.Json.Serialization;

namespace Harness.Analysis.Stopping;

/// <summary>How far an experiment with <c>repeats: auto</c> has got, and what its stopping rule has decided.</summary>
/// <param name="Rounds">The rounds that are complete.</param>
/// <param name="Hours">The time that it has used, with its restore.</param>
public sealed record Ruling(
    string Reference,
    double Margin,
    bool Finished,
    int Rounds,
    double Hours,
    double WithinHours
)
{
    /// <summary>One for each contender that is settled.</summary>
    [JsonIgnore]
    public IReadOnlyList<Decision> Decisions { get; init; } = [];

    public string Describe() => $"{Say.Count(Rounds, "round")} in {Time(Hours)} of {Time(WithinHours)}";

    internal static string Time(double hours) => Say.Time(hours * TimeSpan.FromHours(1).TotalMilliseconds);
}
