using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Monitoring.Importing;

/// <summary>Reads other tools' exports, and tells each by its content.</summary>
public static class Importer
{
    private const int MostFiles = 200_000;
    private const int MostFolderDepth = 8;

    public static bool Recognises(string file, ImportOptions options) => Identify(file, options) is not null;

    /// <param name="paths">Files, and folders of them.</param>
    /// <param name="known">Events from elsewhere, whose Group Policy extensions a trace may hold too.</param>
    public static IReadOnlyList<Import> Read(
        IReadOnlyList<string> paths,
        ImportOptions options,
        IEnumerable<LogEvent>? known = null
    )
    {
        var passedOver = new List<string>();
        var byKind = paths
            .SelectMany(path => Open(path, options, passedOver))
            .DistinctBy(each => Path.GetFullPath(each.Source.Path))
            .ToLookup(each => each.Kind, each => each.Source);
        var imports = new List<Import>();
        foreach (var kind in IImporter.All.Where(byKind.Contains))
        {
            var events = imports.SelectMany(import => import.Events).Concat(known ?? []);
            var logons = LogonBreakdown.Of(events).Select(found => found.Logon);
            var withLogons = options with { Logons = [.. logons] };
            var files = byKind[kind]
                .Select(source => ExplainingErrors(source.Path, () => new ExportFile(source, withLogons)));
            imports.AddRange(kind.Read(files));
        }

        if (options.Filter.IsSet && imports.TrueForAll(import => import.Trace is null))
        {
            var given = string.Join(", ", paths);
            throw new BadInputException(
                $"--process, --user, --session, --from and --to filter Process Monitor traces, and {given} holds none."
            );
        }

        imports[0] = imports[0] with { Findings = [.. imports[0].Findings, .. Notes(imports, passedOver, options)] };
        return imports;
    }

    /// <summary>Says which file it was, whatever goes wrong with reading it.</summary>
    internal static T ExplainingErrors<T>(string path, Func<T> read)
    {
        try
        {
            return read();
        }
        catch (Exception error)
            when (error is IOException or UnauthorizedAccessException or InvalidDataException or NotSupportedException)
        {
            var cause =
                error is NotSupportedException
                    ? "A row is longer than 16 million characters, so a quote is probably not closed."
                    : error.Message;
            throw new BadInputException($"{path}: the file cannot be read. {cause}");
        }
    }

    /// <returns>Null when the file holds no export.</returns>
    private static Identified? Identify(string path, ImportOptions options) => ExplainingErrors(path, () =>
        {
            var found = new List<Identified>();
            foreach (var source in ExportSource.In(path))
            {
                var file = new ExportFile(source, options);
                if (IImporter.All.FirstOrDefault(kind => kind.Recognises(file)) is { } kind)
                    found.Add(new Identified(source, kind));
            }

            if (found.Count > 1)
                throw WorkbookFile.Ambiguous(path, found.Select(each => each.Source.SheetName!), "an export");
            return found.SingleOrDefault();
        });

    private static List<Identified> Open(string path, ImportOptions options, List<string> passedOver)
    {
        if (!Path.Exists(path))
            throw new BadInputException($"{path} does not exist.");
        if (!Directory.Exists(path))
            return [Identify(path, options) ?? throw new BadInputException($"{path}: {WhyNot(path, options)}")];

        var search = new EnumerationOptions
        {
            RecurseSubdirectories = true,
            MaxRecursionDepth = MostFolderDepth,
            IgnoreInaccessible = false,
        };
        var names = Directory.EnumerateFiles(path, "*", search).Take(MostFiles + 1).Order().ToList();
        if (names.Count > MostFiles)
            throw new BadInputException($"{path} holds more than the limit of {MostFiles:#,0} files.");

        var found = new List<Identified>();
        foreach (var name in names)
        {
            if (IdentifyInFolder(name, options) is { } export)
                found.Add(export);
            else
                passedOver.Add(name);
        }

        return found.Count > 0
            ? found
            : throw new BadInputException(
                $"{path} is not a run or an experiment, and holds no export. "
                    + $"These can be imported: {UnknownFile.Kinds}."
            );
    }

    /// <summary>An archive or a damaged workbook beside the exports does not stop them from being read.</summary>
    private static Identified? IdentifyInFolder(string path, ImportOptions options)
    {
        try
        {
            return new FileInfo(path).Length == 0 ? null : Identify(path, options);
        }
        catch (BadInputException) when (ExportSource.IsWorkbook(path))
        {
            return null;
        }
    }

    private static string WhyNot(string path, ImportOptions options) =>
        ExportSource.In(path) is [var first, ..]
            ? UnknownFile.Explain(new ExportFile(first, options))
            : "the workbook is empty.";

    private static IEnumerable<Finding> Notes(List<Import> imports, List<string> passedOver, ImportOptions options)
    {
        if (passedOver.Count > 0)
        {
            yield return Finding.Warning(
                "files-passed-over",
                $"{Say.Count(passedOver.Count, "file")} in the folder held no export: {NameList.Of(passedOver)}.",
                "Import one by its own name to see why."
            );
        }

        var empty = imports.FindAll(import =>
            import is { Rows: > 0, Format: not Import.EventLog, Series: [], Logons: [], Tests: [], Trace: null }
        );
        if (empty.Count > 0)
        {
            yield return Finding.Warning(
                "nothing-read",
                $"No column of {NameList.Of(empty.Select(import => import.Name))} that is known here holds a value.",
                "Choose its columns with --counter, or give their usual names with --column."
            );
        }

        var series = imports.SelectMany(import => import.Series).ToList();
        bool IsFound(string pattern) =>
            series.Exists(each => ImportOptions.Matches(pattern, $@"\\{each.Entity}\{each.Source}"));

        var unused = options.Counters.Where(pattern => !IsFound(pattern)).ToList();
        if (unused.Count > 0)
        {
            yield return Finding.Warning(
                "counter-not-found",
                $"No column with numbers matches --counter {string.Join(", ", unused)}.",
                "Give a part of the column's name as the file has it."
            );
        }
    }

    private sealed record Identified(ExportSource Source, IImporter Kind);
}
