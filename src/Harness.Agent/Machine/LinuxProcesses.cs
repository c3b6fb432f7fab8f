namespace Harness.Agent.Machine;

/// <summary>Reads the test users' processes from /proc. A process belongs to its real uid.</summary>
internal static class LinuxProcesses
{
    /// <summary>USER_HZ is 100 wherever .NET runs.</summary>
    private const double MsPerTick = 10;

    // The fields of /proc/PID/stat, numbered as in proc(5).
    private const int State = 3;
    private const int Parent = 4;
    private const int UserTicks = 14;
    private const int SystemTicks = 15;
    private const int ReapedUserTicks = 16;
    private const int ReapedSystemTicks = 17;
    private const int StartTicks = 22;

    public static IReadOnlyList<UserProcess> OfTestUsers(string monitorUser)
    {
        var all = ProcessIds().Select(Identify).OfType<Identity>().ToList();
        var running = all.Where(process => !process.HasEnded).Select(process => (process.Uid, process.Name));
        var users = TestUsers.Among(running, LoggedOnUsers.NameOfUid, monitorUser);

        // Memory is slow to read, so all times come first: a child's time moves to its parent when it ends.
        var timed = all.Where(process => users.ContainsKey(process.Uid))
            .Select(process => ReadTimes(process, users[process.Uid]))
            .OfType<UserProcess>()
            .ToList();
        return timed.ConvertAll(WithMemory);
    }

    /// <summary>The processes of one user that have not ended.</summary>
    public static List<(int Id, string Name)> Of(uint uid) =>
        [.. Running().Where(process => process.Uid == uid).Select(process => (process.Id, process.Name))];

    public static HashSet<uint> Owners() => [.. Running().Select(process => process.Uid)];

    public static IEnumerable<int> ProcessIds() =>
        Directory
            .EnumerateDirectories("/proc")
            .Select(folder => Path.GetFileName(folder))
            .Where(name => name.All(char.IsAsciiDigit))
            .Select(int.Parse);

    private static IEnumerable<Identity> Running() =>
        ProcessIds().Select(Identify).OfType<Identity>().Where(process => !process.HasEnded);

    private static Identity? Identify(int id)
    {
        var status = ReadIfThere($"/proc/{id}/status");
        if (status is null)
            return null;

        var lines = status.Split('\n');
        if (Field(lines, "Uid:") is not { } uids || Field(lines, "Name:") is not { } name)
            return null;

        return new Identity(
            id,
            uint.Parse(uids.Split('\t')[0]),
            name == TestUsers.AgentOnLinux ? TestUsers.Agent : name,
            HasEnded: Field(lines, "State:") is ['Z' or 'X', ..]
        );
    }

    private static UserProcess? ReadTimes(Identity process, string user)
    {
        var stat = ReadIfThere($"/proc/{process.Id}/stat");
        if (string.IsNullOrEmpty(stat))
            return null;

        // The name before the state is in brackets, and may itself hold brackets and spaces.
        var fields = stat[(stat.LastIndexOf(')') + 2)..].Split(' ');
        long Number(int field) => long.Parse(fields[field - State]);

        var cpuMs = MsPerTick * (Number(UserTicks) + Number(SystemTicks));
        return new UserProcess(process.Id, Number(StartTicks), user, process.Name, cpuMs, MemoryBytes: 0)
        {
            ParentId = (int)Number(Parent),
            ReapedCpuMs = MsPerTick * (Number(ReapedUserTicks) + Number(ReapedSystemTicks)),
            HasEnded = process.HasEnded,
        };
    }

    private static UserProcess WithMemory(UserProcess process)
    {
        if (process.HasEnded)
            return process;

        try
        {
            var lines = File.ReadAllLines($"/proc/{process.Id}/smaps_rollup");

            // Without what is swapped out, a host that is short of memory would show smaller users.
            return process with
            {
                MemoryBytes = Bytes(lines, "Pss:") + (Bytes(lines, "SwapPss:") ?? 0),
            };
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return IsStillRunning(process.Id) ? process with { MemoryBytes = null } : process with { HasEnded = true };
        }
    }

    /// <summary>A process gives up its memory some time before it is listed as ended.</summary>
    private static bool IsStillRunning(int id) =>
        ReadIfThere($"/proc/{id}/status") is { } status && Field(status.Split('\n'), "VmSize:") is not null;

    private static double? Bytes(string[] lines, string label) =>
        Field(lines, label) is { } kilobytes ? 1024 * double.Parse(kilobytes.Split(' ')[0]) : null;

    private static string? Field(string[] lines, string label)
    {
        var found = Array.Find(lines, line => line.StartsWith(label, StringComparison.Ordinal));
        return found?[label.Length..].Trim();
    }

    private static string? ReadIfThere(string file)
    {
        try
        {
            return File.ReadAllText(file);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // It has just ended, or is hidden from this user.
            return null;
        }
    }

    private sealed record Identity(int Id, uint Uid, string Name, bool HasEnded);
}
