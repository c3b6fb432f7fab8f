using System.Collections.Immutable;
using Harness.Analysis.Dwells;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Steering;

/// <summary>
/// A dwell from the end of its baseline on. Each fast response raises the target and each slow one lowers it, so the
/// load hovers where half of them are slow.
/// </summary>
internal sealed record DwellStateMachine(DwellPlan Plan)
{
    private const double MoreLogonsShare = 0.1;

    /// <summary>The most by which the target can pass a number of sessions and still round to it.</summary>
    private const double UnderHalf = 0.49;

    private Logons Batch { get; init; }

    private bool HasStoppedLaunching { get; init; }

    private bool HasBegunHold { get; init; }

    /// <summary>Absent while sessions log on.</summary>
    private double? SteeringSinceMs { get; init; }

    private double NextAdjustMs { get; init; }

    private double Target { get; init; }

    /// <summary>The sessions whose last order was to work.</summary>
    private ImmutableHashSet<int> Working { get; init; } = [];

    private int ResponsesRead { get; init; }

    private DwellCourse Course { get; init; } = new();

    private bool MustRecord { get; init; }

    private RunEnd? End { get; init; }

    public static DwellStateMachine Start(DwellPlan plan, double nowMs) =>
        new(plan)
        {
            Batch = new Logons(nowMs, After: 0, UpTo: plan.FirstLogons),
            Target = plan.Guess,
            Working = [.. Enumerable.Range(1, plan.FirstWorking)],
        };

    public (TestCommand Command, DwellStateMachine Machine) Next(double nowMs, TestSnapshot snapshot)
    {
        if (MustRecord)
            return (new TestCommand.Record(Course), this with { MustRecord = false });
        if (End is { } end)
            return (new TestCommand.End(end), this);
        if (SteeringSinceMs is not { } sinceMs)
            return NextInLogons(nowMs, snapshot);
        if (nowMs < NextAdjustMs)
            return (new TestCommand.Wait(NextAdjustMs), this);
        return Steer(nowMs, nowMs - sinceMs, snapshot);
    }

    private static bool IsLoggedOn(Session session) => session is { ReadyMs: not null, End: null };

    private (TestCommand, DwellStateMachine) NextInLogons(double nowMs, TestSnapshot snapshot)
    {
        var launched = snapshot.Sessions.Count;
        if (HasStoppedLaunching || launched >= Batch.UpTo)
            return NextAfterLaunches(nowMs, snapshot);

        var dueMs = Batch.FromMs + ((launched - Batch.After) * Plan.BetweenLogonsMs);
        if (nowMs < dueMs)
            return (new TestCommand.Wait(dueMs), this);
        if (LogonFailures.KeepComing(snapshot.Sessions))
            return (this with { HasStoppedLaunching = true }).NextAfterLaunches(nowMs, snapshot);
        return (new TestCommand.Launch(dueMs) { StartsPaused = !Working.Contains(launched + 1) }, this);
    }

    private (TestCommand, DwellStateMachine) NextAfterLaunches(double nowMs, TestSnapshot snapshot)
    {
        if (snapshot.Sessions.Any(session => session is { ReadyMs: null, End: null }))
            return (new TestCommand.Wait(), this);
        if (snapshot.ThresholdMs is null)
        {
            var isOverdue = nowMs > Batch.FromMs + Plan.LogonsMs + Plan.LongestSettleMs;
            return (isOverdue ? new TestCommand.End(RunEnd.Completed) : new TestCommand.Wait(), this);
        }

        var steering = this with { SteeringSinceMs = nowMs, NextAdjustMs = nowMs, HasBegunHold = true };
        return HasBegunHold ? steering.Next(nowMs, snapshot) : (new TestCommand.Begin(Phase.Hold), steering);
    }

