using System.Runtime.InteropServices;

namespace Harness.Agent.Machine;

/// <summary>What Linux tells through /proc and /sys.</summary>
internal static partial class LinuxKernel
{
    private const int SectorBytes = 512;
    private const int CLOCK_THREAD_CPUTIME_ID = 3;

    /// <summary>The CPUs that this process may use, which on a confined host are the host.</summary>
    public static IReadOnlySet<int> Cpus() => ParseCpuList(Field("/proc/self/status", "Cpus_allowed_list") ?? "0");

    public static CpuTimes Cpu() => ParseCpu(File.ReadLines("/proc/stat"), Cpus());

    public static MemoryState? Memory()
    {
        var total = Bytes("/proc/meminfo", "MemTotal");
        var available = Bytes("/proc/meminfo", "MemAvailable");
        return total is null || available is null ? null : new MemoryState(total.Value, available.Value);
    }

    /// <summary>Only disks with a device behind them count; partitions and mapped volumes would count twice.</summary>
    public static DiskTotals? Disk() =>
        File.Exists("/proc/diskstats")
            ? ParseDisks(File.ReadLines("/proc/diskstats"), disk => Path.Exists($"/sys/block/{disk}/device"))
            : null;

    public static string? Processor() => Field("/proc/cpuinfo", "model name");

    /// <summary>Proportional set size: pages shared with other agents count by their share.</summary>
    public static double? MemoryOf(string process) => Bytes($"/proc/{process}/smaps_rollup", "Pss");

    /// <summary>The child of this process that runs a program of this name.</summary>
    public static int? Child(string program) =>
        LinuxProcesses.ProcessIds().Where(id => ProgramOfOwnChild(id) == program).Max(id => (int?)id);

    public static TimeSpan ThreadCpu()
    {
        var status = clock_gettime(CLOCK_THREAD_CPUTIME_ID, out var time);
        if (status != 0)
            return TimeSpan.Zero;

        var ticks = (time.Seconds * TimeSpan.TicksPerSecond) + (time.Nanoseconds / TimeSpan.NanosecondsPerTick);
        return TimeSpan.FromTicks(ticks);
    }

    /// <param name="list">Such as "0,2-3".</param>
    internal static HashSet<int> ParseCpuList(string list)
    {
        var cpus = new HashSet<int>();
        foreach (var range in list.Split(','))
        {
            var ends = range.Split('-');
            var first = int.Parse(ends[0]);
            var last = int.Parse(ends[^1]);
            cpus.UnionWith(Enumerable.Range(first, last - first + 1));
        }

        return cpus;
    }

    internal static CpuTimes ParseCpu(IEnumerable<string> stat, IReadOnlySet<int> cpus)
    {
        var rows = stat.TakeWhile(line => line.StartsWith("cpu", StringComparison.Ordinal))
            .Select(Words)
            .Where(row => int.TryParse(row[0].AsSpan("cpu".Length), out var cpu) && cpus.Contains(cpu))
            .ToList();

        // The columns of /proc/stat, named as in proc(5).
        var user = Sum(rows, 1);
        var nice = Sum(rows, 2);
        var system = Sum(rows, 3);
        var idle = Sum(rows, 4);
        var iowait = Sum(rows, 5);
        var irq = Sum(rows, 6);
        var softirq = Sum(rows, 7);
        var steal = Sum(rows, 8);
        return new CpuTimes(User: user + nice, Privileged: system + irq + softirq, Idle: idle + iowait, Stolen: steal);
    }

    internal static DiskTotals? ParseDisks(IEnumerable<string> diskstats, Func<string, bool> counts)
    {
        // The columns of /proc/diskstats.
        const int Name = 2;
        const int Reads = 3;
        const int SectorsRead = 5;
        const int Writes = 7;
        const int SectorsWritten = 9;

        var rows = diskstats.Select(Words).Where(row => counts(row[Name])).ToList();
        if (rows.Count == 0)
            return null;

        return new DiskTotals(
            Sum(rows, Reads),
            Sum(rows, Writes),
            Sum(rows, SectorsRead) * SectorBytes,
            Sum(rows, SectorsWritten) * SectorBytes
        );
    }

    /// <returns>Null when it is not a child of this process.</returns>
    private static string? ProgramOfOwnChild(int id)
    {
        try
        {
            var isOwnChild = Field($"/proc/{id}/status", "PPid") == $"{Environment.ProcessId}";
            return isOwnChild ? Path.GetFileName(new FileInfo($"/proc/{id}/exe").LinkTarget) : null;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // It has just ended, or is hidden from this user.
            return null;
        }
    }

    private static double Sum(List<string[]> rows, int column) => rows.Sum(row => double.Parse(row[column]));

    private static string[] Words(string line) => line.Split(' ', StringSplitOptions.RemoveEmptyEntries);

    private static double? Bytes(string file, string name) =>
        Field(file, name) is { } kilobytes ? 1024 * double.Parse(Words(kilobytes)[0]) : null;

    /// <summary>The value of a line such as "name: value".</summary>
    private static string? Field(string file, string name)
    {
        if (!File.Exists(file))
            return null;

        var pairs = File.ReadLines(file).Select(line => line.Split(':', 2, StringSplitOptions.TrimEntries));
        return pairs.FirstOrDefault(pair => pair[0] == name)?[1];
    }

    [LibraryImport("libc")]
    private static partial int clock_gettime(int clock, out TimeSpec time);

    [StructLayout(LayoutKind.Sequential)]
    private readonly struct TimeSpec
    {
        public readonly nint Seconds;
        public readonly nint Nanoseconds;
    }
}
