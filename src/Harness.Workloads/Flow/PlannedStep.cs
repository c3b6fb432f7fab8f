using Harness.Protocol.Workloads;
using Harness.Workloads.Steps;

namespace Harness.Workloads.Flow;

/// <summary>A step of one session, with what does it and the steps inside it.</summary>
internal sealed class PlannedStep
{
    /// <param name="place">Such as "step 3", or "step 3.1" for the first step inside that.</param>
    private PlannedStep(Step step, string place, SessionResources resources)
    {
        Step = step;
        Label = step.Name ?? $"{place} ({step.Kinds().Single()})";
        Else = step.Else is { } otherwise ? Plan(otherwise, $"{place}.else.", resources) : [];

        if (step.Choose is { } branches)
            Bodies = [.. branches.Select((branch, i) => Plan(branch.Steps, $"{place}.{i + 1}.", resources))];
        else if ((step.Steps ?? step.Repeat?.Steps) is { } inner)
            Bodies = [Plan(inner, $"{place}.", resources)];
        else if (step.Think is null)
            Runner = resources.For(step);
    }

    public Step Step { get; }

    public string Label { get; }

    /// <summary>Null for a think step, and for one that holds others.</summary>
    public IStep? Runner { get; }

    /// <summary>The steps that it holds: one list, or one for each branch of a choice.</summary>
    public PlannedStep[][] Bodies { get; } = [];

    public PlannedStep[] Else { get; }

    /// <summary>What it, or any step inside it, works with.</summary>
    public SessionParts Parts => WithInner().Aggregate(SessionParts.None, (parts, step) => parts | step.OwnParts);

    private SessionParts OwnParts => Runner?.Parts ?? SessionParts.None;

    public static PlannedStep[] Plan(IReadOnlyList<Step> steps, string placePrefix, SessionResources resources) =>
        [.. steps.Select((step, i) => new PlannedStep(step, $"{placePrefix}{i + 1}", resources))];

    public IEnumerable<PlannedStep> WithInner() =>
        Bodies.SelectMany(body => body).Concat(Else).SelectMany(inner => inner.WithInner()).Prepend(this);
}
