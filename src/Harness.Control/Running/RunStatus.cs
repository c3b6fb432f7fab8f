using Harness.Analysis.Live;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Control.Storage;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>A run in progress, as of one moment.</summary>
/// <param name="Run">
/// Only what steers the run: no counters, and of a large run a sample of the responses and steps.
/// </param>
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

    /// <summary>The same moment in detail, with each session and machine.</summary>
    public RunNow? Now { get; init; }

    internal string? Folder { get; init; }

    /// <summary>Reads all that has been stored so far, which takes long in a large run.</summary>
    public Run ReadWhole() => Folder is null ? Run : RunReader.Read(Folder, withLogs: false);

    internal static RunStatus Of(RunResult soFar, int planned)
    {
        var activity = soFar.Activity!;
        var timeline = soFar.Run.Timeline!;
        const double Latest = double.MaxValue;
        var recent = soFar.ByLoad.OrderByDescending(response => response.AtMs).Take(Recent);
        var recentMs = Spread.Of(recent.Select(response => response.Ms))?.Median;
        return new RunStatus(
            soFar.Run,
            timeline.PhaseAt(Latest),
            timeline.EndMs,
            planned,
            activity.Launched.At(Latest),
            activity.Load.At(Latest),
            activity.Silent.At(Latest),
            activity.Stuck.At(Latest),
            activity.Failed.At(Latest),
            soFar.FailedSteps.Count(step => step.Kind != EventKind.ClientTimer),
            soFar.BaselineMs,
            soFar.ThresholdMs,
            recentMs,
            soFar.Capacity
        );
    }
}
