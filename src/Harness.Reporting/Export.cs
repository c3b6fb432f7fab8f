using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Protocol.Files;
using Harness.Reporting.Data;

namespace Harness.Reporting;

/// <summary>Raw data for other tools.</summary>
public sealed class Export
{
    private readonly List<Sheet> _sheets;

    private Export(IEnumerable<Sheet> sheets, bool timed, bool simulated) =>
        _sheets = [.. sheets.Select(sheet => (timed ? sheet : sheet.Without("time")).MarkedIf(simulated))];

    public static Export Of(RunResult result) =>
        new(RunSheets.Of(result), result.Started is not null, result.Simulated);

    public static Export Of(Comparison comparison) =>
        new(
            StudySheets.Of(comparison),
            comparison
                .Study.Configurations.SelectMany(configuration => configuration.Results)
                .All(result => result.Started is not null),
            comparison.Simulated
        );

    /// <summary>A results CSV of one configuration, which is named after the file.</summary>
    public static void WriteResults(string file, IReadOnlyList<Replicate> runs)
    {
        var metrics = runs.SelectMany(run => run.Given).Select(reading => reading.Figure.Metric).Distinct().ToList();
        var rows = runs.Select(
            (run, i) =>
                (object?[])
                    [
                        Path.GetFileNameWithoutExtension(file),
                        i + 1,
                        .. metrics.Select(metric =>
                            run.Given.FirstOrDefault(reading => reading.Figure.Metric == metric)?.Value
                        ),
                    ]
        );
        var sheet = new Sheet("results", ["configuration", "run", .. metrics], rows);
        WholeFile.WriteAll([CsvExport.Of(sheet, file)]);
    }

    /// <summary>The files that <see cref="WriteCsv"/> writes.</summary>
    public IReadOnlyList<string> CsvFiles(string folder) =>
        _sheets.ConvertAll(sheet => Path.Combine(folder, $"{sheet.Name}.csv"));

    /// <summary>The files of an earlier export, which <see cref="WriteCsv"/> replaces or removes.</summary>
    public static IReadOnlyList<string> EarlierCsvFiles(string folder) => ExportFolder.EarlierFiles(folder);

    /// <summary>The folder never mixes two exports, and other files in it stay as they are.</summary>
    public void WriteCsv(string folder)
    {
        var files = CsvFiles(folder);
        ExportFolder.RefuseToReplaceOthers(files);
        var outdated = EarlierCsvFiles(folder).Except(files).ToList();
        WholeFile.WriteAll(_sheets.Zip(files, CsvExport.Of), outdated);
    }

    public void WriteWorkbook(string file) => Workbook.Write(_sheets, file);
}
