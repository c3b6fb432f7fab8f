using System.Diagnostics;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Launching;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>Carries out a <see cref="TestMachine"/>'s commands with real sessions, and logs them off at the end.</summary>
internal sealed class TestDriver(
    RunParts run,
    IReadOnlyList<Account> accounts,
    RunWatcher watcher,
    Interruption interruption
)
{
    private const double TickMs = 250;
    private const double SaveEveryMs = 1000;

    private readonly List<LiveSession> _sessions = [];
    private readonly List<Task> _lives = [];
    private readonly PauseWatch _pauses = new(run.Scenario, run.Clock);
    private Timeline _timeline = new();
    private double _cpuAtRampMs;

    public async Task RunAsync(LogonTrace? trace, Action beforeDrain)
    {
        using var giveUp = CancellationTokenSource.CreateLinkedTokenSource(interruption.Abandon);
        var end = RunEnd.Failed;
        try
        {
            end = await TraceAsync(trace) ?? await SteerAsync(giveUp.Token);
        }
        catch (Exception error)
        {
            var message = $"The controller failed during the run: {error.Message}";
            Fail(Finding.Error("controller-failed", message, "Run it again."));
            throw;
        }
        finally
        {
            var cpuPercent = 100 * (OwnCpuMs() - _cpuAtRampMs) / (run.Clock.NowMs - _timeline.RampMs);
            Save(_timeline with { DrainMs = run.Clock.NowMs, ControllerCpuPercent = cpuPercent });
            beforeDrain();
            giveUp.CancelAfter(run.Scenario.Timeouts.Logoff);
            await DrainAsync(end);
        }
    }

    private static double OwnCpuMs()
    {
        using var self = Process.GetCurrentProcess();
        return self.TotalProcessorTime.TotalMilliseconds;
    }

    private async Task<RunEnd?> TraceAsync(LogonTrace? trace)
    {
        var failure = trace is null ? null : await trace.RunAsync(WaitForAsync, interruption.Abandon);
        return failure is null ? null : Fail(failure);
    }

    /// <returns>False when the run has to end first.</returns>
    private async Task<bool> WaitForAsync(Func<bool> isDone)
    {
        while (ReasonToEnd([]) is null)
        {
            if (isDone())
                return true;
            await TickAsync(untilMs: null);
        }
        return false;
    }

    private async Task<RunEnd> SteerAsync(CancellationToken giveUp)
    {
        _pauses.Restart();
        var setup = run.Scenario.Setup();
        var machine = new TestMachine(setup.Test, run.Scenario.Ramp, setup.PoolSize);
        while (true)
        {
            if (_pauses.Look(areLogonsDue: _timeline.HoldMs is null) is { } pause)
                run.Store.Note(pause);
            var states = _sessions.ConvertAll(session => session.State);
            // Asked first, so that a last probe that fails is seen below before the baseline counts as done.
            var isBaselineDone = IsBaselineDone();
            if (ReasonToEnd(states) is { } reason)
                return reason;

            var isPastSaturation = watcher.PastSaturation && !_pauses.IsCatchingUp;
            var snapshot = new TestSnapshot(states, isBaselineDone, isPastSaturation);
            (var command, machine) = machine.Next(run.Clock.NowMs, snapshot);
            switch (command)
            {
                case TestCommand.Launch launch:
                    Launch(launch.DueMs, giveUp);
                    break;
                case TestCommand.Wait wait:
                    await TickAsync(wait.UntilMs);
                    break;
                case TestCommand.Begin { Phase: Phase.Ramp }:
                    _cpuAtRampMs = OwnCpuMs();
                    Save(_timeline with { RampMs = run.Clock.NowMs });
                    break;
                case TestCommand.Begin { Phase: Phase.Hold }:
                    Save(_timeline with { HoldMs = run.Clock.NowMs });
                    break;
                case TestCommand.End end:
                    return end.How;
                default:
                    throw new UnreachableException($"The controller cannot carry out {command}.");
            }
        }
    }

    private async Task DrainAsync(RunEnd end)
    {
        _sessions.ForEach(session => session.AskToLeave());
        var lives = Task.WhenAll(_lives);
        Finding? longPause = null;
        var isDrained = false;
        while (!isDrained)
        {
            isDrained = await run.Clock.WaitAsync(
                lives,
                TimeSpan.FromMilliseconds(SaveEveryMs),
                CancellationToken.None
            );
            longPause = _pauses.Look(areLogonsDue: false) ?? longPause;
            if (!_pauses.IsCatchingUp)
                _sessions.ForEach(session => session.GiveUpIfStuck());
            Save(_timeline);
        }

        // The measuring was over, so a pause matters only if it may have made a session look stuck.
        if (
            longPause is not null
            && _sessions.Exists(session => session.State.End is SessionEnd.Abandoned or SessionEnd.Lost)
        )
            run.Store.Note(longPause);
        Save(_timeline with { End = end });
        await lives;
    }

    private void Launch(double dueMs, CancellationToken giveUp)
    {
        var (session, life) = LiveSession.Launch(accounts[_sessions.Count], _sessions.Count + 1, dueMs, run, giveUp);
        _sessions.Add(session);
        _lives.Add(life);
    }

    private Task TickAsync(double? untilMs)
    {
        var waitMs = Math.Clamp(untilMs - run.Clock.NowMs ?? TickMs, 1, TickMs);
        if (run.Clock.NowMs - _timeline.EndMs >= SaveEveryMs)
            Save(_timeline);
        return Task.Delay(TimeSpan.FromMilliseconds(waitMs), run.Clock.Time);
    }

    private bool IsBaselineDone() =>
        _sessions is [{ IsLoggingOn: false } first, ..] && first.Baseline.All.Count >= run.Scenario.Baseline.Probes;

    /// <summary>What ends a test of any kind, wherever it stands.</summary>
    private RunEnd? ReasonToEnd(IReadOnlyList<Session> states)
    {
        if (interruption.Stop.IsCancellationRequested)
            return RunEnd.Interrupted;
        if (run.Store.Fault is not null || run.Store.IsInvalid)
            return RunEnd.Failed;
        var failure = StopRules.CannotGoOn(states) ?? BaselineFailure();
        return failure is null ? null : Fail(failure);
    }

    private Finding? BaselineFailure()
    {
        if (_timeline.RampMs is not null || _sessions is not [var first])
            return null;
        var isBroken = first.State.End is not null || watcher.Status is { Silent: > 0 } or { Stuck: > 0 };
        return first.Baseline.Failure(run.Scenario.Baseline.Probes, first.State.Host)
            ?? (isBroken ? StopRules.FirstSessionFailed(first.State) : null);
    }

    private RunEnd Fail(Finding why)
    {
        run.Store.Note(why);
        return RunEnd.Failed;
    }

    private void Save(Timeline timeline)
    {
        _timeline = timeline with { EndMs = run.Clock.NowMs };
        run.Store.Save(_timeline);
    }
}
