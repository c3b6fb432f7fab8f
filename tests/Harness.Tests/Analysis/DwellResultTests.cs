using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

public sealed class DwellResultTests
{
    private static readonly Run Sound = new ScriptedDwell(guess: 40).Run();

    [Theory]
    [InlineData(40, 40)]
    [InlineData(40, 20)]
    [InlineData(40, 46)]
    [InlineData(4, 5)]
    [InlineData(4, 1)]
    [InlineData(1, 1)]
    public void A_sound_dwell_finds_the_knee_and_warns_of_nothing(int knee, double guess)
    {
        var result = new ScriptedDwell(guess) { Knee = _ => knee }.Analyze();

        Assert.Empty(Troubles(result));
        Assert.Equal(Limit.Response, result.Capacity.Limit);
        Assert.InRange(result.Capacity.Sessions!.Value, knee + 0.25, knee + 0.75);
        Assert.Equal(result.Capacity.Sessions, result.Dwell!.BlockMeans.Average());
        Assert.Equal(0.5, result.Dwell.SlowShare!.Value, 0.1);
    }

    [Fact]
    public void It_has_none_of_the_figures_that_only_a_ramp_or_a_hold_can_give()
    {
        var result = RunAnalysis.Analyze(Sound);

        Assert.Null(result.Onset.Sessions);
        Assert.Null(result.Vsimax.Sessions);
        Assert.Null(result.Hold);
        Assert.Null(result.AllReadyMs);
        Assert.Null(result.SaturatedAtMs);
        Assert.Null(result.Hosts[0].Capacity.Sessions);
    }

    [Fact]
    public void Its_own_interval_is_that_of_four_block_means()
    {
        var run = new ScriptedDwell(guess: 40) { Knee = sinceMs => sinceMs is > 15_000 and < 45_000 ? 43 : 40 }.Run();
        var result = RunAnalysis.Estimate(run);
        var blocks = result.Dwell!.BlockMeans;
        var deviation = Math.Sqrt(blocks.Sum(mean => Math.Pow(mean - blocks.Average(), 2)) / 3);

        Assert.InRange(deviation, 0.5, 2);
        Assert.Equal(3.182 * deviation / 2, (result.Capacity.High - result.Capacity.Sessions)!.Value, 0.001);
    }

    [Fact]
    public void A_paused_session_is_no_load_and_is_not_silent()
    {
        var result = RunAnalysis.Analyze(Sound);
        var beforeSteeringMs = Sound.Timeline!.HoldMs!.Value - 1;

        Assert.Equal(20, result.Activity!.Load.At(beforeSteeringMs));
        Assert.Equal(46 - 40, result.Activity.Paused.At(Sound.Timeline.HoldMs.Value));
        Assert.Equal((0, 0, 41), (result.Sessions.Silent, result.Sessions.Stuck, result.Sessions.PeakLoad));
    }

    [Fact]
    public void A_guess_that_is_far_too_high_is_rejected_and_gives_the_next_guess()
    {
        var result = new ScriptedDwell(guess: 54).Analyze();

        AssertRejected(result, "dwell-guess-too-high", "Only 40 of the 62 sessions");
        Assert.Equal(40.5, result.Dwell!.Mean!.Value, 0.1);
        Assert.Matches("dwell.guess set to 40.*memory.*test: ramp", result.Findings[0].Remedy);
    }

    [Theory]
    [InlineData(Metrics.MemoryBallooned, "ballooned memory: up to 900 MB on esx")]
    [InlineData(Metrics.MemorySwapped, "swapped memory: up to 900 MB on esx")]
    public void A_hypervisor_that_takes_memory_back_is_told_to_use_a_ramp(string metric, string words)
    {
        Run With(Func<double, double> mb) =>
            Sound with
            {
                Samples = [.. Samples("esx", MachineRole.PhysicalHost, metric, mb)],
            };
        var result = RunAnalysis.Analyze(With(ms => ms < 15_000 ? 0 : 900));

        AssertRejected(result, "dwell-paged", words);
        Assert.Contains("test: ramp", result.Findings[0].Remedy);
        Assert.True(RunAnalysis.Analyze(With(_ => 900)).Valid);
    }

