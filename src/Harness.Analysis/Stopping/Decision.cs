using System.Text.Json.Serialization;
using Harness.Analysis.Comparisons;

namespace Harness.Analysis.Stopping;

/// <summary>
/// The stopping rule's final word on one contender's capacity. Nothing else judges that capacity again.
/// </summary>
/// <param name="Look">The look that settled it.</param>
public sealed record Decision(
    [property: JsonIgnore] string Configuration,
    [property: JsonIgnore] string Reference,
    [property: JsonIgnore] Look Look,
    double Margin
)
{
    public Verdict Verdict => Look.Verdict!.Value;

    public int Round => Look.Round;

    public double Level => Look.Level;

    public double? Ratio => Look.Ratio;

    public double? Low => Look.Low;

    public double? High => Look.High;

    /// <summary>Present when it is inconclusive, unless some runs never saturated.</summary>
    public NewExperiment? Needed { get; init; }

    public string Sentence
    {
        get
        {
            var rounds = Say.Count(Round, "round");
            var verdict = $"After {rounds}, the verdict on {Configuration} is {Say.Word(Verdict)}: {Evidence}.";
            return Needed is null ? verdict : $"{verdict} {Needed.Describe()}";
        }
    }

    /// <summary>Such as "95.8% interval: 92.1% to 97.6%". Absent when there is none.</summary>
    [JsonIgnore]
    public string? Interval => Low is null ? null : $"{Say.Share(1 - Level)} interval: {Low:0.0%} to {High:0.0%}";

    private string Evidence
    {
        get
        {
            if (Interval is null)
                return WhyNoInterval;

            var measured = $"it carries {Ratio:0.0%} of the users that {Reference} does ({Interval})";
            return Verdict switch
            {
                Verdict.Equivalent => $"{measured}, which is within the margin of {Say.Share(Margin)}",
                Verdict.Inconclusive when Look.HasLowerBounds =>
                    $"{measured}, but that leaves out runs that never saturated",
                _ => measured,
            };
        }
    }

    private string WhyNoInterval
    {
        get
        {
            if (Round < StoppingRule.LeastRounds)
                return $"a verdict needs {StoppingRule.LeastRounds} rounds, and the time did not allow another";
            if (Look.HasLowerBounds)
                return "too few runs saturated to compare";

            var hasEnoughRuns = Math.Min(Look.Runs, Look.ReferenceRuns) >= StoppingRule.LeastRounds;
            return hasEnoughRuns
                ? "the runs agree exactly, which leaves no spread to judge by"
                : "too few runs were valid";
        }
    }
}
