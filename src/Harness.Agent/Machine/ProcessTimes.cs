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

    public static ProcessTimes Take(double atMs)
    {
        var times = new Dictionary<(int, DateTime), (string, double, double)>();
        foreach (var process in Process.GetProcesses())
        {
            using var owned = process;
            try
            {
                if (process.Id != 0)
                {
                    times[(process.Id, process.StartTime.ToUniversalTime())] = (
                        process.ProcessName,
                        process.TotalProcessorTime.TotalMilliseconds,
                        process.PrivilegedProcessorTime.TotalMilliseconds
                    );
                }
            }
            catch (Exception error) when (error is Win32Exception or InvalidOperationException)
            {
                // It has exited, or is protected.
            }
        }
        return new(atMs, times);
    }

    /// <summary>In percent of one CPU. Processes with one name are summed, and only the busiest are sent.</summary>
    public IEnumerable<AgentEvent> Since(ProcessTimes before) =>
        from use in (
            from process in ByProcess
            let was = before.ByProcess.GetValueOrDefault(process.Key)
            group (
                Cpu: process.Value.CpuMs - was.CpuMs,
                Privileged: process.Value.PrivilegedMs - was.PrivilegedMs
            ) by process.Value.Name into alike
            let cpu = alike.Sum(each => each.Cpu)
            where cpu > 0
            orderby cpu descending
            select (Name: alike.Key, Cpu: cpu, Privileged: alike.Sum(each => each.Privileged))
        ).Take(MostNames)
        from figure in new[]
        {
            (Metric: Metrics.ProcessCpu, Ms: use.Cpu),
            (Metric: Metrics.ProcessPrivileged, Ms: use.Privileged),
        }
        select new AgentEvent(
            EventKind.Counter,
            (before.AtMs + AtMs) / 2,
            figure.Metric,
            100 * figure.Ms / (AtMs - before.AtMs),
            Detail: use.Name
        );
}
