using System.ComponentModel;
using System.Diagnostics;

namespace Harness.Control.Experiments;

/// <summary>Identifies a process by its id and its start. An id alone is reused, above all after a restart.</summary>
internal sealed record ProcessIdentity(int Id, string Started)
{
    private static readonly TimeSpan PollEvery = TimeSpan.FromMilliseconds(50);

    public static ProcessIdentity Own { get; } = Of(Environment.ProcessId) ?? new(Environment.ProcessId, "");

    public bool IsRunning => Of(Id) == this;

    /// <returns>Null when no such process runs.</returns>
    public static ProcessIdentity? Of(int id)
    {
        try
        {
            var started = OperatingSystem.IsLinux() ? StartOnLinux(id) : StartElsewhere(id);
            return started is null ? null : new(id, started);
        }
        catch (Exception error)
            when (error
                    is IOException
                        or UnauthorizedAccessException
                        or ArgumentException
                        or InvalidOperationException
                        or Win32Exception
            )
        {
            return null;
        }
    }

    /// <summary>Ends it and all that it started.</summary>
    /// <returns>False if that is not allowed.</returns>
    public bool TryKill()
    {
        try
        {
            using var process = Process.GetProcessById(Id);
            if (IsRunning)
                process.Kill(entireProcessTree: true);
            return true;
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException)
        {
            // It has ended by itself.
            return true;
        }
        catch (Exception error) when (error is Win32Exception or AggregateException)
        {
            return false;
        }
    }

    /// <returns>False if it still runs after that time.</returns>
    public async Task<bool> WaitForEndAsync(TimeSpan limit, CancellationToken cancel)
    {
        var waited = Stopwatch.StartNew();
        while (IsRunning && waited.Elapsed < limit)
            await Task.Delay(PollEvery, cancel);
        return !IsRunning;
    }

    /// <summary>
    /// On Linux, .NET's start time of a process moves with the time of day. The kernel's count since boot does not.
    /// </summary>
    private static string? StartOnLinux(int id)
    {
        // Positions in /proc/PID/stat, counted from the field after the program's name.
        const int State = 0;
        const int StartTime = 19;

        var stat = File.ReadAllText($"/proc/{id}/stat");
        var afterName = stat[(stat.LastIndexOf(')') + 2)..].Split(' ');
        var boot = File.ReadAllText("/proc/sys/kernel/random/boot_id").Trim();

        // The states of a zombie and of a dead process.
        var hasEnded = afterName[State] is "Z" or "X";
        return hasEnded ? null : $"{boot}/{afterName[StartTime]}";
    }

    private static string? StartElsewhere(int id)
    {
        using var process = Process.GetProcessById(id);
        return process.HasExited ? null : $"{process.StartTime.ToUniversalTime():O}";
    }
}
