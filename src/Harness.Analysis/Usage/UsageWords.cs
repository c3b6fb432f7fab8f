using Harness.Protocol.Messages;

namespace Harness.Analysis.Usage;

/// <summary>What a user costs, in sentences that are the same wherever they are shown.</summary>
internal static class UsageWords
{
    private const int PlannedUsers = 100;

    public static string Answer(UserFigures user)
    {
        var answer = $"{MemorySentences(user)} {CpuSentence(user)}";
        return user.ProvisionalBecause is { } why ? $"{answer} These figures are provisional: {why}." : answer;
    }

    public static string Brief(UserFigures user)
    {
        var memory = user.MemoryMb is { } mb
            ? $"{Say.Megabytes(mb.Mean)} mean, {Say.Megabytes(mb.P95)} at the 95th percentile"
            : $"memory {Say.Missing}";
        var cpu = user.CpuPercent is null ? $"CPU {Say.Missing}" : Cpu(user);
        return user.ProvisionalBecause is { } why ? $"{memory}; {cpu} (provisional: {why})" : $"{memory}; {cpu}";
    }

    public static string Basis(UserFigures user)
    {
        List<string> sentences =
        [
            $"Measured in {Say.Count(user.Sessions, "session")}, for {Say.Time(user.MeasuredMs)} each on average.",
            MemoryMeaning(user.MemoryKind),
            "CPU counts only up to the capacity, because past it users get less than they ask for.",
        ];
        if (user.CpuIsLowerBound)
            sentences.Add(
                "CPU is a lower bound: when a process ends, Windows loses what it used since the last sample."
            );
        if (user.MemoryKind == MemoryKind.Pss)
            sentences.Add("The CPU of processes that ended between two samples is under \"other\".");
        sentences.Add("The figures include the test agent in each session.");
        return string.Join(' ', sentences);
    }

    private static string MemorySentences(UserFigures user)
    {
        if (user.MemoryKind is null)
            return "There is no one figure for memory, because Windows and Linux hosts count it differently.";
        if (user.MemoryMb is not { } memory)
            return "Memory was not measured, because the monitor could not read it. On Linux, run it as root.";

        // Rounded up, since sizing should err on the safe side.
        var gigabytes = Math.Ceiling(PlannedUsers * memory.P95 / 1024);
        return $"A user takes {Say.Megabytes(memory.Mean)} of memory on average, {Say.Megabytes(memory.P95)} at the "
            + $"95th percentile and {Say.Megabytes(memory.Max)} at the peak. For {PlannedUsers} users, plan "
            + $"{gigabytes:#,0} GB ({PlannedUsers} times the 95th percentile), "
            + "and add the operating system and its file cache.";
    }

    private static string CpuSentence(UserFigures user) =>
        user.CpuPercent is null
            ? "CPU has no figure, because every sample was taken past the capacity."
            : $"On average, a user takes {Cpu(user)}.";

    private static string Cpu(UserFigures user)
    {
        var cpu = $"{Say.Percent(user.CpuPercent)} of one core";
        return user.CpuIsLowerBound ? $"at least {cpu}" : cpu;
    }

    private static string MemoryMeaning(MemoryKind? kind) =>
        kind switch
        {
            MemoryKind.Pss => "Memory is the proportional set size (PSS): a shared page counts by its share.",
            MemoryKind.PrivateBytes =>
                "Memory is private bytes (Commit size in Task Manager), without shared pages such as program code.",
            null => "Memory is private bytes on Windows, and the proportional set size (PSS) on Linux.",
            _ => throw new ArgumentOutOfRangeException(nameof(kind)),
        };
}
