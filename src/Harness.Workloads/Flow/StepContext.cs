namespace Harness.Workloads.Flow;

/// <summary>How steps are to be done. It holds for the steps inside them too.</summary>
internal sealed record StepContext(CancellationToken Cancel)
{
    /// <summary>A failure is not counted.</summary>
    public bool IsOptional { get; init; }

    /// <summary>In place of a step's own timeout, when that is longer.</summary>
    public TimeSpan? LongestStep { get; init; }

    /// <summary>
    /// Every step is done once, whatever its <c>every</c>, and so is each branch of a choice. Pauses are short.
    /// </summary>
    public bool IsTrial { get; init; }

    /// <summary>When set, only think steps and the steps that work with one of these parts are done.</summary>
    public SessionParts? Only { get; init; }

    /// <summary>Called before each step that holds no others.</summary>
    public Action<PlannedStep>? Before { get; init; }

    public Action<PlannedStep>? After { get; init; }

    public bool Includes(PlannedStep step)
    {
        if (Only is not { } parts || step.Step.Think is not null)
            return true;

        return (step.Parts & parts) != SessionParts.None;
    }
}
