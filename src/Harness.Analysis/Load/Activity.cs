using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Load;

/// <summary>
/// Which sessions worked, and when. A frozen session stops loading the host, so it leaves the load from its last
/// progress on, and not only from when that was noticed.
/// </summary>
public sealed class Activity
{
    private const double Open = double.PositiveInfinity;

    /// <summary>
    /// A silent session counts as stuck once it has been silent for this many times <c>limits.silent_after</c>.
    /// </summary>
    private const int SilencesUntilStuck = 2;

    internal Activity(IReadOnlyList<Session> sessions, Timeline timeline, TimeSpan silentAfter)
    {
        var periods = sessions
            .SelectMany(session => PeriodsOf(session, timeline, silentAfter.TotalMilliseconds))
            .SelectMany(SplitAtPauses)
            .ToLookup(period => period.State);
        CountOverTime Count(State state) => new(periods[state].Select(period => (period.From, period.To)));
        Load = Count(State.Active);
        Paused = Count(State.Paused);
        Silent = Count(State.Silent);
        Stuck = Count(State.Stuck);
        Launched = new(sessions.Select(session => (session.LaunchedMs, Open)));
        Failed = new(
            sessions
                .Where(session => session.FailedToLogOn)
                .Select(session => (session.EndedMs ?? session.LaunchedMs, Open))
        );
        StuckSessions = [.. periods[State.Stuck].Select(period => period.Session)];
        SilentSessions = periods[State.Silent]
            .Select(period => period.Session)
            .Distinct()
            .Except(StuckSessions)
            .Count();
        QuietAtEnd = periods[State.Silent]
            .Concat(periods[State.Stuck])
            .Where(period => period.To == Open)
            .Select(period => period.Session.Number)
            .ToHashSet();
    }

    private enum State
    {
        Active,
        Paused,
        Silent,
        Stuck,
    }

    public CountOverTime Launched { get; }

    public CountOverTime Load { get; }

    /// <summary>Logged on and responsive, but told not to work.</summary>
    public CountOverTime Paused { get; }

    public CountOverTime Silent { get; }

    public CountOverTime Stuck { get; }

    public CountOverTime Failed { get; }

    /// <summary>The numbers of the sessions that are silent or stuck at the last moment that is known.</summary>
    public IReadOnlySet<int> QuietAtEnd { get; }

    internal IReadOnlyList<Session> StuckSessions { get; }

    /// <summary>Sessions that fell silent at some time, and are not stuck.</summary>
    internal int SilentSessions { get; }

    private static IEnumerable<Period> SplitAtPauses(Period period)
    {
        var from = period.From;
        foreach (var pause in period.State == State.Active ? period.Session.Pauses : [])
        {
            var pausedFrom = Math.Max(from, pause.FromMs);
            var pausedTo = Math.Min(period.To, pause.ToMs ?? Open);
            if (pausedFrom >= pausedTo)
                continue;

            yield return period with
            {
                From = from,
                To = pausedFrom,
            };
            yield return new Period(period.Session, State.Paused, pausedFrom, pausedTo);
            from = pausedTo;
        }

        yield return period with
        {
            From = from,
        };
    }

    private static IEnumerable<Period> PeriodsOf(Session session, Timeline timeline, double silentAfterMs)
    {
        if (session.ReadyMs is not { } activeFrom || session.FailedToLogOn)
            yield break;

        var hasLeft = session.End is SessionEnd.LoggedOff or SessionEnd.Disconnected or SessionEnd.AgentFailed;
        var left = hasLeft ? session.EndedMs : null;
        var last = activeFrom;
        var progressTimes = session.ProgressMs.AsEnumerable();
        if (left is { } end)
            progressTimes = progressTimes.TakeWhile(ms => ms <= end).Append(end);

        foreach (var progress in progressTimes)
        {
            if (progress - last > silentAfterMs)
            {
                yield return new Period(session, State.Active, activeFrom, last);
                yield return new Period(session, State.Silent, last, progress);
                activeFrom = progress;
            }

            last = Math.Max(last, progress);
        }

        // Without its client it is still load while it works, but its silence is not the host's.
        if (session.End == SessionEnd.Disconnected && session.ProgressMs is [.., var latest] && latest > left)
            left = latest;

        if (left is { } leftMs)
        {
            yield return new Period(session, State.Active, activeFrom, leftMs);
            yield break;
        }

        var lastState = StateAtEnd(session, quietForMs: timeline.EndMs - last, silentAfterMs);
        if (lastState == State.Active)
        {
            yield return new Period(session, State.Active, activeFrom, Open);
            yield break;
        }

        yield return new Period(session, State.Active, activeFrom, last);
        yield return new Period(session, lastState, last, Open);
    }

    private static State StateAtEnd(Session session, double quietForMs, double silentAfterMs)
    {
        var wasGivenUp = session.End is SessionEnd.Lost or SessionEnd.Abandoned;
        if (wasGivenUp || quietForMs > SilencesUntilStuck * silentAfterMs)
            return State.Stuck;
        return quietForMs > silentAfterMs ? State.Silent : State.Active;
    }

    private readonly record struct Period(Session Session, State State, double From, double To);
}
