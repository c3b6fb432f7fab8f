using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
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

    /// <summary>For a workbook that has only a farm's sheets.</summary>
    public static Export Empty { get; } = new([], timed: false, simulated: false);

    public static Export Of(RunResult result) =>
        new(RunSheets.Of(result), result.Started is not null, result.Simulated);

    public static Export Of(Comparison comparison) =>
        new(StudySheets.Of(comparison), HaveTimes(comparison.Study), comparison.Simulated);

    /// <summary>The runs of a farm's personas, each as a configuration with the persona's name.</summary>
    public static Export Of(FarmDesign farm)
    {
        var configurations =
            from persona in farm.Personas
            from configuration in persona.Source?.Study.Configurations ?? []
            where configuration.Name == persona.Configuration
            select configuration with
            {
                Name = persona.Name,
                Decision = null,
            };
        var study = new Study(farm.Name, [.. configurations]);
        if (study.Configurations.Count == 0)
            return Empty;
        // Personas are no rivals, so nothing that compares them is written.
        var comparison = StudyAnalysis.Compare(study);
        return new(StudySheets.OfRuns(comparison), HaveTimes(study), study.Simulated);
    }

    /// <summary>A results CSV of one configuration, which is named after the file.</summary>
    public static void WriteResults(string file, IReadOnlyList<Replicate> runs)
    {
        var metrics = runs.SelectMany(run => run.Given).Select(reading => reading.Figure.Metric).Distinct().ToList();
        var configuration = Path.GetFileNameWithoutExtension(file);
        object?[] Row(Replicate run, int index)
        {
            double? ValueOf(string metric) =>
                run.Given.FirstOrDefault(reading => reading.Figure.Metric == metric)?.Value;
            return [configuration, index + 1, .. metrics.Select(ValueOf)];
        }

        var sheet = new Sheet("results", ["configuration", "run", .. metrics], runs.Select(Row));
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

    public void WriteWorkbook(string file) => WriteWorkbook(file, farm: null);

    /// <param name="farm">Its sheets calculate, and follow those of the data.</param>
    public void WriteWorkbook(string file, FarmDesign? farm) => Workbook.Write(_sheets, farm, file);

    private static bool HaveTimes(Study study) =>
        study.Configurations.SelectMany(each => each.Results).All(result => result.Started is not null);
}
