using Harness.Analysis;
using Harness.Analysis.Live;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Protocol.Messages;

namespace Harness.Control.Live;

/// <summary>What one session did last, for the live page. It keeps no events, so it does not grow.</summary>
internal sealed class SessionActivity
{
    /// <summary>One late request does not make an agent silent.</summary>
    private const int MissedHeartbeats = 3;

    private const double LeastSilenceMs = 3000;

    private readonly object _gate = new();
    private double? _heardMs;
    private double? _progressMs;
    private string? _step;
    private TimedError? _error;
    private int _failedSteps;

    /// <summary>After this long without a word, an agent or a monitor is not answering.</summary>
    public static double SilenceMs(TimeSpan every) =>
        Math.Max(LeastSilenceMs, MissedHeartbeats * every.TotalMilliseconds);

    public void Heard(double nowMs)
    {
        lock (_gate)
            _heardMs = nowMs;
    }

    public void Add(AgentEvent happened)
    {
        if (happened.Kind is EventKind.Counter or EventKind.Fact or EventKind.LogEvent or EventKind.GroupTimer)
            return;

        var isStep = happened.Kind is EventKind.Step or EventKind.Timer;
        var isTimed = isStep || happened.Kind == EventKind.ProbePart;
        lock (_gate)
        {
            if (isStep)
                _step = happened.Name;
            if (happened.Outcome == Outcome.Ok)
            {
                var endedMs = isTimed ? happened.AtMs + happened.Value : happened.AtMs;
                _progressMs = Math.Max(_progressMs ?? 0, endedMs);
            }
            else if (isTimed)
            {
                _failedSteps++;
                var why = happened.Detail ?? Say.Word(happened.Outcome);
                _error = new TimedError($"{happened.Name}: {why}", happened.AtMs + happened.Value);
            }
        }
    }

    public SessionNow Describe(Session session, double nowMs, Scenario scenario)
    {
        lock (_gate)
        {
            var state = StateOf(session, nowMs, scenario);
            var error = session is { End: not (null or SessionEnd.LoggedOff), EndedMs: { } endedMs }
                ? new TimedError(session.Detail ?? Say.Word(session.End.Value), endedMs)
                : _error;
            return new SessionNow(session.Number, session.User, session.Host, state, _step)
            {
                FailedSteps = _failedSteps,
                LastError = error?.Text,
                LastErrorAtMs = error?.AtMs,
            };
        }
    }

    private SessionState StateOf(Session session, double nowMs, Scenario scenario)
    {
        if (session.End is { } end)
            return StateAfter(end, session);
        if (session.ReadyMs is not { } readyMs)
            return SessionState.LoggingOn;

        var silentAfterMs = scenario.Limits.SilentAfter.TotalMilliseconds;
        var quietMs = nowMs - Math.Max(readyMs, _progressMs ?? 0);
        if (quietMs > 2 * silentAfterMs)
            return SessionState.Stuck;
        if (nowMs - _heardMs > SilenceMs(scenario.Controller.Heartbeat))
            return SessionState.NotAnswering;
        if (quietMs > silentAfterMs)
            return SessionState.Silent;
        return session.Pauses is [.., { ToMs: null }] ? SessionState.Paused : SessionState.Working;
    }

    private static SessionState StateAfter(SessionEnd end, Session session) =>
        end switch
        {
            SessionEnd.LoggedOff or SessionEnd.Cancelled => SessionState.LoggedOff,
            SessionEnd.Lost or SessionEnd.Abandoned => SessionState.Stuck,
            _ => session.FailedToLogOn ? SessionState.Failed : SessionState.Dropped,
        };

    private sealed record TimedError(string Text, double AtMs);
}
