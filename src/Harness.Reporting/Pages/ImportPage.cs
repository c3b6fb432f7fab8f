using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;

namespace Harness.Reporting.Pages;

/// <summary>The monitoring report: other tools' exports, with no load test behind them.</summary>
internal static class ImportPage
{
    private const int MostUnfolded = 20;

    public static Page Of(Comparison comparison)
    {
        var sides = comparison.Study.Configurations.Select(each => (each.Name, Set: each.Imports!)).ToList();
        var imports = sides.SelectMany(side => side.Set.Imports).ToList();
        string?[] subtitle =
        [
            imports.Min(import => import.From) is { } from
                ? Say.Period(from, imports.Max(import => import.To)!.Value)
                : null,
            string.Join(", ", imports.Select(import => import.Format).Distinct()),
            sides.Count > 1 ? $"reference {comparison.Reference}" : null,
        ];
        return new Page(
            "Monitoring report",
            comparison.Name,
            string.Join(" · ", subtitle.OfType<string>()),
            string.Join(
                ' ',
                comparison
                    .Configurations.Skip(sides.Count > 1 ? 1 : 0)
                    .Take(3)
                    .Select(each => each.Answer)
                    .Concat(sides.Select(side => Unfinished(side.Name, side.Set)).OfType<string>())
            ),
            comparison.Simulated,
            [
                .. sides.Take(4).Select(side => Tile(side.Name, side.Set)).OfType<Tile>(),
                .. sides is [var only] ? MachineTables.Worst(only.Set) : [],
            ],
            [
                new($"Each figure as a percentage of {comparison.Reference}", [.. FigureTables.Of(comparison)]),
                new("Where the logon time goes", LogonBlocks.Of(comparison)),
                new("Counters", [.. CounterBlocks.Of(sides, comparison.Study.Zone)]),
                new("Benchmarks", [.. Benchmarks(sides)]),
                new("Traced operations", []) { Subsections = [.. sides.SelectMany(Traces)] },
                new("Findings", [FindingList.Of(comparison.Findings)]),
                new(
                    "Sources and method",
                    [Sources(sides), .. sides.Count > 1 ? [Method(comparison)] : Array.Empty<Block>()]
                ),
            ]
        )
        {
            Doubtful = comparison.Findings.Any(finding => finding.Severity != Severity.Info),
        };
    }

    private static IEnumerable<Section> Traces((string Name, ImportSet Set) side)
    {
        if (side.Set.Traces is not [var first, ..] traces)
            yield break;
        var others = $"This is the first of {traces.Count} traces. The figures above are of all of them.";
        Block[] blocks =
        [
            .. TraceTables.Of(first.Trace),
            .. traces.Count > 1 ? [new Paragraph(others)] : Array.Empty<Block>(),
        ];
        yield return new Section($"{side.Name}: {Path.GetFileName(first.Name)}", blocks);
    }

    private static IEnumerable<Block> Benchmarks(List<(string Name, ImportSet Set)> sides)
    {
        List<string[]> rows =
        [
            .. from side in sides
            from each in TestReplicates.Of(side.Set.Imports)
            where each.Run.LeftOut is null
            from reading in each.Run.Given
            select new[]
            {
                side.Name,
                Path.GetFileName(each.Run.Name),
                each.Run.Tool!,
                $"{each.Run.Date:yyyy-MM-dd}",
                reading.Figure.Label,
                reading.Spell(),
            },
        ];
        if (rows.Count == 0)
            yield break;
        string[] head = ["Configuration", "Test", "Tool", "Date", "Figure", "Value"];
        yield return new Table(head, [.. rows], TextColumns: 5, Caption: "Each test")
        {
            IsFolded = sides.Count > 1 && rows.Count > MostUnfolded,
        };
    }

    private static string? Unfinished(string name, ImportSet set) =>
        set.Logons.Count(logon => logon.Unfinished) is > 0 and var count
            ? $"In {name}, {count:#,0} of {Say.Count(set.Logons.Count, "logon")} never finished, so its logon times are lower bounds."
            : null;

    private static Tile? Tile(string name, ImportSet set)
    {
        var unfinished = set.Logons.Count(logon => logon.Unfinished);
        if (set.WholeLogonMs(set.Logons) is not { } logons)
            return unfinished == 0
                ? null
                : new($"Median logon: {name}", Say.Missing, $"{unfinished:#,0} never finished");
        var rest =
            unfinished == 0
                ? $"95% within {Say.Time(logons.P95)}"
                : $"{unfinished:#,0} of {set.Logons.Count:#,0} never finished";
        return new(
            $"Median logon: {name}",
            Say.Time(logons.Median),
            $"of {logons.Count:#,0}; mean {Say.Time(logons.Mean)}; {rest}"
        );
    }

    private static Table Sources(List<(string Name, ImportSet Set)> sides) =>
        new(
            ["Configuration", "Export", "Format", "Rows", "Rows lost", "Cells lost", "Columns left out"],
            [
                .. from side in sides
                from import in side.Set.Imports
                select new[]
                {
                    side.Name,
                    Path.GetFileName(import.Name),
                    import.Format,
                    Say.Number(import.Rows),
                    Say.Number(import.SkippedRows),
                    Say.Number(import.BadCells),
                    Say.Number(import.ColumnsLeftOut),
                },
            ],
            TextColumns: 3,
            Caption: "The exports"
        )
        {
            IsFolded = sides.Sum(side => side.Set.Imports.Count) > MostUnfolded,
        };

    private static Paragraph Method(Comparison comparison) =>
        new(
            $"Each {comparison.Study.Configurations[0].Unit} gives one mean for each figure. A ratio is that of their geometric means, and its 95% interval comes from Welch's t test on the logarithms, "
                + "with at least three a side. Better and worse need p under 0.05 after Holm's correction over all figures. Where a mean is zero, the ratio is that of the plain means, and has no verdict."
        );
}
