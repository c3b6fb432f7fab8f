using Harness.Protocol.Messages;

namespace Harness.Workloads.Flow;

/// <param name="Ms">The time of its work, without pauses; null when it did none.</param>
internal sealed record StepResult(double? Ms)
{
    public static StepResult Nothing { get; } = new(Ms: null);

    public AgentEvent? Failure { get; init; }

    /// <summary>What the failed step was using, and has left in an unknown state.</summary>
    public SessionParts PartsToClose { get; init; }

    /// <summary>The result of this step and the next together: the next one's outcome, and the time of both.</summary>
    public StepResult Then(StepResult next) => next with { Ms = next.Ms is null ? Ms : next.Ms + (Ms ?? 0) };
}
