using System.ComponentModel;
using System.Diagnostics;
using Harness.Protocol.Messages;

namespace Harness.Agent.Machine;

/// <summary>
/// The CPU time of every process at one moment. Windows' counters are of no use for this: they tell processes with one
/// name apart by their place in a list, so each exit pairs some with another's earlier total.
/// </summary>
internal sealed record ProcessTimes(
    double AtMs,
    IReadOnlyDictionary<(int Id, DateTime Started), (string Name, double CpuMs, double PrivilegedMs)> ByProcess
)
{
    private const int MostNames = 20;
    private const int IdleProcessId = 0;

    public static ProcessTimes Take(double atMs)
    {
        var times = new Dictionary<(int, DateTime), (string, double, double)>();
        foreach (var process in Process.GetProcesses())
        {
            using var owned = process;
            try
            {
                if (process.Id == IdleProcessId)
                    continue;

                var key = (process.Id, process.StartTime.ToUniversalTime());
                var name = process.ProcessName;
                var cpuMs = process.TotalProcessorTime.TotalMilliseconds;
                var privilegedMs = process.PrivilegedProcessorTime.TotalMilliseconds;
                times[key] = (name, cpuMs, privilegedMs);
            }
            catch (Exception error) when (error is Win32Exception or InvalidOperationException)
            {
                // It has exited, or is protected.
            }
        }

        return new(atMs, times);
    }

    /// <summary>In percent of one CPU. Processes with one name are summed, and only the busiest are sent.</summary>
    public IEnumerable<AgentEvent> Since(ProcessTimes before)
    {
        var middleMs = (before.AtMs + AtMs) / 2;
        var intervalMs = AtMs - before.AtMs;
        AgentEvent Counter(string metric, string name, double usedMs) =>
            new(EventKind.Counter, middleMs, metric, 100 * usedMs / intervalMs, Detail: name);

        var busiest = UsedSince(before)
            .GroupBy(use => use.Name)
            .Select(alike => new Use(alike.Key, alike.Sum(use => use.CpuMs), alike.Sum(use => use.PrivilegedMs)))
            .Where(use => use.CpuMs > 0)
            .OrderByDescending(use => use.CpuMs)
            .Take(MostNames);
        foreach (var use in busiest)
        {
            yield return Counter(Metrics.ProcessCpu, use.Name, use.CpuMs);
            yield return Counter(Metrics.ProcessPrivileged, use.Name, use.PrivilegedMs);
        }
    }

    private IEnumerable<Use> UsedSince(ProcessTimes before)
    {
        foreach (var (key, now) in ByProcess)
        {
            // A process that has started since then had used nothing.
            var was = before.ByProcess.GetValueOrDefault(key);
            yield return new Use(now.Name, now.CpuMs - was.CpuMs, now.PrivilegedMs - was.PrivilegedMs);
        }
    }

    private sealed record Use(string Name, double CpuMs, double PrivilegedMs);
}
