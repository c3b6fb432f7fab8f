using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;

namespace Harness.Reporting.Pages;

/// <summary>The monitoring report: other tools' exports, with no load test behind them.</summary>
internal static class ImportPage
{
    private const int MostUnfolded = 20;
    private const int MostAnswers = 3;
    private const int MostTiles = 4;

    public static Page Of(Comparison comparison)
    {
        var sides = comparison.Study.Configurations.Select(each => (each.Name, Set: each.Imports!)).ToList();
        var logonTiles = sides.Take(MostTiles).Select(side => LogonTile(side.Name, side.Set)).OfType<Tile>();
        var machineTiles = sides.Count == 1 ? MachineTables.Worst(sides[0].Set) : [];
        Block[] method = sides.Count > 1 ? [Method(comparison)] : [];
        Section[] sections =
        [
            new($"Each figure as a percentage of {comparison.Reference}", [.. FigureTables.Of(comparison)]),
            new("Where the logon time goes", LogonBlocks.Of(comparison)),
            new("Counters", [.. CounterBlocks.Of(sides, comparison.Study.Zone)]),
            new("Benchmarks", [.. Benchmarks(sides)]),
            new("Traced operations", []) { Subsections = [.. sides.SelectMany(Traces)] },
            new("Findings", [FindingList.Of(comparison.Findings)]),
            new("Sources and method", [Sources(sides), .. method]),
        ];
        return new Page(
            "Monitoring report",
            comparison.Name,
            Subtitle(comparison, sides),
            Answer(comparison, sides),
            comparison.Simulated,
            [.. logonTiles, .. machineTiles],
            sections
        )
        {
            Doubtful = comparison.Findings.Any(finding => finding.Severity != Severity.Info),
        };
    }

    private static string Subtitle(Comparison comparison, List<(string Name, ImportSet Set)> sides)
    {
        var imports = sides.SelectMany(side => side.Set.Imports).ToList();
        var first = imports.Min(import => import.From);
        var last = imports.Max(import => import.To);
        string?[] parts =
        [
            first is null ? null : Say.Period(first.Value, last!.Value),
            string.Join(", ", imports.Select(import => import.Format).Distinct()),
            sides.Count > 1 ? $"reference {comparison.Reference}" : null,
        ];
        return string.Join(" · ", parts.OfType<string>());
    }

    private static string Answer(Comparison comparison, List<(string Name, ImportSet Set)> sides)
    {
        // The reference has an answer of its own only when it stands alone.
        var answering = comparison.Configurations.Skip(sides.Count > 1 ? 1 : 0);
        var answers = answering.Take(MostAnswers).Select(each => each.Answer);
        var warnings = sides.Select(side => Unfinished(side.Name, side.Set)).OfType<string>();
        return string.Join(' ', answers.Concat(warnings));
    }

    private static IEnumerable<Section> Traces((string Name, ImportSet Set) side)
    {
        if (side.Set.Traces is not [var first, ..] traces)
            yield break;
        var others = $"This is the first of {traces.Count} traces. The figures above are of all of them.";
        List<Block> blocks = [.. TraceTables.Of(first.Trace)];
        if (traces.Count > 1)
            blocks.Add(new Paragraph(others));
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

    private static string? Unfinished(string name, ImportSet set)
    {
        var count = set.Logons.Count(logon => logon.Unfinished);
        if (count == 0)
            return null;
        var all = Say.Count(set.Logons.Count, "logon");
        return $"In {name}, {count:#,0} of {all} never finished, so its logon times are lower bounds.";
    }

    private static Tile? LogonTile(string name, ImportSet set)
    {
        var label = $"Median logon: {name}";
        var unfinished = set.Logons.Count(logon => logon.Unfinished);
        if (set.WholeLogonMs(set.Logons) is not { } logons)
            return unfinished == 0 ? null : new Tile(label, Say.Missing, $"{unfinished:#,0} never finished");

        var rest =
            unfinished == 0
                ? $"95% within {Say.Time(logons.P95)}"
                : $"{unfinished:#,0} of {set.Logons.Count:#,0} never finished";
        return new Tile(label, Say.Time(logons.Median), $"of {logons.Count:#,0}; mean {Say.Time(logons.Mean)}; {rest}");
    }

    private static Table Sources(List<(string Name, ImportSet Set)> sides)
    {
        string[] head = ["Configuration", "Export", "Format", "Rows", "Rows lost", "Cells lost", "Columns left out"];
        var rows =
            from side in sides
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
            };
        var table = new Table(head, [.. rows], TextColumns: 3, Caption: "The exports");
        return table with { IsFolded = table.Rows.Count > MostUnfolded };
    }

    private static Paragraph Method(Comparison comparison) =>
        new(
            $"Each {comparison.Study.Configurations[0].Unit} gives one mean for each figure. "
                + "A ratio is that of their geometric means, "
                + "and its 95% interval comes from Welch's t test on the logarithms, "
                + "with at least three a side. "
                + "Better and worse need p under 0.05 after Holm's correction over all figures. "
                + "Where a mean is zero, the ratio is that of the plain means, and has no verdict."
        );
}
