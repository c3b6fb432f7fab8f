using Harness.Analysis;
using Harness.Analysis.Results;

namespace Harness.Reporting.Pages;

/// <summary>A run's timers: of all sessions, and for each workload of a mix.</summary>
internal static class TimerBlocks
{
    private const string UpToCapacity = "Median up to capacity";

    private static readonly string[] Head =
    [
        "Timer",
        "Count",
        "Failed or timed out",
        UpToCapacity,
        "Median",
        "90th",
        "95th",
        "99th",
        "Slowest",
    ];

    public static Block[] OfRun(RunResult result) => result.Timers.Count == 0 ? [] : [TableOf(result.Timers, result)];

    public static Block[] ByWorkload(RunResult result) =>
        [.. result.Workloads.Select(workload => OfWorkload(workload, result))];

    private static Block OfWorkload(WorkloadFigures workload, RunResult result)
    {
        var title = $"{workload.Name}: {Say.Count(workload.Sessions, "session")}";
        if (workload.Timers.Count == 0)
            return new Paragraph($"{title}. No step with a name was timed.");
        var table = TableOf(workload.Timers, result) with { Caption = title };
        return table;
    }

    /// <summary>A dwell never leaves its capacity behind.</summary>
    private static Table TableOf(IEnumerable<TimerFigures> timers, RunResult result) =>
        new Table(Head, [.. timers.Select(Row)]).WithoutIf(result.Dwell is not null, UpToCapacity);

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
