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

        var interval = FigureComparison.IntervalHeading(comparison.Comparisons);
        var margin = $"{comparison.Margin:0.#%}";
        yield return new Paragraph(
            $"Each percentage comes with its {interval} and a verdict. "
                + $"\"Equivalent\" means that the whole interval is within {margin} of the reference. "
                + "Where the reference is zero there is no ratio, and the figure is shown as measured."
        );

        var shown = comparison.Comparisons.Where(figure => !IsPartOfPhase(figure.Figure));
        foreach (var window in shown.GroupBy(figure => figure.Window))
        {
            var caption = CaptionOf(window.Key, comparison);
            foreach (var names in window.Select(figure => figure.Configuration).Distinct().Chunk(MostColumns))
                yield return TableOf(comparison, [.. window], names, caption);
        }
    }

    /// <summary>The parts of a logon's phases are shown by <see cref="DrillDown"/>.</summary>
    private static bool IsPartOfPhase(Figure figure) => figure.Branch?.Contains('\t') == true;

    private static string CaptionOf(Window? window, Comparison comparison)
    {
        if (window == Window.EqualLoad)
        {
            var load = Say.Count((int)comparison.EqualLoad!.Value, "session");
            return $"At equal load: up to {load}, before any configuration saturates";
        }
        return window == Window.WholeRun ? "Over the whole run, which mostly measures overload" : "";
    }

    /// <summary>
    /// One configuration gets three columns. Several get one each, with the verdict below the figure.
    /// </summary>
    private static Table TableOf(Comparison comparison, List<FigureComparison> figures, string[] names, string caption)
    {
        var isStacked = names.Length > 1;
        string[] Row(IGrouping<string, FigureComparison> ofMetric)
        {
            var reference = ofMetric.MaxBy(figure => figure.ReferenceRuns)!.SpellReference();
            var cells = names.Select(name => CellOf(comparison, ofMetric, name));
            var texts = isStacked ? cells.Select(cell => cell.Stacked()) : cells.Single().SideBySide();
            return [ofMetric.First().Figure.Label, reference, .. texts];
        }

        string[] columns = isStacked ? names : [names[0], Heading(figures), "Verdict"];
        string[] head = ["Figure", $"{comparison.Reference} (100%)", .. columns];
        var rows = figures.GroupBy(figure => figure.Metric).Select(Row);
        return new Table(head, [.. rows], Caption: caption);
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

    private static Cell CellOf(Comparison comparison, IEnumerable<FigureComparison> row, string name) =>
        row.FirstOrDefault(figure => figure.Configuration == name) switch
        {
            null => new Cell(OwnMean(comparison, row.First().Figure, name), "", "no ratio"),
            { Ratio: null, Value: not null } figure => new Cell(figure.SpellValue(), "", "as measured"),
            { Ratio: null } figure => new Cell(figure.SpellValue(), "", Say.Verdict(figure)),
            var figure => new Cell($"{Say.OfReference(figure.Ratio)}%", Interval(figure), Say.Verdict(figure)),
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

    private sealed record Cell(string Value, string Range, string Verdict)
    {
        public string[] SideBySide() => [Value, Range, Verdict];

        public string Stacked() => Range.Length > 0 ? $"{Value} ({Range})\n{Verdict}" : $"{Value}\n{Verdict}";
    }
}
