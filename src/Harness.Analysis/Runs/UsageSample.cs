using Harness.Protocol.Messages;

namespace Harness.Analysis.Runs;

/// <summary>What one session host's test users used: CPU over an interval, and memory at its end.</summary>
public sealed record UsageSample(string Machine, double FromMs, double AtMs, MemoryKind MemoryKind)
{
    /// <summary>The users that the applications are summed over, whether or not they are among the sessions.</summary>
    public int TestUsers { get; init; }

    public IReadOnlyList<SessionUsage> Sessions { get; init; } = [];

    public IReadOnlyList<ApplicationUsage> Applications { get; init; } = [];

    internal double LengthMs => AtMs - FromMs;
}

/// <param name="CpuPercent">In percent of one core.</param>
public readonly record struct SessionUsage(int Session, double CpuPercent, double? MemoryMb);

/// <summary>All processes with one name, summed over the users who run one.</summary>
public readonly record struct ApplicationUsage(string Name, int Users, double? CpuPercent, double? MemoryMb);
