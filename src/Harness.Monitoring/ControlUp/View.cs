using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.ControlUp;

/// <param name="Names">The console's label, and then other spellings and the field of Export-CUQuery.</param>
internal sealed record Measure(string Metric, params string[] Names)
{
    public double Scale { get; init; } = 1;

    /// <summary>The hypervisor measured it, and not the machine itself.</summary>
    public bool FromOutside { get; init; }

    /// <summary>ControlUp writes 0.00 when there was nothing to time.</summary>
    public bool ZeroIsMissing => Metric is Metrics.AverageLogon or Metrics.AppLoad or Metrics.SessionLatency;

    /// <summary>
    /// Far larger percentages are for <see cref="Importing.SeriesSet"/> to judge: many of them mean that the whole file
    /// is spoiled.
    /// </summary>
    public bool IsPossible(double value) =>
        value >= 0 && !(Metric is Metrics.Cpu or Metrics.Memory && value is > 100.5 and <= 1000);
}

/// <summary>One of ControlUp's tables, with the columns that are read from it.</summary>
/// <param name="Entity">The names of the column that says which machine a row is about.</param>
/// <param name="Marks">Columns that no other view has.</param>
internal sealed record View(string Name, MachineRole Role, string[] Entity, string[] Marks, params Measure[] Measures)
{
    public static readonly string[] User = ["User", "sUserAccount", "User account", "User name"];
    public static readonly string[] LogonDuration = InSeconds("Logon Duration");
    public static readonly string[] OwnName = ["Name", "sName"];

    private static readonly string[] Machine =
    [
        "Machine",
        "Computer",
        "sServerName",
        "Computer name",
        "Machine name",
        "Server",
    ];
    private static readonly Measure AverageLogon = new(Metrics.AverageLogon, "Avg. Logon Duration", "LogonDurationAvg");
    private static readonly Measure AppLoad = new(Metrics.AppLoad, "Avg. App Load Time", "AppLoadTime");

    public static View Processes { get; } =
        new(
            "Processes",
            MachineRole.SessionHost,
            Machine,
            ["PID", "iPID"],
            new Measure(Metrics.ProcessShare, "CPU", "CPU_Usage")
        );

    public static View Sessions { get; } =
        new(
            "Sessions",
            MachineRole.SessionHost,
            Machine,
            [.. LogonDuration, "sUserAccount", "iSessionID"],
            new(Metrics.SessionCpu, "CPU", "CPU_Usage"),
            new(Metrics.SessionLatency, "Latency Last", "SessionLatency", "Latency Avg", "SessionLatencyAvg"),
            new(Metrics.InputDelay, "User Input Delay"),
            AppLoad
        );

    public static View Machines { get; } =
        new(
            "Machines",
            MachineRole.SessionHost,
            [.. OwnName, .. Machine],
            [],
            new(Metrics.Cpu, "CPU"),
            new(Metrics.Memory, "Memory Utilization", "MemoryInUse"),
            new(Metrics.CpuQueue, "Processor Queue Length", "AvgProcessorLength"),
            new(Metrics.DiskQueue, "Disk Queue", "AvgDiskQueue"),
            new(Metrics.DiskReads, "Disk Reads / sec", "DiskReadsPerSec"),
            new(Metrics.DiskWrites, "Disk Writes / sec", "DiskWritesPerSec"),
            new(Metrics.DiskCommands, "Disk Transfers / sec", "DiskTransfersPerSec"),
            new(Metrics.DiskRead, "Total Read Rate (KBps)") { Scale = 1.0 / 1024 },
            new(Metrics.DiskWritten, "Total Write Rate (KBps)") { Scale = 1.0 / 1024 },
            new(Metrics.MemoryPages, "Pages / sec"),
            new(Metrics.Sessions, "User Sessions", "oUserSessions"),
            new(Metrics.AllSessions, "Sessions", "TotalSessions"),
            new(Metrics.Processes, "Processes"),
            new(Metrics.InputDelay, "Avg. User Input Delay"),
            new(Metrics.InputDelayMax, "Max User Input Delay"),
            AverageLogon,
            AppLoad,
            new(Metrics.CpuUsage, "Host CPU Usage") { FromOutside = true },
            new(Metrics.CpuGroupReady, "CPU Ready") { FromOutside = true },
            new(Metrics.CpuGroupCoStop, "CPU Excessive SMP use") { FromOutside = true },
            new(Metrics.DiskReads, "Virtual Disk Read IOPS") { FromOutside = true },
            new(Metrics.DiskWrites, "Virtual Disk Write IOPS") { FromOutside = true },
            new(Metrics.DiskReadLatency, "Virtual Disk Read Latency") { FromOutside = true },
            new(Metrics.DiskWriteLatency, "Virtual Disk Write Latency") { FromOutside = true }
        );

    /// <summary>In the order in which their marks are looked for.</summary>
    public static IReadOnlyList<View> All { get; } =
    [
        Processes,
        Sessions,
        new(
            "Hosts",
            MachineRole.PhysicalHost,
            [.. OwnName, "Host", "Host Name", "hFolderPath"],
            ["hFolderPath", "MemUsage", "Running VM Count", "VM Count", "Datastore R/W IOPS"],
            new(Metrics.CpuUsage, "CPU", "CPUUsage"),
            new(Metrics.Memory, "Memory Utilization", "MemUsage", "Memory Usage"),
            new(Metrics.DiskCommands, "Datastore R/W IOPS"),
            new(Metrics.DiskReadLatency, "Datastore Read Latency", "Avg. Datastore Read Latency"),
            new(Metrics.DiskWriteLatency, "Datastore Write Latency", "Avg. Datastore Write Latency")
        ),
        new(
            "Folders",
            MachineRole.Folder,
            ["Folder Path", .. OwnName],
            ["Machines CPU", "Computers CPU"],
            new(Metrics.Cpu, "Machines CPU", "Computers CPU"),
            new(Metrics.Memory, "Average Machine Memory Utilization"),
            new(Metrics.CpuUsage, "Hosts CPU"),
            new(Metrics.Sessions, "User Sessions"),
            new(Metrics.AllSessions, "Sessions"),
            AverageLogon,
            AppLoad
        ),
        Machines,
    ];

    public static View? Named(string name) =>
        name.Equals("Computers", StringComparison.OrdinalIgnoreCase)
            ? Machines
            : All.FirstOrDefault(view => view.Name.Equals(name, StringComparison.OrdinalIgnoreCase));

    public static string[] InSeconds(params string[] names) =>
        [.. names.SelectMany(name => new[] { name, $"{name} (s)", $"{name} (sec)", $"{name} (seconds)" })];
}
