using Harness.Analysis;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;

namespace Harness.Cli.Terminal;

internal static class ImportView
{
    private const int MostRows = 25;

    /// <summary>A table that is only a little too long is shown whole.</summary>
    private const int SpareRows = 5;

    public static Reply Of(ImportSummary summary, params string[] more)
    {
        List<string> lines = [];
        if (summary.Simulated)
            lines.Add("Simulated: these figures come from a model.");
        lines.AddRange(summary.Files.SelectMany(Lines));
        lines.AddRange(more);
        return new Reply(summary, lines) { Warnings = summary.Findings.Select(RunSummary.Describe) };
    }

    public static string Phases(IEnumerable<PhaseFigures> phases) =>
        string.Join(", ", phases.Select(phase => $"{phase.Name} {Say.Time(phase.Ms.Mean)}"));

    private static IEnumerable<string> Lines(FileSummary file) =>
        [
            Headline(file),
            .. Table(["metric", "of", "values", "mean", "highest", ""], Series(file)),
            .. Table(["test", "date", "metric", "value"], Tests(file)),
            .. Table(["phase", "logons", "mean", "95th percentile"], Logons(file)),
            .. Table(["Group Policy outside a logon", "of", "time"], Passes(file)),
            .. Table(["class", "operation", "count", "time"], Operations(file)),
        ];

    private static string Headline(FileSummary file)
    {
        var line = $"{file.Path}: {file.Format}, {Say.Count(file.Rows, RowOf(file.Format))}";
        if (file.Format == Import.EventLog || file.Logons.Count > 0)
            line += $", {Say.Count(file.Logons.Count, "logon")}";

        var unfinished = file.Logons.Count(logon => logon.Unfinished);
        if (unfinished > 0)
            line += $" ({unfinished:#,0} unfinished)";
        if (file.BlankCells > 0)
            line += $", {Say.Count(file.BlankCells, "missing value")}";
        if (file is { From: { } from, To: { } to })
            line += $", {Say.Period(from, to)}";
        return line;
    }

    /// <summary>What one row of such a file is called.</summary>
    private static string RowOf(string format) =>
        format switch
        {
            Import.EventLog => "event",
            Import.DiskSpd or Import.Fio or Import.Iometer or Import.PassMark => "test",
            Import.LoginEnterprise or Import.LoginVsi => "run",
            Import.CitrixMonitor => "connection",
            _ => "row",
        };

    /// <summary>
    /// A farm's machines are one line for each metric. DiskSpd's profiles are other work, and have no mean.
    /// </summary>
    private static IEnumerable<string[]> Series(FileSummary file)
    {
        var groups = file.Series.GroupBy(series =>
            (
                series.Metric,
                HasInstance: series.Instance is not null,
                Profile: file.Format == Import.DiskSpd ? series.Instance : null
            )
        );
        foreach (var alike in groups)
        {
            var first = alike.First();
            var members = alike.Count();
            var kind = alike.Key.HasInstance ? "instance" : "machine";
            var source =
                members == 1 ? $"{first.Entity} {first.Instance}" : $"{Say.Count(members, kind)} {alike.Key.Profile}";

            var values = alike.Sum(series => (long)series.Count);
            var mean = alike.Sum(series => series.Mean * series.Count) / values;
            var highest = alike.Max(series => series.Max);
            yield return
            [
                first.Metric,
                source.Trim(),
                Say.Number(values),
                Say.Number(mean),
                Say.Number(highest),
                first.Unit,
            ];
        }
    }

    /// <summary>Nothing for a file with series, such as DiskSpd's, whose tests are shown among those.</summary>
    private static IEnumerable<string[]> Tests(FileSummary file)
    {
        if (file.Series.Count > 0)
            yield break;

        foreach (var test in file.Tests)
        {
            var name = test.Profile ?? NameOf(test, file);
            foreach (var reading in test.Readings)
                yield return [name, $"{test.Date:yyyy-MM-dd}", reading.Figure.Metric, reading.Spell()];
        }
    }

    private static string NameOf(ImportedTest test, FileSummary file) =>
        file.Format == Import.LoginEnterprise ? $"{test.Test} {test.Name}".Trim() : test.Name;

    private static IEnumerable<string[]> Logons(FileSummary file)
    {
        static string[] Row(string name, Spread ms) =>
            [name, Say.Number(ms.Count), Say.Time(ms.Mean), Say.Time(ms.P95)];

        foreach (var phase in PhaseFigures.Of(file.Logons))
        {
            yield return Row(phase.Name, phase.Ms);
            foreach (var part in phase.Parts)
                yield return Row($"  {part.Name}", part.Ms);
        }

        if (file.LogonMs is { } whole)
            yield return Row("whole logon", whole);
    }

    private static IEnumerable<string[]> Passes(FileSummary file) =>
        file.Passes.Select(pass => new[] { Say.Word(pass.Kind), pass.Principal ?? "", Say.Time(pass.Ms) });

    private static IEnumerable<string[]> Operations(FileSummary file)
    {
        var classes = file.Trace?.Classes ?? [];
        var totals = classes.Select(tally => tally with { Name = "all" });
        foreach (var tally in totals.Concat(file.Operations))
        {
            var time = tally.WaitMs is null ? Say.Time(tally.TotalMs) : "a wait";
            yield return [tally.Class, tally.Name, Say.Number(tally.Count), time];
        }
    }

    private static IEnumerable<string> Table(string[] head, IEnumerable<string[]> rows)
    {
        var all = rows.ToList();
        if (all.Count == 0)
            return [];
        if (all.Count <= MostRows + SpareRows)
            return Columns.Align([head, .. all]);

        var leftOut = all.Count - MostRows;
        return [.. Columns.Align([head, .. all.Take(MostRows)]), $"  ... and {leftOut:#,0} more, which --json lists"];
    }
}
