using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Control.Storage;
using Harness.Control.Yaml;
using Harness.Monitoring;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Control.Studies;

/// <summary>
/// Reads arguments of the form <c>[NAME=]PATH[,PATH]...</c>: experiments, runs, responses CSVs, results CSVs and other
/// tools' exports.
/// </summary>
public static class StudySource
{
    /// <summary>The id of the note on an experiment that still has runs to make.</summary>
    public const string Incomplete = "incomplete";

    private const int MostNamesInTitle = 4;

    /// <summary>Configurations with the same name are one, so a second experiment adds runs to the first.</summary>
    public static Study Open(IReadOnlyList<string> arguments, StudyOptions options)
    {
        var groups = arguments.Select(Split).ToList();
        var anonymity = options.HideNames ? options.SharedAliases ?? new Anonymity() : null;
        var parts = ReadParts(groups, options, anonymity);

        var notes = parts.SelectMany(part => part.Notes).ToList();
        var joined = JoinByName(parts, options, notes);
        var zone = options.Imports.Zone ?? TimeZoneInfo.Local;
        var replicates = new ImportReplicates(zone, column => GivenFigure.Named(column, options.Directions));
        var configurations = replicates.Fill(joined, options.Replicates).ToList();

        RequireReference(configurations, options.Reference);
        RequireDirectionsUsed(configurations, options.Directions.Keys);

        var firstNames = configurations.Take(MostNamesInTitle).Select(configuration => configuration.Name);
        var name = parts.Count == 1 ? parts[0].Name : string.Join(" against ", firstNames);
        var study = new Study(name, configurations)
        {
            IsExperiment = parts.TrueForAll(part => part.IsExperiment),
            Margin = parts[0].Margin,
            Zone = zone,
            Notes = [.. notes, .. configurations.SelectMany(each => each.Imports?.Findings ?? [])],
        };
        study = StoppingVerdicts.Apply(study, parts, options);
        return anonymity?.Hide(study) ?? study;
    }

    public static IReadOnlyDictionary<string, Direction> Directions(
        IEnumerable<string> higher,
        IEnumerable<string> lower
    )
    {
        var higherMetrics = higher.Select(name => GivenFigure.Metric(name)).Distinct().ToList();
        var lowerMetrics = lower.Select(name => GivenFigure.Metric(name)).Distinct().ToList();
        if (higherMetrics.Find(lowerMetrics.Contains) is { } inBoth)
            throw new BadInputException($"'{inBoth}' is in both --higher and --lower.");

        var directions = higherMetrics.ToDictionary(metric => metric, _ => Direction.Higher);
        foreach (var metric in lowerMetrics)
            directions[metric] = Direction.Lower;
        return directions;
    }

    /// <summary>Every file and folder that the arguments name.</summary>
    public static IEnumerable<string> Paths(IEnumerable<string> arguments) =>
        arguments.SelectMany(argument => Split(argument).Paths);

    /// <summary>
    /// Where files that are derived from the arguments go: with their one run or experiment, or else here.
    /// </summary>
    public static string Home(IReadOnlyList<string> arguments)
    {
        if (arguments is not [var only])
            return "";
        return RunSource.FolderOf(only) ?? (Journal.ExistsIn(only) ? only : "");
    }

    /// <summary>The folder of the experiment that a run's folder lies in, if it does.</summary>
    public static string? ExperimentOf(string run) =>
        new DirectoryInfo(run).Parent?.FullName is { } parent && Journal.ExistsIn(parent) ? parent : null;

    /// <summary>
    /// Names and paths may hold = and commas themselves, so the reading in which the paths exist is the one that is
    /// meant.
    /// </summary>
    internal static (string? Name, string[] Paths) Split(string argument)
    {
        static string[] PathsIn(string text) => Path.Exists(text) ? [text] : text.Split(',');

        List<(string? Name, string[] Paths)> readings = [(null, PathsIn(argument))];
        for (var i = 1; i < argument.Length; i++)
        {
            if (argument[i] == '=')
                readings.Add((argument[..i], PathsIn(argument[(i + 1)..])));
        }

        // If no reading has all of its paths, the first = is taken to end the name.
        var usual = readings.Count > 1 ? readings[1] : readings[0];
        return readings.FirstOrDefault(reading => reading.Paths.All(Path.Exists), usual);
    }

    /// <summary>A study for each experiment, run, CSV and set of exports, with its configurations named.</summary>
    private static List<Study> ReadParts(
        List<(string? Name, string[] Paths)> groups,
        StudyOptions options,
        Anonymity? anonymity
    )
    {
        var parts = new List<Study>();
        for (var i = 0; i < groups.Count; i++)
        {
            var (name, paths) = groups[i];
            foreach (var (path, study, isExport) in Read(paths, options, anonymity, isNamed: name is not null))
            {
                var fallback = options.HideNames && isExport ? $"exports-{i + 1}" : FallbackName(groups, i);
                parts.Add(Named(study, name, fallback, path));
            }
        }
        return parts;
    }

    /// <returns>One configuration for each name, the reference first.</returns>
    private static List<Configuration> JoinByName(List<Study> parts, StudyOptions options, List<Finding> notes)
    {
        var all =
            from part in parts
            from configuration in part.Configurations
            select (Source: part.Name, Configuration: configuration);

        var joined = new List<Configuration>();
        foreach (var alike in all.GroupBy(each => each.Configuration.Name, StringComparer.OrdinalIgnoreCase))
            joined.Add(Join(alike.Key, [.. alike], options, notes));
        return [.. joined.OrderByDescending(configuration => HasName(configuration, options.Reference))];
    }