    [Theory]
    [InlineData(97, 0, false)]
    [InlineData(91, 2000, false)]
    [InlineData(91, 50, true)]
    [InlineData(60, 2000, true)]
    public void A_session_host_pages_when_its_memory_is_short(double percent, double pages, bool isValid)
    {
        var run = Sound with
        {
            Samples =
            [
                .. Samples("host", MachineRole.SessionHost, Metrics.Memory, _ => percent),
                .. Samples("host", MachineRole.SessionHost, Metrics.MemoryPages, _ => pages),
            ],
        };

        Assert.Equal(isValid ? null : "dwell-paged", RunAnalysis.Analyze(run).Dwell!.Rejection);
    }

    [Fact]
    public void Too_few_sessions_give_a_lower_bound()
    {
        var result = new ScriptedDwell(guess: 30) { MostSessions = 36 }.Analyze();

        Assert.Equal(new Capacity(36, Reached: false), result.Capacity);
        Assert.Contains("36 sessions of ramp.sessions", Assert.Single(Troubles(result)).Message);
    }

    [Fact]
    public void So_does_a_pool_that_runs_out_but_not_one_that_is_just_enough()
    {
        var tooSmall = new ScriptedDwell(guess: 30) { PoolSize = 36 }.Analyze();
        var enough = new ScriptedDwell(guess: 40) { PoolSize = 42 }.Analyze();

        Assert.Equal(
            (36, false, RunEnd.PoolExhausted),
            (tooSmall.Capacity.Sessions, tooSmall.Capacity.Reached, tooSmall.End)
        );
        Assert.Equal("pool-exhausted", Assert.Single(Troubles(tooSmall)).Id);
        Assert.True(enough.Capacity.Reached);
        Assert.Empty(Troubles(enough));
    }

    [Fact]
    public void Logons_that_fail_now_and_then_are_made_up_for()
    {
        var result = new ScriptedDwell(guess: 40) { LogsOn = number => number % 4 != 0 }.Analyze();

        Assert.Equal(40.5, result.Capacity.Sessions!.Value, 0.1);
        Assert.Equal("logons-failed", Assert.Single(Troubles(result)).Id);
    }

    [Fact]
    public void Logons_that_keep_failing_stop_and_give_a_lower_bound()
    {
        var result = new ScriptedDwell(guess: 40) { LogsOn = number => number <= 30 }.Analyze();

        Assert.InRange(result.Run.Sessions.Count, 35, 38);
        Assert.Equal(new Capacity(30, Reached: false), result.Capacity);
        Assert.Equal(["not-reached", "logons-failed"], Troubles(result).Select(finding => finding.Id));
        Assert.Contains("others had failed", Troubles(result)[0].Message);
    }

    [Fact]
    public void Paused_sessions_take_the_place_of_those_that_disconnect_or_freeze()
    {
        var result = new ScriptedDwell(guess: 40)
        {
            IsDisconnected = (number, sinceMs) => number is 3 or 4 && sinceMs > 5000,
            IsFrozen = (number, sinceMs) => number == 5 && sinceMs > 10_000,
        }.Analyze();

        Assert.Equal(40.5, result.Capacity.Sessions!.Value, 0.2);
        Assert.Equal(46, result.Run.Sessions.Count);
        Assert.Equal([5], result.Activity!.QuietAtEnd);
        Assert.Equal(["stuck-sessions", "launcher-failed"], Troubles(result).Select(finding => finding.Id));
    }

    [Fact]
    public void A_frozen_session_that_the_steering_missed_is_still_no_load()
    {
        var result = new ScriptedDwell(guess: 40)
        {
            IsFrozen = (number, sinceMs) => number is 5 or 6 && sinceMs >= 0,
            TellsOfSilence = false,
        }.Analyze();

        Assert.InRange(result.Run.Timeline!.Dwell!.Targets[^1].Sessions, 42, 43);
        Assert.InRange(result.Capacity.Sessions!.Value, 40, 40.6);
    }

