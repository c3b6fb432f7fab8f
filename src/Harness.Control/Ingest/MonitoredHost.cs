using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>A session host as its monitor tells of it.</summary>
/// <param name="CanAnswer">Whether the monitor answers questions. One of the first release does not.</param>
internal sealed record MonitoredHost(string Name, bool CanAnswer)
{
    private const double BusyPercent = 80;
    private const double FullPercent = 90;

    /// <summary>The monitor's answer; null when none came in time.</summary>
    public MonitorReply? Reply { get; init; }

    /// <summary>Whether its agent can pause, going by the monitor, which is the same program.</summary>
    public bool CanPause { get; init; }

    /// <summary>The mean use of the CPU in the time that was asked about.</summary>
    public double? CpuPercent { get; init; }

    /// <summary>The peak use of memory in the time that was asked about.</summary>
    public double? MemoryPercent { get; init; }

    public bool HasLegalNotice { get; init; }

    public bool AsksForPassword { get; init; }

    public bool IsShortOfMemory => MemoryPercent >= FullPercent;

    public bool IsStrained => CpuPercent >= BusyPercent || IsShortOfMemory;

    public bool HasAnswered => Reply is { Answer.Failure: null };

    public IReadOnlyList<AccountReport> Reports => Reply?.Answer.Reports ?? [];

    /// <summary>Why it told nothing of its sessions, as a clause.</summary>
    public string WhySilent()
    {
        if (!CanAnswer)
            return $"the monitor on {Name} is too old to list sessions";

        return Reply?.Answer.Failure is { } failure
            ? $"the monitor on {Name} could not read its sessions ({failure})"
            : $"the monitor on {Name} did not answer in time";
    }
}

/// <param name="AtMs">When the answer came, on the run's timeline.</param>
internal sealed record MonitorReply(HostAnswer Answer, double AtMs)
{
    /// <summary>
    /// A time of day of the host, on the run's timeline. However wrong the host's clock is, that cancels out.
    /// </summary>
    public double ToRunMs(DateTimeOffset time) => AtMs - (Answer.WallClock - time).TotalMilliseconds;
}
