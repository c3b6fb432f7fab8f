using System.Runtime.InteropServices;

namespace Harness.Agent.Machine;

/// <summary>What Linux tells through /proc and /sys.</summary>
internal static partial class LinuxKernel
{
    private const int SectorBytes = 512;
    private const int ThreadCpuClock = 3;

    /// <summary>The CPUs that this process may use, which on a confined host are the host.</summary>
    public static IReadOnlySet<int> Cpus() => ParseCpuList(Field("/proc/self/status", "Cpus_allowed_list") ?? "0");

    public static CpuTimes Cpu() => ParseCpu(File.ReadLines("/proc/stat"), Cpus());

    public static MemoryState? Memory() =>
        Bytes("/proc/meminfo", "MemTotal") is { } total && Bytes("/proc/meminfo", "MemAvailable") is { } available
            ? new(total, available)
            : null;

    /// <summary>Only disks with a device behind them count; partitions and mapped volumes would count twice.</summary>
    public static DiskTotals? Disk() =>
        File.Exists("/proc/diskstats")
            ? ParseDisks(File.ReadLines("/proc/diskstats"), disk => Path.Exists($"/sys/block/{disk}/device"))
            : null;

    public static string? Processor() => Field("/proc/cpuinfo", "model name");

    public static IEnumerable<uint> ProcessOwners() =>
        Directory
            .EnumerateDirectories("/proc")
            .Where(folder => char.IsAsciiDigit(folder[^1]))
            .Select(OwnerOf)
            .OfType<uint>()
            .Distinct();

    /// <summary>Proportional set size: pages shared with other agents count by their share.</summary>
    public static double? MemoryOf(string process) => Bytes($"/proc/{process}/smaps_rollup", "Pss");

    /// <summary>The child of this process that runs a program of this name.</summary>
    public static int? Child(string program) =>
        Directory
            .EnumerateDirectories("/proc")
            .Where(folder => char.IsAsciiDigit(folder[^1]))
            .Where(folder =>
                Quietly(() =>
                    Field($"{folder}/status", "PPid") == $"{Environment.ProcessId}"
                        ? Path.GetFileName(new FileInfo($"{folder}/exe").LinkTarget)
                        : null
                ) == program
            )
            .Max(folder => (int?)int.Parse(Path.GetFileName(folder)));

    public static TimeSpan ThreadCpu() =>
        clock_gettime(ThreadCpuClock, out var time) == 0
            ? TimeSpan.FromTicks((time.Seconds * TimeSpan.TicksPerSecond) + (time.Nanoseconds / 100))
            : default;

    internal static HashSet<int> ParseCpuList(string list) =>
        [
            .. from range in list.Split(',')
            let ends = range.Split('-')
            let first = int.Parse(ends[0])
            from cpu in Enumerable.Range(first, int.Parse(ends[^1]) - first + 1)
            select cpu,
        ];

    internal static CpuTimes ParseCpu(IEnumerable<string> stat, IReadOnlySet<int> cpus)
    {
        var rows = stat.TakeWhile(line => line.StartsWith("cpu", StringComparison.Ordinal))
            .Select(Words)
            .Where(row => int.TryParse(row[0].AsSpan(3), out var cpu) && cpus.Contains(cpu))
            .ToList();
        // The columns are user, nice, system, idle, iowait, irq, softirq and steal.
        return new CpuTimes(
            Sum(rows, 1) + Sum(rows, 2),
            Sum(rows, 3) + Sum(rows, 6) + Sum(rows, 7),
            Sum(rows, 4) + Sum(rows, 5),
            Sum(rows, 8)
        );
    }

    internal static DiskTotals? ParseDisks(IEnumerable<string> diskstats, Func<string, bool> counts)
    {
        var rows = diskstats.Select(Words).Where(row => counts(row[2])).ToList();
        return rows.Count == 0
            ? null
            : new DiskTotals(Sum(rows, 3), Sum(rows, 7), Sum(rows, 5) * SectorBytes, Sum(rows, 9) * SectorBytes);
    }

    private static uint? OwnerOf(string process) =>
        Quietly(() => Field($"{process}/status", "State") is ['Z', ..] ? null : Field($"{process}/status", "Uid"))
            is { } ids
            ? uint.Parse(ids.Split('\t')[0])
            : null;

    private static string? Quietly(Func<string?> ofProcess)
    {
        try
        {
            return ofProcess();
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

    private static string? Field(string file, string name) =>
        File.Exists(file)
            ? File.ReadLines(file)
                .Select(line => line.Split(':', 2, StringSplitOptions.TrimEntries))
                .FirstOrDefault(pair => pair[0] == name)
                ?[1]
            : null;

    [LibraryImport("libc")]
    private static partial int clock_gettime(int clock, out TimeSpec time);

    [StructLayout(LayoutKind.Sequential)]
    private readonly struct TimeSpec
    {
        public readonly nint Seconds;
        public readonly nint Nanoseconds;
    }
}
