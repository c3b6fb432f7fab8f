using CsCheck;
using Harness.Analysis.Dwells;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Protocol;

namespace Harness.Tests.Analysis;

public sealed class DwellMachineTests
{
    [Theory]
    [InlineData(106, 120, 120, 0.2, 0.02)]
    [InlineData(300, 120, 120, 0.2, 0.02)]
    [InlineData(200, 30, 120, 0.05, 0.02)]
    [InlineData(8, 2, 10, 0.1, 0.078)]
    [InlineData(2, 120, 120, 0.5, 0.125)]
    public void The_step_and_the_tolerance_suit_the_probe_rate_and_the_host(
        double guess,
        int everyS,
        int settleS,
        double step,
        double tolerance
    )
    {
        var plan = Plan(new DwellSettings { Guess = guess, Settle = TimeSpan.FromSeconds(settleS) }, everyS);

        Assert.Equal(step, plan.Step, 3);
        Assert.Equal(tolerance, plan.Tolerance, 3);
    }

    [Fact]
    public void Keys_override_the_step_and_the_tolerance()
    {
        var plan = Plan(
            new DwellSettings
            {
                Guess = 8,
                Step = 0.01,
                Tolerance = 0.3,
            },
            everyS: 2
        );

        Assert.Equal((0.01, 0.3), (plan.Step, plan.Tolerance));
    }

    [Fact]
    public void It_logs_on_more_than_the_guess_evenly_and_half_of_the_guess_works_meanwhile()
    {
        var dwell = new ScriptedDwell(guess: 40);
        var timeline = dwell.Run().Timeline!;
        var launches = dwell.Commands.Select(each => each.Command).OfType<TestCommand.Launch>().ToList();
        var first = dwell.Commands.First(each => each.Command is TestCommand.Adjust);

        Assert.Equal(
            Enumerable.Range(1, 46).Select(number => number > 20),
            launches.Select(launch => launch.StartsPaused)
        );
        Assert.Equal(timeline.RampMs!.Value + (20_000.0 * 45 / 46), launches[^1].DueMs, 6);
        Assert.Equal(timeline.HoldMs, first.AtMs);
        Assert.Equal(Enumerable.Range(21, 20), ((TestCommand.Adjust)first.Command).Resume);
        Assert.Equal(timeline.HoldMs + 30_000, timeline.Dwell!.CountFromMs);
        Assert.Equal(timeline.HoldMs + 90_000, timeline.Dwell.CountToMs);
        Assert.Equal(timeline.DrainMs, timeline.Dwell.CountToMs);
    }

    [Fact]
    public void The_newest_session_pauses_first()
    {
        var dwell = new ScriptedDwell(guess: 44);
        dwell.Run();
        var paused = dwell
            .Commands.Select(each => each.Command)
            .OfType<TestCommand.Adjust>()
            .SelectMany(adjust => adjust.Pause);

        Assert.Equal([44, 43, 42, 41], paused.Take(4));
    }

    [Fact]
    public void A_host_that_gets_faster_gets_more_logons_and_a_new_count()
    {
        var dwell = new ScriptedDwell(guess: 40) { Knee = sinceMs => sinceMs < 10_000 ? 40 : 48 };
        var result = dwell.Analyze();

        Assert.Equal(51, result.Dwell!.LoggedOn);
        Assert.Equal(result.Run.Sessions[^1].ReadyMs + 30_000, result.Dwell.CountFromMs);
        Assert.Equal(48.5, result.Capacity.Sessions!.Value, 0.1);
        Assert.Single(dwell.Commands, each => each.Command is TestCommand.Begin { Phase: Phase.Hold });
    }

    [Fact]
    public void A_freeze_of_the_whole_host_logs_nobody_on()
    {
        var run = new ScriptedDwell(guess: 40) { IsFrozen = (_, sinceMs) => sinceMs is > 5000 and < 20_000 }.Run();

        Assert.Equal(46, run.Sessions.Count);
    }

    [Fact]
    public void Whatever_goes_wrong_it_ends_and_never_claims_more_than_the_host_carries()
    {
        var everyNth = Gen.Int[2, 30];
        var cases = Gen.Select(Gen.Int[1, 40], Gen.Int[1, 40], Gen.Int[1, 50], everyNth, everyNth, everyNth);
        var valid = 0;

        foreach (var (guess, knee, most, failing, leaving, freezing) in cases.Draw(60))
        {
            var result = new ScriptedDwell(guess)
            {
                Knee = _ => knee,
                MostSessions = most,
                LogsOn = number => number % failing != 0,
                IsDisconnected = (number, sinceMs) => number % leaving == 0 && sinceMs > 1000 * number,
                IsFrozen = (number, sinceMs) => number % freezing == 0 && sinceMs > 500 * number,
            }.Analyze();

            Assert.InRange(result.Run.Sessions.Count, 1, most);
            Assert.Equal(result.Valid, result.Capacity.Sessions is not null);
            var carried = Math.Min(knee + 1, result.Activity!.Load.Peak);
            Assert.InRange(result.Capacity.Sessions ?? 0, 0, carried + 1e-9);
            if (result.Valid)
                valid++;
        }

        Assert.InRange(valid, 30, 60);
    }

    private static DwellPlan Plan(DwellSettings settings, int everyS) =>
        new(new RunSetup { Dwell = settings, ProbeEvery = TimeSpan.FromSeconds(everyS) }, new Ramp { Sessions = 1000 });
}
