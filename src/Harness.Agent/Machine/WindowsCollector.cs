using System.Runtime.Versioning;
using Harness.Protocol.Messages;
using Harness.Protocol.Windows;
using Harness.Workloads;

namespace Harness.Agent.Machine;

/// <summary>What a monitor collects only on a Windows session host.</summary>
[SupportedOSPlatform("windows")]
internal sealed class WindowsCollector(IJournal journal) : IDisposable
{
    /// <summary>A full host has thousands of processes, and listing them is load too.</summary>
    private const double ProcessesEveryMs = 15_000;

    /// <summary>No counter comes near this, so a higher value is a fault of the counter.</summary>
    private const double ImplausibleValue = 1e12;

    /// <summary>The counters that <see cref="MachineReading"/> does not give.</summary>
    private static readonly string[] Wanted =
    [
        Metrics.CpuQueue,
        Metrics.MemoryCommitted,
        Metrics.MemoryPages,
        Metrics.InputDelay,
        Metrics.InputDelayMax,
        Metrics.DiskReads,
        Metrics.DiskWrites,
        Metrics.DiskRead,
        Metrics.DiskWritten,
        Metrics.DiskReadLatency,
        Metrics.DiskWriteLatency,
        Metrics.DiskQueue,
    ];

    private readonly LogonLogs _logs = new(journal);
    private readonly CounterQuery _counters = new(
        WindowsCounter.All.Where(counter => Wanted.Contains(counter.Metric)).DistinctBy(counter => counter.Metric)
    );
    private ProcessTimes _processes = ProcessTimes.Take(journal.NowMs);

    public void Sample(double atMs)
    {
        foreach (var (counter, value) in _counters.Read().Where(each => each.Value is >= 0 and < ImplausibleValue))
            journal.Record(new AgentEvent(EventKind.Counter, atMs, counter.Metric, counter.Scale * value));
        if (journal.NowMs - _processes.AtMs < ProcessesEveryMs)
            return;

        var before = _processes;
        _processes = ProcessTimes.Take(journal.NowMs);
        foreach (var happened in _processes.Since(before))
            journal.Record(happened with { AtMs = atMs });
    }

    public void Dispose()
    {
        _logs.Dispose();
        _counters.Dispose();
    }
}
