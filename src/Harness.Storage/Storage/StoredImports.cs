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
        var earlierEvents = before.Imports.Imports.SelectMany(import => import.Events);
        var imports = Importer.Read(paths, options with { Around = before.Started }, earlierEvents);
        if (imports.FirstOrDefault(import => import is { Tests.Count: > 0, Series: [] }) is { } tests)
        {
            throw new BadInputException(
                $"{tests.Name} holds tests of {ToolNames.Of(tests.Format)}, which are runs of their own. "
                    + "Give it to `vdi-harness compare`."
            );
        }

        var aligned = imports.Select(import => RunImports.Align(import, before)).ToList();
        Store(folder, aligned);

        var found = imports.Zip(aligned, (whole, part) => whole with { Findings = part.Findings });
        return (new ImportSet([.. found]), folder);
    }

    /// <summary>
    /// A file that is imported again replaces what it gave before, so a wrong time zone can be put right.
    /// </summary>
    internal static void Add(SqliteConnection db, IReadOnlyList<Import> imports)
    {
        var files = imports.SelectMany(import => import.Fingerprints).ToHashSet();
        foreach (var (id, _) in Read(db).Where(stored => files.IsSupersetOf(stored.Import.Fingerprints)))
            db.Execute("DELETE FROM imports WHERE id = $1", id);

        // What lies outside the run is not kept, and so need not be warned of in each of its reports.
        var withData = imports.Where(HasData);

        // Of a file that is given twice, the last is kept.
        var distinct = withData.Reverse().DistinctBy(import => string.Join(' ', import.Fingerprints)).Reverse();
        foreach (var import in distinct)
            db.Execute("INSERT INTO imports (json) VALUES ($1)", StoredJson.Write(import));
    }

    internal static List<(long Id, Import Import)> Read(SqliteConnection db)
    {
        var rows = db.Query("SELECT id, json FROM imports ORDER BY id");
        return [.. rows.Select(row => (row.GetInt64(0), StoredJson.Read<Import>(row.GetString(1))))];
    }

    private static bool HasData(Import import) =>
        import.Series.Count + import.Logons.Count + import.Events.Count > 0 || import.Trace is not null;

    private static void Store(string folder, List<Import> imports)
    {
        try
        {
            using var db = RunFormat.Open(folder, SqliteOpenMode.ReadWrite);
            db.Execute("BEGIN IMMEDIATE");
            Add(db, imports);
            db.Execute("COMMIT");
        }
        catch (SqliteException error)
        {
            var file = Path.Combine(folder, RunFormat.FileName);
            throw new RunFailedException($"Nothing was imported, because {file} cannot be written. {error.Message}");
        }
    }
}
