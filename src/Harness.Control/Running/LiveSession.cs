using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Running;

/// <summary>One session from launch to logoff. It joins what its client and its agent say, and keeps each stage's deadline.</summary>
internal sealed class LiveSession(Session launched, RunParts run)
{
    private readonly object _gate = new();
    private readonly TaskCompletionSource _checkedIn = Signal(),
        _shellAnswered = Signal(),
        _ready = Signal(),
        _loggedOff = Signal(),
        _outlivedClient = Signal(),
        _givenUp = Signal();

    private double _clientExitMs = double.PositiveInfinity;
    private double _lastHeardMs = double.PositiveInfinity;
    private TimeSpan? _shellLimit;
    private volatile bool _askedToLeave;

    public Session State { get; private set; } = launched;

    public int Number => State.Number;

    public bool MustLeave => _askedToLeave || State.End is not null;

    public bool IsLoggingOn => State is { ReadyMs: null, End: null };

    public BaselineProbes Baseline { get; } = new();

    public void AskToLeave() => _askedToLeave = true;

    /// <summary>An agent that has not spoken for so long will not log off, and the drain need not wait for it.</summary>
    public void GiveUpIfStuck()
    {
        // One lost request keeps a sound agent quiet until it stops waiting for the answer.
        var lostRequest = Wire.AnswerLimit + run.Scenario.Controller.Heartbeat;
        var limitMs = Math.Max(run.Scenario.Limits.SilentAfter.TotalMilliseconds, lostRequest.TotalMilliseconds);
        if (run.Clock.NowMs - _lastHeardMs > limitMs)
            _givenUp.TrySetResult();
    }

    /// <param name="shellLimit">How long its agent was told to wait for the shell, if at all.</param>
    public void CheckedIn(string host, TimeSpan? shellLimit = null)
    {
        _shellLimit = shellLimit;
        Update(session => session with { Host = host, StartedMs = run.Clock.NowMs });
        _checkedIn.TrySetResult();
    }

    /// <summary>Its agent cannot do the scenario, and so gets no work.</summary>
    public void Refuse(string why) => End(SessionEnd.AgentUnfit, why);

    public void Reported(long first, IReadOnlyList<AgentEvent> events, double sentMs)
    {
        _lastHeardMs = run.Clock.NowMs;
        if (sentMs > _clientExitMs)
            _outlivedClient.TrySetResult();
        for (var i = 0; i < events.Count; i++)
        {
            var at = events[i].AtMs;
            switch (events[i].Kind)
            {
                case EventKind.Ready:
                    Update(session =>
                        session with
                        {
                            ReadyMs = session.ReadyMs ?? Math.Max(at, session.StartedMs ?? at),
                        }
                    );
                    _ready.TrySetResult();
                    break;
                case EventKind.Timer
                    when _shellLimit is not null && !_shellAnswered.Task.IsCompleted && events[i].Name == Shell.Timer:
                    if (events[i].Outcome != Outcome.Ok)
                        End(
                            events[i].Outcome == Outcome.TimedOut ? SessionEnd.TimedOut : SessionEnd.AgentUnfit,
                            events[i].Detail
                        );
                    _shellAnswered.TrySetResult();
                    break;
                case EventKind.BaselineResponse:
                    Baseline.Add(first + i, events[i]);
                    break;
                case EventKind.LogoffFailed:
                    NoteLeftover(events[i].Detail ?? "its logoff failed");
                    break;
                case EventKind.LoggedOff:
                    End(SessionEnd.LoggedOff, null);
                    _loggedOff.TrySetResult();
                    break;
            }
        }
    }

    /// <param name="giveUp">The time for logging off is over.</param>
    /// <returns>Also a task that ends when the session and its client have.</returns>
    public static (LiveSession Session, Task Life) Launch(
        Account account,
        int number,
        double dueMs,
        RunParts run,
        CancellationToken giveUp
    )
    {
        var session = new LiveSession(new Session(number, account.Name, "", dueMs, run.Clock.NowMs), run);
        run.Desk.Expect(account, session);
        return (session, session.RunAsync(account, giveUp));
    }

    private async Task RunAsync(Account account, CancellationToken giveUp)
    {
        var log = new ClientLog(Number, run.Store);
        try
        {
            var client = run.Launcher.Open(
                new SessionOrder(account, Number, measured =>
                    log.Add(measured with { AtMs = run.Clock.NowMs - measured.AtMs })
                )
                {
                    Taken = Taken,
                }
            );
            _ = NoteConnectedAsync(client);
            if (await LogOnAsync(client, giveUp))
                await AttendAsync(client, giveUp);
            if (
                _loggedOff.Task.IsCompleted
                && client.EndsWithSession
                && !await run.Clock.WaitAsync(client.Exited, run.Scenario.Timeouts.Logoff, giveUp)
            )
            {
                NoteLeftover("its agent ended, but the session stayed open");
            }

            if (await client.CloseAsync(run.Scenario.Timeouts.Logoff) is { } problem)
                NoteLeftover(problem);
        }
        catch (RunFailedException error)
        {
            End(SessionEnd.LauncherFailed, error.Message);
        }
    }

    private static TaskCompletionSource Signal() => new(TaskCreationOptions.RunContinuationsAsynchronously);

