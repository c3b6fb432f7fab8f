using Harness.Analysis;
using Harness.Analysis.Results;

namespace Harness.Reporting.Data;

/// <summary>The samples that the figures of users and applications rest on.</summary>
internal static class UsageSheets
{
    public static IEnumerable<Sheet> Of(RunResult result) =>
        result.Usage.Count == 0 ? [] : [Users(result), Applications(result)];

    private static Sheet Users(RunResult result) =>
        new(
            "user_samples",
            ["time", "interval_ms", "session", "cpu_percent", "memory_mb", "memory_kind", "active_sessions"],
            from sample in result.Usage
            from usage in sample.Sessions
            select new object?[]
            {
                result.Started?.AddMilliseconds(sample.AtMs),
                sample.AtMs - sample.FromMs,
                usage.Session,
                usage.CpuPercent,
                usage.MemoryMb,
                Say.Word(sample.MemoryKind),
                result.Activity?.Load.At(sample.AtMs),
            }
        );

    private static Sheet Applications(RunResult result)
    {
        string[] head =
        [
            "time",
            "interval_ms",
            "machine",
            "application",
            "users",
            "total_cpu_percent",
            "total_memory_mb",
            "memory_kind",
            "active_sessions",
        ];
        var rows =
            from sample in result.Usage
            from usage in sample.Applications
            select new object?[]
            {
                result.Started?.AddMilliseconds(sample.AtMs),
                sample.AtMs - sample.FromMs,
                sample.Machine,
                usage.Name,
                usage.Users,
                usage.CpuPercent,
                usage.MemoryMb,
                Say.Word(sample.MemoryKind),
                result.Activity?.Load.At(sample.AtMs),
            };
        return new Sheet("application_samples", head, rows);
    }
}
