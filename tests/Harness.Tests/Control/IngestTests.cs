using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Control;
using Harness.Control.Ingest;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Control;

public sealed class IngestTests : IDisposable
{
    private readonly Scratch _scratch = new();
    private readonly FakeTimeProvider _time = new();
    private readonly RunWriter _store;
    private readonly AgentRegistry _agents;
    private readonly LiveSession _session;

    public IngestTests()
    {
        var scenario = ScenarioFile.Load(Repository.PathOf("scenarios/quickstart.yaml"), []).Scenario;
        var clock = new RunClock(_time);
        _store = RunWriter.Create(_scratch.Root, scenario, clock.Started, "a client", []);
        _agents = new AgentRegistry(scenario, _store, clock);
        _session = new LiveSession(
            new Session(1, @"LAB\Ann", "launcher", 0, 0),
            new(scenario, null!, _agents, _store, clock)
        );
        _agents.Expect(new Account(@"LAB\Ann", null), _session);
    }

    public void Dispose()
    {
        _store.Dispose();
        _scratch.Dispose();
    }

    [Fact]
    public void Only_the_expected_user_gets_work_and_only_once()
    {
        Assert.Null(CheckIn("a", "bob"));
        Assert.NotNull(CheckIn("b", "ann@lab.example")?.Work?.Baseline);
        Assert.NotNull(CheckIn("b", "ann")?.Work);
        Assert.Null(CheckIn("c", "ann"));
        Assert.Null(_agents.Receive(new EventBatch("c", 0, 0, [])));
    }

    [Fact]
    public void A_logoff_that_Windows_refused_is_a_finding_with_its_error()
    {
        CheckIn("a", "ann");
        AgentEvent[] events =
        [
            new(EventKind.LoggedOff, 0),
            new(EventKind.LogoffFailed, 1, Outcome: Outcome.Failed, Detail: "error 5"),
        ];

        _agents.Receive(new EventBatch("a", 0, 0, events));

        Assert.Equal(
            @"The session of LAB\Ann, and perhaps others, may still be on the host: error 5.",
            Assert.Single(RunReader.Read(_scratch.Root).Notes).Message
        );
    }

    [Fact]
    public void An_order_to_pause_comes_with_the_work_and_with_each_receipt_until_it_is_taken_back()
    {
        _session.MustPause = true;
        Assert.True(CheckIn("a", "ann")?.Work?.StartsPaused);
        Assert.True(_agents.Receive(new EventBatch("a", 0, 0, []))?.Pause);

        _session.MustPause = false;
        Assert.False(_agents.Receive(new EventBatch("a", 0, 0, []))?.Pause);
    }

    [Fact]
    public void Pauses_and_baseline_probes_count_once_when_their_batch_comes_twice()
    {
        CheckIn("a", "ann");
        AgentEvent[] events =
        [
            new(EventKind.BaselineResponse, 5, Value: 700),
            new(EventKind.Paused, 10),
            new(EventKind.Resumed, 20),
        ];

        _agents.Receive(new EventBatch("a", 0, 0, events));
        _agents.Receive(new EventBatch("a", 0, 0, [.. events, new(EventKind.Paused, 30)]));

        Pause[] expected = [new(10, 20), new(30)];
        Assert.Equal(expected, _session.State.Pauses);
        Assert.Equal(expected, Assert.Single(RunReader.Read(_scratch.Root).Sessions).Pauses);
        Assert.Single(_session.Baseline.All);
    }

    [Fact]
    public void Agents_with_different_probes_in_one_run_are_a_warning()
    {
        string? WarningAfter(string host, string version)
        {
            _agents.CheckIn(new CheckIn(host, AgentRole.Monitor, "", host, 0, _time.GetUtcNow()));
            _agents.Receive(new EventBatch(host, 0, 0, [new(EventKind.Fact, 0, Facts.ProbeVersion, Detail: version)]));
            return RunAnalysis
                .Analyze(RunReader.Read(_scratch.Root))
                .Findings.FirstOrDefault(finding => finding.Id == "mixed-probes")
                ?.Message;
        }

        Assert.Null(WarningAfter("rdsh01", "2 with desktop"));
        Assert.Null(WarningAfter("rdsh02", "2 with desktop"));
        Assert.Contains(
            "version 2 with desktop on rdsh01, rdsh02; version 1 with desktop on rdsh03",
            WarningAfter("rdsh03", "1 with desktop")
        );
    }

