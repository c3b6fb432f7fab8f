using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Agent.Machine;

/// <summary>Reports, now and then, what a session host's test users and their applications use.</summary>
internal sealed class UsageCollector(IJournal journal, MemoryKind memoryKind, Func<IReadOnlyList<UserProcess>> read)
{
    /// <summary>A full host has thousands of processes, and reading them is load too.</summary>
    private const int HeartbeatsPerSample = 6;

    private ProcessList _before = new(journal.NowMs, []);
    private int _heartbeats;

    /// <returns>Null on a system whose processes it cannot read.</returns>
    public static UsageCollector? OfThisMachine(IJournal journal)
    {
        if (OperatingSystem.IsWindows())
            return new(journal, MemoryKind.PrivateBytes, ReadTestUsers);

        return OperatingSystem.IsLinux() ? new(journal, MemoryKind.Pss, ReadTestUsers) : null;
    }

    public void OnHeartbeat()
    {
        _heartbeats++;
        if (_heartbeats % HeartbeatsPerSample != 0)
            return;

        var now = new ProcessList(journal.NowMs, read());
        foreach (var counter in UsageSums.Between(_before, now, memoryKind))
            journal.Record(counter);

        _before = now;
    }

    private static IReadOnlyList<UserProcess> ReadTestUsers() =>
        OperatingSystem.IsWindows()
            ? WindowsProcesses.OfTestUsers(Environment.UserName)
            : LinuxProcesses.OfTestUsers(Environment.UserName);
}
