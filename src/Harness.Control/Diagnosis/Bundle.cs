using System.IO.Compression;
using System.Runtime.InteropServices;
using System.Text;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Control.Diagnosis;

/// <summary>
/// The zip file that <c>diagnose</c> writes. It takes what is there, since a run that needs one may be damaged.
/// </summary>
public sealed class Bundle
{
    private const string ScreenshotFolder = "screenshots";

    /// <summary>
    /// A folder may have come from someone else, and a link in it could lead to any file of this user.
    /// </summary>
    private static readonly EnumerationOptions WithoutLinks = new() { AttributesToSkip = FileAttributes.ReparsePoint };

    private readonly Anonymity? _anonymity;
    private readonly TextAnonymizer? _anonymizer;
    private readonly SortedDictionary<string, Func<byte[]>> _entries = new(StringComparer.Ordinal);
    private readonly List<string> _leftOut = [];
    private int _hiddenScreenshots;

    private Bundle(bool hideNames)
    {
        _anonymity = hideNames ? new Anonymity() : null;
        _anonymizer = _anonymity is null ? null : new TextAnonymizer(_anonymity);
    }

    /// <summary>The run or the experiment that it holds, if any.</summary>
    public string? Source { get; private set; }

    public IReadOnlyList<string> Files => [.. _entries.Keys];

    /// <summary>What is not in the file, each with its reason.</summary>
    public IReadOnlyList<string> LeftOut
    {
        get
        {
            if (_hiddenScreenshots == 0)
                return _leftOut;

            var screenshots = Say.Count(_hiddenScreenshots, "screenshot");
            return [.. _leftOut, $"{screenshots}, since names cannot be hidden in a picture."];
        }
    }

    /// <param name="path">A run or an experiment. Without one, it takes the latest commands and the latest run.</param>
    public static Bundle Collect(string? path, bool hideNames)
    {
        var bundle = new Bundle(hideNames);
        if (path is null)
            bundle.AddLatest();
        else
            bundle.AddResult(RequireResult(path));
        bundle._entries["about.txt"] = () => Encoding.UTF8.GetBytes(bundle.About());
        return bundle;
    }

    public void Write(string zipFile) => WholeFile.WriteAll([new FileContent(zipFile, WriteZip)]);

    private static string RequireResult(string path)
    {
        var folder = RunSource.FolderOf(path) ?? path;
        if (IsResult(folder))
            return folder;

        var problem = Path.Exists(path) ? $"{path} is not a run or an experiment." : $"{path} does not exist.";
        throw new BadInputException($"{problem} Leave it out to collect the logs of the latest commands.");
    }

    private static bool IsResult(string folder) =>
        File.Exists(Path.Combine(folder, RunFormat.FileName))
        || Journal.ExistsIn(folder)
        || Directory.Exists(Path.Combine(folder, Logs.FolderName))
        || Directory.Exists(Path.Combine(folder, RunFormat.EarlierFolder));

    /// <summary>The folder of the dwell that this run led up to, or else the run's own.</summary>
    private static string Outermost(string run) =>
        Directory.GetParent(run) is { Name: RunFormat.EarlierFolder, Parent: { } dwell } ? dwell.FullName : run;

    private void AddLatest()
    {
        var commands = CommandLogs.NewestFirst();
        if (commands.Count == 0)
        {
            throw new BadInputException(
                $"{CommandLogs.Root} holds no logs yet. Repeat the command that failed, or name a run's folder."
            );
        }

        foreach (var command in commands)
            AddLogs(command, $"commands/{Path.GetFileName(command)}");
        var latest = commands.Select(CommandLogs.ResultFolderOf).OfType<string>().FirstOrDefault(IsResult);
        if (latest is not null)
            AddResult(Outermost(latest));
    }

