using Harness.Analysis;
using Harness.Analysis.Comparisons;

namespace Harness.Reporting.Pages;

/// <summary>Phases, extensions and registry operations as a tree, the largest first. What only one side has is listed too, since it may be the cause.</summary>
internal static class DrillDown
{
    private const int MostChildren = 12;

    /// <param name="sides">The readings of all runs of each configuration, the reference first.</param>
    public static IEnumerable<Block> Of(
        IReadOnlyList<(string Name, List<Reading> Readings)> sides,
        IReadOnlyList<FigureComparison> comparisons,
        string caption
    )
    {
        var means = sides
            .Select(side =>
                side.Readings.Where(reading => reading.Figure.Branch is not null)
                    .GroupBy(reading => reading.Figure.Branch!)
                    .ToDictionary(
                        branch => branch.Key,
                        branch => (branch.First().Figure.Metric, Ms: branch.Average(reading => reading.Value))
                    )
            )
            .ToList();
        var children = means
            .SelectMany(side => side)
            .GroupBy(node => node.Key, (branch, alike) => (Branch: branch, Ms: alike.Max(node => node.Value.Ms)))
            .SelectMany(node =>
                Ancestors(node.Branch).Select(branch => (Branch: branch, Ms: branch == node.Branch ? node.Ms : 0))
            )
            .GroupBy(node => node.Branch, (branch, alike) => (Branch: branch, Ms: alike.Max(node => node.Ms)))
            .OrderBy(node => node.Branch.StartsWith("Traced", StringComparison.Ordinal))
            .ThenByDescending(node => node.Ms)
            .ToLookup(node => node.Branch[..Math.Max(0, node.Branch.LastIndexOf('\t'))], node => node.Branch);
        IEnumerable<string> Below(string parent) =>
            children[parent]
                .Take(parent is "" ? int.MaxValue : MostChildren)
                .SelectMany(branch => Below(branch).Prepend(branch));

        FigureComparison? Compared(int side, string branch) =>
            means[side].TryGetValue(branch, out var own)
                ? comparisons.FirstOrDefault(figure =>
                    figure.Configuration == sides[side].Name && figure.Metric == own.Metric
                )
                : null;
        // Where there is a ratio, the times are the geometric means that it was taken of.
        string Time(int side, string branch)
        {
            if (!means[side].TryGetValue(branch, out var own))
                return Say.Missing;
            if (side > 0)
                return Compared(side, branch) is { Value: not null } compared
                    ? compared.SpellValue()
                    : Say.Time(own.Ms);
            var first = comparisons.FirstOrDefault(figure => figure.Metric == own.Metric);
            return first is { ReferenceValue: not null } ? first.SpellReference() : Say.Time(own.Ms);
        }

        foreach (
            var others in children.Count == 0 ? [] : Enumerable.Range(1, sides.Count - 1).Chunk(2).DefaultIfEmpty([])
        )
        {
            yield return new Table(
                [
                    "Phase, extension, operation",
                    sides[0].Name,
                    .. others.SelectMany(side => new[] { sides[side].Name, "Ratio", "Verdict" }),
                ],
                [
                    .. Below("")
                        .Select(branch =>
                            (string[])
                                [
                                    new string(' ', 5 * branch.Count(letter => letter == '\t'))
                                        + branch.Split('\t')[^1],
                                    Time(0, branch),
                                    .. others.SelectMany(side =>
                                        new[]
                                        {
                                            Time(side, branch),
                                            Say.Change(Compared(side, branch)?.Ratio),
                                            Compared(side, branch)?.Verdict is { } verdict ? Say.Word(verdict) : "none",
                                        }
                                    ),
                                ]
                        ),
                ],
                Caption: caption
            );
        }
    }

    private static IEnumerable<string> Ancestors(string branch) =>
        branch.Split('\t') is var levels
            ? Enumerable.Range(1, levels.Length).Select(count => string.Join('\t', levels[..count]))
            : [];
}
