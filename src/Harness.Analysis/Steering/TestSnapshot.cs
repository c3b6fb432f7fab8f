using Harness.Analysis.Runs;

namespace Harness.Analysis.Steering;

/// <summary>What a test is steered by.</summary>
/// <param name="Sessions">All that were launched, in order.</param>
public sealed record TestSnapshot(IReadOnlyList<Session> Sessions, bool IsBaselineDone, bool IsPastSaturation);
