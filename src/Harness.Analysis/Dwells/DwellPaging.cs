using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Dwells;

/// <summary>
/// Pausing a session frees its CPU and not its memory, so a dwell cannot find a limit that memory sets.
/// </summary>
internal static class DwellPaging
{
    private const double FullPercent = 95;

    /// <summary>
    /// Windows counts the reading of files as paging too, so that tells something only when memory is short.
    /// </summary>
    private const double ShortPercent = 90;

    private const double HeavyPagesPerSecond = 500;

    public static Finding? Check(DwellResult dwell, RunResult result)
    {
        var evidence = OfHypervisor(result, Metrics.MemoryBallooned, "ballooned")
            ?? OfHypervisor(result, Metrics.MemorySwapped, "swapped")
            ?? OfSessionHosts(dwell, result);
        if (evidence is null)
            return null;

        return Finding.Error(
            "dwell-paged",
            $"{evidence} Paused sessions keep their memory, so a dwell reads too low on a host that is short of it.",
            "Use `test: ramp`, which finds the capacity where memory is the limit. Or add memory."
        );
    }

    private static string? OfHypervisor(RunResult result, string metric, string verb) =>
        MemoryReclaimed.Growth(result, metric) is { } growth ? $"The hypervisor {verb} memory: {growth}." : null;

    /// <summary>A desktop of a pool has its memory to itself, whatever the others do.</summary>
    private static string? OfSessionHosts(DwellResult dwell, RunResult result)
    {
        if (DesktopPool.IsPool(result.Run.Sessions, result.Run.Setup.PoolSize))
            return null;

        var fromMs = dwell.CountFromMs ?? result.Run.Timeline?.HoldMs;
        return result
            .Run.Samples.Where(sample => sample.Role == MachineRole.SessionHost)
            .Where(sample => sample.AtMs >= fromMs && sample.AtMs < result.MeasuredUntilMs)
            .GroupBy(sample => sample.Machine, Shortage)
            .FirstOrDefault(shortage => shortage is not null);
    }

    private static string? Shortage(string host, IEnumerable<Sample> samples)
    {
        double? Mean(string metric) =>
            samples.Where(sample => sample.Metric == metric).Average(sample => (double?)sample.Value);
        var used = Mean(Metrics.Memory);
        var pages = Mean(Metrics.MemoryPages);
        if (used >= ShortPercent && pages >= HeavyPagesPerSecond)
            return $"{host} used {Say.Percent(used)} of its memory, and paged {Say.Number(pages)} pages a second.";
        return used >= FullPercent
            ? $"{host} used {Say.Percent(used)} of its memory, and a host that full has to page."
            : null;
    }
}
