using Harness.Analysis;
using Harness.Analysis.Steering;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Logging;

namespace Harness.Control.Running;

/// <summary>
/// The sessions that a run has launched and not yet drained. It sees to it that none of them can hold the run up for
/// ever.
/// </summary>
/// <param name="abandon">Do not wait for logoffs any longer.</param>
internal sealed class OpenSessions(RunParts run, RunTasks tasks, CancellationToken abandon) : IDisposable
{
    private static readonly TimeSpan LogonMargin = TimeSpan.FromMinutes(10);
    private static readonly TimeSpan DrainTick = TimeSpan.FromSeconds(1);
    private static readonly TimeSpan DrainMargin = TimeSpan.FromSeconds(30);

    private readonly List<LiveSession> _sessions = [];
    private readonly List<Task> _lives = [];
    private readonly CancellationTokenSource _giveUp = CancellationTokenSource.CreateLinkedTokenSource(abandon);

    public IReadOnlyList<LiveSession> All => _sessions;

    /// <summary>A copy of <see cref="All"/>, for any thread but the one that launches.</summary>
    public LiveSession[] Copy()
    {
        lock (_sessions)
            return [.. _sessions];
    }

    /// <summary>A second, empty set, for a session that is drained apart from these.</summary>
    public OpenSessions CreateSeparate() => new(run, tasks, abandon);

    public LiveSession Launch(Account account, int number, double dueMs, bool startsPaused = false)
    {
        Logs.Controller.Info($"Launching session {number}, of {account.Name}.");
        var (session, life) = LiveSession.Launch(account, number, dueMs, run, _giveUp.Token, startsPaused);
        Add(session, life);
        return session;
    }

    /// <param name="life">Ends when the session and its client have.</param>
    public void Add(LiveSession session, Task life)
    {
        lock (_sessions)
            _sessions.Add(session);
        _lives.Add(tasks.FollowAsync(TaskName(session), RequireEndAsync(session, life)));
    }

    public void Adjust(TestCommand.Adjust adjustment)
    {
        foreach (var number in adjustment.Pause)
            _sessions[number - 1].MustPause = true;
        foreach (var number in adjustment.Resume)
            _sessions[number - 1].MustPause = false;
    }

    /// <summary>Each stage of a logon has a limit, so one that outlasts them all is our own fault.</summary>
    public void FailIfOverdue()
    {
        var limitMs = LogonLimit(run.Scenario.Timeouts).TotalMilliseconds;
        var overdue = _sessions.Find(session =>
            session.IsLoggingOn && run.Clock.NowMs - session.State.LaunchedMs > limitMs
        );
        if (overdue is not null)
            tasks.Fail(TaskName(overdue), new TimeoutException($"its logon had no end after {Say.Time(limitMs)}"));
    }

    /// <summary>Sessions get timeouts.logoff to log off, and their clients as long again to close.</summary>
    /// <param name="eachTick">Is called about once a second, and after the last session has ended.</param>
    public async Task DrainAsync(Action eachTick)
    {
        _sessions.ForEach(session => session.AskToLeave());
        var logoff = run.Scenario.Timeouts.Logoff;
        using var logoffLimit = new CancellationTokenSource(logoff, run.Clock.Time);
        using var link = logoffLimit.Token.Register(GiveUp);
        var lives = Task.WhenAll(_lives);

        // Counted in ticks, so that a controller that stood still has not used the time up.
        var ticksLeft = (logoff + DrainMargin) / DrainTick;
        var isDrained = false;
        while (!isDrained && ticksLeft > 0)
        {
            isDrained = await run.Clock.WaitAsync(lives, DrainTick, CancellationToken.None);
            if (_giveUp.IsCancellationRequested)
                ticksLeft--;
            eachTick();
        }

        if (!isDrained)
            NoteUnended();
    }

    public void Dispose()
    {
        GiveUp();
        _giveUp.Dispose();
    }

    private static string TaskName(LiveSession session) => $"following session {session.Number}";

    /// <summary>A limit for a whole logon, far beyond the sum of its stages' own limits.</summary>
    private static TimeSpan LogonLimit(Timeouts timeouts)
    {
        var connecting = LogonStages.MostConnectsPerLaunch * timeouts.Connect;
        var shell = timeouts.Shell ?? WorkPlanner.UsualShellLimit;
        var stages = connecting + timeouts.SessionStart + shell + (2 * timeouts.WorkloadReady);
        return LogonMargin + (2 * stages);
    }

    private static async Task RequireEndAsync(LiveSession session, Task life)
    {
        await life;
        if (session.State.End is null)
            throw new InvalidOperationException("its task ended, and left the session open");
    }

    private void GiveUp()
    {
        try
        {
            if (!_giveUp.IsCancellationRequested)
                _giveUp.Cancel();
        }
        catch (Exception error) when (error is AggregateException or ObjectDisposedException)
        {
            // This may run on a timer's thread, where an exception would end the process.
            tasks.CleanUp.Note("giving sessions up", error);
        }
    }

    private void NoteUnended()
    {
        var users = _sessions.Where((_, i) => !_lives[i].IsCompleted).Select(session => session.State.User).ToList();
        if (users.Count > 0)
        {
            tasks.CleanUp.Note(
                $"The clean-up gave up waiting for the session or the client of {Say.List(users, most: 10)}."
            );
        }
    }
}
