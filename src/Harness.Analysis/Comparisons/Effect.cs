using Harness.Analysis.Saturation;

namespace Harness.Analysis.Comparisons;

/// <summary>What a change does to capacity and to speed. They are separate results: a host can carry half the users just as fast.</summary>
/// <param name="Speed">The baseline, which is the response with no queue in the way.</param>
internal sealed record Effect(FigureComparison? Capacity, FigureComparison? Speed)
{
    public Cost? WorseIn =>
        (Capacity?.Verdict, Speed?.Verdict) switch
        {
            (Verdict.Worse, Verdict.Worse) => Cost.Both,
            (Verdict.Worse, _) => Cost.Capacity,
            (_, Verdict.Worse) => Cost.Speed,
            (Verdict.Better or Verdict.Equivalent, Verdict.Better or Verdict.Equivalent) => Cost.Neither,
            _ => null,
        };

    public static string Alone(string name, int runs, string unit, Capacity capacity) =>
        runs == 0 ? $"{name} has no valid {unit}."
        : capacity.Sessions is null ? $"{name} has {Say.Count(runs, unit)}."
        : $"{name} carries {Say.Sessions(capacity)} ({(capacity.Low is null ? "" : $"{Say.Load(capacity.Low)} to {Say.Load(capacity.High)}, ")}{Say.Count(runs, "run")}).";

    public string Describe(string name, string reference, IReadOnlyList<FigureComparison> figures, bool isBrief)
    {
        string?[] parts = [Part(Capacity, "capacity", ""), Part(Speed, "speed", "baseline ")];
        int Count(Verdict verdict) => figures.Count(figure => figure.Verdict == verdict);
        var logons = LogonChange.Describe(figures);
        return parts.Any(part => part is not null)
                ? $"Against {reference}, {name} {string.Join(", and ", parts.OfType<string>())}.{(logons is null || isBrief ? "" : $" It {logons}")}"
            : logons is not null ? $"Against {reference}, {name} {logons}"
            : $"Against {reference}, {name} is shown to be better on {Count(Verdict.Better)} and worse on {Count(Verdict.Worse)} of {Say.Count(figures.Count, "figure")}.";
    }

    private static string? Part(FigureComparison? figure, string what, string measure) =>
        figure switch
        {
            null => null,
            { Ratio: null } => $"cannot be compared on {what}",
            { Verdict: Verdict.Worse } => $"costs {what}, at {measure}{Say.Change(figure.Ratio)}",
            { Verdict: Verdict.Better } => $"gains {what}, at {measure}{Say.Change(figure.Ratio)}",
            { Verdict: Verdict.Equivalent } => $"has the same {what}, at {measure}{Say.Change(figure.Ratio)}",
            { Verdict: Verdict.Inconclusive } =>
                $"shows no clear change in {what}, at {measure}{Say.Change(figure.Ratio)}",
            _ => $"has no verdict on {what}, at {measure}{Say.Change(figure.Ratio)}",
        };
}
