using Harness.Analysis.Runs;
using Harness.Control.Experiments;
using Harness.Monitoring;
using Harness.Protocol;

namespace Harness.Control.Storage;

public static class RunSource
{
    /// <summary>Opens a run's folder, its <c>run.db</c>, or a responses CSV.</summary>
    public static Run Open(string path) =>
        FolderOf(path) is { } folder ? RunReader.Read(folder)
        : File.Exists(path) ? ResponsesCsv.Read(path)
        : Journal.IsIn(path)
            ? throw new BadInputException(
                $"{path} is an experiment. Use `vdi-harness compare` on it, or name one of its runs."
            )
        : throw new BadInputException(
            Directory.Exists(path) ? $"{path} is no run: it has no {RunFormat.FileName}." : $"{path} does not exist."
        );

    /// <summary>Null when the path is no run.</summary>
    public static string? FolderOf(string path) =>
        File.Exists(Path.Combine(path, RunFormat.FileName)) ? path
        : File.Exists(path) && Path.GetFileName(path) == RunFormat.FileName
            ? Path.GetDirectoryName(Path.GetFullPath(path))
        : null;
}
