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
        string[] head = ["configuration", "run", "started", "valid", "left_out", "physical_hosts", .. metrics, "tool"];
        return new Sheet("results", head, ResultRows(comparison, metrics));
    }

    private static IEnumerable<object?[]> ResultRows(Comparison comparison, List<string> metrics)
    {
        foreach (var (result, configuration) in comparison.Configurations.Zip(comparison.Study.Configurations))
        {
            foreach (var (run, replicate) in result.Runs.Zip(configuration.Runs))
            {
                var cells = run.Readings.ToDictionary(reading => reading.Figure.Metric, CellOf);
                yield return
                [
                    result.Name,
                    run.Name,
                    run.Started,
                    run.Valid,
                    run.LeftOut,
                    replicate.PhysicalHosts,
                    .. metrics.Select(metric => cells.GetValueOrDefault(metric)),
                    ToolOf(replicate),
                ];
            }
        }
    }

    private static object CellOf(Reading reading) => reading.LowerBound ? $">={reading.Value}" : reading.Value;

    /// <summary>This keeps dwells apart from ramps when the sheet is read back.</summary>
    private static string? ToolOf(Replicate run) => run.Result?.Dwell is null ? run.Tool : Replicate.DwellTool;

    private static Sheet Ratios(Comparison comparison)
    {
        string[] head =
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
        ];
        object?[] Row(FigureComparison figure) =>
            [
                figure.Configuration,
                comparison.Reference,
                figure.Metric,
                figure.Unit,
                figure.Value,
                figure.ReferenceValue,
                figure.Ratio,
                figure.Low,
                figure.High,
                figure.Runs,
                figure.ReferenceRuns,
                figure.PValue,
                figure.Verdict is { } verdict ? Say.Word(verdict) : null,
                figure.RunsNeeded,
            ];

        return new Sheet("comparisons", head, comparison.Comparisons.Select(Row));
    }

    private static Sheet Findings(Comparison comparison)
    {
        var rows =
            from finding in comparison.Findings
            select new object?[] { finding.Id, Say.Word(finding.Severity), finding.Message, finding.Remedy };
        return new Sheet("findings", ["id", "severity", "message", "remedy"], rows);
    }

    /// <summary>The valid runs' own sheets. Those with the same name and columns are stacked into one.</summary>
    private static IEnumerable<Sheet> Raw(Study study)
    {
        var sheets = study.Configurations.SelectMany(SheetsOf);
        var stacks = sheets.GroupBy(sheet => (sheet.Name, Head: string.Join(',', sheet.Head)));
        return stacks.Select(stack => stack.First() with { Rows = stack.SelectMany(sheet => sheet.Rows) });
    }

    private static IEnumerable<Sheet> SheetsOf(Configuration configuration)
    {
        if (configuration.Imports is { } imports)
            return ImportSheets.Of(imports).Select(sheet => WithOrigin(sheet, configuration.Name, run: ""));

        return from run in configuration.Valid
            where run.Result is not null
            from sheet in RunSheets.Of(run.Result!)
            select WithOrigin(sheet, configuration.Name, run.Name);
    }

    private static Sheet WithOrigin(Sheet sheet, string configuration, string run)
    {
        object?[] Prefixed(object?[] row) => [configuration, run, .. row];
        return new Sheet(sheet.Name, ["configuration", "run", .. sheet.Head], sheet.Rows.Select(Prefixed));
    }
}