    /// <summary>The logon is timed from here, so a wait for a launcher shows as that launcher's lag, and not as a slow host.</summary>
    private void Taken(string launcher, double agoMs) =>
        Update(session =>
            session with
            {
                Launcher = launcher,
                LaunchedMs = Math.Clamp(
                    run.Clock.NowMs - agoMs,
                    session.LaunchedMs,
                    session.StartedMs ?? double.MaxValue
                ),
            }
        );

    private async Task NoteConnectedAsync(Client client)
    {
        await client.Started.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        if (client.Connected is not { } connected)
            return;
        await connected;
        var atMs = run.Clock.NowMs - client.ConnectedAgoMs;
        Update(session =>
            session with
            {
                ConnectedMs = Math.Clamp(atMs, session.LaunchedMs, session.StartedMs ?? double.MaxValue),
            }
        );
    }

    private async Task<bool> LogOnAsync(Client client, CancellationToken giveUp)
    {
        async Task<bool> Stage(Task reached, TimeSpan limit, string missed, string key)
        {
            await run.Clock.WaitAsync(Task.WhenAny(reached, client.Exited, _loggedOff.Task), limit, giveUp);
            if (reached.IsCompleted)
                return true;
            if (client.Exited.IsCompleted)
            {
                Fail(client.Exited.Result);
            }
            else if (giveUp.IsCancellationRequested)
            {
                End(SessionEnd.Cancelled, null);
            }
            else if (
                (client.Excuse() ?? (_checkedIn.Task.IsCompleted ? null : run.Desk.TakeStray(State.LaunchedMs))) is
                { } excuse
            )
            {
                Fail(excuse);
            }
            else
            {
                End(SessionEnd.TimedOut, $"{missed} within {Say.Time(limit.TotalMilliseconds)} (timeouts.{key})");
            }

            return false;
        }

        var timeouts = run.Scenario.Timeouts;
        await run.Clock.WaitAsync(
            Task.WhenAny(client.Started, client.Exited, _checkedIn.Task),
            Timeout.InfiniteTimeSpan,
            giveUp
        );
        if (
            client.Connected is { } connected
            && !await Stage(
                Task.WhenAny(connected, _checkedIn.Task),
                timeouts.Connect,
                "the client did not connect",
                "connect"
            )
        )
        {
            return false;
        }

        var untilCheckIn = timeouts.SessionStart + (client.Connected is null ? timeouts.Connect : default);
        if (!await Stage(_checkedIn.Task, untilCheckIn, "no agent checked in", "session_start"))
            return false;
        // The agent keeps this limit itself, and is given time to say what it saw.
        if (
            _shellLimit + timeouts.WorkloadReady is { } untilShell
            && !await Stage(_shellAnswered.Task, untilShell, "the shell did not respond", "shell")
        )
            return false;
        return await Stage(_ready.Task, timeouts.WorkloadReady, "the workload was not ready", "workload_ready");
    }

    private async Task AttendAsync(Client client, CancellationToken giveUp)
    {
        await run.Clock.WaitAsync(
            Task.WhenAny(_loggedOff.Task, client.Exited, _givenUp.Task),
            Timeout.InfiniteTimeSpan,
            giveUp
        );
        if (_loggedOff.Task.IsCompleted)
            return;
        var exit =
            client.Exited.IsCompleted ? client.Exited.Result
            : client.Excuse() is { Meaning: SessionEnd.Disconnected } excuse ? excuse
            : null;
        if (exit is null)
        {
            var why = _givenUp.Task.IsCompleted
                ? "its agent stopped answering"
                : "it did not confirm its logoff in time";
            End(SessionEnd.Abandoned, why);
            return;
        }

        // Whether the agent speaks again tells a dead client, which is not the host's fault, from a dead session.
        _clientExitMs = Math.Max(State.ReadyMs ?? 0, run.Clock.NowMs - exit.AgoMs);
        if (exit.Meaning != SessionEnd.Disconnected)
        {
            await run.Clock.WaitAsync(
                Task.WhenAny(_outlivedClient.Task, _loggedOff.Task),
                3 * run.Scenario.Controller.Heartbeat,
                giveUp
            );
        }

        End(
            exit.Meaning == SessionEnd.Disconnected || _outlivedClient.Task.IsCompleted
                ? SessionEnd.Disconnected
                : SessionEnd.Lost,
            exit.Detail,
            _clientExitMs
        );
        if (State.End == SessionEnd.Disconnected)
            await run.Clock.WaitAsync(_loggedOff.Task, run.Scenario.Timeouts.Logoff, giveUp);
    }

    private void NoteLeftover(string why) =>
        run.Store.Note(
            Finding.Warning(
                "logoff-unconfirmed",
                $"The session of {State.User}, and perhaps others, may still be on the host: {why.TrimEnd('.')}.",
                "Log leftover sessions off before the next run, or its logons will only reconnect to them."
            )
        );

    private void Fail(ClientExit exit) =>
        End(exit.Meaning == SessionEnd.Disconnected ? SessionEnd.LauncherFailed : exit.Meaning, exit.Detail);

    private void End(SessionEnd end, string? detail, double? atMs = null) =>
        Update(session => session with { End = end, Detail = detail, EndedMs = atMs ?? run.Clock.NowMs });

    /// <summary>The first end is final: a late agent does not undo a logon that timed out.</summary>
    private void Update(Func<Session, Session> change)
    {
        lock (_gate)
        {
            if (State.End is null)
                run.Store.Save(State = change(State));
        }
    }
}
