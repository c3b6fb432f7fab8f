using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Monitoring.Responses;

namespace Harness.Monitoring;

/// <summary>Tells a results CSV from a responses CSV, and reads either as runs to compare.</summary>
public static class StudyCsv
{
    public static Study Read(
        string path,
        IReadOnlyDictionary<string, Direction> directions,
        Func<string, Run, Replicate> analyze
    ) => Read(path, new ImportOptions(), directions, analyze);

    /// <param name="analyze">Makes a run's results.</param>
    /// <returns>A file that names no configuration gives one without a name.</returns>
    public static Study Read(
        string path,
        ImportOptions options,
        IReadOnlyDictionary<string, Direction> directions,
        Func<string, Run, Replicate> analyze
    )
    {
        var table = Open(path, options);
        return HoldsResults(table) ? ResultsCsv.Read(table, directions) : ReadResponses(table, analyze);
    }

    /// <summary>Whether it has a row for each run, and not for each response.</summary>
    public static bool HoldsResults(string path, ImportOptions options)
    {
        var table = Open(path, options);
        return HoldsResults(table) && table.Rows.Count > 0 && LoadColumn(table) is null;
    }

    private static CsvTable Open(string path, ImportOptions options) =>
        options.IsHistory
            ? CsvTable.Read(path, options, "date", "configuration", ResponseColumns.ResponseName)
            : CsvTable.Read(path, options, ResponseColumns.ResponseName, "configuration");

    private static int? LoadColumn(CsvTable table) => table.Column("active_sessions") ?? table.Column("session");

    private static bool HoldsResults(CsvTable table)
    {
        var holdsResponses = table.Column(ResponseColumns.ResponseName) is not null && LoadColumn(table) is not null;
        var hasRuns =
            table.Column("configuration") is not null || (table.Options.IsHistory && table.Column("date") is not null);
        return hasRuns && !holdsResponses;
    }

    private static Study ReadResponses(CsvTable table, Func<string, Run, Replicate> analyze)
    {
        var configurationColumn = table.Column("configuration");
        var runColumn = table.Column("run");
        var fileName = Path.GetFileNameWithoutExtension(table.Path);

        (string Configuration, string Run) RunOf(CsvRow row)
        {
            var configuration = configurationColumn is null ? "" : row.Name(configurationColumn.Value);
            var run = runColumn is null ? fileName : row.Name(runColumn.Value);
            return (configuration, run);
        }

        // A file without rows is read as one run, so that it is refused as a single run would be.
        var rowsByRun = table.Rows.ToLookup(RunOf);
        var runs = rowsByRun.Select(rows => rows.Key).DefaultIfEmpty((Configuration: "", Run: fileName));

        var analyzed = new List<(string Configuration, Replicate Run)>();
        foreach (var key in runs)
        {
            var responses = ResponsesCsv.Read(table.With(rowsByRun[key]));
            analyzed.Add((key.Configuration, analyze(key.Run, responses)));
        }

        var configurations = analyzed
            .GroupBy(each => each.Configuration, each => each.Run)
            .Select(group => new Configuration(group.Key, [.. group]));
        return new Study(fileName, [.. configurations]);
    }
}
