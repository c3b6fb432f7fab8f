namespace Harness.Protocol.Messages;

/// <summary>The names of counters, whichever tool measured them.</summary>
public static class Metrics
{
    public const string Cpu = "cpu.utilization";
    public const string CpuUser = "cpu.user";
    public const string CpuPrivileged = "cpu.privileged";
    public const string CpuStolen = "cpu.stolen";
    public const string CpuQueue = "cpu.queue";

    /// <summary>Windows' % Processor Utility: work done against the nominal clock. With turbo it passes 100, so it is no share of time.</summary>
    public const string CpuUtility = "cpu.utility";

    /// <summary>ESXi's other two CPU percentages: cores with a busy thread, and work done against the nominal clock.</summary>
    public const string CpuCores = "cpu.core_utilization",
        CpuUsage = "cpu.usage";

    /// <summary>For one vCPU.</summary>
    public const string CpuReady = "cpu.ready",
        CpuCoStop = "cpu.costop";

    /// <summary>For a whole VM, and not known to be divided by its vCPUs.</summary>
    public const string CpuGroupReady = "cpu.group_ready",
        CpuGroupCoStop = "cpu.group_costop";

    public const string Memory = "memory.utilization";
    public const string MemoryCommitted = "memory.committed";
    public const string MemoryAvailable = "memory.available";
    public const string MemoryPages = "memory.pages";
    public const string MemoryActive = "memory.active";
    public const string MemoryBallooned = "memory.ballooned";
    public const string MemorySwapped = "memory.swapped";

    public const string DiskReads = "disk.reads";
    public const string DiskWrites = "disk.writes";
    public const string DiskCommands = "disk.commands";
    public const string DiskRead = "disk.read";
    public const string DiskWritten = "disk.written";
    public const string DiskLatency = "disk.latency";
    public const string DiskReadLatency = "disk.read_latency";
    public const string DiskWriteLatency = "disk.write_latency";
    public const string DiskQueue = "disk.queue";
    public const string DiskReadQueue = "disk.read_queue";
    public const string DiskWriteQueue = "disk.write_queue";

    public const string NetworkReceived = "network.received";
    public const string NetworkSent = "network.sent";

    public const string InputDelay = "input_delay.mean";
    public const string InputDelayMax = "input_delay.max";
    public const string Sessions = "sessions";
    public const string AllSessions = "sessions.all";
    public const string Processes = "processes";
    public const string AverageLogon = "logon.average";
    public const string AppLoad = "app_load";
    public const string SessionCpu = "session.cpu";
    public const string SessionLatency = "session.latency";

    /// <summary>In percent of one core.</summary>
    public const string ProcessCpu = "process.cpu",
        ProcessPrivileged = "process.privileged";

    /// <summary>In percent of the whole machine.</summary>
    public const string ProcessShare = "process.cpu_share";

    public const string ProcessWorkingSet = "process.working_set";
    public const string ProcessPrivate = "process.private_bytes";
    public const string ProcessVirtual = "process.virtual_bytes";

    /// <summary>What a disk can do, and not what it happened to be asked.</summary>
    public const string DiskSpdIops = "diskspd.iops",
        DiskSpdReadIops = "diskspd.read_iops",
        DiskSpdWriteIops = "diskspd.write_iops",
        DiskSpdThroughput = "diskspd.throughput";
    public const string DiskSpdLatency = "diskspd.latency";
    public const string DiskSpdLatency95 = "diskspd.latency_p95";

    /// <summary>The milliseconds for which a remote launcher did not answer, from this sample on.</summary>
    public const string LauncherOutage = "launcher.outage";

    /// <summary>What a session's client has received since it connected. The frames carry their codec as their detail.</summary>
    public const string ClientFrames = "client.frames",
        ClientBytes = "client.bytes";

    /// <summary>Percent of one core that an agent used beside its workload, averaged over its session.</summary>
    public const string AgentCpu = "agent.cpu";

    /// <summary>An agent's megabytes, less those that its workload holds on purpose.</summary>
    public const string AgentMemory = "agent.memory";

    /// <summary>
    /// Opens a sample of a host's test users: the milliseconds since the one before, with the
    /// <see cref="Messages.MemoryKind"/> as its detail. The user and application counters that follow belong to it.
    /// </summary>
    public const string UsageInterval = "usage.interval";

    /// <summary>Percent of one core and megabytes, of the user in the detail. Memory comes second, if known.</summary>
    public const string UserCpu = "user.cpu",
        UserMemory = "user.memory";

    /// <summary>How many test users run the application that the detail names, and then its sums over them.</summary>
    public const string ApplicationUsers = "application.users",
        ApplicationCpu = "application.cpu",
        ApplicationMemory = "application.memory";

    /// <summary>The application that stands for all those that a sample does not name.</summary>
    public const string OtherApplications = "other";
}

/// <summary>What a host counts as a process's memory. The names travel on the wire, and are stored in runs.</summary>
public enum MemoryKind
{
    /// <summary>Linux's proportional set size, with what is swapped out. A shared page counts by its share.</summary>
    Pss,

    /// <summary>What Windows has committed to the process alone, in RAM or not.</summary>
    PrivateBytes,
}
