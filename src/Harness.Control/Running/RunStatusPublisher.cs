using Harness.Analysis;
using Harness.Analysis.Live;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Live;

namespace Harness.Control.Running;

/// <summary>Tells each second how a run stands, from running totals. Only the capacity waits for an analysis.</summary>
internal sealed class RunStatusPublisher(
    RunParts run,
    RunWatcher watcher,
    OpenSessions sessions,
    Func<Timeline> timelineNow
)
{
    private const int MissedProbes = 3;
    private const double LeastRecentMs = 60_000;

    private static readonly TimeSpan PublishEvery = TimeSpan.FromSeconds(1);

    private readonly RunChartPoints _chart = new();

    public async Task PublishAsync(Action<RunStatus> show, CancellationToken done)
    {
        await watcher.FirstLook.WaitAsync(done).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        while (!done.IsCancellationRequested)
        {
            show(BringUpToDate(watcher.Status!));
            await Task.Delay(PublishEvery, run.Clock.Time, done).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    private RunStatus BringUpToDate(RunStatus analysed)
    {
        var nowMs = run.Clock.NowMs;
        var timeline = timelineNow() with { EndMs = nowMs };
        var all = sessions.Copy();
        var soFar = analysed.Run with { Timeline = timeline, Sessions = [.. all.Select(session => session.State)] };
        var now = Describe(soFar, analysed, all);
        return analysed with
        {
            Run = soFar,
            Now = now,
            Phase = timeline.PhaseAt(nowMs),
            ElapsedMs = nowMs,
            Launched = now.Launched,
            Active = now.Active,
            Silent = now.Silent,
            Stuck = now.Stuck,
            Failed = now.Failed,
            FailedSteps = now.FailedSteps,
            RecentMs = now.RecentMs,
        };
    }

    private RunNow Describe(Run soFar, RunStatus analysed, LiveSession[] all)
    {
        var timeline = soFar.Timeline!;
        var nowMs = timeline.EndMs;
        var phase = timeline.PhaseAt(nowMs);
        var dwell = DwellProgress.Of(soFar);
        var recentForMs = Math.Max(LeastRecentMs, MissedProbes * run.Scenario.Probe.Every.TotalMilliseconds);
        var recentSinceMs = nowMs - recentForMs;

        // Sessions in trouble come first, grouped by their state.
        var described = all.Select(session => session.Activity.Describe(session.State, nowMs, run.Scenario))
            .OrderBy(session => !session.Troubled)
            .ThenBy(session => session.Troubled ? session.State : SessionState.Working)
            .ThenBy(session => session.Number);

        var now = new RunNow(
            soFar.Name,
            dwell?.Stage ?? Say.Word(phase),
            dwell?.Doing ?? Doing(phase),
            nowMs,
            LeftMs(timeline)
        )
        {
            Planned = dwell is null ? analysed.Planned : null,
            Sessions = [.. described],
            Responses = run.Recent.Count,
            RecentMs = run.Recent.Median(recentSinceMs),
            BaselineMs = analysed.BaselineMs,
            ThresholdMs = analysed.ThresholdMs,
            Capacity = analysed.Capacity,
            CapacityAtMs = analysed.ElapsedMs,
            Findings = soFar.Notes,
            Machines = run.Agents.Counters.Describe(nowMs),
        };
        return now with { Course = _chart.With(new Moment(nowMs, now.Active, now.RecentMs)) };
    }

    private static string Doing(Phase phase) =>
        phase switch
        {
            Phase.Ramp => "Sessions are logging on.",
            Phase.Hold => "The load is being held.",
            Phase.Drain => "The sessions are logging off.",
            _ => "One session is measuring the unloaded host.",
        };

    private double? LeftMs(Timeline timeline)
    {
        var scenario = run.Scenario;
        double Until(double? fromMs, TimeSpan length) =>
            Math.Max(0, fromMs!.Value + length.TotalMilliseconds - timeline.EndMs);
        return timeline switch
        {
            { DrainMs: not null } => null,
            { Dwell.CountFromMs: { } fromMs } => Until(fromMs, (scenario.Dwell ?? new()).Count),
            _ when scenario.Test == TestKind.Dwell => null,
            { HoldMs: not null } => Until(timeline.HoldMs, scenario.Ramp.Hold),
            { RampMs: not null } => Until(timeline.RampMs, scenario.Ramp.Over) + scenario.Ramp.Hold.TotalMilliseconds,
            _ => (scenario.Ramp.Over + scenario.Ramp.Hold).TotalMilliseconds,
        };
    }
}