    private static bool HasName(Configuration configuration, string? name) =>
        configuration.Name.Equals(name, StringComparison.OrdinalIgnoreCase);

    private static void RequireReference(List<Configuration> configurations, string? reference)
    {
        if (reference is null || HasName(configurations[0], reference))
            return;
        var hint = Suggestions.Hint(reference, configurations.ConvertAll(configuration => configuration.Name));
        throw new BadInputException($"There is no configuration '{reference}'. {hint}");
    }

    private static void RequireDirectionsUsed(List<Configuration> configurations, IEnumerable<string> metrics)
    {
        var given = configurations
            .SelectMany(configuration => configuration.Runs)
            .SelectMany(run => run.Given)
            .Select(reading => reading.Figure.Metric);
        if (metrics.Except(given).FirstOrDefault() is { } unused)
        {
            throw new BadInputException(
                $"--higher or --lower names '{unused}', which is neither a column of numbers in a results CSV "
                    + "nor a --counter."
            );
        }
    }

    /// <summary>
    /// The name of runs that were given none: their file's or folder's, or the whole path where that would be another's
    /// too.
    /// </summary>
    private static string FallbackName(List<(string? Name, string[] Paths)> groups, int index)
    {
        static string ShortName(string path) =>
            File.Exists(path) ? Path.GetFileNameWithoutExtension(path) : new DirectoryInfo(path).Name;

        var path = groups[index].Paths[0];
        var shortName = ShortName(path);
        var namesakes = groups.FindAll(group =>
            shortName.Equals(group.Name ?? ShortName(group.Paths[0]), StringComparison.OrdinalIgnoreCase)
        );
        if (namesakes.Count == 1)
            return shortName;

        var isPathUnique = namesakes.Count(group => group.Paths[0] == path) == 1;
        return isPathUnique ? path : $"{path} ({index + 1})";
    }

    /// <summary>Exports are read together, since one logon may be spread over several.</summary>
    private static IEnumerable<(string Path, Study Study, bool IsExport)> Read(
        string[] paths,
        StudyOptions options,
        Anonymity? anonymity,
        bool isNamed
    )
    {
        var isExport = paths.ToLookup(path => IsExport(path, options.Imports));
        foreach (var path in isExport[false])
            yield return (path, Read(path, options), false);

        var exports = isExport[true].ToList();
        if (exports.Count == 0)
            yield break;

        var first = exports[0];
        var set = new ImportSet(Importer.Read(exports, options.Imports));
        var name = anonymity is not null ? "exports" : Path.GetFileName(Path.TrimEndingDirectorySeparator(first));
        yield return (first, ExportStudy.Of(name, anonymity?.Hide(set) ?? set, isNamed), true);
    }

    private static bool IsExport(string path, ImportOptions options)
    {
        if (RunSource.FolderOf(path) is not null || Journal.ExistsIn(path))
            return false;
        return Directory.Exists(path) || (File.Exists(path) && Importer.Recognises(path, options));
    }

    private static Configuration Join(
        string name,
        List<(string Source, Configuration Configuration)> alike,
        StudyOptions options,
        List<Finding> notes
    )
    {
        var sets = alike.Select(each => each.Configuration.Imports).OfType<ImportSet>().ToList();
        if (sets.Count == alike.Count)
        {
            var imports = sets.Count == 1 ? sets[0] : new ImportSet([.. sets.SelectMany(set => set.Imports)]);
            return new Configuration(name, []) { Imports = imports };
        }

        if (sets.Count > 0)
        {
            throw new BadInputException(
                $"'{name}' has both runs and other tools' exports. "
                    + "Put an export into its run with `vdi-harness import --into`."
            );
        }

        var joined = new JoinedRuns();
        foreach (var (source, configuration) in alike)
            joined.Add(source, configuration.Runs);
        notes.AddRange(joined.Notes);
        var runs = joined.Runs.Select(run => run with { PhysicalHosts = run.PhysicalHosts ?? options.PhysicalHosts });
        return new Configuration(name, [.. runs]);
    }

    private static Study Read(string path, StudyOptions options)
    {
        Replicate Analyze(string name, Run run) => Replicate.Of(name, options.Analyze(run));
        if (path.Length == 0)
            throw new BadInputException("A path is empty. Write NAME=PATH,PATH with no comma at the end.");
        if (Journal.ExistsIn(path))
            return StoredExperiment.Read(path, options);
        if (File.Exists(path) && RunSource.FolderOf(path) is null)
            return StudyCsv.Read(path, options.Imports, options.Directions, Analyze);
        var run = RunSource.Open(path);
        var folder = RunSource.FolderOf(path)!;
        var replicate = Analyze(new DirectoryInfo(folder).Name, run) with { Folder = folder };
        return new Study(run.Name, [new Configuration("", [replicate])]);
    }

    private static Study Named(Study part, string? name, string fallback, string path)
    {
        if (name is not null && part.Configurations.Count > 1)
        {
            throw new BadInputException(
                $"{path} holds several configurations with names of their own, so it takes no NAME=."
            );
        }

        string NameOf(Configuration configuration) =>
            name ?? (configuration.Name is "" ? fallback : configuration.Name);

        var named = part.Configurations.Select(configuration => configuration with { Name = NameOf(configuration) });
        return part with { Configurations = [.. named] };
    }
}
