namespace Harness.Analysis.Comparisons;

/// <summary>
/// Gives a row of a table the digits that it takes to show its differences: 2.09 and 2.14 are not both 2.1.
/// </summary>
internal static class TableDigits
{
    /// <summary>A smaller share of the reference is also lost in a ratio's whole percent.</summary>
    private const double LeastDifference = 0.005;

    private const int MostExtra = 6;

    /// <summary>
    /// All configurations get the same digits for one figure, so that the reference reads the same beside each.
    /// </summary>
    public static List<FigureComparison> Fit(List<FigureComparison> figures)
    {
        var extraByMetric = figures
            .GroupBy(figure => figure.Metric)
            .ToDictionary(row => row.Key, row => row.Max(ExtraFor));
        return figures.ConvertAll(figure => figure with { ExtraDigits = extraByMetric[figure.Metric] });
    }

    private static int ExtraFor(FigureComparison figure)
    {
        if (figure is not { Value: { } value, ReferenceValue: { } reference })
            return 0;

        // Parts of a session are shown only where a verdict would otherwise stand between two equal numbers.
        if (figure is { Figure.IsCapacity: true, Verdict: not (Verdict.Better or Verdict.Worse) })
            return 0;
        if (Math.Abs(value - reference) <= LeastDifference * Math.Abs(reference))
            return 0;

        return Enumerable
            .Range(0, MostExtra + 1)
            .FirstOrDefault(extra => figure.Figure.Spell(value, extra) != figure.Figure.Spell(reference, extra));
    }
}
