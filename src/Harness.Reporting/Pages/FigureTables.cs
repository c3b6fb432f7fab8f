using Harness.Analysis;
using Harness.Analysis.Comparisons;

namespace Harness.Reporting.Pages;

/// <summary>A row for each figure and a column for each configuration, in percent of the reference.</summary>
internal static class FigureTables
{
    /// <summary>More than this do not fit across a printed page.</summary>
    public const int MostColumns = 4;

    public static IEnumerable<Block> Of(Comparison comparison)
    {
        if (comparison.Comparisons.Count == 0)
            yield break;
        yield return new Paragraph(
            $"Each percentage comes with its {FigureComparison.IntervalHeading(comparison.Comparisons)} and a verdict. \"Equivalent\" means that the whole interval is within {comparison.Margin:0.#%} of the reference. Where the reference is zero there is no ratio, and the figure is shown as measured."
        );
        foreach (
            var window in comparison
                .Comparisons.Where(figure => figure.Figure.Branch?.Contains('\t') != true)
                .GroupBy(figure => figure.Window)
        )
        {
            var caption = window.Key switch
            {
                Window.EqualLoad =>
                    $"At equal load: up to {Say.Count((int)comparison.EqualLoad!.Value, "session")}, before any configuration saturates",
                Window.WholeRun => "Over the whole run, which mostly measures overload",
                _ => "",
            };
            foreach (var names in window.Select(figure => figure.Configuration).Distinct().Chunk(MostColumns))
            {
                var stacked = names.Length > 1;
                var rows = window
                    .GroupBy(figure => figure.Metric)
                    .Select(row =>
                        (string[])
                            [
                                row.First().Figure.Label,
                                row.MaxBy(figure => figure.ReferenceRuns)!.SpellReference(),
                                .. names
                                    .Select(name => Cell(comparison, row, name))
                                    .SelectMany(cell =>
                                        stacked
                                            ? [$"{cell[0]}{(cell[1].Length > 0 ? $" ({cell[1]})" : "")}\n{cell[2]}"]
                                            : cell
                                    ),
                            ]
                    );
                yield return new Table(
                    [
                        "Figure",
                        $"{comparison.Reference} (100%)",
                        .. stacked ? names : [names[0], Heading(window), "Verdict"],
                    ],
                    [.. rows],
                    Caption: caption
                );
            }
        }
    }

    private static string Heading(IEnumerable<FigureComparison> figures) =>
        Say.Capital(FigureComparison.IntervalHeading(figures));

    private static string Interval(FigureComparison figure)
    {
        if (figure.Low is null)
            return "";
        var range = $"{Say.OfReference(figure.Low)} to {Say.OfReference(figure.High)}";
        return figure.OtherConfidence is { } confidence ? $"{range} at {confidence}" : range;
    }

    /// <returns>The figure, its interval and its verdict.</returns>
    private static string[] Cell(Comparison comparison, IEnumerable<FigureComparison> row, string name) =>
        row.FirstOrDefault(figure => figure.Configuration == name) switch
        {
            null => [OwnMean(comparison, row.First().Figure, name), "", "no ratio"],
            { Ratio: null, Value: not null } figure => [figure.SpellValue(), "", "as measured"],
            { Ratio: null } figure => [figure.SpellValue(), "", Say.Verdict(figure)],
            var figure => [$"{Say.OfReference(figure.Ratio)}%", Interval(figure), Say.Verdict(figure)],
        };

    /// <summary>A figure that is zero on both sides is not compared, but it was measured.</summary>
    private static string OwnMean(Comparison comparison, Figure figure, string name)
    {
        var readings = comparison
            .Configurations.First(each => each.Name == name)
            .Runs.SelectMany(run => run.Readings)
            .Where(reading => reading.Figure.Metric == figure.Metric && !reading.LowerBound);
        return figure.Spell(readings.Average(reading => (double?)reading.Value));
    }
}
