namespace Harness.Analysis.Runs;

/// <summary>One workload of a mix, and the sessions that it was dealt to.</summary>
/// <param name="Name">No other in the run has it.</param>
public sealed record WorkloadGroup(string Name, IReadOnlySet<int> Sessions);
