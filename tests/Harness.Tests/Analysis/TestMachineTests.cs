using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

public sealed class TestMachineTests
{
    private static readonly Ramp Twenty = new()
    {
        Sessions = 20,
        Over = TimeSpan.FromSeconds(200),
        Hold = TimeSpan.FromSeconds(60),
    };

    [Fact]
    public void A_test_launches_evenly_after_its_baseline_and_then_holds()
    {
        var course = Follow(new TestMachine(TestKind.Ramp, Twenty));

        Assert.Equal([0, 15_000, 25_000], course.Sessions.Take(3).Select(session => session.LaunchedMs));
        Assert.Equal([(Phase.Ramp, 5000), (Phase.Hold, 205_000)], course.Phases);
        Assert.Equal((20, RunEnd.Completed, 265_000), (course.Sessions.Count, course.End, course.EndMs));
    }

    [Theory]
    [InlineData(TestKind.Ramp, 12, RunEnd.Saturated)]
    [InlineData(TestKind.Steady, 20, RunEnd.Completed)]
    [InlineData(TestKind.Storm, 20, RunEnd.Completed)]
    public void Only_a_ramp_stops_past_saturation(TestKind kind, int launched, RunEnd end)
    {
        var course = Follow(new TestMachine(kind, Twenty), saturatedFrom: 12);
        Assert.Equal((launched, end), (course.Sessions.Count, course.End));
    }

    [Theory]
    [InlineData(TestKind.Ramp, 8)]
    [InlineData(TestKind.Steady, 8)]
    [InlineData(TestKind.Storm, 20)]
    public void Only_a_storm_goes_on_launching_when_logons_keep_failing(TestKind kind, int launched)
    {
        var course = Follow(new TestMachine(kind, Twenty), admitted: 3, refusal: SessionEnd.TimedOut);
        Assert.Equal((launched, RunEnd.Completed), (course.Sessions.Count, course.End));
    }

    [Theory]
    [InlineData(12, 20, SessionEnd.BrokerRefused, 12, RunEnd.PoolExhausted)]
    [InlineData(20, 20, SessionEnd.BrokerRefused, 20, RunEnd.Completed)]
    [InlineData(20, 11, SessionEnd.Refused, 16, RunEnd.PoolExhausted)]
    [InlineData(null, 11, SessionEnd.BrokerRefused, 16, RunEnd.PoolExhausted)]
    [InlineData(null, 11, SessionEnd.Refused, 16, RunEnd.Completed)]
    [InlineData(20, 11, SessionEnd.TimedOut, 16, RunEnd.Completed)]
    public void A_pool_that_runs_out_is_an_end_of_its_own(
        int? poolSize,
        int admitted,
        SessionEnd refusal,
        int launched,
        RunEnd end
    )
    {
        var course = Follow(new TestMachine(TestKind.Ramp, Twenty, poolSize), admitted: admitted, refusal: refusal);
        Assert.Equal((launched, end), (course.Sessions.Count, course.End));
    }

    [Fact]
    public void A_late_controller_keeps_each_launch_at_its_planned_time()
    {
        var first = new Session(1, "user", "", 0, 0) { ReadyMs = 1 };
        var snapshot = new TestSnapshot([first], IsBaselineDone: true, IsPastSaturation: false);
        var (_, inRamp) = new TestMachine(TestKind.Ramp, Twenty).Next(1000, snapshot);

        Assert.Equal(new TestCommand.Wait(11_000), inRamp.Next(2000, snapshot).Command);
        Assert.Equal(new TestCommand.Launch(11_000), inRamp.Next(50_000, snapshot).Command);
    }

    /// <summary>Each logon ends at once, on a machine of its own, and the baseline takes 5 s.</summary>
    private static Course Follow(
        TestMachine machine,
        int saturatedFrom = int.MaxValue,
        int admitted = int.MaxValue,
        SessionEnd? refusal = null
    )
    {
        List<Session> sessions = [];
        List<(Phase, double)> phases = [];
        var nowMs = 0.0;
        while (true)
        {
            var snapshot = new TestSnapshot(sessions, nowMs >= 5000, sessions.Count >= saturatedFrom);
            (var command, machine) = machine.Next(nowMs, snapshot);
            switch (command)
            {
                case TestCommand.Launch launch:
                    var session = new Session(sessions.Count + 1, "user", "", launch.DueMs, nowMs);
                    sessions.Add(
                        sessions.Count < admitted
                            ? session with
                            {
                                ReadyMs = nowMs,
                                Host = $"vm{session.Number}",
                            }
                            : session with
                            {
                                End = refusal,
                            }
                    );
                    break;
                case TestCommand.Wait wait:
                    nowMs = wait.UntilMs ?? nowMs + 1000;
                    break;
                case TestCommand.Begin begin:
                    phases.Add((begin.Phase, nowMs));
                    break;
                case TestCommand.End end:
                    return new Course(sessions, phases, end.How, nowMs);
            }
        }
    }

    private sealed record Course(List<Session> Sessions, List<(Phase, double)> Phases, RunEnd End, double EndMs);
}
