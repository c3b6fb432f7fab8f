using System.Runtime.CompilerServices;
using Harness.Analysis.Dwells;
using Harness.Analysis.Findings;
using Harness.Analysis.Gating;
using Harness.Analysis.Holds;
using Harness.Analysis.Lists;
using Harness.Analysis.Load;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Analysis.Usage;
using Harness.Protocol.Messages;

namespace Harness.Analysis;

/// <summary>
/// From a run's raw data to its result: first the capacity, then the other figures, the findings and the gates.
/// </summary>
public static class RunAnalysis
{
    /// <summary>The onset is the load at which responses pass this many times the baseline.</summary>
    internal const double OnsetFactor = 1.25;

    public static RunResult Analyze(Run run)
    {
        var estimate = Validate(Estimate(run));

        // The three longest jobs of a large run go on beside the rest.
        var vsimax = Task.Run(() => VsiMaxOf(estimate));
        var timers = Task.Run(() => TimersOf(estimate));
        var timerFindings = Task.Run(() => TimerChecks.Of(estimate).ToList());

        var load = estimate.Activity?.Load;
        var result = estimate with
        {
            Logons = load is null ? null : LogonFigures.Of(run.Sessions, load),
            LogonsByLoad = load is null ? [] : LogonFigures.ByLoad(run.Sessions, load),
            Hosts = HostFigures.Of(estimate),
            Launchers = LauncherFigures.Of(estimate),
            Processes = ProcessFigures.Of(estimate),
            Usage = CountedUsage.Of(run),
            Agent = AgentFigures.Of(run.Sessions),
            Hold = HoldAnalysis.Of(estimate),
            Vsimax = vsimax.GetAwaiter().GetResult(),
            Timers = timers.GetAwaiter().GetResult(),
        };

        var readings = SessionReading.AllOf(result);
        Finding?[] ofLoad = [HoldChecks.NotHeld(result), HoldChecks.Unclear(result), PoolChecks.Exhausted(result)];
        var warnings = ofLoad
            .OfType<Finding>()
            .Concat([.. Checks.Warnings(result)])
            .Concat(timerFindings.GetAwaiter().GetResult());

        return result with
        {
            Gates = RunGates.Of(result),
            PerUser = UserFigures.Of(readings, result),
            PerSession = SessionFigures.Of(readings),
            Applications = ApplicationFigures.Of(result),
            Workloads = [.. run.Workloads.Select(workload => WorkloadFigures.Of(workload, readings, result))],
            Findings = [.. result.Findings.Concat(warnings).OrderByDescending(finding => finding.Severity)],
        };
    }

    /// <summary>The baseline and the limits alone, unchecked: enough to steer a ramp by.</summary>
    public static RunResult Estimate(Run run)
    {
        run = run.WithoutDisconnected();

        // Steps that came as a plain list are packed once here, and not again by each figure that reads them.
        var steps = StepLog.Of(run.Steps);
        run = run with { Steps = steps };
        var activity = run.Timeline is { } timeline
            ? new Activity(run.Sessions, timeline, run.Setup.Limits.SilentAfter)
            : null;
        var byLoad = OrderByLoad(
            run.Responses.Having(response => response.Phase is not (Phase.WarmUp or Phase.Drain)),
            activity?.Load
        );
        var result = new RunResult
        {
            Run = run,
            Activity = activity,
            ByLoad = byLoad,
            FailedSteps = [.. steps.Labelled(label => label.Outcome != Outcome.Ok && !label.IsGroup)],
            Sessions = SessionCounts.Of(run.Sessions, activity, byLoad),
            Vsimax = VsiMax.Unknown(run.Setup.VsiMax),
        };
        result = result with { Dwell = DwellAnalysis.Of(result) };
        return Baseline.Of(byLoad) is { } baseline ? WithLimits(result, baseline) : result;
    }

    internal static IEnumerable<StepTiming> MeasuredSteps(RunResult result) =>
        result.Run.Steps.Where(step => step.AtMs < result.MeasuredUntilMs);

    /// <summary>
    /// Puts responses in order of load: that of the curve when they started, or their own if there is none.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal static IReadOnlyList<Response> OrderByLoad(IReadOnlyList<Response> all, CountOverTime? load)
    {
        var loads = new int[all.Count];
        var times = new double[all.Count];
        for (var place = 0; place < loads.Length; place++)
        {
            var response = all[place];
            loads[place] = load is null ? response.Load : Math.Max(1, load.At(response.AtMs));
            times[place] = response.AtMs;
        }

        // Read through its interface, a list is much faster than an array.
        var placed = new List<Response>(loads.Length);
        foreach (var place in StableOrder.Of(loads, thenBy: times))
            placed.Add(all[place] with { Load = loads[place] });
        return placed;
    }

    /// <summary>Adds the findings that decide whether the run is valid. An invalid run loses its capacity.</summary>
    private static RunResult Validate(RunResult result)
    {
        var run = result.Run;
        result = result with { Findings = [.. run.Notes.Select(NoteDoubts.Add), .. Checks.Validity(result)] };
        if (!result.Valid)
            result = result with { Capacity = Capacity.Unknown, Onset = Capacity.Unknown };
        if (result.Dwell is { } dwell)
            result = result with { Dwell = DwellAnalysis.WithRejection(dwell, result.Findings) };

        return result with
        {
            Capacity = result.Capacity.WithAllowance(run.Setup.Sizing.AssumedSpread()),
        };
    }

    private static IReadOnlyList<TimerFigures> TimersOf(RunResult result) =>
        TimerFigures.Of(StepLog.Of(result.Run.Steps), result.MeasuredUntilMs, result.WhenLoadPassed(result.Capacity));

    private static VsiMax VsiMaxOf(RunResult result)
    {
        if (result is not { Valid: true, BaselineMs: not null, Dwell: null })
            return result.Vsimax;

        // Once steps fail, sessions do less work, so later responses are left out.
        var failingSince = result.Capacity.Limit == Limit.Failures ? FailureLimit.Since(result) : null;
        var counted = result.ByLoad.Having(response => failingSince is null || response.AtMs < failingSince);
        return VsiMax.Of(counted, result.Run.Setup);
    }

    private static RunResult WithLimits(RunResult result, double baseline)
    {
        var setup = result.Run.Setup;
        var threshold = setup.Limits.Threshold.Above(baseline, setup.StandardMarginMs);
        result = result with { BaselineMs = baseline, ThresholdMs = threshold };

        // A dwell leaps over the loads at which the host first slows down, so it has no onset.
        if (result.Dwell is { } dwell)
            return result with { Capacity = DwellAnalysis.CapacityOf(dwell, result) };

        var capacity = ThresholdCrossing.Find(result.ByLoad, threshold);
        if (capacity.Reached && result.Responses < FewResponses.LeastForCapacity)
            capacity = Capacity.Unknown;

        if (result.Activity is { } activity)
        {
            capacity = capacity
                .LimitedBy(SilenceLimit.Find(activity, result.MeasuredUntilMs))
                .LimitedBy(LogonLimit.Find(DesktopPool.Admitted(result.Run), activity.Load))
                .LimitedBy(FailureLimit.Find(result, activity));
            capacity = CarriedLoad.Bound(capacity, activity, result.MeasuredUntilMs);
        }

        var onset = ThresholdCrossing.Find(result.ByLoad, OnsetFactor * baseline);
        return result with { Capacity = capacity, Onset = onset.Sessions > capacity.Sessions ? capacity : onset };
    }
}
