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

/// <summary>Reads arguments of the form <c>[NAME=]PATH[,PATH]...</c>: experiments, runs, responses CSVs, results CSVs and other tools' exports.</summary>
public static class StudySource
{
    /// <summary>The id of the note on an experiment that still has runs to make.</summary>
    public const string Incomplete = "incomplete";

    /// <summary>Configurations with the same name are one, so a second experiment adds runs to the first.</summary>
    public static Study Open(IReadOnlyList<string> arguments, StudyOptions options)
    {
        var groups = arguments.Select(Split).ToList();
        var anonymity = options.HideNames ? options.SharedAliases ?? new Anonymity() : null;
        var parts = groups
            .SelectMany(
                (group, i) =>
                    Read(group.Paths, options, anonymity, isNamed: group.Name is not null)
                        .Select(part =>
                            Named(
                                part.Study,
                                group.Name,
                                options.HideNames && part.IsExport ? $"exports-{i + 1}" : Fallback(groups, i),
                                part.Path
                            )
                        )
            )
            .ToList();
        var zone = options.Imports.Zone ?? TimeZoneInfo.Local;
        var notes = parts.SelectMany(part => part.Notes).ToList();
        var joined = parts
            .SelectMany(
                part => part.Configurations,
                (part, configuration) => (Source: part.Name, Configuration: configuration)
            )
            .GroupBy(each => each.Configuration.Name, StringComparer.OrdinalIgnoreCase)
            .Select(alike => Join(alike.Key, [.. alike], options, notes))
            .OrderBy(configuration => !configuration.Name.Equals(options.Reference, StringComparison.OrdinalIgnoreCase))
            .ToList();
        var configurations = new ImportReplicates(zone, column => GivenFigure.Named(column, options.Directions))
            .Fill(joined, options.Replicates)
            .ToList();

        if (
            options.Reference is { } reference
            && !configurations[0].Name.Equals(reference, StringComparison.OrdinalIgnoreCase)
        )
        {
            throw new BadInputException(
                $"There is no configuration '{reference}'. {Suggestions.Hint(reference, configurations.ConvertAll(configuration => configuration.Name))}"
            );
        }

        if (
            options
                .Directions.Keys.Except(
                    configurations
                        .SelectMany(each => each.Runs)
                        .SelectMany(run => run.Given)
                        .Select(reading => reading.Figure.Metric)
                )
                .FirstOrDefault() is
            { } unused
        )
        {
            throw new BadInputException(
                $"--higher or --lower names '{unused}', which is no column of numbers in a results CSV, and no --counter."
            );
        }

        var study = new Study(
            parts.Count == 1
                ? parts[0].Name
                : string.Join(" against ", configurations.Take(4).Select(configuration => configuration.Name)),
            configurations
        )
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
    ) =>
        higher
            .Select(name => (name, Direction.Higher))
            .Concat(lower.Select(name => (name, Direction.Lower)))
            .GroupBy(told => GivenFigure.Metric(told.name), told => told.Item2)
            .ToDictionary(
                told => told.Key,
                told =>
                    told.Distinct().Count() == 1
                        ? told.First()
                        : throw new BadInputException($"'{told.Key}' is in both --higher and --lower.")
            );

    /// <summary>Every file and folder that the arguments name.</summary>
    public static IEnumerable<string> Paths(IEnumerable<string> arguments) =>
        arguments.SelectMany(argument => Split(argument).Paths);

    /// <summary>Where files that are derived from the arguments go: with their one run or experiment, or else here.</summary>
    public static string Home(IReadOnlyList<string> arguments) =>
        arguments is [var only] ? RunSource.FolderOf(only) ?? (Journal.ExistsIn(only) ? only : "") : "";

    /// <summary>The folder of the experiment that a run's folder lies in, if it does.</summary>
    public static string? ExperimentOf(string run) =>
        new DirectoryInfo(run).Parent?.FullName is { } parent && Journal.ExistsIn(parent) ? parent : null;

    /// <summary>Names and paths may hold = and commas themselves, so the reading in which the paths exist is the one that is meant.</summary>
    internal static (string? Name, string[] Paths) Split(string argument)
    {
        var readings = Enumerable
            .Range(1, Math.Max(0, argument.Length - 1))
            .Where(i => argument[i] == '=')
            .Select(i => (Name: (string?)argument[..i], Tail: argument[(i + 1)..]))
            .Prepend((Name: null, Tail: argument))
            .Select(reading =>
                (reading.Name, Paths: Path.Exists(reading.Tail) ? [reading.Tail] : reading.Tail.Split(','))
            )
            .ToList();
        return readings.FirstOrDefault(
            reading => reading.Paths.All(Path.Exists),
            readings[Math.Min(1, readings.Count - 1)]
        );
    }

    /// <summary>The name of runs that were given none: their file's or folder's, or the whole path where that would be another's too.</summary>
    private static string Fallback(List<(string? Name, string[] Paths)> groups, int index)
    {
        static string Short(string path) =>
            File.Exists(path) ? Path.GetFileNameWithoutExtension(path) : new DirectoryInfo(path).Name;
        var path = groups[index].Paths[0];
        var alike = groups
            .Where(group =>
                (group.Name ?? Short(group.Paths[0])).Equals(Short(path), StringComparison.OrdinalIgnoreCase)
            )
            .ToList();
        return alike.Count == 1 ? Short(path)
            : alike.Count(group => group.Paths[0] == path) == 1 ? path
            : $"{path} ({index + 1})";
    }

    /// <summary>Exports are read together, since one logon may be spread over several.</summary>
    private static IEnumerable<(string Path, Study Study, bool IsExport)> Read(
        string[] paths,
        StudyOptions options,
        Anonymity? anonymity,
        bool isNamed
    )
    {
        var isExport = paths.ToLookup(path =>
            RunSource.FolderOf(path) is null
            && !Journal.ExistsIn(path)
            && (Directory.Exists(path) || (File.Exists(path) && Importer.Recognises(path, options.Imports)))
        );
        foreach (var path in isExport[false])
            yield return (path, Read(path, options), false);
        if (isExport[true].ToList() is [var first, ..] exports)
        {
            var set = new ImportSet(Importer.Read(exports, options.Imports));
            var name = anonymity is not null ? "exports" : Path.GetFileName(Path.TrimEndingDirectorySeparator(first));
            yield return (first, ExportStudy.Of(name, anonymity?.Hide(set) ?? set, isNamed), true);
        }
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
                $"'{name}' has both runs and other tools' exports. Put an export into its run with `vdi-harness import --into`."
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

    private static Study Named(Study part, string? name, string fallback, string path) =>
        name is not null && part.Configurations.Count > 1
            ? throw new BadInputException(
                $"{path} holds several configurations with names of their own, so it takes no NAME=."
            )
            : part with
            {
                Configurations =
                [
                    .. part.Configurations.Select(configuration =>
                        configuration with
                        {
                            Name = name ?? (configuration.Name is "" ? fallback : configuration.Name),
                        }
                    ),
                ],
            };
}
