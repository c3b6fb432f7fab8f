using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Control.Yaml;
using Harness.Protocol.Messages;
using Harness.Protocol.Settings;
using Harness.Protocol.Workloads;

namespace Harness.Tests.Control;

public sealed class WorkPlannerTests
{
    private static readonly CheckIn Released = new("a", AgentRole.Session, "ann", "rdsh01", 0, default);

    private static readonly CheckIn OnWindows = Released with
    {
        Version = "0.2.0",
        Features =
        [
            AgentFeatures.Mouse,
            AgentFeatures.WindowsKey,
            AgentFeatures.OpenApplications,
            AgentFeatures.Dismiss,
            AgentFeatures.PdfDocuments,
            AgentFeatures.Probe2,
            AgentFeatures.ShellWait,
        ],
    };

    private static readonly CheckIn OnLinux = OnWindows with
    {
        Features = [.. OnWindows.Features, AgentFeatures.LinuxDesktop],
    };

    [Theory]
    [InlineData("steps: [start: [a], mouse: click, think: 1s]", "'mouse'")]
    [InlineData("steps: [start: [a], switch: a, think: 1s]", "'switch'")]
    [InlineData("setup: [start: { command: [a], keep: true }], steps: [think: 1s]", "'keep'")]
    [InlineData("steps: [start: [a], keys: WIN+d, think: 1s]", "the Windows key")]
    [InlineData("steps: [document: A.PDF, think: 1s]", "a PDF document")]
    [InlineData("dismiss: [Tips], steps: [start: [a], mouse: click, think: 1s]", "'mouse', 'dismiss'")]
    public void A_released_agent_is_not_sent_what_it_does_not_know(string workload, string cause)
    {
        var planner = Planner($"workload={{ {workload} }}");

        Assert.Equal($"the agent on rdsh01 (version 0.1.0) does not support {cause}", planner.WhyUnfit(Released));
        Assert.Null(planner.WhyUnfit(OnWindows));
        Assert.Null(planner.WhyUnfit(OnLinux));
    }

    [Fact]
    public void A_released_agent_can_do_a_released_workload() => Assert.Null(Planner().WhyUnfit(Released));

    [Fact]
    public void Only_an_agent_on_Linux_has_the_atspi_driver()
    {
        var planner = Planner("workload={ driver: atspi, steps: [start: [a], think: 1s] }");

        Assert.Contains("which is for Linux", planner.WhyUnfit(OnWindows));
        Assert.Null(planner.WhyUnfit(OnLinux));
    }

    [Fact]
    public void Every_key_that_the_first_release_did_not_have_needs_a_feature()
    {
        var unmarked = KeysWithoutFeature(typeof(Workload)).Distinct().Order(StringComparer.Ordinal);

        Assert.Equal(File.ReadLines(Repository.PathOf("tests/compatibility/1/workload-keys.txt")), unmarked);
    }

    [Fact]
    public void Each_agent_gets_its_newest_probe_unless_a_version_is_set()
    {
        Assert.Equal(1, Planner().For(1, Released).Probe.Version);
        Assert.Equal(2, Planner().For(1, OnWindows).Probe.Version);
        Assert.Equal(1, Planner("probe.version=1").For(1, OnWindows).Probe.Version);
        Assert.Null(Planner("probe.version=1").WhyUnfit(Released));
        Assert.Contains("'probe.version: 2'", Planner("probe.version=2").WhyUnfit(Released));
    }

    [Fact]
    public void On_Linux_the_probe_uses_the_desktop_only_with_desktop_steps()
    {
        var without = Planner("workload={ steps: [think: 1s] }", "probe.desktop=true");

        Assert.True(Planner().For(1, OnLinux).Probe.Desktop);
        Assert.False(without.For(1, OnLinux).Probe.Desktop);
        Assert.True(without.For(1, OnWindows).Probe.Desktop);
    }

    [Fact]
    public void A_session_waits_for_its_shell_on_Windows_and_with_desktop_steps_on_Linux()
    {
        var without = Planner("workload={ steps: [think: 1s] }");

        Assert.Equal(TimeSpan.FromMinutes(3), without.For(1, OnWindows).ShellLimit);
        Assert.Equal(TimeSpan.FromMinutes(3), Planner(LogonPurpose.WarmUp).For(1, OnWindows).ShellLimit);
        Assert.Equal(TimeSpan.FromSeconds(9), Planner("timeouts.shell=9s").For(1, OnLinux).ShellLimit);
        Assert.Null(without.For(1, OnLinux).ShellLimit);
        Assert.Null(without.For(1, Released).ShellLimit);
        Assert.Null(Planner("timeouts.shell=0s").For(1, OnWindows).ShellLimit);
    }

    private static IEnumerable<string> KeysWithoutFeature(Type settings)
    {
        foreach (var key in Key.Of(settings).Where(key => !key.Property.IsDefined(typeof(NeedsAgentAttribute), false)))
        {
            yield return $"{settings.Name}.{key.Name}";
            foreach (var inner in KeysWithoutFeature(Key.ItemOf(key.Type) ?? key.Type))
                yield return inner;
        }
    }

    private static WorkPlanner Planner(params string[] overrides) => Planner(LogonPurpose.Run, overrides);

    private static WorkPlanner Planner(LogonPurpose purpose, params string[] overrides)
    {
        string[] released = ["workload={ steps: [start: [notepad], keys: ctrl+o, think: 1s] }"];
        var plan = ScenarioFile.Load(Repository.PathOf("scenarios/rdsh.yaml"), [.. released, .. overrides]);
        return new WorkPlanner(plan.Scenario, purpose, null);
    }
}
