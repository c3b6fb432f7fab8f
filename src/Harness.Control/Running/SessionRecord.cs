using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>
/// One session's stages and end, stored and logged as they come. The first end is final: a late agent does not undo a
/// logon that timed out.
/// </summary>
internal sealed class SessionRecord(Session launched, RunWriter store, RunClock clock)
{
    private readonly object _gate = new();
    private double? _endedMs;

    public Session State { get; private set; } = launched;

    /// <summary>It has ended, though its cause may still be sought.</summary>
    public bool IsOver => _endedMs is not null;

    /// <summary>
    /// Notes that a launcher has taken the session. The logon is timed from here, so a wait for a launcher shows as
    /// that launcher's lag, and not as a slow host.
    /// </summary>
    public void Taken(string launcher, double atMs) =>
        Advance($"launched by {launcher}", session =>
            session with
            {
                Launcher = launcher,
                LaunchedMs = BeforeCheckIn(session, atMs),
            }
        );

    public void Connected(double atMs) =>
        Advance("its client connected", session => session with { ConnectedMs = BeforeCheckIn(session, atMs) });

    public void CheckedIn(string host, double atMs) =>
        Advance($"its agent checked in from {host}", session =>
            session with
            {
                Host = host,
                StartedMs = Math.Max(atMs, session.ConnectedMs ?? session.LaunchedMs),
            }
        );

    public void Ready(double atMs) =>
        Advance("ready", session =>
            session with
            {
                ReadyMs = session.ReadyMs ?? Math.Max(atMs, session.StartedMs ?? atMs),
            }
        );

    /// <summary>For steering only: a stored run has its pauses from the events.</summary>
    public void PausedOrResumed(AgentEvent happened)
    {
        lock (_gate)
            State = State with { Pauses = State.Pauses.After(happened) };
    }

    /// <summary>
    /// Sets the time of the end now, so that the search for its cause does not count as time of the session.
    /// <see cref="Conclude"/> must follow.
    /// </summary>
    /// <returns>False when it had ended already.</returns>
    public bool Stop(double? atMs = null)
    {
        var endedMs = atMs ?? clock.NowMs;
        lock (_gate)
        {
            if (IsOver)
                return false;

            _endedMs = endedMs;
            return true;
        }
    }

    public void Conclude(SessionEnd end, string? detail)
    {
        lock (_gate)
        {
            if (State.End is not null)
                return;

            _endedMs ??= clock.NowMs;
            State = State with { End = end, Detail = detail is null ? null : Secrets.Hide(detail), EndedMs = _endedMs };
            store.Save(State);
        }

        if (end == SessionEnd.LoggedOff)
            Logs.Controller.Info(Line("logged off"));
        else
            Logs.Controller.Warn(Line($"ended as {Say.Word(end)}: {detail ?? "the run was over"}"));
    }

    public void End(SessionEnd end, string? detail, double? atMs = null)
    {
        var wasOpen = Stop(atMs);
        if (wasOpen)
            Conclude(end, detail);
    }

    public void End(Cause cause, double? atMs = null) => End(cause.End, cause.Detail, atMs);

    public string Line(string news) => $"Session {State.Number} ({State.User}): {news}";

    private static double BeforeCheckIn(Session session, double atMs) =>
        Math.Clamp(atMs, session.LaunchedMs, session.StartedMs ?? double.MaxValue);

    private void Advance(string news, Func<Session, Session> change)
    {
        lock (_gate)
        {
            if (IsOver)
                return;

            State = change(State);
            store.Save(State);
        }

        Logs.Controller.Info(Line(news));
    }
}
