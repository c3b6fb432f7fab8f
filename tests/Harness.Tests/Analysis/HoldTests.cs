using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using static Harness.Tests.Analysis.SyntheticHold;

namespace Harness.Tests.Analysis;

public sealed class HoldTests
{
    private const double SlowMs = 2500;
    private const double FastMs = 800;

    [Fact]
    public void A_sound_steady_test_is_held_and_advises_nothing()
    {
        var result = RunAnalysis.Analyze(new SyntheticHold(40, Hours: 2).Make());

        Assert.Equal(
            "The load of 40 sessions was held for 2 h: 0% of the responses took over 1,700 ms, and the limit is 10%.",
            result.Answer
        );
        Assert.True(result.Held);
        Assert.Equal("PASSED 1 gate.", result.GateVerdict);
        Assert.Empty(result.Findings);
    }

    [Theory]
    [InlineData(30, 8, 3.25, 0.45, "3 h 15 min", 32)]
    [InlineData(60, 2, 0.5, 0.2, "30 min", 8)]
    [InlineData(50, 0.5, 0.25, 0.6, "15 min", 4)]
    public void A_hold_that_turns_slow_is_not_held_from_that_window_on(
        int sessions,
        double hours,
        double fromHour,
        double slowShare,
        string from,
        int windows
    )
    {
        var random = new Random(1);
        var hold = new SyntheticHold(sessions, hours)
        {
            ResponseMs = ms => ms >= fromHour * HourMs && random.NextDouble() < slowShare ? SlowMs : FastMs,
        };

        var result = RunAnalysis.Analyze(hold.Make());

        Assert.Contains($"was not held from {from} on", result.Answer);
        Assert.Equal(windows, result.Hold!.Windows.Count);
        Assert.Equal((false, false), (result.Held, result.Passed));
    }

    [Theory]
    [InlineData(null, null)]
    [InlineData(0.1, false)]
    [InlineData(0.5, true)]
    public void A_ramps_slow_hold_fails_only_through_a_gate(double? maxSlowShare, bool? passed)
    {
        var random = new Random(2);
        var hold = new SyntheticHold(30, Hours: 8, TestKind.Ramp)
        {
            ResponseMs = ms => ms >= 0 && random.NextDouble() < 0.45 ? SlowMs : FastMs,
            Gates = new() { MaxSlowShare = maxSlowShare },
        };

        var result = RunAnalysis.Analyze(hold.Make());

        Assert.Equal(passed, result.Passed);
        Assert.Equal(passed ?? false, result.Held);
        Assert.Equal(
            passed != true,
            result.Answer.Contains("provisional, because the load of 30 sessions was not held from the start")
        );
    }

    [Theory]
    [InlineData(0.02, "held")]
    [InlineData(0.3, "not held")]
    public void A_hold_without_times_is_judged_as_a_whole(double slowShare, string verdict)
    {
        var baseline = Enumerable.Range(0, 15).Select(row => new Response(row, 1, 700, Phase.Baseline) { Load = 1 });
        // The slow responses come last, as in a file that was sorted by them.
        var hold = Enumerable
            .Range(0, 400)
            .Select(row => new Response(15 + row, 1, row < 400 * (1 - slowShare) ? FastMs : SlowMs, Phase.Hold)
            {
                Load = 50,
            });
        var run = new Run
        {
            Name = "no times",
            HasTimes = false,
            Responses = [.. baseline, .. hold],
        };

        Assert.Equal(verdict, HoldWords.Verdict(RunAnalysis.Analyze(run).Hold!));
    }

    [Fact]
    public void A_host_that_had_not_settled_makes_the_capacity_provisional()
    {
        var run = Synthetic.Ramp() with { Notes = [Finding.Warning("not-settled", "It was busy.", "Wait.")] };
        Assert.Contains("provisional, because a host was still busy", RunAnalysis.Analyze(run).Answer);
    }

    [Fact]
    public void A_ramp_without_a_hold_has_no_verdict_on_one() =>
        Assert.Null(RunAnalysis.Analyze(Synthetic.Ramp()).Held);

    [Theory]
    [InlineData(0.5, true)]
    [InlineData(5, false)]
    public void One_short_stall_is_forgiven_and_an_outage_is_not(double minutes, bool held)
    {
        var hold = new SyntheticHold(100, Hours: 1)
        {
            ResponseMs = ms => ms >= 20 * MinuteMs && ms < (20 + minutes) * MinuteMs ? SlowMs : FastMs,
        };
        Assert.Equal(held, RunAnalysis.Analyze(hold.Make()).Held);
    }

    [Fact]
    public void At_most_one_in_a_hundred_sound_holds_is_not_held()
    {
        static bool? Held(int seed)
        {
            var random = new Random(seed);
            // Right at the limit, which is the worst that a sound hold can be.
            var hold = new SyntheticHold(10, Hours: 1)
            {
                ResponseMs = _ => random.NextDouble() < 0.1 ? SlowMs : FastMs,
            };
            return RunAnalysis.Analyze(hold.Make()).Held;
        }

        Assert.InRange(Enumerable.Range(0, 300).Count(seed => Held(seed) == true), 297, 300);
    }

