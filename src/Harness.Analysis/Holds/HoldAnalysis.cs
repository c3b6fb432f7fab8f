using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Holds;

/// <summary>
/// Judges whether a load was held. Capacity is where half of the responses are slow, which is far too lax for that.
/// </summary>
internal static class HoldAnalysis
{
    public const double UsualSlowShare = 0.1;

    /// <summary>Sessions that are missing spare the host their work, and send no slow responses.</summary>
    private const double MostMissing = 0.05;

    /// <returns>Null when the run has no hold.</returns>
    public static TimeWindows? WindowsOf(RunResult result)
    {
        // Half of a dwell's responses are meant to be slow.
        if (result.Test == TestKind.Dwell)
            return null;

        var length = result.Run.Setup.Gates.Window;
        if (result.Run.Timeline is { } timeline)
        {
            var hasHold = timeline.HoldMs < timeline.MeasuredUntilMs && result.Run.Setup.Ramp?.Hold != TimeSpan.Zero;
            return hasHold ? TimeWindows.Of(timeline.HoldMs!.Value, timeline.MeasuredUntilMs, length) : null;
        }

        var times = InHold(result).Select(response => response.AtMs).ToList();
        if (times.Count == 0)
            return null;

        // Without times, the hold is one window of no length.
        return TimeWindows.Of(times.Min(), result.Run.HasTimes ? times.Max() : times.Min(), length);
    }

    public static HoldFigures? Of(RunResult result)
    {
        if (!result.Valid || result.ThresholdMs is not { } thresholdMs || WindowsOf(result) is not { } windows)
            return null;

        var responses = InHold(result).ToLookup(response => windows.IndexOf(response.AtMs));
        var slow = TallySlowResponses(result, windows, thresholdMs);
        var failures = TallyFailedSteps(result, windows);

        var sessions = SessionsToHold(result, windows);
        var maxSlowShare = result.Run.Setup.Gates.MaxSlowShare ?? UsualSlowShare;
        var tooSlow = slow.WindowsClearlyOver(maxSlowShare).ToHashSet();
        var failing = failures.WindowsClearlyOver(FailureLimit.Share).ToHashSet();
        var cpu = HighestMeans(result, windows, MachineRole.SessionHost, Metrics.Cpu);
        var memory = HighestMeans(result, windows, MachineRole.SessionHost, Metrics.Memory);
        var physicalMemory = HighestMeans(result, windows, MachineRole.PhysicalHost, Metrics.Memory);

        HoldFault? FaultIn(int window)
        {
            if (tooSlow.Contains(window))
                return HoldFault.SlowResponses;
            if (LoadIn(result, windows, window) < (1 - MostMissing) * sessions)
                return HoldFault.MissingSessions;
            return failing.Contains(window) ? HoldFault.FailedSteps : null;
        }

        HoldWindow Describe(int window)
        {
            var timed = responses[window].Where(response => response.IsTimed);
            var times = Spread.Of(timed.Select(response => response.Ms));
            var hasSteps = result.Run.Timeline is not null;
            var fromMs = windows.StartOf(window) - windows.FromMs;
            var toMs = windows.EndOf(window) - windows.FromMs;
            return new HoldWindow(fromMs, toMs, slow.EventsIn(window), slow.ShareIn(window))
            {
                MedianMs = times?.Median,
                P95Ms = times?.P95,
                Load = LoadIn(result, windows, window),
                Steps = hasSteps ? failures.EventsIn(window) : null,
                FailedSteps = hasSteps ? failures.BadIn(window) : null,
                CpuPercent = cpu[window],
                MemoryPercent = memory[window],
                PhysicalMemoryPercent = physicalMemory[window],
                Fault = FaultIn(window),
            };
        }

        var lengthMs = windows.ToMs - windows.FromMs;
        var hold = new HoldFigures(lengthMs, sessions, maxSlowShare, slow.Share, [.. windows.All.Select(Describe)]);
        return hold with { Held = IsHeld(hold, result.End) };
    }

    private static ShareTally TallySlowResponses(RunResult result, TimeWindows windows, double thresholdMs)
    {
        var slow = new ShareTally(windows);
        foreach (var response in InHold(result))
            slow.Add(response.AtMs, response.IsSlowerThan(thresholdMs));
        return slow;
    }

    private static ShareTally TallyFailedSteps(RunResult result, TimeWindows windows)
    {
        var failures = new ShareTally(windows);
        foreach (var step in result.Run.Steps.Where(step => step.IsOfWorkload && windows.Covers(step.AtMs)))
            failures.Add(step.AtMs, step.HasFailed);
        return failures;
    }

    private static IEnumerable<Response> InHold(RunResult result) =>
        result.ByLoad.Where(response => response.Phase == Phase.Hold);

    private static bool? IsHeld(HoldFigures hold, RunEnd? end)
    {
        if (hold.FirstFault is not null)
            return false;

        var ranToItsEnd = end is null or RunEnd.Completed or RunEnd.PoolExhausted;
        return ranToItsEnd && hold.Responses > 0 ? true : null;
    }

    /// <summary>A steady test is to prove the load that was asked for. The others hold what they reached.</summary>
    private static int SessionsToHold(RunResult result, TimeWindows windows)
    {
        if (result.Run.Setup is { Test: TestKind.Steady, Ramp: { } ramp })
            return ramp.Sessions;
        return result.Activity?.Load.At(windows.FromMs) ?? InHold(result).Max(response => response.Load);
    }

    private static int? LoadIn(RunResult result, TimeWindows windows, int window)
    {
        if (result.Activity?.Load is not { } load)
            return null;

        var middleMs = (windows.StartOf(window) + windows.EndOf(window)) / 2;
        return Math.Min(load.At(middleMs), load.JustBefore(windows.EndOf(window)));
    }

    private static double?[] HighestMeans(RunResult result, TimeWindows windows, MachineRole role, string metric)
    {
        var means = CounterMean.AllOf(result, windows, role, metric).ToLookup(mean => mean.Window);
        return [.. windows.All.Select(window => means[window].Max(mean => (double?)mean.Value))];
    }
}
