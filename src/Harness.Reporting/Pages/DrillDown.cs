using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>
/// Phases, extensions and registry operations as a tree, the largest first. What only one side has is listed too, since
/// it may be the cause.
/// </summary>
internal sealed class DrillDown
{
    private const int MostChildren = 12;
    private const int Indent = 5;
    private const char Separator = '\t';

    private readonly List<string> _names;
    private readonly IReadOnlyList<FigureComparison> _comparisons;
    private readonly List<Dictionary<string, Mean>> _means;
    private readonly ILookup<string, string> _children;

    /// <param name="sides">The readings of all runs of each configuration, the reference first.</param>
    public DrillDown(
        IReadOnlyList<(string Name, List<Reading> Readings)> sides,
        IReadOnlyList<FigureComparison> comparisons
    )
    {
        _names = [.. sides.Select(side => side.Name)];
        _comparisons = comparisons;
        _means = [.. sides.Select(side => MeansOf(side.Readings))];
        _children = _means
            .SelectMany(side => side.Keys)
            .SelectMany(WithAncestors)
            .Distinct()
            .OrderBy(IsTraced)
            .ThenByDescending(branch => _means.Max(side => side.GetValueOrDefault(branch)?.Ms ?? 0))
            .ToLookup(ParentOf);
    }

    public bool IsEmpty => _children.Count == 0;

    /// <summary>The phases, each with its largest parts.</summary>
    public List<LogonRow> Phases(int mostParts) =>
        [
            .. _children[""]
                .Where(phase => !IsTraced(phase))
                .SelectMany(phase => _children[phase].Take(mostParts).Prepend(phase))
                .Select(RowOf),
        ];

    /// <summary>The reference stands beside two others at a time.</summary>
    public IEnumerable<Block> Tables(string caption)
    {
        var rows = Below("", depth: 0).ToList();
        foreach (var others in Enumerable.Range(1, _names.Count - 1).Chunk(2).DefaultIfEmpty([]))
        {
            string[] head =
            [
                "Phase, extension, operation",
                _names[0],
                .. others.SelectMany(side => new[] { _names[side], "Ratio", "Verdict" }),
            ];
            string[] Cells(LogonRow row) =>
                [
                    new string(' ', Indent * row.Depth) + row.Name,
                    row.Times[0].Text,
                    .. others.SelectMany(side => Compared(row.Times[side])),
                ];
            yield return new Table(head, rows.ConvertAll(Cells), Caption: caption);
        }
    }

    /// <returns>The cells for the time, its ratio and its verdict.</returns>
    private static string[] Compared(LogonTime time)
    {
        if (time.Text == "")
            return ["", "", ""];
        var verdict = time.Compared?.Verdict is { } known ? Say.Word(known) : "none";
        return [time.Text, Say.Change(time.Compared?.Ratio), verdict];
    }

    private IEnumerable<LogonRow> Below(string parent, int depth)
    {
        var all = _children[parent].ToList();
        var shown = depth == 0 ? all : [.. all.Take(MostChildren)];
        foreach (var row in shown.SelectMany(branch => Below(branch, depth + 1).Prepend(RowOf(branch))))
            yield return row;
        if (shown.Count < all.Count)
        {
            var blanks = _names.ConvertAll(_ => new LogonTime(null, ""));
            yield return new LogonRow($"and {all.Count - shown.Count} shorter", depth, blanks);
        }
    }

    private LogonRow RowOf(string branch)
    {
        var levels = branch.Split(Separator);
        return new LogonRow(levels[^1], levels.Length - 1, [.. _names.Select((_, side) => TimeOf(side, branch))]);
    }

    /// <summary>Where there is a ratio, the times are the geometric means that it was taken of.</summary>
    private LogonTime TimeOf(int side, string branch)
    {
        if (!_means[side].TryGetValue(branch, out var own))
            return new LogonTime(null, Say.Missing);
        var compared = _comparisons.FirstOrDefault(figure =>
            figure.Metric == own.Metric && (side == 0 || figure.Configuration == _names[side])
        );
        return compared switch
        {
            { ReferenceValue: { } ms } when side == 0 => new LogonTime(ms, compared.SpellReference()),
            { Value: { } ms } when side > 0 => new LogonTime(ms, compared.SpellValue(), compared),
            _ => new LogonTime(own.Ms, Say.Time(own.Ms)),
        };
    }

    private static Dictionary<string, Mean> MeansOf(List<Reading> readings) =>
        readings
            .Where(reading => reading.Figure.Branch is not null)
            .GroupBy(reading => reading.Figure.Branch!)
            .ToDictionary(
                branch => branch.Key,
                branch => new Mean(branch.First().Figure.Metric, branch.Average(reading => reading.Value))
            );

    /// <summary>A branch is a path of names, joined by tabs. The parent of a phase is the empty text.</summary>
    private static string ParentOf(string branch) => branch[..Math.Max(0, branch.LastIndexOf(Separator))];

    private static bool IsTraced(string branch) => branch.StartsWith("Traced", StringComparison.Ordinal);

    private static IEnumerable<string> WithAncestors(string branch)
    {
        var levels = branch.Split(Separator);
        return Enumerable.Range(1, levels.Length).Select(count => string.Join(Separator, levels[..count]));
    }

    private sealed record Mean(string Metric, double Ms);
}