    private (TestCommand, DwellStateMachine) Steer(double nowMs, double steeredMs, TestSnapshot snapshot)
    {
        var loggedOn = snapshot.Sessions.Count(IsLoggedOn);
        var wanted = Math.Max(1, steeredMs > Plan.IgnoreMs ? Target + Movement(snapshot) : Target);
        var lacksSessions = DwellPlan.Round(wanted) > loggedOn;
        var canLogOnMore = !HasStoppedLaunching && snapshot.Sessions.Count < Plan.MostSessions;
        var isCapped = lacksSessions && !canLogOnMore;
        var target = new DwellTarget(nowMs, isCapped ? loggedOn + UnderHalf : wanted) { IsCapped = isCapped };

        var moved = this with
        {
            Target = target.Sessions,
            ResponsesRead = snapshot.Responses.Count,
            NextAdjustMs = nowMs + Plan.AdjustEveryMs,
            Course = Course with
            {
                Targets = [.. Course.Targets, target],
                ThresholdMs = snapshot.ThresholdMs ?? Course.ThresholdMs,
            },
            MustRecord = true,
        };
        var next =
            lacksSessions && canLogOnMore
                ? moved.WithMoreLogons(nowMs, snapshot.Sessions.Count, loggedOn)
                : moved.WithProgress(nowMs, steeredMs, snapshot.Sessions);
        return next.Adjust(nowMs, snapshot);
    }

    /// <summary>A session without its client draws nothing, so what it times says nothing about the host.</summary>
    private double Movement(TestSnapshot snapshot)
    {
        if ((snapshot.ThresholdMs ?? Course.ThresholdMs) is not { } thresholdMs)
            return 0;

        var loggedOn = snapshot.Sessions.Where(IsLoggedOn).Select(session => session.Number).ToHashSet();
        return snapshot
            .Responses.Skip(ResponsesRead)
            .Where(response => loggedOn.Contains(response.Session))
            .Sum(response => response.IsSlowerThan(thresholdMs) ? -Plan.Step : Plan.Step);
    }

    /// <summary>Logons are load too, so the settling and the count begin anew after them.</summary>
    private DwellStateMachine WithMoreLogons(double nowMs, int launched, int loggedOn)
    {
        var more = Math.Max((int)Math.Ceiling(MoreLogonsShare * loggedOn), DwellPlan.Round(Target) - loggedOn);
        return this with
        {
            Batch = new Logons(nowMs, After: launched, UpTo: Math.Min(launched + more, Plan.MostSessions)),
            SteeringSinceMs = null,
            Course = Course with { CountFromMs = null },
        };
    }

    private DwellStateMachine WithProgress(double nowMs, double steeredMs, IReadOnlyList<Session> sessions)
    {
        if (!sessions.Any(IsLoggedOn))
            return this with { End = RunEnd.Completed };
        if (Course.CountFromMs is { } fromMs)
            return nowMs < fromMs + Plan.CountMs ? this : WithCompleteCount(nowMs, sessions);
        if (steeredMs >= Plan.IgnoreMs + Plan.SettleMs && HasSettled(nowMs))
            return this with { Course = Course with { CountFromMs = nowMs } };
        return steeredMs < Plan.LongestSettleMs ? this : this with { End = RunEnd.Completed };
    }

    private bool HasSettled(double nowMs)
    {
        var before = Course.Targets.Last(target => target.AtMs <= nowMs - Plan.LookBackMs);
        return Math.Abs(Target - before.Sessions) <= Plan.Tolerance * before.Sessions;
    }

    private DwellStateMachine WithCompleteCount(double nowMs, IReadOnlyList<Session> sessions)
    {
        var course = Course with { CountToMs = nowMs };
        var isPoolEmpty = sessions.Count >= Plan.PoolSize || DesktopPool.TurnedAway(sessions, Plan.PoolSize).Count > 0;
        var end = course.IsCountCapped() && isPoolEmpty ? RunEnd.PoolExhausted : RunEnd.Completed;
        return this with { Course = course, End = end };
    }

    /// <summary>
    /// The oldest sessions that respond are to work, so a paused one takes the place of one that was lost.
    /// </summary>
    private (TestCommand, DwellStateMachine) Adjust(double nowMs, TestSnapshot snapshot)
    {
        var responsive = snapshot
            .Sessions.Where(session => IsLoggedOn(session) && !snapshot.Silent.Contains(session.Number))
            .Select(session => session.Number)
            .ToList();
        var wanted = DwellPlan.Round(Target);
        var resume = responsive.Take(wanted).Where(number => !Working.Contains(number)).ToList();
        var pause = responsive.Skip(wanted).Where(Working.Contains).Reverse().ToList();
        if (pause.Count + resume.Count == 0)
            return Next(nowMs, snapshot);
        return (new TestCommand.Adjust(pause, resume), this with { Working = Working.Except(pause).Union(resume) });
    }

    /// <summary>
    /// The launches that take the number of sessions from <paramref name="After"/> to <paramref name="UpTo"/>.
    /// </summary>
    private readonly record struct Logons(double FromMs, int After, int UpTo);
}
