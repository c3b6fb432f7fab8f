using Harness.Analysis;
using Harness.Analysis.Results;

namespace Harness.Reporting.Html;

/// <summary>A run's timers: of all sessions, and for each workload of a mix.</summary>
internal static class TimerBlocks
{
    private static readonly string[] Head =
    [
        "Timer",
        "Count",
        "Failed or timed out",
        "Median up to capacity",
        "Median",
        "90th",
        "95th",
        "99th",
        "Slowest",
    ];

    public static Block[] OfRun(RunResult result) =>
        result.Timers.Count == 0 ? [] : [new Table(Head, [.. result.Timers.Select(Row)])];

    public static Block[] ByWorkload(RunResult result) => [.. result.Workloads.Select(OfWorkload)];

    private static Block OfWorkload(WorkloadFigures workload)
    {
        var title = $"{workload.Name}: {Say.Count(workload.Sessions, "session")}";
        return workload.Timers.Count == 0
            ? new Paragraph($"{title}. No step with a name was timed.")
            : new Table(Head, [.. workload.Timers.Select(Row)], Caption: title);
    }

    private static string[] Row(TimerFigures timer) =>
        [
            timer.Name,
            Say.Number(timer.Ms?.Count ?? 0),
            Say.Number(timer.Failed + timer.TimedOut),
            Say.Time(timer.UpToCapacityMs?.Median),
            Say.Time(timer.Ms?.Median),
            Say.Time(timer.Ms?.P90),
            Say.Time(timer.Ms?.P95),
            Say.Time(timer.Ms?.P99),
            Say.Time(timer.Ms?.Max),
        ];
}
