using Harness.Protocol.Messages;

namespace Harness.Protocol.Windows;

/// <summary>
/// A performance counter by its English name, which Windows takes in every language. The monitor and Perfmon files
/// share these.
/// </summary>
/// <param name="Total">
/// The instance that stands for the machine: empty where there are no instances, and null where none does.
/// </param>
/// <param name="Scale">Gives the metric's unit.</param>
public sealed record WindowsCounter(string Group, string? Total, string Name, string Metric, double Scale = 1)
{
    public const string Process = "Process";
    public const string Network = "Network Interface";

    private const string Sum = "_Total";
    private const string InputDelay = "User Input Delay per Session";
    private const double Megabytes = 1.0 / (1 << 20);

    /// <summary>Where two give the same metric, the first is preferred.</summary>
    public static IReadOnlyList<WindowsCounter> All { get; } =
    [
        .. OfProcessors("Processor Information"),
        .. OfProcessors("Processor"),
        new("Processor Information", Sum, "% Processor Utility", Metrics.CpuUtility),
        new("System", "", "Processor Queue Length", Metrics.CpuQueue),
        new("System", "", "Processes", Metrics.Processes),
        new("Memory", "", "Available MBytes", Metrics.MemoryAvailable),
        new("Memory", "", "Available Bytes", Metrics.MemoryAvailable, Megabytes),
        new("Memory", "", "% Committed Bytes In Use", Metrics.MemoryCommitted),
        new("Memory", "", "Pages/sec", Metrics.MemoryPages),
        .. OfDisks("PhysicalDisk"),
        .. OfDisks("LogicalDisk"),
        new(Network, null, "Bytes Received/sec", Metrics.NetworkReceived, Megabytes),
        new(Network, null, "Bytes Sent/sec", Metrics.NetworkSent, Megabytes),
        new(InputDelay, "Average", "Max Input Delay", Metrics.InputDelay),
        new(InputDelay, "Max", "Max Input Delay", Metrics.InputDelayMax),
        new("Terminal Services", "", "Active Sessions", Metrics.Sessions),
        new("Terminal Services", "", "Total Sessions", Metrics.AllSessions),
        new(Process, null, "% Processor Time", Metrics.ProcessCpu),
        new(Process, null, "% Privileged Time", Metrics.ProcessPrivileged),
        new(Process, null, "Working Set", Metrics.ProcessWorkingSet),
        new(Process, null, "Private Bytes", Metrics.ProcessPrivate),
        new(Process, null, "Virtual Bytes", Metrics.ProcessVirtual),
    ];

    /// <summary>Such as <c>\Processor(_Total)\% Processor Time</c>.</summary>
    public string Path =>
        Total switch
        {
            "" => $@"\{Group}\{Name}",
            null => $@"\{Group}(*)\{Name}",
            _ => $@"\{Group}({Total})\{Name}",
        };

    private static WindowsCounter[] OfProcessors(string group) =>
        [
            new(group, Sum, "% Processor Time", Metrics.Cpu),
            new(group, Sum, "% User Time", Metrics.CpuUser),
            new(group, Sum, "% Privileged Time", Metrics.CpuPrivileged),
        ];

    private static WindowsCounter[] OfDisks(string group) =>
        [
            new(group, Sum, "Disk Reads/sec", Metrics.DiskReads),
            new(group, Sum, "Disk Writes/sec", Metrics.DiskWrites),
            new(group, Sum, "Disk Transfers/sec", Metrics.DiskCommands),
            new(group, Sum, "Disk Read Bytes/sec", Metrics.DiskRead, Megabytes),
            new(group, Sum, "Disk Write Bytes/sec", Metrics.DiskWritten, Megabytes),
            new(group, Sum, "Avg. Disk sec/Transfer", Metrics.DiskLatency, 1000),
            new(group, Sum, "Avg. Disk sec/Read", Metrics.DiskReadLatency, 1000),
            new(group, Sum, "Avg. Disk sec/Write", Metrics.DiskWriteLatency, 1000),
            new(group, Sum, "Avg. Disk Queue Length", Metrics.DiskQueue),
            new(group, Sum, "Current Disk Queue Length", Metrics.DiskQueue),
            new(group, Sum, "Avg. Disk Read Queue Length", Metrics.DiskReadQueue),
            new(group, Sum, "Avg. Disk Write Queue Length", Metrics.DiskWriteQueue),
        ];
}
