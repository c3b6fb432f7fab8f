using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

internal static class SyntheticUsage
{
    public const double IntervalMs = 30_000;

    /// <summary>Samples every session that has started. Odd ones have Excel open, at 100 MB and 4%.</summary>
    public static Run WithUsage(this Run run, Func<int, double, SessionUsage> usageOf, MemoryKind kind = MemoryKind.Pss)
    {
        var samples = new List<UsageSample>();
        for (var atMs = IntervalMs; atMs < run.Timeline!.EndMs + IntervalMs; atMs += IntervalMs)
        {
            var users = run
                .Sessions.Where(session => session.StartedMs < atMs)
                .Select(session => usageOf(session.Number, atMs))
                .ToList();
            var withExcel = users.Count(user => user.Session % 2 == 1);
            var excel = new ApplicationUsage("excel", withExcel, 4 * withExcel, 100 * withExcel);
            var other = new ApplicationUsage(
                Metrics.OtherApplications,
                users.Count,
                users.Sum(user => user.CpuPercent) - excel.CpuPercent,
                users.Sum(user => user.MemoryMb) - excel.MemoryMb
            );
            samples.Add(
                new UsageSample("host", atMs - IntervalMs, atMs, kind)
                {
                    TestUsers = users.Count,
                    Sessions = users,
                    Applications = [other, excel],
                }
            );
        }
        return run with { Usage = samples };
    }
}
