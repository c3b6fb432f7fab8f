using Harness.Analysis.Dwells;
using Harness.Analysis.Runs;
using Harness.Protocol;

namespace Harness.Analysis.Steering;

/// <summary>
/// The course of a test: baseline, ramp, hold and end. It has no clock and does nothing itself, so a real run and the
/// model follow the same one.
/// </summary>
/// <param name="PoolSize">How many single-user desktops there are, if that is known.</param>
public sealed record TestMachine(TestKind Kind, Ramp Ramp, int? PoolSize = null)
{
    public static TestMachine For(RunSetup setup, Ramp ramp) =>
        new(setup.Test, ramp, setup.PoolSize)
        {
            DwellPlan = setup.Test == TestKind.Dwell ? new DwellPlan(setup, ramp) : null,
        };

    /// <summary>Only a ramp looks for the saturation point. The other kinds have a load to see through.</summary>
    public bool StopsEarly => Kind == TestKind.Ramp && Ramp.StopEarly;

    private DwellPlan? DwellPlan { get; init; }

    /// <summary>Takes over after the baseline.</summary>
    private DwellStateMachine? Dwell { get; init; }

    private double? RampMs { get; init; }

    private double? HoldMs { get; init; }

    private bool HasStoppedLaunching { get; init; }

    /// <returns>What to do now, and the machine to ask after that.</returns>
    public (TestCommand Command, TestMachine Machine) Next(double nowMs, TestSnapshot snapshot)
    {
        if (RampMs is not { } rampMs)
            return NextInBaseline(nowMs, snapshot);
        if (Dwell is not null)
        {
            var (command, dwell) = Dwell.Next(nowMs, snapshot);
            return (command, this with { Dwell = dwell });
        }
        if (StopsEarly && snapshot.IsPastSaturation)
            return (new TestCommand.End(RunEnd.Saturated), this);
        if (HoldMs is { } holdMs)
            return (NextInHold(nowMs, holdMs, snapshot.Sessions), this);
        return NextInRamp(nowMs, rampMs, snapshot.Sessions);
    }

    private (TestCommand, TestMachine) NextInBaseline(double nowMs, TestSnapshot snapshot)
    {
        if (snapshot.Sessions.Count == 0)
            return (new TestCommand.Launch(nowMs), this);
        if (!snapshot.IsBaselineDone)
            return (new TestCommand.Wait(), this);

        var dwell = DwellPlan is null ? null : DwellStateMachine.Start(DwellPlan, nowMs);
        return (new TestCommand.Begin(Phase.Ramp), this with { RampMs = nowMs, Dwell = dwell });
    }

    private (TestCommand, TestMachine) NextInRamp(double nowMs, double rampMs, IReadOnlyList<Session> sessions)
    {
        var mostSessions = Math.Min(Ramp.Sessions, PoolSize ?? int.MaxValue);
        if (HasStoppedLaunching || sessions.Count >= mostSessions)
            return NextAfterLaunches(nowMs, rampMs, sessions);

        // Each launch has its own place on the clock, so one that is late does not delay the next.
        var dueMs = rampMs + Ramp.Due(sessions.Count + 1).TotalMilliseconds;
        if (nowMs < dueMs)
            return (new TestCommand.Wait(dueMs), this);

        // In a storm, logons that fail are the result.
        if (Kind != TestKind.Storm && LogonFailures.KeepComing(sessions))
            return (this with { HasStoppedLaunching = true }).NextAfterLaunches(nowMs, rampMs, sessions);
        return (new TestCommand.Launch(dueMs), this);
    }

    private (TestCommand, TestMachine) NextAfterLaunches(double nowMs, double rampMs, IReadOnlyList<Session> sessions)
    {
        var rampEndMs = rampMs + Ramp.Over.TotalMilliseconds;
        if (sessions.Count == Ramp.Sessions && nowMs < rampEndMs)
            return (new TestCommand.Wait(rampEndMs), this);
        if (sessions.Any(session => session is { ReadyMs: null, End: null }))
            return (new TestCommand.Wait(), this);
        return (new TestCommand.Begin(Phase.Hold), this with { HoldMs = nowMs });
    }

    private TestCommand NextInHold(double nowMs, double holdMs, IReadOnlyList<Session> sessions)
    {
        var holdEndMs = holdMs + Ramp.Hold.TotalMilliseconds;
        if (nowMs < holdEndMs)
            return new TestCommand.Wait(holdEndMs);

        var lackedDesktops = sessions.Count == PoolSize && PoolSize < Ramp.Sessions;
        var ranOut = lackedDesktops || DesktopPool.TurnedAway(sessions, PoolSize).Count > 0;
        return new TestCommand.End(ranOut ? RunEnd.PoolExhausted : RunEnd.Completed);
    }
}