    [Theory]
    [InlineData(1, true, "At the lowest, 39 of the sessions worked")]
    [InlineData(8, false, "not held from 45 min on: in the next 15 min, only 32 of them worked")]
    public void Fast_responses_do_not_make_up_for_sessions_that_froze(int frozen, bool held, string words)
    {
        var run = new SyntheticHold(40, Hours: 2)
            .Make()
            .With(number => number <= frozen, session => session.FrozenAt(HoldMs + (50 * MinuteMs)));

        var result = RunAnalysis.Analyze(run);

        Assert.Equal((held, held), (result.Held, result.Passed));
        Assert.Contains(words, result.Answer);
    }

    [Fact]
    public void A_load_that_never_logged_on_was_not_held()
    {
        var run = new SyntheticHold(40, Hours: 1)
            .Make()
            .With(number => number > 30, session => session.Failed(SessionEnd.BrokerRefused));
        Assert.StartsWith("The load of 40 sessions was not held from the start", RunAnalysis.Analyze(run).Answer);
    }

    [Fact]
    public void Steps_that_begin_to_fail_end_the_hold_and_leave_the_run_valid()
    {
        var result = RunAnalysis.Analyze(new SyntheticHold(20, Hours: 2) { SaveFails = ms => ms >= HourMs }.Make());

        Assert.True(result.Valid);
        Assert.Equal(HoldFault.FailedSteps, result.Hold!.Windows[^1].Fault);
        Assert.Contains("not held from 1 h on: in the next 15 min, 300 of 1,500 steps failed", result.Answer);
    }

    [Theory]
    [InlineData(RunEnd.Interrupted)]
    [InlineData(RunEnd.Unfinished)]
    public void A_hold_that_was_cut_short_proves_nothing(RunEnd end)
    {
        var run = new SyntheticHold(20, Hours: 1).Make();

        var result = RunAnalysis.Analyze(run with { Timeline = run.Timeline! with { End = end } });

        Assert.Equal((null, false), (result.Held, result.Passed));
        Assert.Contains("was not proven: the hold was cut short after 1 h", result.Answer);
    }

    [Fact]
    public void A_hold_with_few_responses_says_that_it_is_weak() =>
        Assert.Contains("hold-unclear", Ids(RunAnalysis.Analyze(new SyntheticHold(2, Hours: 0.1).Make())));

    [Theory]
    [InlineData(TestKind.Steady, 500, false)]
    [InlineData(TestKind.Steady, 2000, true)]
    [InlineData(TestKind.Ramp, 900, true)]
    public void A_timer_that_slows_alone_is_a_finding(TestKind test, double laterMs, bool isFound)
    {
        var hold = new SyntheticHold(20, Hours: 2, test) { SaveMs = ms => ms >= HourMs ? laterMs : 300 };

        var result = RunAnalysis.Analyze(hold.Make());

        Assert.Equal(
            isFound,
            result.Findings.Any(finding =>
                finding.Id == "timer-slowed"
                && finding.Message.StartsWith("'save' took 300 ms at first", StringComparison.Ordinal)
            )
        );
    }

    [Fact]
    public void A_timer_that_slows_with_the_probe_is_no_finding()
    {
        var hold = new SyntheticHold(20, Hours: 2)
        {
            SaveMs = ms => ms >= HourMs ? 900 : 300,
            ResponseMs = ms => ms >= HourMs ? 1600 : FastMs,
        };
        Assert.DoesNotContain("timer-slowed", Ids(RunAnalysis.Analyze(hold.Make())));
    }

    [Fact]
    public void A_timer_that_fails_is_a_finding_with_its_reason()
    {
        var random = new Random(3);
        var hold = new SyntheticHold(20, Hours: 2) { SaveFails = ms => ms >= HourMs && random.NextDouble() < 0.1 };

        var result = RunAnalysis.Analyze(hold.Make());

        Assert.True(result.Held);
        Assert.Contains(
            "from 1 h to 1 h 15 min into the hold: the share is full",
            result.Findings.Single(finding => finding.Id == "timer-failed").Message
        );
    }

    [Theory]
    [InlineData(4, 1, 3)]
    [InlineData(30, 1, 29)]
    public void A_load_at_which_a_session_froze_was_not_carried(int sessions, int frozen, int carried)
    {
        var hold = new SyntheticHold(sessions, Hours: 0.5, TestKind.Ramp) { Gates = new() { MinCapacity = sessions } };

        var result = RunAnalysis.Analyze(
            hold.Make().With(number => number <= frozen, session => session.FrozenAt(HoldMs))
        );

        Assert.Equal((carried, false, false), (result.Capacity.Sessions, result.Capacity.Reached, result.Passed));
    }

    [Theory]
    [InlineData(2500, "2.5 s")]
    [InlineData(45_000, "45 s")]
    [InlineData(59_900, "1 min")]
    [InlineData(150_000, "2 min 30 s")]
    [InlineData(3_599_900, "1 h")]
    [InlineData(11_700_000, "3 h 15 min")]
    public void Times_read_as_on_a_clock(double ms, string words) => Assert.Equal(words, Elapsed.Spell(ms));

    private static IEnumerable<string> Ids(RunResult result) => result.Findings.Select(finding => finding.Id);
}
