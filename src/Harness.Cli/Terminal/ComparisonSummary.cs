using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Protocol;

namespace Harness.Cli.Terminal;

internal static class ComparisonSummary
{
    public static Reply Of(Comparison comparison, params string[] more)
    {
        string[] lines = [.. Lines(comparison), .. Recommendation(comparison), .. more];
        var hasError = comparison.Findings.Any(finding => finding.Severity == Severity.Error);
        return new Reply(comparison, lines, hasError ? ExitCodes.RunFailed : ExitCodes.Done)
        {
            Warnings = comparison.Findings.Concat(SizingWarnings(comparison)).Select(RunSummary.Describe),
        };
    }

    /// <summary>
    /// Nothing for runs that cannot be sized, such as a benchmark's: nobody asked a comparison for a farm.
    /// </summary>
    public static IEnumerable<string> Recommendation(Comparison comparison) =>
        comparison.Recommended is not null ? SizeSummary.Lines(comparison.Recommendation, comparison.Simulated) : [];

    public static IEnumerable<Finding> SizingWarnings(Comparison comparison) =>
        comparison.SizingFindings.Where(finding => finding.Severity != Severity.Info);

    private static IEnumerable<string> Lines(Comparison comparison)
    {
        foreach (var side in comparison.Comparisons.GroupBy(figure => figure.Configuration))
        {
            foreach (var line in FigureTable(comparison, side))
                yield return line;
            yield return "";
        }

        if (MitigationTable(comparison) is { } mitigations)
            yield return mitigations;

        if (comparison.Comparisons.Any(figure => figure.Window == Window.EqualLoad))
            yield return $"Equal load is up to {Say.Count((int)comparison.EqualLoad!.Value, "session")}.";

        // Last, so that the answers stay in sight below the long tables.
        if (comparison.Simulated)
            yield return "Simulated: these figures come from a model.";
        if (comparison.Experiment is { } experiment)
            yield return $"The experiment made {experiment.Describe()}.";
        foreach (var configuration in comparison.Configurations)
            yield return configuration.Answer;
    }

    /// <param name="side">The figures of one configuration, each compared with the reference's.</param>
    private static IEnumerable<string> FigureTable(Comparison comparison, IGrouping<string, FigureComparison> side)
    {
        var unit = comparison.Study.Configurations[0].Unit.Split(' ')[0];
        var intervalHead = FigureComparison.IntervalHeading(side);
        string[] head = ["", comparison.Reference, side.Key, "ratio", intervalHead, $"{unit}s", "verdict"];
        return Columns.Align([head, .. side.Select(FigureRow)]);
    }

    private static string[] FigureRow(FigureComparison figure)
    {
        var confidence = figure.OtherConfidence is { } other ? $" ({other})" : "";
        return
        [
            figure.Figure.Title,
            figure.SpellReference(),
            figure.SpellValue(),
            Say.Change(figure.Ratio),
            Say.Interval(figure) + confidence,
            $"{figure.ReferenceRuns}, {figure.Runs}",
            Say.Verdict(figure),
        ];
    }

    /// <returns>The mitigations in which the configurations differ; null when there are none.</returns>
    private static string? MitigationTable(Comparison comparison)
    {
        var differing = comparison.Mitigations.Where(row => comparison.DifferIn(row.Value)).ToList();
        if (differing.Count == 0)
            return null;

        var names = comparison.Configurations.Select(configuration => configuration.Name).ToList();
        string[] head = ["", .. names];
        List<string[]> rows = [head];
        foreach (var mitigation in differing)
        {
            var states = names.Select(name => mitigation.Value.GetValueOrDefault(name, Say.Missing));
            rows.Add([mitigation.Key, .. states]);
        }

        return string.Join('\n', Columns.Align(rows)) + "\n";
    }
}
