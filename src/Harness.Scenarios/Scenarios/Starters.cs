using System.Text.RegularExpressions;
using Harness.Control.Yaml;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Control.Scenarios;

/// <summary>The commented scenarios that <c>init</c> writes.</summary>
public static partial class Starters
{
    private static readonly Dictionary<string, string> Examples = new(StringComparer.OrdinalIgnoreCase)
    {
        ["local"] = "quickstart.yaml",
        ["rdsh"] = "rdsh.yaml",
        ["vdi"] = "vdi.yaml",
        ["citrix"] = "citrix.yaml",
        ["horizon"] = "horizon.yaml",
        ["browser"] = "web-client.yaml",
        ["command"] = "command.yaml",
        ["model"] = "side-channel-scheduler.yaml",
        ["esxi"] = "esxi-scheduler.yaml",
    };

    public static IReadOnlyCollection<string> Kinds => Examples.Keys;

    /// <summary>Writes a scenario and what it refers to. A file that exists is never replaced.</summary>
    /// <returns>The files that were written.</returns>
    public static IReadOnlyList<string> Write(string kind, string path)
    {
        if (!Examples.TryGetValue(kind, out var example))
            throw new BadInputException($"'{kind}' is not a kind of target. {Suggestions.Hint(kind, Kinds)}");
        if (Path.Exists(path))
            throw new BadInputException($"{path} exists already. Choose another name with --out.");

        var scenario = Read(example).Replace("../tools/windows/", "./", StringComparison.Ordinal);
        if (OperatingSystem.IsWindows())
        {
            // FreeRDP's library is used on Linux alone, and Windows comes with a PowerShell of its own.
            scenario = scenario
                .Replace("  connector: rdp", "  connector: mstsc", StringComparison.Ordinal)
                .Replace("[pwsh,", "[powershell,", StringComparison.Ordinal);
        }

        var referenced = ReferencedFile().Matches(scenario).Select(match => match.Value).Distinct();
        var beside = referenced.Select(file => (File: file, Text: Read(file))).Concat(ScenarioSchema.Files());
        var folder = Path.GetDirectoryName(path) ?? "";
        var files = beside
            .Select(file => (Path: Path.Combine(folder, file.File), file.Text))
            .Where(file => !Path.Exists(file.Path))
            .Prepend((Path: path, Text: scenario))
            .ToList();
        WholeFile.WriteAll(files.Select(file => FileContent.Of(file.Path, file.Text)));
        return [.. files.Select(file => file.Path)];
    }

    private static string Read(string name)
    {
        using var reader = new StreamReader(typeof(Starters).Assembly.GetManifestResourceStream(name)!);
        return reader.ReadToEnd();
    }

    [GeneratedRegex(@"workloads/[\w-]+\.yaml|Set-GuestMitigations\.ps1")]
    private static partial Regex ReferencedFile();
}
