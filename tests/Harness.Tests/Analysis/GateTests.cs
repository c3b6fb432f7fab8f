using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using static Harness.Tests.Analysis.SyntheticHold;

namespace Harness.Tests.Analysis;

public sealed class GateTests
{
    private static readonly SyntheticHold TwoHours = new(20, Hours: 2);

    [Theory]
    [InlineData(840, 0.05, true)]
    [InlineData(1200, 0.5, false)]
    public void Drift_is_from_the_first_window_to_the_last(double laterMs, double drift, bool passed)
    {
        var hold = TwoHours with
        {
            ResponseMs = ms => ms < HourMs ? 800 : laterMs,
            Gates = new() { MaxDrift = 0.1 },
        };

        var result = RunAnalysis.Analyze(hold.Make());

        Assert.True(result.Held);
        Assert.Equal(drift, Gate(result, "max_drift").Value!.Value, 6);
        Assert.Equal(passed, result.Passed);
    }

    [Theory]
    [InlineData(15, true)]
    [InlineData(2, false)]
    public void A_shorter_window_sees_a_shorter_spell(int minutes, bool held)
    {
        var hold = TwoHours with
        {
            ResponseMs = ms => ms is >= 20 * MinuteMs and < 21.8 * MinuteMs ? 2500 : 800,
            Gates = new() { Window = TimeSpan.FromMinutes(minutes) },
        };
        Assert.Equal(held, RunAnalysis.Analyze(hold.Make()).Held);
    }

    [Fact]
    public void One_slow_window_of_a_timer_is_not_averaged_away()
    {
        var hold = new SyntheticHold(10, Hours: 8)
        {
            SaveMs = ms => ms is >= 3 * HourMs and < 3.25 * HourMs ? 5000 : 300,
            Gates = Timer("save", new() { P95 = TimeSpan.FromSeconds(2) }),
        };

        var result = RunAnalysis.Analyze(hold.Make());

        Assert.Equal(300, result.Timers.Single().Ms!.P95);
        Assert.Equal(
            "timers.save.p95 2,000 ms: FAILED with 5,000 ms (from 3 h to 3 h 15 min into the hold)",
            Gate(result, "timers.save.p95").Describe()
        );
        Assert.Equal("FAILED 1 of 2 gates: timers.save.p95.", result.GateVerdict);
    }

    [Theory]
    [InlineData(0, true)]
    [InlineData(2, false)]
    public void A_timers_failures_have_a_limit(double failingMinutes, bool passed)
    {
        var hold = TwoHours with
        {
            SaveFails = ms => ms >= HourMs && ms < HourMs + (failingMinutes * MinuteMs),
            Gates = Timer("save", new() { MaxFailed = 0.01, P95 = TimeSpan.FromSeconds(1) }),
        };

        var result = RunAnalysis.Analyze(hold.Make());

        Assert.Equal(passed, Gate(result, "timers.save.max_failed").Passed);
        Assert.True(Gate(result, "timers.save.p95").Passed);
    }

    [Fact]
    public void A_timer_that_never_ran_fails_its_gate()
    {
        var hold = TwoHours with { Gates = Timer("print", new() { P95 = TimeSpan.FromSeconds(2) }) };
        Assert.Equal(
            "timers.print.p95 2,000 ms: FAILED ('print' never ran)",
            Gate(RunAnalysis.Analyze(hold.Make()), "timers.print.p95").Describe()
        );
    }

    [Fact]
    public void A_ramps_timer_is_judged_up_to_its_capacity()
    {
        var run = Synthetic.Ramp(sessions: 50, knee: 40);
        var slowPastKnee = run.Steps.Select(step => step.AtMs > 41 * Synthetic.GapMs ? step with { Ms = 9000 } : step);
        var gates = Timer("save", new() { P95 = TimeSpan.FromSeconds(1) });

        var result = RunAnalysis.Analyze(
            run with
            {
                Steps = [.. slowPastKnee],
                Setup = new() { Gates = gates },
            }
        );

        Assert.Equal((100, true), (Gate(result, "timers.save.p95").Value, result.Passed));
    }

