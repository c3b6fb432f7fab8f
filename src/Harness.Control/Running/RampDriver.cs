using System.Diagnostics;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Launching;

namespace Harness.Control.Running;

/// <summary>Takes a run through its phases: baseline, ramp, hold and drain.</summary>
internal sealed class RampDriver(
    RunParts run,
    IReadOnlyList<Account> accounts,
    RunWatcher watcher,
    Interruption interruption
)
{
    private const double TickMs = 250;

    private readonly List<LiveSession> _sessions = [];
    private readonly List<Task> _lives = [];
    private Timeline _timeline = new();
    private double _cpuAtRampMs;

    private IEnumerable<Session> States => _sessions.Select(session => session.State);

    public async Task RunAsync(LogonTrace? trace, Action beforeDrain)
    {
        using var giveUp = CancellationTokenSource.CreateLinkedTokenSource(interruption.Abandon);
        var end = RunEnd.Failed;
        try
        {
            end = await TraceAsync(trace)
                ?? await BaselineAsync(giveUp.Token)
                ?? await RampAsync(giveUp.Token)
                ?? await HoldAsync()
                ?? RunEnd.Completed;
        }
        catch (Exception error)
        {
            Fail(
                Finding.Error(
                    "controller-failed",
                    $"The controller failed during the run: {error.Message}",
                    "Run it again."
                )
            );
            throw;
        }
        finally
        {
            Mark(
                _timeline with
                {
                    DrainMs = run.Clock.NowMs,
                    ControllerCpuPercent = 100 * (OwnCpuMs() - _cpuAtRampMs) / (run.Clock.NowMs - _timeline.RampMs),
                }
            );
            beforeDrain();
            _sessions.ForEach(session => session.AskToLeave());
            giveUp.CancelAfter(run.Scenario.Timeouts.Logoff);
            var lives = Task.WhenAll(_lives);
            while (!await run.Clock.WaitAsync(lives, TimeSpan.FromSeconds(1), CancellationToken.None))
                Mark(_timeline);
            Mark(_timeline with { End = end });
            await lives;
        }
    }

    private static double OwnCpuMs()
    {
        using var self = Process.GetCurrentProcess();
        return self.TotalProcessorTime.TotalMilliseconds;
    }

    private async Task<RunEnd?> TraceAsync(LogonTrace? trace) =>
        trace is not null
        && await trace.RunAsync(async done => await WaitAsync(done) is null, interruption.Abandon) is { } failed
            ? Fail(failed)
            : ReasonToEnd();

    private async Task<RunEnd?> BaselineAsync(CancellationToken giveUp)
    {
        var first = Launch(run.Clock.NowMs, giveUp);
        var planned = run.Scenario.Baseline.Probes;
        Finding? Failure()
        {
            var isBroken = first.State.End is not null || watcher.Status is { Silent: > 0 } or { Stuck: > 0 };
            return first.Baseline.Failure(planned, first.State.Host)
                ?? (isBroken ? StopRules.FirstSessionFailed(first.State) : null);
        }
        bool IsDone() => !first.IsLoggingOn && first.Baseline.All.Count >= planned;

        if (await WaitAsync(() => IsDone() || Failure() is not null) is { } end)
            return end;
        return Failure() is { } failure ? Fail(failure) : null;
    }

    private async Task<RunEnd?> RampAsync(CancellationToken giveUp)
    {
        var start = run.Clock.NowMs;
        _cpuAtRampMs = OwnCpuMs();
        Mark(_timeline with { RampMs = start });
        for (var number = 2; number <= run.Scenario.Ramp.Sessions; number++)
        {
            // Each launch has its own place on the clock, so one that is late does not delay the next.
            var due = start + run.Scenario.Ramp.Due(number).TotalMilliseconds;
            if (await WaitUntilAsync(due) is { } end)
                return end;
            if (StopRules.LogonsKeepFailing(States))
                break;
            Launch(due, giveUp);
        }
        var over = _sessions.Count == run.Scenario.Ramp.Sessions ? start + run.Scenario.Ramp.Over.TotalMilliseconds : 0;
        return await WaitAsync(() => run.Clock.NowMs >= over && !_sessions.Any(session => session.IsLoggingOn));
    }

    private Task<RunEnd?> HoldAsync()
    {
        Mark(_timeline with { HoldMs = run.Clock.NowMs });
        return WaitUntilAsync(run.Clock.NowMs + run.Scenario.Ramp.Hold.TotalMilliseconds);
    }

    private LiveSession Launch(double dueMs, CancellationToken giveUp)
    {
        var (session, life) = LiveSession.Launch(accounts[_sessions.Count], _sessions.Count + 1, dueMs, run, giveUp);
        _sessions.Add(session);
        _lives.Add(life);
        return session;
    }

    private Task<RunEnd?> WaitUntilAsync(double ms) => WaitAsync(() => run.Clock.NowMs >= ms, ms);

    /// <returns>Null when it is done; otherwise why the run has to end first.</returns>
    private async Task<RunEnd?> WaitAsync(Func<bool> done, double expectedMs = double.PositiveInfinity)
    {
        while (true)
        {
            if (run.Clock.NowMs - _timeline.EndMs >= 1000)
                Mark(_timeline);
            if (ReasonToEnd() is { } end)
                return end;
            if (done())
                return null;
            await Task.Delay(
                TimeSpan.FromMilliseconds(Math.Clamp(expectedMs - run.Clock.NowMs, 1, TickMs)),
                run.Clock.Time
            );
        }
    }

    private RunEnd? ReasonToEnd() =>
        interruption.Stop.IsCancellationRequested ? RunEnd.Interrupted
        : run.Store.Fault is not null || run.Store.IsInvalid ? RunEnd.Failed
        : StopRules.CannotGoOn(States) is { } reason ? Fail(reason)
        : run.Scenario.Ramp.StopEarly && watcher.PastSaturation ? RunEnd.Saturated
        : null;

    private RunEnd Fail(Finding why)
    {
        run.Store.Note(why);
        return RunEnd.Failed;
    }

    private void Mark(Timeline timeline) => run.Store.Save(_timeline = timeline with { EndMs = run.Clock.NowMs });
}
