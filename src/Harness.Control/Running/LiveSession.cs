using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Explaining;
using Harness.Control.Ingest;
using Harness.Control.Live;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Running;

/// <summary>One session from launch to logoff. It joins what its client and its agent say, and keeps each stage's deadline.</summary>
internal sealed class LiveSession(Session launched, RunParts run)
{
    /// <summary>A launcher keeps deadlines of its own for starting a client. This much beyond them, it has hung.</summary>
    private static readonly TimeSpan StartMargin = TimeSpan.FromMinutes(5);

    private static readonly TimeSpan CloseMargin = TimeSpan.FromSeconds(30);

    private readonly SessionRecord _record = new(launched, run.Store, run.Clock);
    private readonly object _eventGate = new();
    private readonly FailureExplainer _explainer = new(run);
    private readonly TaskCompletionSource _checkedIn = Signal();
    private readonly TaskCompletionSource _shellAnswered = Signal();
    private readonly TaskCompletionSource _ready = Signal();
    private readonly TaskCompletionSource _loggedOff = Signal();
    private readonly TaskCompletionSource _crashed = Signal();
    private readonly TaskCompletionSource _outlivedClient = Signal();
    private readonly TaskCompletionSource _givenUp = Signal();

    private double _clientExitMs = double.PositiveInfinity;
    private double _lastHeardMs = double.PositiveInfinity;
    private TimeSpan? _shellLimit;
    private string? _orphanOn;
    private volatile bool _askedToLeave;
    private volatile bool _mustPause;
    private long _nextEvent;

    public Session State => _record.State;

    public int Number => State.Number;

    public bool MustLeave => _askedToLeave || _record.IsOver;

    /// <summary>Its agent is told with each receipt.</summary>
    public bool MustPause
    {
        get => _mustPause;
        set => _mustPause = value;
    }

    public bool IsLoggingOn => State is { ReadyMs: null, End: null };

    public BaselineProbes Baseline { get; } = new();

    public SessionActivity Activity { get; } = new();

    /// <summary>One lost request keeps a sound agent quiet until it stops waiting for the answer.</summary>
    private TimeSpan QuietLimit =>
        new[] { run.Scenario.Limits.SilentAfter, Wire.AnswerLimit + run.Scenario.Controller.Heartbeat }.Max();

    private bool IsQuiet => run.Clock.NowMs - _lastHeardMs > QuietLimit.TotalMilliseconds;

    /// <param name="giveUp">The time for logging off is over.</param>
    /// <returns>Also a task that ends when the session and its client have. After a fault of ours, it then throws that.</returns>
    public static (LiveSession Session, Task Life) Launch(
        Account account,
        int number,
        double dueMs,
        RunParts run,
        CancellationToken giveUp,
        bool startsPaused = false
    )
    {
        var launched = new Session(number, account.Name, "", dueMs, run.Clock.NowMs);
        var session = new LiveSession(launched, run) { MustPause = startsPaused };
        run.Agents.Expect(account, session);
        return (session, session.RunAsync(account, giveUp));
    }

    public void AskToLeave() => _askedToLeave = true;

    /// <summary>An agent that has not spoken for so long will not log off, and the drain need not wait for it.</summary>
    public void GiveUpIfStuck()
    {
        if (IsQuiet)
            _givenUp.TrySetResult();
    }

    /// <param name="atMs">When the request came, which may be well before it is this session's turn.</param>
    /// <param name="shellLimit">How long its agent was told to wait for the shell, if at all.</param>
    public void CheckedIn(string host, double atMs, TimeSpan? shellLimit = null)
    {
        _shellLimit = shellLimit;
        _record.CheckedIn(host, atMs);
        _checkedIn.TrySetResult();
    }

    /// <summary>Its agent cannot do the scenario, and so gets no work.</summary>
    public void Refuse(string why) => _record.End(SessionEnd.AgentUnfit, why);

    public void Reported(long first, IReadOnlyList<AgentEvent> events, double sentMs)
    {
        _lastHeardMs = run.Clock.NowMs;
        Activity.Heard(_lastHeardMs);
        if (sentMs > _clientExitMs)
            _outlivedClient.TrySetResult();
        lock (_eventGate)
        {
            // A batch comes again when its receipt was lost.
            var known = (int)Math.Clamp(_nextEvent - first, 0, events.Count);
            foreach (var happened in events.Skip(known))
                Follow(happened);
            _nextEvent = Math.Max(_nextEvent, first + events.Count);
        }
    }

    private static TaskCompletionSource Signal() => new(TaskCreationOptions.RunContinuationsAsynchronously);

