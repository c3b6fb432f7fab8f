using CsCheck;
using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

public sealed class LimitTests
{
    private static readonly Run Strong = Synthetic.Ramp(knee: 1000);

    [Fact]
    public void A_clean_knee_gives_its_baseline_threshold_and_capacity()
    {
        var result = RunAnalysis.Analyze(Synthetic.Ramp());
        Assert.Equal((500, 1500, Limit.Response), (result.BaselineMs, result.ThresholdMs, result.Capacity.Limit));
        Assert.Equal(40.5, result.Capacity.Sessions!.Value, 0.05);
        Assert.Equal(
            "The capacity is 40 sessions: beyond that, most responses take over 1,500 ms, against 500 ms on the unloaded host.",
            result.Answer
        );
        Assert.Empty(result.Findings);
    }

    [Fact]
    public void The_baseline_phase_sets_the_baseline_without_its_warm_up()
    {
        Response[] alone =
        [
            new(2100, 1, 9000, Phase.WarmUp),
            new(2200, 1, 400, Phase.Baseline),
            new(2300, 1, 440, Phase.Baseline),
            new(2400, 1, 900, Phase.Baseline),
        ];
        Assert.Equal(440, RunAnalysis.Analyze(Strong with { Responses = [.. alone, .. Strong.Responses] }).BaselineMs);
    }

    [Theory]
    [InlineData(null, null, null, 0.5, 1000)]
    [InlineData(2000, null, null, 1, 2500)]
    [InlineData(null, 3.0, null, 1, 1500)]
    [InlineData(null, null, 700, 1, 700)]
    public void The_threshold_is_a_margin_a_factor_or_a_time(
        int? marginMs,
        double? factor,
        int? absoluteMs,
        double scale,
        double expected
    )
    {
        static TimeSpan? Time(int? ms) => ms is null ? null : TimeSpan.FromMilliseconds(ms.Value);
        var setup = new RunSetup
        {
            ProbeScale = scale,
            Limits = new Limits
            {
                Threshold = new Threshold
                {
                    Margin = Time(marginMs),
                    Factor = factor,
                    Absolute = Time(absoluteMs),
                },
            },
        };
        Assert.Equal(expected, RunAnalysis.Analyze(Strong with { Setup = setup }).ThresholdMs);
    }

    [Theory]
    [InlineData(Outcome.TimedOut)]
    [InlineData(Outcome.Failed)]
    public void A_probe_without_an_answer_is_slow_however_short(Outcome outcome)
    {
        var run = Synthetic.Ramp();
        run = run with
        {
            Responses =
            [
                .. run.Responses.Select(response =>
                    response.Ms > 500 ? response with { Ms = 1, Outcome = outcome } : response
                ),
            ],
        };
        Assert.Equal(40.5, RunAnalysis.Analyze(run).Capacity.Sessions!.Value, 0.05);
    }

    [Fact]
    public void Frozen_sessions_set_the_limit_where_they_froze()
    {
        var result = RunAnalysis.Analyze(Strong.With(number => number <= 3, session => session.FrozenAt(295_000)));
        Assert.Equal(new Capacity(30, true, Limit.Silence), result.Capacity);
        Assert.Equal((3, 47), (result.Sessions.Stuck, result.Sessions.PeakLoad));
    }

    [Fact]
    public void One_frozen_session_is_no_limit_but_leaves_the_load() =>
        Assert.Equal(
            new Capacity(49, false),
            RunAnalysis.Analyze(Strong.With(number => number == 2, session => session.FrozenAt(30_000))).Capacity
        );

    [Fact]
    public void A_session_that_comes_back_was_silent_and_is_not_stuck()
    {
        var result = RunAnalysis.Analyze(
            Strong.With(
                number => number == 1,
                session =>
                    session with
                    {
                        ProgressMs = [.. session.ProgressMs.Where(ms => ms is <= 100_000 or >= 200_000)],
                    }
            )
        );
        Assert.Equal((1, 0), (result.Sessions.Silent, result.Sessions.Stuck));
        Assert.Equal(
            (14, 1, 21),
            (result.Activity!.Load.At(150_000), result.Activity.Silent.At(150_000), result.Activity.Load.At(205_000))
        );
    }

    [Fact]
    public void Sessions_whose_client_died_are_not_held_against_the_host()
    {
        var result = RunAnalysis.Analyze(
            Strong.With(
                number => number is > 1 and <= 11,
                session => session.FrozenAt(190_000) with { End = SessionEnd.Disconnected, EndedMs = 200_000 }
            )
        );
        Assert.Equal(new Capacity(40, false), result.Capacity);
        Assert.Contains(result.Findings, finding => finding.Id == "launcher-failed");
    }

    [Fact]
    public void Sessions_whose_agent_crashed_leave_the_load_and_set_no_limit()
    {
        var run = Strong.With(
            number => number is > 1 and <= 11,
            session => session.FrozenAt(190_000) with { End = SessionEnd.AgentFailed, EndedMs = 200_000 }
        );

        var result = RunAnalysis.Analyze(run);

        Assert.Equal(new Capacity(40, false), result.Capacity);
        Assert.Contains(result.Findings, finding => finding.Id == "agent-failed");
    }

