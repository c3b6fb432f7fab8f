using System.Diagnostics;
using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Agent.Machine;

/// <summary>
/// What the agent costs beside its workload. Use it on the workload's thread, whose CPU time it leaves out.
/// </summary>
internal sealed class AgentOverhead(IJournal journal, Func<long> heldBytes)
{
    private const double EveryMs = 30_000;
    private const double Megabyte = 1024 * 1024;

    // The check-in's compiling is still going on at first, and that is logon time.
    private const double SettledAfterMs = 3_000;

    private double _dueMs = journal.NowMs + SettledAfterMs;
    private (double AtMs, TimeSpan Cpu)? _settled;
    private BrowserDriver? _driver;

    public void CountBrowserDriver()
    {
        _driver ??= new BrowserDriver();
        _driver.Find();
        _dueMs = journal.NowMs;
    }

    public void ReportIfDue()
    {
        if (journal.NowMs >= _dueMs)
            Report();
    }

    public void Report()
    {
        using var self = Process.GetCurrentProcess();
        var now = journal.NowMs;
        var driver = _driver?.Read() ?? default;

        var processCpu = self.TotalProcessorTime;
        var workloadCpu = OperatingSystem.IsWindows() ? WindowsApi.ThreadCpu() : LinuxKernel.ThreadCpu();
        var cpu = driver.Cpu + processCpu - workloadCpu;

        var processBytes = OperatingSystem.IsLinux() ? LinuxKernel.MemoryOf("self") : self.PrivateMemorySize64;
        var ownBytes = driver.Bytes + processBytes - heldBytes();
        if (ownBytes is { } bytes)
            journal.Record(new AgentEvent(EventKind.Counter, now, Metrics.AgentMemory, Math.Max(0, bytes) / Megabyte));

        if (_settled is { } since && now - since.AtMs >= SettledAfterMs)
        {
            var percent = 100 * (cpu - since.Cpu).TotalMilliseconds / (now - since.AtMs);
            journal.Record(new AgentEvent(EventKind.Counter, now, Metrics.AgentCpu, Math.Max(0, percent)));
        }

        _settled ??= (now, cpu);
        _dueMs = now + EveryMs;
    }
}
