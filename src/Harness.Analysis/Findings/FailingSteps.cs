using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>A workload that fails does less work, and flatters the host.</summary>
internal static class FailingSteps
{
    private const int LeastAttempts = 5;

    /// <summary>
    /// Before the host slows down, a failure is the workload's fault. One step that mostly fails is enough.
    /// </summary>
    public static Finding? Invalid(RunResult result)
    {
        if (result.FailedSteps.Count == 0)
            return null;

        var onsetMs = SoundUntilMs(result);
        var early = RunAnalysis
            .MeasuredSteps(result)
            .Where(step => step.AtMs < onsetMs && step.Kind != EventKind.ClientTimer);
        var failingNames = result.FailedSteps.Where(step => step.AtMs < onsetMs).Select(step => step.Name).ToHashSet();
        var mostlyFailingStep = early
            .Where(step => failingNames.Contains(step.Name))
            .GroupBy(step => step.Name)
            .FirstOrDefault(MostlyFail);

        var workload = early.Where(step => step.IsOfWorkload);
        var tooManyFail = workload.Count(step => step.HasFailed) > FailureLimit.Share * workload.Count();
        var evidence = tooManyFail ? workload : mostlyFailingStep;
        if (evidence is null)
            return null;

        return Finding.Error(
            "steps-failed",
            "Before the host slowed down, "
                + $"{Describe(evidence)} Sessions did less work than planned, which would make the capacity too high.",
            "Fix that step, or raise its timeout if it timed out. `vdi-harness try` runs each step once."
        );
    }

    public static Finding? Some(RunResult result)
    {
        var isReportedAlready = result.Findings.Any(finding => finding.Id == "steps-failed");
        if (result.FailedSteps.Count == 0 || isReportedAlready)
            return null;

        var steps = RunAnalysis
            .MeasuredSteps(result)
            .Where(step => step.IsOfWorkload || step is { Outcome: Outcome.Failed, IsGroup: false });
        if (!steps.Any(step => step.HasFailed))
            return null;

        return Finding.Warning(
            "some-steps-failed",
            $"Over the whole run, {Describe(steps)}",
            "Timeouts past saturation are to be expected. Fix any other failure."
        );
    }

    private static bool MostlyFail(IEnumerable<StepTiming> attempts)
    {
        var count = attempts.Count();
        return count >= LeastAttempts && attempts.Count(step => step.HasFailed) > count / 2.0;
    }

    /// <summary>
    /// Steps that worked through the first window of a steady test's hold are sound. Later failures are its result.
    /// </summary>
    private static double SoundUntilMs(RunResult result)
    {
        // A dwell's logons are at half of its load.
        if (result is { Dwell: not null, Run.Timeline: { } timeline })
            return timeline.HoldMs ?? timeline.MeasuredUntilMs;

        // An onset that another limit cut short must not hide the failures that set that limit.
        var onset = result.BaselineMs is { } baseline
            ? ThresholdCrossing.Find(result.ByLoad, RunAnalysis.OnsetFactor * baseline)
            : Capacity.Unknown;
        var onsetMs = result.WhenLoadPassed(onset);
        var hold = result.Test == TestKind.Steady ? HoldAnalysis.WindowsOf(result) : null;
        return hold is null ? onsetMs : Math.Min(onsetMs, hold.EndOf(0));
    }

    private static string Describe(IEnumerable<StepTiming> steps)
    {
        var failed = steps.Where(step => step.HasFailed).ToList();
        var commonest = failed.GroupBy(step => step.Name).MaxBy(failures => failures.Count())!.First();
        var all = Say.Count(steps.Count(), "step");
        var reason = commonest.Detail?.TrimEnd('.');
        return $"{failed.Count:#,0} of {all} failed, most often '{commonest.Name}': {reason}.";
    }
}
