using System.Diagnostics;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>
/// Carries out a <see cref="TestMachine"/>'s commands with real sessions, and logs them off at the end.
/// </summary>
internal sealed class TestDriver(
    RunParts run,
    IReadOnlyList<Account> accounts,
    OpenSessions sessions,
    RunWatcher watcher,
    RunTasks tasks,
    Interruption interruption
)
{
    private const double TickMs = 250;
    private const double SaveEveryMs = 1000;

    private readonly ControllerStallDetector _stalls = new(run.Scenario, run.Clock);
    private Timeline _timeline = new();
    private double _cpuAtRampMs;

    public Timeline Timeline => _timeline;

    /// <summary>A fault goes to the run's tasks, and the sessions are logged off all the same.</summary>
    public async Task RunAsync(LogonTrace? trace, Action beforeDrain)
    {
        var end = RunEnd.Failed;
        try
        {
            end = await TraceAsync(trace) ?? await SteerAsync();
        }
        catch (Exception error)
        {
            tasks.Fail("steering the test", error);
        }

        tasks.EndMeasuring();
        // Stored before the drain, which a kill may cut short.
        if (tasks.Failure is { } failure)
            run.Store.Note(failure);
        Save(
            _timeline with
            {
                DrainMs = run.Clock.NowMs,
                ControllerCpuPercent = CpuPercentSinceRamp(),
                ControllerCpus = Environment.ProcessorCount,
            }
        );
        var how = end == RunEnd.Saturated ? "past a limit on responses, logons or failures" : $"as {Say.Word(end)}";
        LogPhase($"The test ends {how}, and the drain begins");

        await tasks.CleanUp.TryAsync("telling the background tasks of the drain", beforeDrain);
        try
        {
            await DrainAsync();
        }
        catch (Exception error)
        {
            tasks.CleanUp.Note("logging the sessions off", error);
        }

        Save(_timeline with { End = tasks.Failure is null ? end : RunEnd.Failed });
        LogPhase("The drain is over");
    }

    private static double OwnCpuMs()
    {
        using var self = Process.GetCurrentProcess();
        return self.TotalProcessorTime.TotalMilliseconds;
    }

    private double? CpuPercentSinceRamp()
    {
        var sinceMs = run.Clock.NowMs - _timeline.RampMs;
        return sinceMs > 0 ? 100 * (OwnCpuMs() - _cpuAtRampMs) / sinceMs : null;
    }

    /// <summary>
    /// Makes the traced logon, if there is to be one, and logs its session off before the test begins.
    /// </summary>
    /// <returns>How the run ends; null when the test can begin.</returns>
    private async Task<RunEnd?> TraceAsync(LogonTrace? trace)
    {
        if (trace is null)
            return null;

        LogPhase("The traced logon begins");
        using var traced = sessions.CreateSeparate();
        try
        {
            Task<bool> WaitUntilAsync(Func<bool> isDone) => WaitForAsync(isDone, traced);

            var failure = await trace.RunAsync(WaitUntilAsync, traced);
            return failure is null ? null : Fail(failure);
        }
        finally
        {
            await traced.DrainAsync(() => Save(_timeline));
        }
    }

    /// <returns>False when the run has to end first.</returns>
    private async Task<bool> WaitForAsync(Func<bool> isDone, OpenSessions traced)
    {
        while (ReasonToEnd([]) is null)
        {
            if (isDone())
                return true;

            await TickAsync(untilMs: null);
            traced.FailIfOverdue();
        }

        return false;
    }

    private async Task<RunEnd> SteerAsync()
    {
        LogPhase("The baseline begins");
        _stalls.Restart();
        var machine = TestMachine.For(run.Scenario.Setup(), run.Scenario.Ramp);
        while (true)
        {
            var stall = _stalls.Look(areLogonsDue: _timeline.HoldMs is null);
            if (stall is not null)
                run.Store.Note(stall);
            if (!_stalls.IsCatchingUp)
                sessions.FailIfOverdue();

            var states = sessions.All.Select(session => session.State).ToList();
            // Asked first, so that a last probe that fails is seen below before the baseline counts as done.
            var isBaselineDone = IsBaselineDone();
            if (ReasonToEnd(states) is { } reason)
                return reason;

            var isPastSaturation = watcher.PastSaturation && !_stalls.IsCatchingUp;
            var snapshot = new TestSnapshot(states, isBaselineDone, isPastSaturation)
            {
                Responses = run.Responses.SoFar(),
                ThresholdMs = watcher.Status?.ThresholdMs,
                Silent = watcher.Silent,
            };
            var (command, nextMachine) = machine.Next(run.Clock.NowMs, snapshot);
            machine = nextMachine;

            if (command is TestCommand.End end)
                return end.How;
            await CarryOutAsync(command, launched: states.Count);
        }
    }

    /// <param name="launched">How many sessions have been launched so far.</param>
    private async Task CarryOutAsync(TestCommand command, int launched)
    {
        switch (command)
        {
            case TestCommand.Launch launch:
                sessions.Launch(accounts[launched], launched + 1, launch.DueMs, launch.StartsPaused);
                break;
            case TestCommand.Adjust adjustment:
                sessions.Adjust(adjustment);
                break;
            case TestCommand.Record record:
                Save(_timeline with { Dwell = record.Course });
                break;
            case TestCommand.Wait wait:
                await TickAsync(wait.UntilMs);
                break;
            case TestCommand.Begin { Phase: Phase.Ramp }:
                _cpuAtRampMs = OwnCpuMs();
                Save(_timeline with { RampMs = run.Clock.NowMs });
                LogPhase("The ramp begins");
                break;
            case TestCommand.Begin { Phase: Phase.Hold }:
                Save(_timeline with { HoldMs = run.Clock.NowMs });
                LogPhase("The hold begins");
                break;
            default:
                throw new UnreachableException($"The controller cannot carry out {command}.");
        }
    }

    private async Task DrainAsync()
    {
        Finding? longStall = null;
        await sessions.DrainAsync(() =>
        {
            longStall = _stalls.Look(areLogonsDue: false) ?? longStall;
            if (!_stalls.IsCatchingUp)
            {
                foreach (var session in sessions.All)
                    session.GiveUpIfStuck();
            }

            Save(_timeline);
        });

        // The measuring was over, so a stall matters only if it may have made a session look stuck.
        var isAnyLost = sessions.All.Any(session => session.State.End is SessionEnd.Abandoned or SessionEnd.Lost);
        if (longStall is not null && isAnyLost)
            run.Store.Note(longStall);
    }

    private void LogPhase(string what)
    {
        var launched = Say.Count(sessions.All.Count, "session");
        Logs.Controller.Info($"{what}, {Say.Time(run.Clock.NowMs)} into the run, with {launched} launched.");
    }

    private Task TickAsync(double? untilMs)
    {
        var leftMs = untilMs - run.Clock.NowMs;
        var waitMs = Math.Clamp(leftMs ?? TickMs, 1, TickMs);
        if (run.Clock.NowMs - _timeline.EndMs >= SaveEveryMs)
            Save(_timeline);
        return Task.Delay(TimeSpan.FromMilliseconds(waitMs), run.Clock.Time);
    }

    private bool IsBaselineDone() =>
        sessions.All is [{ IsLoggingOn: false } first, ..] && first.Baseline.All.Count >= run.Scenario.Baseline.Probes;

    /// <summary>What ends a test of any kind, wherever it stands.</summary>
    private RunEnd? ReasonToEnd(IReadOnlyList<Session> states)
    {
        if (interruption.Stop.IsCancellationRequested)
            return RunEnd.Interrupted;
        if (tasks.Failure is not null || run.Store.Fault is not null || run.Store.IsInvalid)
            return RunEnd.Failed;

        var failure = StopRules.CannotGoOn(states) ?? BaselineFailure();
        return failure is null ? null : Fail(failure);
    }

    private Finding? BaselineFailure()
    {
        if (_timeline.RampMs is not null || sessions.All is not [var first])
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