    [Fact]
    public void Silence_and_failing_steps_during_the_count_are_limits_and_make_the_figure_doubtful()
    {
        var silent = new ScriptedDwell(guess: 40)
        {
            IsFrozen = (number, sinceMs) => number <= 4 && sinceMs > 20_000,
        }.Analyze();
        var failing = new ScriptedDwell(guess: 40)
        {
            FailsStep = (number, sinceMs) => number <= 4 && sinceMs >= 0,
        }.Analyze();

        Assert.Equal((Limit.Silence, Limit.Failures), (silent.Capacity.Limit, failing.Capacity.Limit));
        Assert.All([silent, failing], result => Assert.InRange(result.Capacity.Sessions!.Value, 39, 40.6));
        Assert.All([silent, failing], result =>
            Assert.NotNull(Troubles(result).Single(finding => finding.Id == "dwell-other-limit").Doubt)
        );
    }

    [Fact]
    public void A_silence_among_the_logons_does_not_set_the_load_of_one_in_the_count()
    {
        var run = new ScriptedDwell(guess: 40)
        {
            IsFrozen = (number, sinceMs) => number <= 4 && sinceMs > 20_000,
        }.Run();
        static Session SilentEarly(Session session) =>
            session with
            {
                ProgressMs = [.. session.ProgressMs.Where(ms => ms is < 6000 or > 14_000)],
            };

        var result = RunAnalysis.Analyze(
            run with
            {
                Sessions = [.. run.Sessions.Take(2).Select(SilentEarly), .. run.Sessions.Skip(2)],
            }
        );

        Assert.Equal(Limit.Silence, result.Capacity.Limit);
        Assert.InRange(result.Capacity.Sessions!.Value, 39, 40.6);
    }

    [Fact]
    public void A_workload_that_fails_from_the_start_is_invalid() =>
        AssertRejected(
            new ScriptedDwell(guess: 40) { FailsStep = (number, _) => number % 4 == 0 }.Analyze(),
            "steps-failed",
            "'save'"
        );

    [Fact]
    public void It_ends_when_no_session_is_left() =>
        AssertRejected(
            new ScriptedDwell(guess: 40)
            {
                MostSessions = 46,
                IsDisconnected = (_, sinceMs) => sinceMs > 5000,
            }.Analyze(),
            "dwell-sessions-lost",
            "All 46 sessions failed or ended before the count was complete. The last was user1: its client ended."
        );

    [Fact]
    public void A_load_that_never_settles_ends_in_time()
    {
        var result = new ScriptedDwell(guess: 100) { Knee = _ => 5 }.Analyze();

        AssertRejected(result, "dwell-unsettled", "did not settle in 4 min");
        Assert.Equal(result.Run.Timeline!.HoldMs + 240_000, result.MeasuredUntilMs);
    }

    [Theory]
    [InlineData(35, "below")]
    [InlineData(45, "above")]
    public void A_step_that_is_too_small_does_not_return_the_guess_as_the_capacity(double guess, string side)
    {
        var settings = new ScriptedDwell(guess).Settings with { Step = 0.0001 };

        AssertRejected(
            new ScriptedDwell(guess) { Settings = settings }.Analyze(),
            "dwell-unsettled",
            $"was {side} the capacity"
        );
    }

    [Fact]
    public void Nor_does_a_count_with_hardly_a_response() =>
        AssertRejected(
            new ScriptedDwell(guess: 40) { Probes = (number, sinceMs) => number == 1 && sinceMs < 10_000 }.Analyze(),
            "dwell-too-few-responses",
            "only 10 responses"
        );

    [Theory]
    [InlineData(10_000, "before its count began")]
    [InlineData(100_000, "48 s into its count")]
    public void A_dwell_that_was_interrupted_has_no_capacity(double atMs, string words) =>
        AssertRejected(new ScriptedDwell(guess: 40) { InterruptAtMs = atMs }.Analyze(), "dwell-incomplete", words);

