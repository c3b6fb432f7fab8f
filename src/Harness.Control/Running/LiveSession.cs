using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Explaining;
using Harness.Control.Live;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Running;

/// <summary>
/// One session of a run, kept up to date by what its agent reports. A <see cref="SessionSupervisor"/> looks after its
/// client and its deadlines.
/// </summary>
internal sealed class LiveSession(Session launched, RunParts run)
{
    private readonly object _eventGate = new();
    private volatile bool _askedToLeave;
    private volatile bool _mustPause;
    private long _nextEvent;

    public SessionRecord Record { get; } = new(launched, run.Store, run.Clock);

    public SessionSignals Signals { get; } = new();

    public BaselineProbes Baseline { get; } = new();

    public SessionActivity Activity { get; } = new();

    public Session State => Record.State;

    public int Number => State.Number;

    public bool MustLeave => _askedToLeave || Record.IsOver;

    /// <summary>The agent is told this with each receipt.</summary>
    public bool MustPause
    {
        get => _mustPause;
        set => _mustPause = value;
    }

    public bool IsLoggingOn => State is { ReadyMs: null, End: null };

    /// <summary>How long the agent was told to wait for the shell; null when it does not wait for one.</summary>
    public TimeSpan? ShellLimit { get; private set; }

    /// <summary>When the agent last reported. It is infinite before the first report.</summary>
    public double LastHeardMs { get; private set; } = double.PositiveInfinity;

    /// <summary>When the client exited. It is infinite until the supervisor has seen that.</summary>
    public double ClientExitMs { get; set; } = double.PositiveInfinity;

    /// <summary>
    /// How long the agent may be quiet. One lost request keeps a healthy agent quiet until it stops waiting for the
    /// answer.
    /// </summary>
    public TimeSpan QuietLimit
    {
        get
        {
            var silentAfter = run.Scenario.Limits.SilentAfter;
            var oneLostRequest = Wire.AnswerLimit + run.Scenario.Controller.Heartbeat;
            return silentAfter > oneLostRequest ? silentAfter : oneLostRequest;
        }
    }

    public bool IsQuiet => run.Clock.NowMs - LastHeardMs > QuietLimit.TotalMilliseconds;

    /// <param name="giveUp">The time for logging off is over.</param>
    /// <returns>
    /// The session, and a task that ends when it and its client have. After a fault of ours, the task throws that.
    /// </returns>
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

        var life = new SessionSupervisor(session, run).RunAsync(account, giveUp);
        return (session, life);
    }

    public void AskToLeave() => _askedToLeave = true;

    /// <summary>
    /// An agent that has not spoken for so long will not log off, and the drain need not wait for it.
    /// </summary>
    public void GiveUpIfStuck()
    {
        if (IsQuiet)
            Signals.GivenUp.TrySetResult();
    }

    /// <param name="atMs">When the request came, which may be well before it is this session's turn.</param>
    /// <param name="shellLimit">How long its agent was told to wait for the shell, if at all.</param>
    public void CheckedIn(string host, double atMs, TimeSpan? shellLimit = null)
    {
        ShellLimit = shellLimit;
        Record.CheckedIn(host, atMs);
        Signals.CheckedIn.TrySetResult();
    }

    /// <summary>Ends the session because its agent cannot do the scenario.</summary>
    public void Refuse(string why) => Record.End(SessionEnd.AgentUnfit, why);

    /// <param name="first">The agent's number for the first of the events.</param>
    /// <param name="sentMs">When the agent sent them, on the run's timeline.</param>
    public void Reported(long first, IReadOnlyList<AgentEvent> events, double sentMs)
    {
        LastHeardMs = run.Clock.NowMs;
        Activity.Heard(LastHeardMs);
        if (sentMs > ClientExitMs)
            Signals.OutlivedClient.TrySetResult();

        lock (_eventGate)
        {
            // A batch comes again when its receipt was lost.
            var known = (int)Math.Clamp(_nextEvent - first, 0, events.Count);
            foreach (var happened in events.Skip(known))
                Follow(happened);
            _nextEvent = Math.Max(_nextEvent, first + events.Count);
        }
    }

    /// <summary>Warns that the session may still be on its host.</summary>
    public void NoteLeftover(string why)
    {
        Logs.Controller.Warn(Record.Line($"may still be on the host: {why}"));

        var message = $"The session of {State.User}, and perhaps others, may still be on the host: {why.TrimEnd('.')}.";
        var remedy =
            "Log leftover sessions off before the next run, or give it --log-off-leftovers. "
            + "Otherwise its logons only reconnect to them.";
        run.Store.Note(Finding.Warning("logoff-unconfirmed", Secrets.Hide(message), remedy));
    }

    private void Follow(AgentEvent happened)
    {
        Activity.Add(happened);
        run.Recent.Add(happened, LastHeardMs);
        switch (happened.Kind)
        {
            case EventKind.Ready:
                Record.Ready(happened.AtMs);
                Signals.Ready.TrySetResult();
                break;
            case EventKind.Timer when IsAwaitedShellTimer(happened):
                NoteShell(happened);
                break;
            case EventKind.BaselineResponse:
                Baseline.Add(happened);
                break;
            case EventKind.Response when run.Scenario.Test == TestKind.Dwell && !Record.IsOver:
                run.Responses.Add(Number, happened);
                break;
            case EventKind.Paused or EventKind.Resumed:
                Record.PausedOrResumed(happened);
                break;
            case EventKind.AgentFailed:
                NoteCrash(happened);
                break;
            case EventKind.LogoffFailed:
                NoteLeftover(happened.Detail ?? "its logoff failed");
                break;
            case EventKind.LoggedOff:
                Record.End(SessionEnd.LoggedOff, detail: null);
                Signals.LoggedOff.TrySetResult();
                break;
        }
    }

    private bool IsAwaitedShellTimer(AgentEvent timer) =>
        ShellLimit is not null && !Signals.ShellAnswered.Task.IsCompleted && timer.Name == Shell.Timer;

    private void NoteShell(AgentEvent timer)
    {
        if (timer.Outcome != Outcome.Ok)
        {
            var end = timer.Outcome == Outcome.TimedOut ? SessionEnd.TimedOut : SessionEnd.AgentUnfit;
            Record.End(end, timer.Detail);
        }

        Signals.ShellAnswered.TrySetResult();
    }

    private void NoteCrash(AgentEvent crash)
    {
        Logs.Agents.Warn($"{State.User} on {State.Host}: crashed with {crash.Detail}");

        // Without memory anything may crash, and that is the host's limit.
        var host = run.Agents.Monitors.Describe(State.Host ?? "", State.LaunchedMs);
        if (host is { IsShortOfMemory: true })
            return;

        var end = State.ReadyMs is null ? SessionEnd.Blocked : SessionEnd.AgentFailed;
        Record.End(AgentFaults.Crash(end, State.Host, crash.Detail ?? "an error"));
        Signals.Crashed.TrySetResult();
    }
}
