using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol.Messages;

namespace Harness.Tests.Control;

public sealed class StoppedFramesTests
{
    private const string Scenario = """
        target: { connector: command, client: [sh] }
        ramp: { sessions: 1, over: 1m }
        workload:
          steps:
            - { name: open-word, start: [word] }
            - { name: write, type: hello }
            - { name: add-up, compute: 10 }
            - think: 1s
        """;

    [Theory]
    [InlineData(EventKind.ProbePart, "probe.editor-start", true)]
    [InlineData(EventKind.Timer, "open-word", true)]
    [InlineData(EventKind.Timer, "write", true)]
    [InlineData(EventKind.Step, "step 4 (type)", true)]
    [InlineData(EventKind.Timer, "add-up", false)]
    [InlineData(EventKind.ProbePart, "probe.compute", false)]
    [InlineData(EventKind.Step, "step 4 (wait)", false)]
    public void Frames_that_stop_matter_only_while_something_is_drawn(EventKind kind, string name, bool isFound) =>
        Assert.Equal(isFound, Find([5, 9, 9, 9], new AgentEvent(kind, 0, name, 100)) is not null);

    [Fact]
    public void Frames_that_keep_coming_or_steps_that_failed_are_no_finding()
    {
        Assert.Null(Find([5, 6, 7, 8], new AgentEvent(EventKind.Timer, 0, "write", 100)));
        Assert.Null(Find([5, 5, 5, 5], new AgentEvent(EventKind.Timer, 0, "write", 100, Outcome.Failed)));
    }

    [Fact]
    public void A_screen_that_froze_and_came_back_is_named_and_puts_the_capacity_in_doubt()
    {
        var finding = Find([5, 9, 9, 9, 40], new AgentEvent(EventKind.Timer, 0, "write", 100));

        Assert.Matches("^In 1 of 1 session, .* The first was ann, for 60 s from ", finding?.Message);
        Assert.NotNull(finding?.Doubt);
    }

    /// <param name="frames">The totals, one every 30 s.</param>
    /// <param name="step">Is done every 7 s.</param>
    private static Finding? Find(int[] frames, AgentEvent step)
    {
        using var scratch = new Scratch();
        var scenario = ScenarioFile.Load(scratch.Write("s.yaml", Scenario), []).Scenario;
        using var store = RunWriter.Create(scratch["run"], scenario, DateTimeOffset.UnixEpoch, "", []);
        store.Save(
            new Timeline
            {
                RampMs = 0,
                EndMs = 200_000,
                End = RunEnd.Completed,
            }
        );
        store.Save(new Session(1, "ann", "launcher", 0, 0) { StartedMs = 0, ReadyMs = 0 });
        store.SaveAgent(1, AgentRole.Session, 1, "rdsh01", 0);
        store.Append(1, 0, [.. Enumerable.Range(0, 25).Select(i => step with { AtMs = i * 7000 })]);
        var client = new ClientLog(1, store);
        for (var i = 0; i < frames.Length; i++)
            client.Add(new AgentEvent(EventKind.Counter, (i + 1) * 30_000, Metrics.ClientFrames, frames[i]));

        var findings = RunAnalysis.Analyze(RunReader.Read(scratch["run"])).Findings;
        return findings.SingleOrDefault(finding => finding.Id == "frames-stopped");
    }
}
