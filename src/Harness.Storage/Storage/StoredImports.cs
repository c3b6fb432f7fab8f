using Harness.Analysis.Imports;
using Harness.Monitoring.Importing;
using Harness.Protocol;
using Microsoft.Data.Sqlite;

namespace Harness.Control.Storage;

/// <summary>Other tools' exports inside a run.</summary>
public static class StoredImports
{
    /// <summary>Stores all of the exports or none.</summary>
    /// <returns>What they hold, with what was noticed in aligning them, and the run's folder.</returns>
    public static (ImportSet Found, string Folder) Into(string run, IReadOnlyList<string> paths, ImportOptions options)
    {
        var folder = RunSource.FolderOf(run)
            ?? throw new BadInputException(
                $"--into needs the folder of one run, and {run} has no {RunFormat.FileName}."
            );
        var before = RunReader.Read(folder);
        var imports = Importer.Read(
            paths,
            options with
            {
                Around = before.Started,
            },
            before.Imports.Imports.SelectMany(import => import.Events)
        );
        if (imports.FirstOrDefault(import => import is { Tests.Count: > 0, Series: [] }) is { } tests)
        {
            throw new BadInputException(
                $"{tests.Name} holds tests of {ToolNames.Of(tests.Format)}, which are runs of their own. "
                    + "Give it to `vdi-harness compare`."
            );
        }
        var aligned = imports.Select(import => RunImports.Align(import, before)).ToList();
        try
        {
            using var db = RunFormat.Open(folder, SqliteOpenMode.ReadWrite);
            db.Execute("BEGIN IMMEDIATE");
            Add(db, aligned);
            db.Execute("COMMIT");
        }
        catch (SqliteException error)
        {
            throw new RunFailedException(
                $"Nothing was imported, because {Path.Combine(folder, RunFormat.FileName)} cannot be written. {error.Message}"
            );
        }
        return (
            new ImportSet([.. imports.Zip(aligned, (whole, part) => whole with { Findings = part.Findings })]),
            folder
        );
    }

    /// <summary>A file that is imported again replaces what it gave before, so a wrong time zone can be put right.</summary>
    internal static void Add(SqliteConnection db, IReadOnlyList<Import> imports)
    {
        var files = imports.SelectMany(import => import.Fingerprints).ToHashSet();
        foreach (var (id, _) in Read(db).Where(stored => files.IsSupersetOf(stored.Import.Fingerprints)))
            db.Execute("DELETE FROM imports WHERE id = $1", id);
        // What lies outside the run is not kept, and so need not be warned of in each of its reports.
        foreach (
            var import in imports
                .Where(import =>
                    import.Series.Count + import.Logons.Count + import.Events.Count > 0 || import.Trace is not null
                )
                .Reverse()
                .DistinctBy(import => string.Join(' ', import.Fingerprints))
                .Reverse()
        )
        {
            db.Execute("INSERT INTO imports (json) VALUES ($1)", StoredJson.Write(import));
        }
    }

    internal static List<(long Id, Import Import)> Read(SqliteConnection db) =>
        [
            .. db.Query("SELECT id, json FROM imports ORDER BY id")
                .Select(row => (row.GetInt64(0), StoredJson.Read<Import>(row.GetString(1)))),
        ];
}