    [Theory]
    [InlineData("memory.utilization", 0.85, 0.9, false)]
    [InlineData("memory.utilization", 0.95, 0.9, true)]
    [InlineData("memory.available", 2000, 1000.0, false)]
    [InlineData("memory.available", 500, 1000.0, true)]
    [InlineData("physical.cpu.utilization", 0.85, null, false)]
    public void A_counter_is_judged_by_its_worst_window(string name, double limit, double? value, bool passed)
    {
        var hold = TwoHours with
        {
            MemoryPercent = ms => ms >= 1.5 * HourMs ? 90 : 50,
            Gates = new() { Counters = new Dictionary<string, double> { [name] = limit } },
        };

        var gate = Gate(RunAnalysis.Analyze(hold.Make()), $"counters.{name}");

        Assert.Equal((value, passed), (gate.Value, gate.Passed));
    }

    [Fact]
    public void A_counter_that_stops_early_does_not_pass()
    {
        var hold = TwoHours with
        {
            Gates = new() { Counters = new Dictionary<string, double> { [Metrics.Memory] = 0.85 } },
        };
        var run = hold.Make();

        var result = RunAnalysis.Analyze(run with { Samples = [.. run.Samples.Where(sample => sample.AtMs < HourMs)] });

        Assert.EndsWith(
            "FAILED with 60% (host stopped reporting it before the end)",
            Gate(result, "counters.memory.utilization").Describe()
        );
    }

    [Theory]
    [InlineData(0, true)]
    [InlineData(1, false)]
    public void Disconnections_have_a_gate(int disconnected, bool passed)
    {
        var run = (TwoHours with { Gates = new() { MaxDisconnected = 0 } })
            .Make()
            .With(number => number <= disconnected, session => session with { End = SessionEnd.Disconnected });
        Assert.Equal(passed, Gate(RunAnalysis.Analyze(run), "max_disconnected").Passed);
    }

    [Fact]
    public void A_session_whose_agent_crashed_is_counted_and_fails_the_gate_on_stuck_sessions()
    {
        var run = (TwoHours with { Gates = new() { MaxStuck = 0 } })
            .Make()
            .With(number => number == 1, session => session with { End = SessionEnd.AgentFailed });

        var result = RunAnalysis.Analyze(run);

        Assert.Equal((0, 1), (result.Sessions.Stuck, result.Sessions.AgentFailed));
        Assert.False(Gate(result, "max_stuck").Passed);
    }

    [Theory]
    [InlineData(10, true)]
    [InlineData(8, false)]
    public void A_storm_is_timed_from_its_start_until_the_last_session_is_ready(int minutes, bool passed)
    {
        var storm = new SyntheticHold(90, Hours: 0.1, TestKind.Storm)
        {
            Gates = new() { AllReadyWithin = TimeSpan.FromMinutes(minutes) },
        };

        var result = RunAnalysis.Analyze(storm.Make());

        Assert.Equal((544_000, passed), (result.AllReadyMs, result.Passed));
        Assert.StartsWith("All 90 sessions were ready after 9.1 min. Their logons took 10 s", result.Answer);
    }

    [Theory]
    [InlineData(2, true)]
    [InlineData(10, false)]
    public void A_storms_failed_logons_count_as_its_slowest(int failed, bool passed)
    {
        var gates = new Gates { MaxLogonP95 = TimeSpan.FromSeconds(30), AllReadyWithin = TimeSpan.FromHours(1) };
        var run = new SyntheticHold(100, Hours: 0.1, TestKind.Storm) { Gates = gates }
            .Make()
            .With(number => number > 100 - failed, session => session.Failed(SessionEnd.Refused));

        var result = RunAnalysis.Analyze(run);

        Assert.Equal(passed, Gate(result, "max_logon_p95").Passed);
        Assert.False(Gate(result, "all_ready_within").Passed);
        Assert.StartsWith($"Only {100 - failed} of 100 sessions became ready.", result.Answer);
    }

    private static Gates Timer(string name, TimerGate gate) =>
        new() { Timers = new Dictionary<string, TimerGate> { [name] = gate } };

    private static GateResult Gate(RunResult result, string name) => result.Gates.Single(gate => gate.Name == name);
}
