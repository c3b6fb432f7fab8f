using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>A run in progress, as of one moment.</summary>
/// <param name="RecentMs">The median of the latest responses.</param>
public sealed record RunStatus(
    Run Run,
    Phase Phase,
    double ElapsedMs,
    int Planned,
    int Launched,
    int Active,
    int Silent,
    int Stuck,
    int Failed,
    int FailedSteps,
    double? BaselineMs,
    double? ThresholdMs,
    double? RecentMs,
    Capacity Capacity
)
{
    private const int Recent = 15;

    internal static RunStatus Of(RunResult soFar, int planned)
    {
        var (activity, timeline) = (soFar.Activity!, soFar.Run.Timeline!);
        const double Now = double.MaxValue;
        return new RunStatus(
            soFar.Run,
            timeline.PhaseAt(Now),
            timeline.EndMs,
            planned,
            activity.Launched.At(Now),
            activity.Load.At(Now),
            activity.Silent.At(Now),
            activity.Stuck.At(Now),
            activity.Failed.At(Now),
            soFar.FailedSteps.Count(step => step.Kind != EventKind.ClientTimer),
            soFar.BaselineMs,
            soFar.ThresholdMs,
            Spread
                .Of(
                    soFar
                        .ByLoad.OrderByDescending(response => response.AtMs)
                        .Take(Recent)
                        .Select(response => response.Ms)
                )
                ?.Median,
            soFar.Capacity
        );
    }
}
