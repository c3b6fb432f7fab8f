using Harness.Analysis.Statistics;

namespace Harness.Analysis.Comparisons;

/// <summary>The answer for runs without a capacity, such as a benchmark's: the figure that moved most.</summary>
internal static class LargestChange
{
    public static string Describe(Side side, Side reference, IReadOnlyList<FigureComparison> figures)
    {
        var measured = figures.Where(figure => figure is { Value: not null, ReferenceValue: not null }).ToList();
        if (figures.Count == 0)
            return $"{side.Name} and {reference.Name} cannot be compared: they have no figure in common.";
        if (measured.Count == 0)
            return $"{side.Name} and {reference.Name} cannot be compared on any of their figures.";

        var shown = measured.FindAll(figure => figure.Verdict is Verdict.Better or Verdict.Worse);
        if (shown.Count > 0)
        {
            var largest = shown.MaxBy(Distance)!;
            var verdict = Say.Word(largest.Verdict!.Value);
            return $"{Sentence(largest, reference)}, which is {verdict}.{Others(shown, largest)}";
        }

        var moved = Sentence(measured.MaxBy(Distance)!, reference);
        if (measured.Exists(figure => figure.Verdict is not null))
            return $"No figure shows a clear difference between {side.Name} and {reference.Name}. At most, {moved}.";

        var runs = Math.Min(side.Runs, reference.Runs);
        return runs < LogSample.LeastRuns
            ? $"{moved}. With {Say.Count(runs, side.Configuration.Unit)} on a side, that may be chance."
            : $"{moved}. The data allow no verdict on that.";
    }

    /// <summary>Half is as far from the reference as double. A figure without a ratio comes last.</summary>
    private static double Distance(FigureComparison figure) =>
        figure.Ratio is { } ratio ? Math.Abs(Math.Log(ratio)) : -1;

    private static string Sentence(FigureComparison figure, Side reference)
    {
        var title = figure.Figure.Title;
        var name = figure.Configuration;
        if (figure.Ratio is not { } ratio)
            return $"{title} is {figure.SpellValue()} in {name}, and {figure.SpellReference()} in {reference.Name}";

        var lowerOrHigher = ratio < 1 ? "lower" : "higher";
        var gap = $"{Say.Gap(ratio)} {lowerOrHigher}";
        return $"{title} is {gap} in {name} than in {reference.Name} ({figure.SpellBoth()})";
    }

    private static string Others(List<FigureComparison> shown, FigureComparison largest)
    {
        var counts = shown
            .Where(figure => !ReferenceEquals(figure, largest))
            .GroupBy(figure => figure.Verdict!.Value)
            .OrderByDescending(alike => alike.Key)
            .Select(alike => $"{Say.Word(alike.Key)} in {Say.Count(alike.Count(), "other figure")}")
            .ToList();
        return counts.Count == 0 ? "" : $" It is {string.Join(", and ", counts)}.";
    }
}
