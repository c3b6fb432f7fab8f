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
            $"Each percentage comes with its {FigureComparison.IntervalHeading(comparison.Comparisons)} and a verdict. \"Equivalent\" means that the whole interval is within {comparison.Margin:0.#%} of the reference. A figure that has no ratio is shown as it is."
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
                                    .Select(name => Cell(row.FirstOrDefault(figure => figure.Configuration == name)))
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

    private static string Heading(IEnumerable<FigureComparison> figures)
    {
        var heading = FigureComparison.IntervalHeading(figures);
        return char.ToUpperInvariant(heading[0]) + heading[1..];
    }

    private static string Interval(FigureComparison figure)
    {
        if (figure.Low is null)
            return "";
        var range = $"{Say.OfReference(figure.Low)} to {Say.OfReference(figure.High)}";
        return figure.OtherConfidence is { } confidence ? $"{range} at {confidence}" : range;
    }

    private static string[] Cell(FigureComparison? figure) =>
        figure switch
        {
            null => [Say.Missing, "", ""],
            { Ratio: null } => [figure.SpellValue(), "", Say.Verdict(figure)],
            { Ratio: var ratio } => [$"{Say.OfReference(ratio)}%", Interval(figure), Say.Verdict(figure)],
        };
}
