using System.Diagnostics;
using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Agent.Machine;

/// <summary>What the agent costs beside its workload. Use it on the workload's thread, whose CPU time it leaves out.</summary>
internal sealed class OwnUsage(IJournal journal, Func<long> heldBytes)
{
    private const double EveryMs = 30_000;

    // The check-in's compiling is still going on at first, and that is logon time.
    private const double SettledAfterMs = 3_000;

    private double _dueMs = journal.NowMs + SettledAfterMs;
    private (double AtMs, TimeSpan Cpu)? _settled;
    private BrowserDriver? _driver;

    public void CountBrowserDriver()
    {
        (_driver ??= new()).Find();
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
        var cpu =
            driver.Cpu
            + self.TotalProcessorTime
            - (OperatingSystem.IsWindows() ? WindowsApi.ThreadCpu() : LinuxKernel.ThreadCpu());
        var bytes =
            driver.Bytes + (OperatingSystem.IsLinux() ? LinuxKernel.MemoryOf("self") : self.PrivateMemorySize64);
        if (bytes - heldBytes() is { } own)
            journal.Record(new AgentEvent(EventKind.Counter, now, Metrics.AgentMemory, Math.Max(0, own) / 1024 / 1024));
        if (_settled is { } since && now - since.AtMs >= SettledAfterMs)
        {
            journal.Record(
                new AgentEvent(
                    EventKind.Counter,
                    now,
                    Metrics.AgentCpu,
                    Math.Max(0, 100 * (cpu - since.Cpu).TotalMilliseconds / (now - since.AtMs))
                )
            );
        }

        _settled ??= (now, cpu);
        _dueMs = now + EveryMs;
    }
}
