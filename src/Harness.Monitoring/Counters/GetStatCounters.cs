using Harness.Protocol.Messages;

namespace Harness.Monitoring.Counters;

/// <param name="Scale">Gives the metric's unit.</param>
/// <param name="OfOneCpu">
/// Present when the value is milliseconds in each interval: the metric of a row that is about one CPU.
/// </param>
internal sealed record GetStatCounter(string Metric, double Scale = 1, string? OfOneCpu = null);

/// <summary>
/// Which of vSphere's counters are read from Get-Stat without being asked for. It gives percentages as such, and sizes
/// in KB.
/// </summary>
internal static class GetStatCounters
{
    private const double Megabytes = 1.0 / 1024;

    public static IReadOnlyDictionary<string, GetStatCounter> ById { get; } =
        new Dictionary<string, GetStatCounter>(StringComparer.OrdinalIgnoreCase)
        {
            ["cpu.usage.average"] = new(Metrics.CpuUsage),
            ["cpu.utilization.average"] = new(Metrics.Cpu),
            ["cpu.coreUtilization.average"] = new(Metrics.CpuCores),
            ["cpu.readiness.average"] = new(Metrics.CpuReady),
            ["cpu.ready.summation"] = new(Metrics.CpuGroupReady, OfOneCpu: Metrics.CpuReady),
            ["cpu.costop.summation"] = new(Metrics.CpuGroupCoStop, OfOneCpu: Metrics.CpuCoStop),
            ["mem.usage.average"] = new(Metrics.Memory),
            ["mem.active.average"] = new(Metrics.MemoryActive, Megabytes),
            ["mem.vmmemctl.average"] = new(Metrics.MemoryBallooned, Megabytes),
            ["mem.swapped.average"] = new(Metrics.MemorySwapped, Megabytes),
            ["mem.swapused.average"] = new(Metrics.MemorySwapped, Megabytes),
            ["disk.read.average"] = new(Metrics.DiskRead, Megabytes),
            ["disk.write.average"] = new(Metrics.DiskWritten, Megabytes),
            ["disk.commandsAveraged.average"] = new(Metrics.DiskCommands),
            ["datastore.numberReadAveraged.average"] = new(Metrics.DiskReads),
            ["datastore.numberWriteAveraged.average"] = new(Metrics.DiskWrites),
            ["datastore.totalReadLatency.average"] = new(Metrics.DiskReadLatency),
            ["datastore.totalWriteLatency.average"] = new(Metrics.DiskWriteLatency),
            ["net.received.average"] = new(Metrics.NetworkReceived, Megabytes),
            ["net.transmitted.average"] = new(Metrics.NetworkSent, Megabytes),
        };
}
