using Harness.Analysis;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;

namespace Harness.Cli.Terminal;

internal static class ImportView
{
    private const int MostRows = 25;

    public static Reply Of(ImportSummary summary, params string[] more) =>
        new(
            summary,
            [
                .. summary.Simulated ? ["Simulated: these figures come from a model."] : Array.Empty<string>(),
                .. summary.Files.SelectMany(Lines),
                .. more,
            ]
        )
        {
            Warnings = summary.Findings.Select(RunSummary.Describe),
        };

    public static string Phases(IEnumerable<PhaseFigures> phases) =>
        string.Join(", ", phases.Select(phase => $"{phase.Name} {Say.Time(phase.Ms.Mean)}"));

    private static IEnumerable<string> Lines(FileSummary file) =>
        [
            $"{file.Path}: {file.Format}, {Say.Count(file.Rows, RowOf(file.Format))}"
                + (
                    file.Format == Import.EventLog || file.Logons.Count > 0
                        ? $", {Say.Count(file.Logons.Count, "logon")}"
                        : ""
                )
                + Unfinished(file.Logons)
                + (file.BlankCells > 0 ? $", {Say.Count(file.BlankCells, "missing value")}" : "")
                + (file is { From: { } from, To: { } to } ? $", {Say.Period(from, to)}" : ""),
            .. Table(["metric", "of", "values", "mean", "highest", ""], Series(file)),
            .. Table(["test", "date", "metric", "value"], Tests(file)),
            .. Table(["phase", "logons", "mean", "95th percentile"], Logons(file)),
            .. Table(
                ["pass that is no logon", "of", "time"],
                file.Passes.Select(pass => new[] { Say.Word(pass.Kind), pass.Principal ?? "", Say.Time(pass.Ms) })
            ),
            .. Table(
                ["class", "operation", "count", "time"],
                (file.Trace?.Classes ?? [])
                    .Select(tally => tally with { Name = "all" })
                    .Concat(file.Operations)
                    .Select(tally =>
                        new[]
                        {
                            tally.Class,
                            tally.Name,
                            Say.Number(tally.Count),
                            tally.WaitMs is null ? Say.Time(tally.TotalMs) : "a wait",
                        }
                    )
            ),
        ];

    private static string RowOf(string format) =>
        format switch
        {
            Import.EventLog => "event",
            Import.DiskSpd or Import.Fio or Import.Iometer or Import.PassMark => "test",
            Import.LoginEnterprise or Import.LoginVsi => "run",
            Import.CitrixMonitor => "connection",
            _ => "row",
        };

    private static string Unfinished(IReadOnlyList<Logon> logons) =>
        logons.Count(logon => logon.Unfinished) is > 0 and var count ? $" ({count:#,0} unfinished)" : "";

    /// <summary>A farm's machines are one line for each metric. DiskSpd's profiles are other work, and have no mean.</summary>
    private static IEnumerable<string[]> Series(FileSummary file) =>
        from alike in file.Series.GroupBy(series =>
            (
                series.Metric,
                HasInstance: series.Instance is not null,
                Profile: file.Format == Import.DiskSpd ? series.Instance : null
            )
        )
        let count = alike.Sum(series => (long)series.Count)
        select new[]
        {
            alike.Key.Metric,
            alike.Count() == 1
                ? $"{alike.First().Entity} {alike.First().Instance}".Trim()
                : $"{Say.Count(alike.Count(), alike.Key.HasInstance ? "instance" : "machine")} {alike.Key.Profile}".Trim(),
            Say.Number(count),
            Say.Number(alike.Sum(series => series.Mean * series.Count) / count),
            Say.Number(alike.Max(series => series.Max)),
            alike.First().Unit,
        };

    /// <summary>DiskSpd's tests are among the series.</summary>
    private static IEnumerable<string[]> Tests(FileSummary file) =>
        from test in file.Series.Count == 0 ? file.Tests : []
        let name = test.Profile ?? NameOf(test, file)
        from reading in test.Readings
        select new[] { name, $"{test.Date:yyyy-MM-dd}", reading.Figure.Metric, reading.Spell() };

    private static string NameOf(ImportedTest test, FileSummary file) =>
        file.Format == Import.LoginEnterprise ? $"{test.Test} {test.Name}".Trim() : test.Name;

    private static IEnumerable<string[]> Logons(FileSummary file) =>
        PhaseFigures
            .Of(file.Logons)
            .SelectMany(phase =>
                phase.Parts.Select(part => ($"  {part.Name}", part.Ms)).Prepend((phase.Name, phase.Ms))
            )
            .Concat(file.LogonMs is { } whole ? [("whole logon", whole)] : [])
            .Select(row =>
                new[] { row.Item1, Say.Number(row.Item2.Count), Say.Time(row.Item2.Mean), Say.Time(row.Item2.P95) }
            );

    private static IEnumerable<string> Table(string[] head, IEnumerable<string[]> rows) =>
        rows.ToList() switch
        {
            [] => [],
            { Count: > MostRows + 5 } many =>
            [
                .. Columns.Align([head, .. many.Take(MostRows)]),
                $"  ... and {many.Count - MostRows:#,0} more, which --json lists",
            ],
            var few => Columns.Align([head, .. few]),
        };
}
