using Harness.Analysis.Live;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Live;

/// <summary>Each machine's latest CPU and memory, and when they came.</summary>
internal sealed class LatestCounters
{
    private readonly Dictionary<(MachineRole Role, string Name), Latest> _machines = [];

    /// <param name="every">How often this machine is sampled.</param>
    public void Add(Sample sample, TimeSpan every, double nowMs)
    {
        if (sample.Metric is not (Metrics.Cpu or Metrics.Memory))
            return;

        lock (_machines)
        {
            var known = _machines.GetValueOrDefault((sample.Role, sample.Machine));
            var cpu = sample.Metric == Metrics.Cpu ? sample.Value : known?.Cpu;
            var memory = sample.Metric == Metrics.Memory ? sample.Value : known?.Memory;
            _machines[(sample.Role, sample.Machine)] = new Latest(nowMs, every, cpu, memory);
        }
    }

    public List<MachineNow> Describe(double nowMs)
    {
        MachineNow Of(MachineRole role, string name, Latest latest)
        {
            var silentMs = nowMs - latest.CameMs;
            return silentMs > SessionActivity.SilenceMs(latest.Every)
                ? new MachineNow(name, role, Stale: true, silentMs, CpuPercent: null, MemoryPercent: null)
                : new MachineNow(name, role, Stale: false, silentMs, latest.Cpu, latest.Memory);
        }

        lock (_machines)
        {
            var all = _machines.Select(each => Of(each.Key.Role, each.Key.Name, each.Value));
            return [.. all.OrderBy(each => !each.Stale).ThenBy(each => each.Role).ThenBy(each => each.Name)];
        }
    }

    private sealed record Latest(double CameMs, TimeSpan Every, double? Cpu, double? Memory);
}