    private static Cause CauseOf(ClientExit exit) =>
        new(exit.Meaning == SessionEnd.Disconnected ? SessionEnd.LauncherFailed : exit.Meaning, exit.Detail);

    private void Follow(AgentEvent happened)
    {
        Activity.Add(happened);
        run.Recent.Add(happened, _lastHeardMs);
        switch (happened.Kind)
        {
            case EventKind.Ready:
                _record.Ready(happened.AtMs);
                _ready.TrySetResult();
                break;
            case EventKind.Timer
                when _shellLimit is not null && !_shellAnswered.Task.IsCompleted && happened.Name == Shell.Timer:
                if (happened.Outcome != Outcome.Ok)
                    _record.End(
                        happened.Outcome == Outcome.TimedOut ? SessionEnd.TimedOut : SessionEnd.AgentUnfit,
                        happened.Detail
                    );
                _shellAnswered.TrySetResult();
                break;
            case EventKind.BaselineResponse:
                Baseline.Add(happened);
                break;
            case EventKind.Response when run.Scenario.Test == TestKind.Dwell && !_record.IsOver:
                run.Responses.Add(Number, happened);
                break;
            case EventKind.Paused or EventKind.Resumed:
                _record.PausedOrResumed(happened);
                break;
            case EventKind.AgentFailed:
                NoteCrash(happened);
                break;
            case EventKind.LogoffFailed:
                NoteLeftover(happened.Detail ?? "its logoff failed");
                break;
            case EventKind.LoggedOff:
                _record.End(SessionEnd.LoggedOff, null);
                _loggedOff.TrySetResult();
                break;
        }
    }

    private void NoteCrash(AgentEvent crash)
    {
        Logs.Agents.Warn($"{State.User} on {State.Host}: crashed with {crash.Detail}");
        // Without memory anything may crash, and that is the host's limit.
        if (run.Agents.Monitors.Describe(State.Host ?? "", State.LaunchedMs) is { IsShortOfMemory: true })
            return;
        var end = State.ReadyMs is null ? SessionEnd.Blocked : SessionEnd.AgentFailed;
        _record.End(AgentFaults.Crash(end, State.Host, crash.Detail ?? "an error"));
        _crashed.TrySetResult();
    }

    private async Task RunAsync(Account account, CancellationToken giveUp)
    {
        Client? client = null;
        try
        {
            client = run.Launcher.Open(OrderFor(account));
            await FollowAsync(client, giveUp);
        }
        catch (RunFailedException error)
        {
            EndByOurFault(error.Message);
        }
        catch (Exception error)
        {
            EndByOurFault($"the controller failed while it followed this session ({error.Message})");
            throw;
        }
        finally
        {
            if (client is not null)
                await CloseAsync(client);
        }
    }

    private SessionOrder OrderFor(Account account)
    {
        var log = new ClientLog(Number, run.Store);
        return new SessionOrder(account, Number, measured =>
            log.Add(measured with { AtMs = run.Clock.NowMs - measured.AtMs })
        )
        {
            Taken = (launcher, agoMs) => _record.Taken(launcher, run.Clock.NowMs - agoMs),
            KeepsScreen = run.Agents.Purpose == LogonPurpose.Check,
        };
    }

    private void EndByOurFault(string detail) =>
        _record.Conclude(State.ReadyMs is null ? SessionEnd.LauncherFailed : SessionEnd.Disconnected, detail);

    /// <summary>The news that the client connected comes at its own time: from a remote launcher, even after the agent.</summary>
    private async Task FollowAsync(Client client, CancellationToken giveUp)
    {
        var over = Signal();
        var noting = NoteConnectedAsync(client, over.Task);
        try
        {
            await LiveAsync(client, giveUp);
        }
        finally
        {
            over.SetResult();
            await noting;
        }
    }

    private async Task LiveAsync(Client client, CancellationToken giveUp)
    {
        var failure = await LogOnAsync(client, giveUp);
        if (failure is null)
        {
            client.NoteLoggedOn();
            await AttendAsync(client, giveUp);
        }
        else
        {
            await FailLogonAsync(failure, client, giveUp);
        }

        if (_orphanOn is { } host && await _explainer.LogOffAsync(State, host, giveUp) is { } why)
            NoteLeftover(why);
        if (!_loggedOff.Task.IsCompleted)
            return;
        client.NoteLoggedOff();
        if (client.EndsWithSession && !await run.Clock.WaitAsync(client.Exited, run.Scenario.Timeouts.Logoff, giveUp))
            NoteLeftover("its agent ended, but the session stayed open");
    }

