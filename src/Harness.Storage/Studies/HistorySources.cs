using Harness.Analysis.Comparisons;
using Harness.Analysis.Trends;
using Harness.Control.Storage;
using Harness.Protocol;

namespace Harness.Control.Studies;

/// <summary>Reads the paths of <c>history</c>, each on its own. A folder of runs stands for all of them.</summary>
public static class HistorySources
{
    private const int MostPaths = 5000;

    public static List<HistorySource> Open(IReadOnlyList<string> arguments, StudyOptions options)
    {
        options = options with
        {
            Replicates = ReplicateKind.Days,
            Reference = null,
            SharedAliases = new Anonymity(),
            Imports = options.Imports with { IsHistory = true },
        };
        var paths = (
            from argument in arguments
            let named = StudySource.Split(argument)
            from path in named.Paths.SelectMany(Expand)
            select (named.Name, Path: path)
        ).ToList();
        if (paths.Count > MostPaths)
            throw new BadInputException($"A history may have up to {MostPaths:#,0} runs and files.");
        return paths.ConvertAll(each => Open(each.Path, each.Name, options));
    }

    /// <summary>Where the history's own files are by default: in its first folder of runs, or else here.</summary>
    public static string Home(IReadOnlyList<string> arguments) =>
        StudySource.Paths(arguments).FirstOrDefault(path => ResultsIn(path).Count > 0) ?? "";

    private static HistorySource Open(string path, string? name, StudyOptions options)
    {
        var study = StudySource.Open([path], options);
        var label = Directory.Exists(path) ? new DirectoryInfo(path).Name : study.Name;
        var isExports = study.Configurations[0].Imports is not null;
        return new HistorySource(study, isExports ? study.Name : label, name);
    }

    private static List<string> Expand(string path)
    {
        var results = ResultsIn(path);
        return results.Count > 0 ? results : [path];
    }

    /// <returns>Empty unless the path is a plain folder that holds runs or experiments.</returns>
    private static List<string> ResultsIn(string path) =>
        Directory.Exists(path) && !IsResult(path) ? [.. Directory.GetDirectories(path).Where(IsResult).Order()] : [];

    private static bool IsResult(string folder) => RunSource.FolderOf(folder) is not null || Journal.ExistsIn(folder);
}
