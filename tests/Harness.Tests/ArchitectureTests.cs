using System.Reflection;
using System.Text.Json;
using System.Text.RegularExpressions;

namespace Harness.Tests;

public sealed partial class ArchitectureTests
{
    /// <summary>Every project may also use Platform and Protocol.</summary>
    [Theory]
    [InlineData("Harness.Protocol", "")]
    [InlineData("Harness.Scripting", "")]
    [InlineData("Harness.Workloads", "Scripting")]
    [InlineData("vdi-harness-agent", "Workloads")]
    [InlineData("Harness.Web", "Workloads")]
    [InlineData("Harness.LinuxDesktop", "Workloads")]
    [InlineData("Harness.Analysis", "")]
    [InlineData("Harness.Logging", "")]
    [InlineData("Harness.Launching", "Web Logging")]
    [InlineData("Harness.VSphere", "Analysis Logging")]
    [InlineData("Harness.Monitoring", "Analysis Logging VSphere")]
    [InlineData("Harness.Reporting", "Analysis")]
    [InlineData("Harness.Simulation", "Analysis")]
    [InlineData("Harness.Scenarios", "Analysis Launching Logging Monitoring Scripting Simulation")]
    [InlineData("Harness.Storage", "Analysis Launching Logging Monitoring Scenarios Simulation")]
    [InlineData("Harness.Control", "Analysis Launching Logging Monitoring Scenarios Simulation Storage VSphere Web")]
    [InlineData("vdi-harness", "Analysis Control Launching Logging Monitoring Reporting Scenarios Storage VSphere Web")]
    public void A_project_uses_only_those_below_it(string project, string others)
    {
        var allowed = $"Platform Protocol {others}".Split(' ').Select(name => $"Harness.{name}");
        var used = Uses(project).Where(name => OwnAssembly().IsMatch(name));

        Assert.Empty(used.Except(allowed));
    }

    [Fact]
    public void No_folders_of_the_controller_use_each_other_in_a_circle()
    {
        var folders = Directory
            .GetDirectories(Repository.PathOf("src/Harness.Control"))
            .ToDictionary(folder => Path.GetFileName(folder), FoldersUsedBy);
        Assert.Contains("Ingest", folders["Running"]);

        // Takes away each folder that uses none of those that are left. Only a circle can remain.
        while (true)
        {
            var lowest = folders.Keys.FirstOrDefault(name => !folders[name].Any(folders.ContainsKey));
            if (lowest is null)
                break;
            folders.Remove(lowest);
        }

        Assert.Empty(folders.Keys);
    }

    [Theory]
    [InlineData("Harness.Platform")]
    [InlineData("Harness.Protocol")]
    [InlineData("Harness.Workloads")]
    [InlineData("vdi-harness-agent")]
    public void The_agent_needs_only_the_base_library(string project) =>
        Assert.All(Uses(project), name => Assert.Matches(@"^(System|Harness|Microsoft\.Win32)\b", name));

    [Fact]
    public void The_agent_runs_without_tiered_compilation()
    {
        using var config = JsonDocument.Parse(
            File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "vdi-harness-agent.runtimeconfig.json"))
        );
        Assert.False(
            config
                .RootElement.GetProperty("runtimeOptions")
                .GetProperty("configProperties")
                .GetProperty("System.Runtime.TieredCompilation")
                .GetBoolean()
        );
    }

    [Fact]
    public void Analysis_touches_no_file_network_or_clock() =>
        Assert.All(
            Directory.GetFiles(Repository.PathOf("src/Harness.Analysis"), "*.cs", SearchOption.AllDirectories),
            file =>
                Assert.DoesNotMatch(
                    @"\b(File|Directory|Console|HttpClient|Stopwatch|TimeProvider)\.|\.(Utc)?Now\b",
                    File.ReadAllText(file)
                )
        );

    private static IEnumerable<string> Uses(string project) =>
        Assembly.Load(project).GetReferencedAssemblies().Select(assembly => assembly.Name!);

    private static List<string> FoldersUsedBy(string folder) =>
        Directory
            .GetFiles(folder, "*.cs")
            .SelectMany(file => UsingOfControl().Matches(File.ReadAllText(file)))
            .Select(match => match.Groups["folder"].Value)
            .ToList();

    [GeneratedRegex(@"^(Harness\.|vdi-)")]
    private static partial Regex OwnAssembly();

    [GeneratedRegex(@"using Harness\.Control\.(?<folder>\w+);")]
    private static partial Regex UsingOfControl();
}
