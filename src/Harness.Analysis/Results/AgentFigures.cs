using Harness.Analysis.Runs;

namespace Harness.Analysis.Results;

/// <summary>What the average agent cost beside its workload: percent of one core, and megabytes.</summary>
public sealed record AgentFigures(double? CpuPercent, double? MemoryMb)
{
    internal static AgentFigures? Of(IReadOnlyList<Session> sessions) =>
        sessions.Count == 0
            ? null
            : new(
                sessions.Average(session => session.AgentCpuPercent),
                sessions.Average(session => session.AgentMemoryMb)
            );
}
