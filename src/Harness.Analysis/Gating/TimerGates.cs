using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Gating;

/// <summary>A timer has to keep its limit over the whole stretch, and may not clearly break it in any window.</summary>
internal static class TimerGates
{
    private const double ShareOverP95 = 0.05;

    public static IEnumerable<GateResult> Of(RunResult result)
    {
        if (result.Run.Setup.Gates.Timers is not { } limits)
            yield break;

        var stretch = JudgedStretch.Of(result);
        foreach (var (name, limit) in limits)
        {
            var timer = stretch is null ? null : GatedTimer.Find(name, result.Run.Steps, stretch);
            var absent = $"'{name}' never ran";
            if (limit.P95?.TotalMilliseconds is { } slowestMs)
            {
                var (value, note) = timer?.P95(slowestMs) ?? (null, absent);
                var gate = GateResult.AtMost($"timers.{name}.p95", slowestMs, value, GateResult.Milliseconds);
                yield return gate with
                {
                    Note = note,
                };
            }
            if (limit.MaxFailed is { } mostFailed)
            {
                var (value, note) = timer?.FailedShare(mostFailed) ?? (null, absent);
                var gate = GateResult.AtMost($"timers.{name}.max_failed", mostFailed, value, GateResult.Share);
                yield return gate with
                {
                    Note = note,
                };
            }
        }
    }

    private sealed record GatedTimer(string Name, List<StepTiming> Steps, JudgedStretch Stretch)
    {
        private TimerByWindow Course { get; } = TimerByWindow.Of(Name, Steps, Stretch.Windows);

        public static GatedTimer? Find(string name, IEnumerable<StepTiming> all, JudgedStretch stretch)
        {
            var steps = all.Where(step => step.Kind != EventKind.Step && step.Name == name)
                .Where(step => step.AtMs <= stretch.Windows.ToMs)
                .ToList();
            if (steps.Count == 0)
                return null;

            var within = steps.FindAll(step => stretch.Windows.Covers(step.AtMs));
            if (within.Count > 0)
                return new GatedTimer(name, within, stretch);

            // A timer of the workload's setup has run only before the hold.
            var wholeRun = new JudgedStretch(TimeWindows.Of(0, stretch.Windows.ToMs, length: null), "run");
            return new GatedTimer(name, steps, wholeRun);
        }

        public (double? Value, string? Note) P95(double limitMs)
        {
            var over = new ShareTally(Stretch.Windows);
            foreach (var step in Steps.Where(step => step.Outcome != Outcome.Failed))
                over.Add(step.AtMs, step.Ms > limitMs || step.Outcome == Outcome.TimedOut);
            var failed = Steps.Count(step => step.Outcome == Outcome.Failed);
            var leftOut = failed == 0 ? null : $"it leaves out {Say.Count(failed, "attempt")} that failed";

            var windows = over.WindowsClearlyOver(ShareOverP95);
            if (windows.Count == 0)
                return (Course.InAll()?.P95, leftOut);

            var worst = windows.MaxBy(window => Course.In(window)?.P95);
            var p95 = Course.In(worst)?.P95;

            // A timeout that is shorter than the limit says only that the step took longer than the timeout.
            return p95 > limitMs
                ? (p95, Stretch.Describe(worst))
                : (null, $"over 5% timed out {Stretch.Describe(worst)}");
        }

        public (double? Value, string? Note) FailedShare(double limit)
        {
            var failures = Course.Failures;
            var windows = failures.WindowsClearlyOver(limit);
            if (windows.Count == 0)
                return (failures.Share, $"{failures.Bad:#,0} of {failures.Events:#,0}");

            var worst = windows.MaxBy(failures.ShareIn);
            var note = $"{failures.BadIn(worst):#,0} of {failures.EventsIn(worst):#,0} {Stretch.Describe(worst)}";
            return (failures.ShareIn(worst), note);
        }
    }
}