    [Fact]
    public void A_session_without_its_client_is_load_while_it_works_and_its_own_failures_do_not_count()
    {
        var run = Strong.With(
            number => number is > 1 and <= 11,
            session => session.FrozenAt(245_000) with { End = SessionEnd.Disconnected, EndedMs = 200_000 }
        );
        var failures = Enumerable
            .Range(0, 400)
            .Select(i => new StepTiming(
                199_000 + (100 * i),
                2 + (i % 10),
                EventKind.Timer,
                "type",
                2000,
                Outcome.TimedOut
            ));

        var result = RunAnalysis.Analyze(run with { Steps = [.. run.Steps, .. failures] });

        Assert.Equal((true, new Capacity(40, false)), (result.Valid, result.Capacity));
        Assert.Equal((25, 15), (result.Activity!.Load.At(244_000), result.Activity.Load.At(246_000)));
    }

    [Theory]
    [InlineData(SessionEnd.TimedOut, 5000, Limit.Logon, "logons-overloaded")]
    [InlineData(SessionEnd.Refused, 5000, Limit.Logon, "logons-overloaded")]
    [InlineData(SessionEnd.Refused, 0, null, "logons-failed")]
    [InlineData(SessionEnd.LauncherFailed, 5000, null, "launcher-failed")]
    [InlineData(SessionEnd.Rejected, 5000, null, "accounts-rejected")]
    public void Failed_logons_are_a_limit_only_when_the_host_slowed_down_first(
        SessionEnd end,
        double slowerByMs,
        Limit? limit,
        string finding
    )
    {
        var result = RunAnalysis.Analyze(
            Strong
                .With(number => number > 30, session => session with { ReadyMs = session.ReadyMs + slowerByMs })
                .With(number => number > 35, session => session.Failed(end))
        );
        Assert.Equal(new Capacity(35, limit is not null, limit), result.Capacity);
        Assert.Contains(result.Findings, found => found.Id == finding);
    }

    [Fact]
    public void One_step_that_always_fails_makes_the_run_invalid_although_it_is_rare()
    {
        var broken = Enumerable
            .Range(1, 6)
            .Select(i => new StepTiming(i * 50_000, 1, EventKind.Timer, "print", 1, Outcome.Failed, "no printer"));
        var result = RunAnalysis.Analyze(Strong with { Steps = [.. Strong.Steps, .. broken] });
        Assert.Equal((false, null, null), (result.Valid, result.Capacity.Sessions, result.Vsimax.Sessions));
        Assert.Contains("'print': no printer", result.Answer);
    }

    [Fact]
    public void The_VSImax_style_figure_follows_its_rule_and_its_settings()
    {
        // At 41 sessions the window is 21: without one response at each end, 9 of 19 are slow, and the index is 1,684 ms.
        var run = Synthetic.Ramp();
        var figure = RunAnalysis.Analyze(run).Vsimax;
        Assert.Equal(
            (40, true, 40, 500, 1500),
            (figure.Sessions, figure.Reached, figure.Lasting, figure.BaselineMs, figure.ThresholdMs)
        );
        Assert.Equal(
            41,
            RunAnalysis
                .Analyze(
                    run with
                    {
                        Setup = new RunSetup { VsiMax = new VsiMaxRule { Margin = TimeSpan.FromMilliseconds(1200) } },
                    }
                )
                .Vsimax.Sessions
        );
    }

    [Fact]
    public void The_trimmed_mean_is_that_of_the_sorted_middle_with_ties_and_timeouts_too() =>
        Gen.Select(
                Gen.Int[1, 12].Select(n => n == 12 ? double.PositiveInfinity : 100.5 * n).Array[7, 40],
                Gen.Int[1, 3]
            )
            .Check(each =>
                Assert.Equal(
                    each.Item1.Order().Skip(each.Item2).SkipLast(each.Item2).Average(),
                    VsiMax.TrimmedMean([.. each.Item1], each.Item2),
                    1e-6
                )
            );

    [Fact]
    public void The_logistic_fit_agrees_with_SciPy()
    {
        // scipy.optimize.minimize on the same likelihood, with the same ridge.
        var slow = "000100101101111";
        Assert.Equal(
            -0.079249,
            Logistic.Midpoint(slow.Select((mark, i) => new LoadTally((i - 7) / 7.0, 1, mark - '0')))!.Value,
            1e-5
        );
    }

    [Fact]
    public void Any_responses_give_a_capacity_among_their_loads_whatever_their_order()
    {
        static Capacity Of(IEnumerable<Response> responses) =>
            RunAnalysis.Analyze(new Run { Name = "", Responses = [.. responses] }).Capacity;
        var response = Gen.Select(Gen.Int[1, 60], Gen.Double[100, 4000], (load, ms) =>
            new Response(ms, 1, ms, Load: load)
        );
        var withCapacity = 0;

        foreach (var responses in response.Array[1, 200].Draw(200))
        {
            var capacity = Of(responses);
            Assert.Equal(capacity, Of(responses.Reverse()));
            if (capacity.Sessions is not { } sessions)
                continue;
            withCapacity++;
            var loads = responses.Select(each => (double)each.Load!).ToList();
            Assert.InRange(sessions, loads.Min(), loads.Max());
            Assert.InRange(sessions, capacity.Low ?? sessions, capacity.High ?? sessions);
        }

        Assert.InRange(withCapacity, 190, 200);
    }
}
