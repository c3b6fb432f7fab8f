using Harness.Analysis;
using Harness.Analysis.Comparisons;

namespace Harness.Reporting.Data;

internal static class StudySheets
{
    public static IEnumerable<Sheet> Of(Comparison comparison) =>
        [Results(comparison), Ratios(comparison), Findings(comparison), .. Raw(comparison.Study)];

    public static IEnumerable<Sheet> OfRuns(Comparison comparison) => [Results(comparison), .. Raw(comparison.Study)];

    /// <summary>It is a results CSV, so <c>compare</c> reads it back.</summary>
    private static Sheet Results(Comparison comparison)
    {
        var metrics = comparison
            .Configurations.SelectMany(each => each.Runs)
            .SelectMany(run => run.Readings)
            .Select(reading => reading.Figure.Metric)
            .Distinct()
            .ToList();
        return new Sheet(
            "results",
            ["configuration", "run", "started", "valid", "left_out", "physical_hosts", .. metrics, "tool"],
            from pair in comparison.Configurations.Zip(comparison.Study.Configurations)
            from run in pair.First.Runs.Zip(pair.Second.Runs, (row, replicate) =>
                (Row: row, replicate.PhysicalHosts, Tool: ToolOf(replicate))
            )
            let read = run.Row.Readings.ToDictionary(
                reading => reading.Figure.Metric,
                reading => reading.LowerBound ? (object)$">={reading.Value}" : reading.Value
            )
            select (object?[])
                [
                    pair.First.Name,
                    run.Row.Name,
                    run.Row.Started,
                    run.Row.Valid,
                    run.Row.LeftOut,
                    run.PhysicalHosts,
                    .. metrics.Select(metric => read.GetValueOrDefault(metric)),
                    run.Tool,
                ]
        );
    }

    /// <summary>This keeps dwells apart from ramps when the sheet is read back.</summary>
    private static string? ToolOf(Replicate run) => run.Result?.Dwell is null ? run.Tool : Replicate.DwellTool;

    private static Sheet Ratios(Comparison comparison) =>
        new(
            "comparisons",
            [
                "configuration",
                "reference",
                "metric",
                "unit",
                "value",
                "reference_value",
                "ratio",
                "low",
                "high",
                "runs",
                "reference_runs",
                "p_value",
                "verdict",
                "runs_needed",
            ],
            comparison.Comparisons.Select(f =>
                new object?[]
                {
                    f.Configuration,
                    comparison.Reference,
                    f.Metric,
                    f.Unit,
                    f.Value,
                    f.ReferenceValue,
                    f.Ratio,
                    f.Low,
                    f.High,
                    f.Runs,
                    f.ReferenceRuns,
                    f.PValue,
                    f.Verdict is { } verdict ? Say.Word(verdict) : null,
                    f.RunsNeeded,
                }
            )
        );

    private static Sheet Findings(Comparison comparison) =>
        new(
            "findings",
            ["id", "severity", "message", "remedy"],
            comparison.Findings.Select(f => new object?[] { f.Id, Say.Word(f.Severity), f.Message, f.Remedy })
        );

    /// <summary>The valid runs' own sheets, stacked.</summary>
    private static IEnumerable<Sheet> Raw(Study study) =>
        from configuration in study.Configurations
        from part in configuration.Imports is { } set
            ? [("", ImportSheets.Of(set))]
            : configuration.Valid.Select(run => (run.Name, Sheets: run.Result is null ? [] : RunSheets.Of(run.Result)))
        from sheet in part.Sheets
        group sheet.Rows.Select(row => (object?[])[configuration.Name, part.Name, .. row]) by (
            sheet.Name,
            Head: string.Join(',', sheet.Head)
        ) into stack
        select new Sheet(
            stack.Key.Name,
            ["configuration", "run", .. stack.Key.Head.Split(',')],
            stack.SelectMany(rows => rows)
        );
}