    private async Task CloseAsync(Client client)
    {
        var limit = run.Scenario.Timeouts.Logoff;
        try
        {
            var closing = client.CloseAsync(limit);
            var hasClosed = await run.Clock.WaitAsync(closing, (2 * limit) + CloseMargin, CancellationToken.None);
            var problem = hasClosed ? await closing : "its client did not close";
            if (problem is not null)
                NoteLeftover(problem);
        }
        catch (RunFailedException error)
        {
            NoteLeftover(error.Message);
        }
    }

    /// <returns>Null when the workload is ready.</returns>
    private async Task<Cause?> LogOnAsync(Client client, CancellationToken giveUp)
    {
        async Task<Cause?> StageAsync(Task reached, TimeSpan limit, string missed, string key)
        {
            await run.Clock.WaitAsync(
                Task.WhenAny(reached, client.Exited, _loggedOff.Task, _crashed.Task),
                limit,
                giveUp
            );
            if (reached.IsCompleted)
                return null;
            var timeout = new Cause(
                SessionEnd.TimedOut,
                $"{missed} within {Say.Time(limit.TotalMilliseconds)} (timeouts.{key})"
            );
            return await WhyMissedAsync(client, timeout, giveUp);
        }

        var timeouts = run.Scenario.Timeouts;
        if (await StartAsync(client, giveUp) is { } notStarted)
            return notStarted;
        if (client.Connected is { } connected)
        {
            var notConnected = await StageAsync(
                Task.WhenAny(connected, _checkedIn.Task),
                timeouts.Connect,
                "the client did not connect",
                "connect"
            );
            if (connected.IsFaulted)
                await connected;
            if (notConnected is not null)
                return notConnected;
        }

        var untilCheckIn = timeouts.SessionStart + (client.Connected is null ? timeouts.Connect : default);
        var failure = await StageAsync(_checkedIn.Task, untilCheckIn, "no agent checked in", "session_start");
        // The agent keeps this limit itself, and is given time to say what it saw.
        if (failure is null && _shellLimit + timeouts.WorkloadReady is { } untilShell)
            failure = await StageAsync(_shellAnswered.Task, untilShell, "the shell did not respond", "shell");
        return failure
            ?? await StageAsync(_ready.Task, timeouts.WorkloadReady, "the workload was not ready", "workload_ready");
    }

    private async Task<Cause?> StartAsync(Client client, CancellationToken giveUp)
    {
        var scenario = run.Scenario;
        var limit =
            StartMargin
            + (10 * scenario.Timeouts.Connect)
            + (scenario.Target.BrokerWait ?? default)
            + (scenario.Launchers?.Patience ?? default);
        var hasStarted = await run.Clock.WaitAsync(
            Task.WhenAny(client.Started, client.Exited, _checkedIn.Task),
            limit,
            giveUp
        );
        if (hasStarted)
            return null;
        var timeout = new Cause(
            SessionEnd.LauncherFailed,
            $"the launcher did not start a client within {Say.Time(limit.TotalMilliseconds)}"
        );
        return await WhyMissedAsync(client, timeout, giveUp);
    }

    private async Task NoteConnectedAsync(Client client, Task over)
    {
        await Task.WhenAny(client.Started, over);
        if (client.Connected is not { } connected)
            return;
        await Task.WhenAny(connected, over);
        if (connected.IsCompletedSuccessfully)
            _record.Connected(run.Clock.NowMs - client.ConnectedAgoMs);
    }

    private async Task<Cause> WhyMissedAsync(Client client, Cause timeout, CancellationToken giveUp)
    {
        if (client.Exited.IsCompleted)
            return CauseOf(await client.Exited);
        if (giveUp.IsCancellationRequested)
            return new Cause(SessionEnd.Cancelled, "the run ended during its logon");
        var excuse = client.Excuse();
        if (excuse is null && !_checkedIn.Task.IsCompleted)
            excuse = run.Agents.TakeStray(State.LaunchedMs);
        return excuse is null ? timeout : CauseOf(excuse);
    }

