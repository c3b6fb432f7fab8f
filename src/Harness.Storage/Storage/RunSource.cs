using Harness.Analysis.Runs;
using Harness.Monitoring;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Control.Storage;

public static class RunSource
{
    /// <summary>Opens a run's folder, its <c>run.db</c>, or a responses CSV.</summary>
    public static Run Open(string path) => Open(path, new ImportOptions());

    /// <param name="options">For a CSV.</param>
    public static Run Open(string path, ImportOptions options)
    {
        if (FolderOf(path) is { } folder)
            return RunReader.Read(folder);
        if (File.Exists(path))
            return ReadResponses(path, options);
        if (Journal.ExistsIn(path))
            throw new BadInputException(
                $"{path} is an experiment. Use `vdi-harness compare` on it, or name one of its runs."
            );
        throw new BadInputException(
            Directory.Exists(path)
                ? $"{path} is not a run's folder: it has no {RunFormat.FileName}."
                : $"{path} does not exist."
        );
    }

    /// <summary>Null when the path is no run.</summary>
    public static string? FolderOf(string path)
    {
        if (File.Exists(Path.Combine(path, RunFormat.FileName)))
            return path;
        var isDatabase = File.Exists(path) && Path.GetFileName(path) == RunFormat.FileName;
        return isDatabase ? Path.GetDirectoryName(Path.GetFullPath(path)) : null;
    }

    private static Run ReadResponses(string path, ImportOptions options)
    {
        try
        {
            return ResponsesCsv.Read(path, options);
        }
        catch (BadInputException) when (Importer.Recognises(path, options))
        {
            throw new BadInputException(
                $"{path} is another tool's export, and holds no responses. Use `vdi-harness import`."
            );
        }
        // A file that is no table throws in the filter too, which counts as false and keeps the first message.
        catch (BadInputException) when (StudyCsv.HoldsResults(path, options))
        {
            throw new BadInputException(
                $"{path} has a row for each run, and no responses. Use `vdi-harness compare` or `vdi-harness size`."
            );
        }
    }
}
