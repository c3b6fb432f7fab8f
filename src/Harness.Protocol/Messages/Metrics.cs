namespace Harness.Protocol.Messages;

/// <summary>The names of counters, whichever tool measured them.</summary>
public static class Metrics
{
    public const string Cpu = "cpu.utilization";
    public const string CpuUser = "cpu.user";
    public const string CpuPrivileged = "cpu.privileged";
    public const string CpuStolen = "cpu.stolen";
    public const string CpuQueue = "cpu.queue";

    /// <summary>
    /// Windows' % Processor Utility: work done against the nominal clock. With turbo it passes 100, so it is no share
    /// of time.
    /// </summary>
    public const string CpuUtility = "cpu.utility";

    /// <summary>ESXi's percentage of cores that have a busy thread.</summary>
    public const string CpuCores = "cpu.core_utilization";

    /// <summary>ESXi's percentage of work done against the nominal clock.</summary>
    public const string CpuUsage = "cpu.usage";

    // These two are for one vCPU.
    public const string CpuReady = "cpu.ready";
    public const string CpuCoStop = "cpu.costop";

    // These two are for a whole VM, and are not known to be divided by its vCPUs.
    public const string CpuGroupReady = "cpu.group_ready";
    public const string CpuGroupCoStop = "cpu.group_costop";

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

    // These two are in percent of one core.
    public const string ProcessCpu = "process.cpu";
    public const string ProcessPrivileged = "process.privileged";

    /// <summary>In percent of the whole machine.</summary>
    public const string ProcessShare = "process.cpu_share";

    public const string ProcessWorkingSet = "process.working_set";
    public const string ProcessPrivate = "process.private_bytes";
    public const string ProcessVirtual = "process.virtual_bytes";

    // These say what a disk can do, and not what it happened to be asked.
    public const string DiskSpdIops = "diskspd.iops";
    public const string DiskSpdReadIops = "diskspd.read_iops";
    public const string DiskSpdWriteIops = "diskspd.write_iops";
    public const string DiskSpdThroughput = "diskspd.throughput";
    public const string DiskSpdLatency = "diskspd.latency";
    public const string DiskSpdLatency95 = "diskspd.latency_p95";

    /// <summary>The milliseconds for which a remote launcher did not answer, from this sample on.</summary>
    public const string LauncherOutage = "launcher.outage";

    /// <summary>The frames that a session's client has received since it connected. The detail is the codec.</summary>
    public const string ClientFrames = "client.frames";

    /// <summary>The bytes that a session's client has received since it connected.</summary>
    public const string ClientBytes = "client.bytes";

    /// <summary>Percent of one core that an agent used beside its workload, averaged over its session.</summary>
    public const string AgentCpu = "agent.cpu";

    /// <summary>An agent's megabytes, less those that its workload holds on purpose.</summary>
    public const string AgentMemory = "agent.memory";

    /// <summary>
    /// Opens a sample of a host's test users: the milliseconds since the one before, with the
    /// <see cref="Messages.MemoryKind"/> as its detail. The user and application counters that follow belong to it.
    /// </summary>
    public const string UsageInterval = "usage.interval";

    /// <summary>Percent of one core, of the user that the detail names.</summary>
    public const string UserCpu = "user.cpu";

    /// <summary>That user's megabytes. It follows <see cref="UserCpu"/>, if it is known.</summary>
    public const string UserMemory = "user.memory";

    /// <summary>How many test users run the application that the detail names.</summary>
    public const string ApplicationUsers = "application.users";

    // These two follow it, and are the application's sums over those users.
    public const string ApplicationCpu = "application.cpu";
    public const string ApplicationMemory = "application.memory";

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
