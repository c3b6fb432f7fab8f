using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <summary>How a metric is shown to people.</summary>
/// <param name="Better">Absent for one that tells the load, and is no result.</param>
public sealed record Counter(string Label, string Unit, Direction? Better = Direction.Lower)
{
    private const string Rate = "per second";

    public static Counter Named(string metric) =>
        metric switch
        {
            Metrics.Cpu => new("CPU", "%"),
            Metrics.CpuUser => new("CPU, user", "%"),
            Metrics.CpuPrivileged => new("CPU, privileged", "%"),
            Metrics.CpuStolen => new("CPU, stolen", "%"),
            Metrics.CpuQueue => new("Processor queue", "threads"),
            Metrics.CpuCores => new("CPU, busy cores", "%"),
            Metrics.CpuUsage => new("CPU usage", "%"),
            Metrics.CpuUtility => new("CPU utility", "%"),
            Metrics.CpuReady => new("Ready time per vCPU", "%"),
            Metrics.CpuCoStop => new("Co-stop per vCPU", "%"),
            Metrics.CpuGroupReady => new("Ready time, undivided", "%"),
            Metrics.CpuGroupCoStop => new("Co-stop, undivided", "%"),
            Metrics.Memory => new("Memory in use", "%"),
            Metrics.MemoryCommitted => new("Memory committed", "%"),
            Metrics.MemoryAvailable => new("Memory available", "MB", Direction.Higher),
            Metrics.MemoryPages => new("Paging", Rate),
            Metrics.MemoryActive => new("Memory active", "MB"),
            Metrics.MemoryBallooned => new("Memory ballooned", "MB"),
            Metrics.MemorySwapped => new("Memory swapped", "MB"),
            Metrics.DiskReads => new("Disk reads", Rate),
            Metrics.DiskWrites => new("Disk writes", Rate),
            Metrics.DiskCommands => new("Disk commands", Rate),
            Metrics.DiskRead => new("Disk data read", "MB/s"),
            Metrics.DiskWritten => new("Disk data written", "MB/s"),
            Metrics.DiskLatency => new("Disk latency", "ms"),
            Metrics.DiskReadLatency => new("Disk read latency", "ms"),
            Metrics.DiskWriteLatency => new("Disk write latency", "ms"),
            Metrics.DiskQueue => new("Disk queue", "requests"),
            Metrics.DiskReadQueue => new("Disk read queue", "requests"),
            Metrics.DiskWriteQueue => new("Disk write queue", "requests"),
            Metrics.NetworkReceived => new("Network received", "MB/s"),
            Metrics.NetworkSent => new("Network sent", "MB/s"),
            Metrics.InputDelay => new("User input delay", "ms"),
            Metrics.InputDelayMax => new("User input delay, worst session", "ms"),
            Metrics.Sessions => new("User sessions", "sessions", null),
            Metrics.AllSessions => new("All sessions", "sessions", null),
            Metrics.Processes => new("Processes", "processes", null),
            Metrics.AverageLogon => new("Average logon", "s"),
            Metrics.AppLoad => new("Application load time", "s"),
            Metrics.SessionCpu => new("CPU per session", "%"),
            Metrics.SessionLatency => new("Session latency", "ms"),
            Metrics.ProcessCpu => new("Process CPU", "% of a core"),
            Metrics.ProcessPrivileged => new("Process CPU, privileged", "% of a core"),
            Metrics.ProcessShare => new("Process CPU", "%"),
            Metrics.ProcessWorkingSet => new("Working set", "bytes"),
            Metrics.ProcessPrivate => new("Private memory", "bytes"),
            Metrics.ProcessVirtual => new("Virtual memory", "bytes"),
            Metrics.DiskSpdIops => new("IOPS", Rate, Direction.Higher),
            Metrics.DiskSpdReadIops => new("Read IOPS", Rate, Direction.Higher),
            Metrics.DiskSpdWriteIops => new("Write IOPS", Rate, Direction.Higher),
            Metrics.DiskSpdThroughput => new("Throughput", "MB/s", Direction.Higher),
            Metrics.DiskSpdLatency => new("Latency", "ms"),
            Metrics.DiskSpdLatency95 => new("Latency, 95th percentile", "ms"),
            _ => new(metric, "", null),
        };

    /// <summary>
    /// The same metric means another thing on a physical host than inside a session host, so those are figures of their
    /// own.
    /// </summary>
    public static Figure FigureOf(MachineRole role, string metric)
    {
        var counter = Named(metric);
        var (prefix, label) = role switch
        {
            MachineRole.PhysicalHost => ("physical.", "Physical host: "),
            MachineRole.VirtualMachine => ("vm.", "VMs: "),
            MachineRole.Folder => ("folder.", "Folders: "),
            _ => ("", ""),
        };
        return new Figure(prefix + metric, label + counter.Label, counter.Unit, counter.Better);
    }
}