    [Fact]
    public void Without_a_threshold_it_ends_and_says_why() =>
        AssertRejected(
            new ScriptedDwell(guess: 10)
            {
                HasBaseline = false,
                ThresholdMs = null,
                Probes = (_, _) => false,
            }.Analyze(),
            "dwell-no-baseline",
            "No probe gave a time"
        );

    [Fact]
    public void A_baseline_from_among_the_logons_is_doubtful() =>
        Assert.Equal(
            "dwell-no-baseline",
            Assert.Single(Troubles(new ScriptedDwell(guess: 40) { HasBaseline = false }.Analyze())).Id
        );

    [Fact]
    public void It_cannot_be_read_with_another_threshold() =>
        AssertRejected(
            RunAnalysis.Analyze(Sound with { Setup = Sound.Setup.WithThreshold(1000) }),
            "dwell-other-threshold",
            "steered by a threshold of 1,500 ms"
        );

    [Fact]
    public void A_load_that_falls_all_through_the_count_is_doubtful()
    {
        var result = new ScriptedDwell(guess: 40) { Knee = sinceMs => 40 - (Math.Max(0, sinceMs) / 10_000) }.Analyze();
        var finding = Assert.Single(Troubles(result));

        Assert.Equal("dwell-drifted", finding.Id);
        Assert.Contains("fell", finding.Message);
        Assert.NotNull(finding.Doubt);
    }

    [Theory]
    [InlineData(0.1, false)]
    [InlineData(5, true)]
    public void Paused_sessions_are_left_out_of_what_a_user_costs_and_must_be_idle(double pausedPercent, bool warns)
    {
        SessionUsage UsageOf(int number, double atMs)
        {
            var pauses = Sound.Sessions[number - 1].Pauses;
            var hasPaused = pauses.Any(pause =>
                pause.FromMs < atMs && !(pause.ToMs <= atMs - SyntheticUsage.IntervalMs)
            );
            return new SessionUsage(number, hasPaused ? pausedPercent : 10, 300);
        }
        var result = RunAnalysis.Analyze(Sound.WithUsage(UsageOf));

        Assert.Equal((40, 10), (result.PerUser!.Sessions, result.PerUser.CpuPercent));
        Assert.Empty(result.Applications);
        Assert.Equal(warns ? ["dwell-busy-pauses"] : [], Troubles(result).Select(finding => finding.Id));
    }

    [Fact]
    public void Counters_are_gated_and_read_in_the_count()
    {
        var fromMs = Sound.Timeline!.Dwell!.CountFromMs;
        var gates = new Gates { Counters = new Dictionary<string, double> { [Metrics.Cpu] = 0.9 } };
        var result = RunAnalysis.Analyze(
            Sound with
            {
                Setup = Sound.Setup with { Gates = gates },
                Samples = [.. Samples("host", MachineRole.SessionHost, Metrics.Cpu, ms => ms < fromMs ? 100 : 80)],
            }
        );

        Assert.True(result.Passed);
        Assert.Equal(80, result.Hosts[0].Counters[0].AtCapacity);
    }

    private static IEnumerable<Sample> Samples(
        string machine,
        MachineRole role,
        string metric,
        Func<double, double> value
    ) =>
        from second in Enumerable.Range(0, (int)(Sound.Timeline!.EndMs / 1000))
        select new Sample(1000 * second, machine, role, metric, value(1000 * second));

    private static List<Finding> Troubles(RunResult result) =>
        [.. result.Findings.Where(finding => finding.Severity != Severity.Info)];

    private static void AssertRejected(RunResult result, string id, string words)
    {
        var error = Assert.Single(result.Findings, finding => finding.Severity == Severity.Error);
        Assert.Equal((id, id), (error.Id, result.Dwell!.Rejection));
        Assert.Contains(words, result.Dwell.RejectedBecause);
        Assert.Null(result.Capacity.Sessions);
    }
}
