using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Tests.Analysis;

namespace Harness.Tests.Control;

/// <summary>Each kind of test from its scenario, through the model and the stored run, to its result.</summary>
public sealed class SimulatedKindsTests : IDisposable
{
    private static readonly string Storm = Repository.PathOf("tests/cases/answers/storm-passes.yaml");
    private static readonly string Pool = Repository.PathOf("scenarios/vdi.yaml");

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData(300, "10m")]
    [InlineData(250, "6m")]
    public void A_ramps_gate_says_which_logons_it_leaves_out_and_a_storms_judges_them_all(int sessions, string over)
    {
        string[] load = [$"ramp.sessions={sessions}", $"ramp.over={over}"];

        var ramp = Simulate(Storm, load);
        var storm = Simulate(Storm, [.. load, "test=storm", "ramp.stop_early=true"]);

        var late = ramp.Run.Sessions.Count(session => session.LaunchedMs >= ramp.SaturatedAtMs);
        Assert.InRange(late, sessions / 4, sessions);
        Assert.True(ramp.Passed);
        Assert.Contains($"leaves out the {late} logons past the capacity", ramp.Gates.Single().Note);
        Assert.Equal((sessions, false), (storm.Sessions.Launched, storm.Passed));
        Assert.Equal(storm.Logons!.TotalMs!.P95, storm.Gates.Single().Value!.Value, 6);
    }

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    [InlineData(3)]
    public void None_of_several_equal_hosts_is_called_slow(int seed)
    {
        var result = Simulate(Storm, $"seed={seed}");

        Assert.True(result.Capacity.Reached);
        Assert.DoesNotContain(result.Findings, finding => finding.Id == "slow-host");
    }

    [Theory]
    [InlineData(100, true)]
    [InlineData(175, false)]
    public void A_steady_test_holds_a_load_below_the_capacity_and_not_one_at_it(int sessions, bool held)
    {
        var result = Simulate(
            Storm,
            "test=steady",
            "gates=null",
            $"ramp={{ sessions: {sessions}, over: 20m, hold: 1h }}"
        );

        Assert.Equal((held, held, RunEnd.Completed), (result.Held, result.Passed, result.End));
        Assert.DoesNotContain(result.Findings, finding => finding.Remedy.Contains("ramp.sessions"));
    }

    [Theory]
    [InlineData(40, 160)]
    [InlineData(25, 25)]
    public void A_pool_that_runs_out_gives_only_a_lower_bound(int desktops, int sessions)
    {
        var result = Simulate(Pool, "target={ connector: model }", $"desktops={desktops}", $"ramp.sessions={sessions}");

        Assert.Equal(desktops, result.Run.Sessions.Select(session => session.Host).Distinct().Count());
        Assert.Equal((desktops, false), (result.Capacity.Sessions, result.Capacity.Reached));
        Assert.Equal(desktops < sessions ? RunEnd.PoolExhausted : RunEnd.Completed, result.End);
        Assert.Contains("The pool ran out of desktops", result.Answer);
        Assert.Equal(["pool-exhausted"], result.Findings.Select(finding => finding.Id));
    }

    [Fact]
    public void Refusals_by_an_empty_pool_are_no_logon_limit_even_after_slow_logons()
    {
        var run = Synthetic
            .Ramp(sessions: 40, knee: 100)
            .With(number => number is > 25 and <= 35, session => session with { ReadyMs = session.LaunchedMs + 8000 })
            .With(number => number > 35, session => session.Failed(SessionEnd.Refused));
        var pool = run with
        {
            Setup = new() { PoolSize = 40 },
            Timeline = run.Timeline! with { End = RunEnd.PoolExhausted },
        };

        var result = RunAnalysis.Analyze(pool);

        Assert.True(RunAnalysis.Analyze(run).Capacity.Reached);
        Assert.Equal((35, false), (result.Capacity.Sessions, result.Capacity.Reached));
        Assert.Contains(
            "the last 5 logons were refused",
            result.Findings.Single(finding => finding.Id == "pool-exhausted").Message
        );
        Assert.DoesNotContain(result.Findings, finding => finding.Id is "logons-overloaded" or "not-reached");
    }

    [Fact]
    public void Gates_on_timers_and_counters_are_stored_with_the_run()
    {
        var result = Simulate(
            Storm,
            "test=steady",
            "ramp={ sessions: 20, over: 2m, hold: 10m }",
            "gates={ counters: { physical.cpu.utilization: 85% }, timers: { erp-search: { p95: 2s } } }"
        );

        Assert.Equal(
            [("max_slow_share", true), ("timers.erp-search.p95", false), ("counters.physical.cpu.utilization", true)],
            result.Gates.Select(gate => (gate.Name, gate.Passed))
        );
    }

    [Theory]
    [InlineData("a steady test needs a ramp.hold", "test=steady", "ramp.hold=0s")]
    [InlineData("so they need a ramp.hold", "gates.max_drift=0.1", "ramp.hold=0s")]
    [InlineData(
        "a storm test of 160 sessions needs as many desktops, and the pool has 100",
        "test=storm",
        "desktops=100"
    )]
    [InlineData("up to 2,000 windows", "gates.window=1s", "ramp.hold=8h")]
    [InlineData(
        "no timer 'serch'. Did you mean 'search'?",
        "workload={ steps: [{ name: search, compute: 1 }, think: 1s] }",
        "gates.timers.serch.p95=2s"
    )]
    [InlineData("needs p95, max_failed or both", "gates.timers={ logon.shell: {} }")]
    [InlineData("Did you mean 'physical.cpu.utilization'?", "gates.counters={ physical.cpu.utilisation: 0.8 }")]
    [InlineData("For 85%, write 0.85 or 85%", "gates.counters={ cpu.utilization: 85 }")]
    public void A_test_that_could_never_pass_is_refused_before_it_runs(string message, params string[] overrides) =>
        Assert.Contains(message, Assert.Throws<BadInputException>(() => ScenarioFile.Load(Pool, overrides)).Message);

    private RunResult Simulate(string file, params string[] overrides)
    {
        var planned = new PlannedRun(ScenarioFile.Load(file, overrides).Scenario, _scratch[$"{Guid.NewGuid():N}"], []);
        return RunAnalysis.Analyze(SimulatedRun.Record(planned, TimeProvider.System, default));
    }
}
