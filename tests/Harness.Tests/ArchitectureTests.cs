using System.Reflection;
using System.Text.Json;

namespace Harness.Tests;

public sealed class ArchitectureTests
{
    [Theory]
    [InlineData("Harness.Protocol")]
    [InlineData("Harness.Scripting", "Protocol")]
    [InlineData("Harness.Workloads", "Protocol", "Scripting")]
    [InlineData("vdi-harness-agent", "Protocol", "Workloads")]
    [InlineData("Harness.Web", "Protocol", "Workloads")]
    [InlineData("Harness.LinuxDesktop", "Protocol", "Workloads")]
    [InlineData("Harness.Analysis", "Protocol")]
    [InlineData("Harness.Logging")]
    [InlineData("Harness.Launching", "Protocol", "Web", "Logging")]
    [InlineData("Harness.Monitoring", "Protocol", "Analysis", "Logging")]
    [InlineData("Harness.Reporting", "Protocol", "Analysis")]
    [InlineData(
        "Harness.Control",
        "Protocol",
        "Analysis",
        "Launching",
        "Monitoring",
        "Simulation",
        "Logging",
        "Scripting",
        "Web"
    )]
    [InlineData("Harness.Simulation", "Protocol", "Analysis")]
    [InlineData(
        "vdi-harness",
        "Protocol",
        "Analysis",
        "Launching",
        "Monitoring",
        "Control",
        "Reporting",
        "Logging",
        "Web"
    )]
    public void A_project_uses_only_those_below_it(string project, params string[] allowed) =>
        Assert.Empty(
            Uses(project)
                .Where(name =>
                    name.StartsWith("Harness.", StringComparison.Ordinal)
                    || name.StartsWith("vdi-", StringComparison.Ordinal)
                )
                .Except(allowed.Select(name => $"Harness.{name}"))
        );

    [Theory]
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
}