    [Fact]
    public void An_agent_that_comes_after_the_end_is_only_told_to_log_off()
    {
        _session.AskToLeave();
        Assert.Null(CheckIn("a", "ann")!.Work);
        Assert.True(_agents.Receive(new EventBatch("a", 0, 0, []))!.LogOff);
    }

    [Fact]
    public void A_resend_stores_nothing_twice()
    {
        CheckIn("a", "ann");
        AgentEvent[] events =
        [
            .. Enumerable.Range(1, 3).Select(i => new AgentEvent(EventKind.BaselineResponse, i, Value: i)),
        ];
        Assert.Equal(2, _agents.Receive(new EventBatch("a", 0, 0, events[..2]))!.Next);
        Assert.Equal(3, _agents.Receive(new EventBatch("a", 0, 0, events))!.Next);
        Assert.Equal([1, 2, 3], RunReader.Read(_scratch.Root).Responses.Select(response => response.Ms));
        Assert.Equal(3, _session.Baseline.All.Count);
    }

    [Fact]
    public void Events_come_back_whole_and_in_order()
    {
        CheckIn("a", "ann");
        AgentEvent[] events =
        [
            .. Enumerable
                .Range(0, 3000)
                .Select(i => new AgentEvent(
                    EventKind.Timer,
                    i,
                    $"timer {i % 7}",
                    i,
                    i % 11 == 0 ? Outcome.Failed : Outcome.Ok,
                    i % 11 == 0 ? $"why {i}" : null
                )),
        ];
        _agents.Receive(new EventBatch("a", 0, 0, events));
        Assert.Equal(
            events,
            RunReader
                .Read(_scratch.Root)
                .Steps.Select(step => new AgentEvent(
                    step.Kind,
                    step.AtMs,
                    step.Name,
                    step.Ms,
                    step.Outcome,
                    step.Detail
                ))
        );
    }

    [Fact]
    public void An_event_is_placed_when_it_started_however_late_it_comes_and_however_wrong_the_clock_is()
    {
        // The agent's clock reads 0 at 10 s. Its check-in takes 2 s to arrive, a heartbeat none, and the event is 50 s late.
        _time.Advance(TimeSpan.FromSeconds(12));
        _agents.CheckIn(
            new CheckIn("a", AgentRole.Session, "ann", "host", 0, _time.GetUtcNow().AddSeconds(-2).AddMinutes(5))
        );
        _agents.Receive(new EventBatch("a", 2000, 0, []));
        _time.Advance(TimeSpan.FromSeconds(60));
        _agents.Receive(new EventBatch("a", 12_000, 0, [new AgentEvent(EventKind.Response, 7000, Value: 800)]));

        var run = RunReader.Read(_scratch.Root);
        Assert.Equal((17_000, 300_000), (run.Responses.Single().AtMs, run.Machines.Single().ClockOffsetMs));
    }

    [Fact]
    public void A_malformed_batch_is_refused()
    {
        Assert.True(new EventBatch("a", 0, 0, [new AgentEvent(EventKind.Ready, 0)]).IsValid());
        Assert.False(new EventBatch("a", 0, 0, [new AgentEvent((EventKind)99, 0)]).IsValid());
        Assert.False(new EventBatch("a", 0, 0, null!).IsValid());
    }

    [Fact]
    public void The_run_holds_its_resolved_scenario()
    {
        var setup = RunReader.Read(_scratch.Root).Setup;
        Assert.Equal(
            (1, "local", "400ms"),
            (setup.PhysicalHosts, setup.Settings["target.connector"], setup.Settings["workload.steps.3.think.min"])
        );
        Assert.Equal(TimeSpan.FromSeconds(15), setup.Limits.SilentAfter);
    }

    [Theory]
    [InlineData("PRAGMA user_version = 99", "has format version 99")]
    [InlineData("PRAGMA application_id = 0", "is not a run")]
    [InlineData("DROP TABLE events", "is damaged")]
    [InlineData("UPDATE run SET json = '[' WHERE key = 'scenario'", "is damaged")]
    public void A_newer_or_damaged_run_is_refused(string change, string expected)
    {
        using (var db = RunFormat.Open(_scratch.Root, SqliteOpenMode.ReadWrite))
            db.Execute(change);
        Assert.Contains(expected, Assert.Throws<BadInputException>(() => RunReader.Read(_scratch.Root)).Message);
    }

    private Assignment? CheckIn(string agent, string user) =>
        _agents.CheckIn(new CheckIn(agent, AgentRole.Session, user, "host", 0, _time.GetUtcNow()));
}