    private void AddResult(string folder)
    {
        Source = folder;
        if (!Journal.ExistsIn(folder))
        {
            AddRun(folder, "run");
            foreach (var earlier in Directory.GetDirectories(folder, RunFormat.EarlierFolder, WithoutLinks))
                AddRunsIn(earlier, $"run/{RunFormat.EarlierFolder}");
            return;
        }

        AddFolders(folder, "experiment");
        AddText(Path.Combine(folder, Journal.FileName), $"experiment/{Journal.FileName}");
        AddRunsIn(folder, "experiment");
    }

    private void AddRunsIn(string folder, string entryPath)
    {
        foreach (var run in Directory.GetDirectories(folder, "*", WithoutLinks).Where(IsResult))
            AddRun(run, $"{entryPath}/{Path.GetFileName(run)}");
    }

    private void AddRun(string folder, string entryPath)
    {
        AddFolders(folder, entryPath);
        try
        {
            var result = RunAnalysis.Analyze(RunReader.Read(folder));
            var description = RunDescription.Of(_anonymity?.Hide(result) ?? result);
            _entries[$"{entryPath}/run.txt"] = () => Encoding.UTF8.GetBytes(description);
        }
        catch (Exception error)
        {
            // This may be the very fault that the user wants to tell us of.
            _leftOut.Add($"The settings and facts of {entryPath}: {Hide(error.Message)}");
            _entries[$"{entryPath}/unreadable.txt"] = () => Encoding.UTF8.GetBytes(Hide(error.ToString()));
        }
    }

    private void AddFolders(string folder, string entryPath)
    {
        foreach (var inner in Directory.GetDirectories(folder, "*", WithoutLinks))
        {
            var name = Path.GetFileName(inner);
            if (name is Logs.FolderName or ScreenshotFolder)
                AddLogs(inner, $"{entryPath}/{name}");
        }
    }

    /// <summary>Takes the logs and the screenshots in a folder and below it.</summary>
    private void AddLogs(string folder, string entryPath)
    {
        foreach (var log in Directory.GetFiles(folder, "*.log", WithoutLinks))
            AddText(log, $"{entryPath}/{Path.GetFileName(log)}");
        foreach (var picture in Directory.GetFiles(folder, "*.png", WithoutLinks))
            AddScreenshot(picture, $"{entryPath}/{Path.GetFileName(picture)}");
        AddFolders(folder, entryPath);
    }

    private void AddText(string file, string entryPath)
    {
        // The names are hidden only when the zip is written, after all runs have given them their aliases.
        if (Read(file, entryPath) is { } bytes)
            _entries[entryPath] = () => Encoding.UTF8.GetBytes(Hide(Encoding.UTF8.GetString(bytes)));
    }

    private void AddScreenshot(string file, string entryPath)
    {
        if (_anonymity is not null)
            _hiddenScreenshots++;
        else if (Read(file, entryPath) is { } bytes)
            _entries[entryPath] = () => bytes;
    }

    private byte[]? Read(string file, string entryPath)
    {
        try
        {
            // A controller may still be writing it.
            using var stream = File.Open(file, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
            using var copy = new MemoryStream();
            stream.CopyTo(copy);
            return copy.ToArray();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            _leftOut.Add($"{entryPath}: {Hide(error.Message)}");
            return null;
        }
    }

    private string Hide(string text) => _anonymizer?.Hide(text) ?? text;

    private string About()
    {
        var system = $"{RuntimeInformation.OSDescription}, {RuntimeInformation.OSArchitecture}";
        string[] lines =
        [
            $"vdi-harness {Product.Version}",
            $"{RuntimeInformation.FrameworkDescription} on {system}",
            $"Collected: {DateTime.UtcNow:u}",
            _anonymity is null ? "Names are not hidden." : "Names are hidden.",
            .. LeftOut.Select(what => $"Left out: {what}"),
        ];
        return string.Concat(lines.Select(line => $"{line}\n"));
    }

    private void WriteZip(Stream file)
    {
        using var zip = new ZipArchive(file, ZipArchiveMode.Create, leaveOpen: true);
        foreach (var (entryPath, read) in _entries)
        {
            using var entry = zip.CreateEntry(entryPath).Open();
            entry.Write(read());
        }
    }
}
