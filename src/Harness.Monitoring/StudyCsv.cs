using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;

namespace Harness.Monitoring;

/// <summary>Tells a results CSV from a responses CSV, and reads either as runs to compare.</summary>
public static class StudyCsv
{
    /// <param name="analyze">Makes a run's results.</param>
    /// <returns>A file that names no configuration gives one without a name.</returns>
    public static Study Read(
        string path,
        IReadOnlyDictionary<string, Direction> directions,
        Func<string, Run, Replicate> analyze
    )
    {
        var table = CsvTable.Read(path, "response_ms", "configuration");
        var (configuration, run, name) = (
            table.Column("configuration"),
            table.Column("run"),
            Path.GetFileNameWithoutExtension(path)
        );
        if (
            configuration is not null
            && (
                table.Column("response_ms") is null
                || (table.Column("active_sessions") ?? table.Column("session")) is null
            )
        )
        {
            return ResultsCsv.Read(table, directions);
        }

        (string Configuration, string Run) Key(CsvRow row) =>
            (configuration is { } c ? row[c] : "", run is { } r ? row[r] : name);
        var rows = table.Rows.ToLookup(Key);
        var runs = rows.Select(own => own.Key)
            .DefaultIfEmpty((Configuration: "", Run: name))
            .Select(key => (key.Configuration, Run: analyze(key.Run, ResponsesCsv.Read(table.With(rows[key])))));
        return new Study(
            name,
            [
                .. runs.GroupBy(
                    each => each.Configuration,
                    each => each.Run,
                    (named, own) => new Configuration(named, [.. own])
                ),
            ]
        );
    }
}