    private async Task FailLogonAsync(Cause seen, Client client, CancellationToken giveUp)
    {
        var clientLeft = seen.End == SessionEnd.LauncherFailed && client.Connected is { IsCompleted: true };
        var mayHaveReachedHost = clientLeft || seen.End is SessionEnd.TimedOut or SessionEnd.Refused;
        if (!mayHaveReachedHost)
        {
            _record.End(seen);
            return;
        }
        if (!_record.Stop())
            return;

        var explaining = _explainer.ExplainAsync(State, seen, giveUp);
        // Once the agent has checked in, its setup may have typed a secret into a field that shows it.
        var mayShowSecret =
            State.StartedMs is not null && run.Scenario.Workloads.Any(workload => workload.Secrets is not null);
        var saving = mayShowSecret ? Task.FromResult<string?>(null) : _explainer.SaveScreenAsync(State, client);
        await Task.WhenAll(explaining, saving);
        var cause = await explaining;
        var cameLate = State.StartedMs is null && _checkedIn.Task.IsCompleted;
        if (cameLate)
            cause = seen.And(
                "its agent checked in just after that",
                seen.End == SessionEnd.TimedOut ? CauseRemedies.SlowHost : CauseRemedies.Client
            );
        if (await saving is { } picture)
            cause = cause with { Text = $"{cause.Text.TrimEnd('.')} (see {picture})" };
        Conclude(cause);
    }

    private async Task AttendAsync(Client client, CancellationToken giveUp)
    {
        await WatchAsync(Task.WhenAny(_loggedOff.Task, _crashed.Task, client.Exited, _givenUp.Task), giveUp);
        if (_record.IsOver)
            return;
        if (await FindExitAsync(client) is not { } exit)
        {
            var why = _givenUp.Task.IsCompleted
                ? "its agent stopped answering"
                : "it did not confirm its logoff in time";
            await LoseAsync(new Cause(SessionEnd.Abandoned, why), run.Clock.NowMs, giveUp);
            return;
        }

        // Whether the agent speaks again tells a dead client, which is not the host's fault, from a dead session.
        _clientExitMs = Math.Max(State.ReadyMs ?? 0, run.Clock.NowMs - exit.AgoMs);
        if (exit.Meaning != SessionEnd.Disconnected)
            await run.Clock.WaitAsync(
                Task.WhenAny(_outlivedClient.Task, _loggedOff.Task),
                3 * run.Scenario.Controller.Heartbeat,
                giveUp
            );
        if (exit.Meaning != SessionEnd.Disconnected && !_outlivedClient.Task.IsCompleted)
        {
            await LoseAsync(new Cause(SessionEnd.Lost, exit.Detail), _clientExitMs, giveUp);
            return;
        }

        _record.End(SessionEnd.Disconnected, exit.Detail, _clientExitMs);
        await run.Clock.WaitAsync(_loggedOff.Task, run.Scenario.Timeouts.Logoff, giveUp);
    }

    /// <summary>A session outlives an agent that crashes, whose silence would then read as an overloaded host. So each silence is looked into, once.</summary>
    private async Task WatchAsync(Task ended, CancellationToken giveUp)
    {
        double? explainedMs = null;
        while (!ended.IsCompleted && !giveUp.IsCancellationRequested)
        {
            await run.Clock.WaitAsync(ended, QuietLimit / 2, giveUp);
            var heardMs = _lastHeardMs;
            if (ended.IsCompleted || _record.IsOver || !IsQuiet || heardMs == explainedMs)
                continue;
            explainedMs = heardMs;
            var cause = await _explainer.ExplainAsync(
                State,
                new Cause(SessionEnd.Lost, "its agent fell silent"),
                giveUp
            );
            if (cause.End == SessionEnd.AgentFailed)
            {
                _record.End(cause, heardMs);
                _orphanOn = cause.OrphanOn;
                return;
            }
            Logs.Controller.Warn(_record.Line(cause.Text));
        }
    }

    private static async Task<ClientExit?> FindExitAsync(Client client)
    {
        if (client.Exited.IsCompleted)
            return await client.Exited;
        return client.Excuse() is { Meaning: SessionEnd.Disconnected } excuse ? excuse : null;
    }

    private async Task LoseAsync(Cause seen, double atMs, CancellationToken giveUp)
    {
        if (_record.Stop(atMs))
            Conclude(await _explainer.ExplainAsync(State, seen, giveUp));
    }

    private void Conclude(Cause cause)
    {
        _record.Conclude(cause.End, cause.Detail);
        _orphanOn = cause.OrphanOn;
    }

    private void NoteLeftover(string why)
    {
        Logs.Controller.Warn(_record.Line($"may still be on the host: {why}"));
        run.Store.Note(
            Finding.Warning(
                "logoff-unconfirmed",
                Secrets.Hide(
                    $"The session of {State.User}, and perhaps others, may still be on the host: {why.TrimEnd('.')}."
                ),
                "Log leftover sessions off before the next run, or give it --log-off-leftovers. Otherwise its logons only reconnect to them."
            )
        );
    }
}
