using Harness.Analysis.Lists;
using Harness.Analysis.Runs;
using Harness.Analysis.Usage;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <summary>One workload of a mix.</summary>
/// <param name="Sessions">Those that were launched for it, whether or not they logged on.</param>
/// <param name="Timers">Its own named steps. The probe is the same for every workload, and is left out.</param>
public sealed record WorkloadFigures(
    string Name,
    int Sessions,
    IReadOnlyList<TimerFigures> Timers,
    UserFigures? PerUser
)
{
    internal static WorkloadFigures Of(WorkloadGroup workload, IEnumerable<SessionReading> readings, RunResult result)
    {
        var timed = StepLog
            .Of(result.Run.Steps)
            .Labelled(label => label.Kind == EventKind.Timer)
            .Where(step => workload.Sessions.Contains(step.Session));
        var ownReadings = readings.Where(reading => workload.Sessions.Contains(reading.Usage.Session)).ToList();
        return new WorkloadFigures(
            workload.Name,
            workload.Sessions.Count,
            TimerFigures.Of(StepLog.Of(timed), result.MeasuredUntilMs, result.WhenLoadPassed(result.Capacity)),
            UserFigures.Of(ownReadings, result)
        );
    }
}
