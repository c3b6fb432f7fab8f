using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Flow;

/// <summary>
/// Decides which steps are done and how often, and times groups. A list of steps ends at its first failure.
/// </summary>
internal sealed class StepFlow(SessionWork work, SessionValues values, StepRunner runner, IJournal journal)
{
    public StepResult Run(PlannedStep planned, StepContext context)
    {
        var step = planned.Step;
        var isDue = context.IsTrial || IsDue(step);
        if (!context.Includes(planned) || !isDue)
            return StepResult.Nothing;
        if (!step.Optional)
            return RunIfConditionHolds(planned, context);

        var result = RunIfConditionHolds(planned, context with { IsOptional = true });
        return result with { Failure = null };
    }

    /// <summary>Sessions take turns, or a young run would have none of a rare step, and later all at once.</summary>
    private bool IsDue(Step step) => step.Every is not { } every || (values.Loop + work.Session - 1) % every == 0;

    private StepResult RunIfConditionHolds(PlannedStep planned, StepContext context)
    {
        if (planned.Step.If is null)
            return RunItself(planned, context);

        var look = runner.Look(planned, context, out var isSo);
        if (look.Failure is not null)
            return look;

        var result = isSo ? RunItself(planned, context) : RunAll(planned.Else, context);
        return look.Then(result);
    }

    private StepResult RunItself(PlannedStep planned, StepContext context)
    {
        if (planned.Bodies.Length > 0)
            return RunGroup(planned, context);

        context.Before?.Invoke(planned);
        if (context.Cancel.IsCancellationRequested)
            return StepResult.Nothing;

        var result = runner.Run(planned, context);
        if (result.Failure is null || context.IsOptional)
            context.After?.Invoke(planned);
        return result;
    }

    private StepResult RunGroup(PlannedStep group, StepContext context)
    {
        var startMs = journal.NowMs;
        var result = RunAll(StepsOf(group, context), context);
        if (group.Step.Name is not { } name)
            return result;

        var isWhole = !context.Cancel.IsCancellationRequested && group.WithInner().All(context.Includes);
        var isSkipped = result.Failure is not null && context.IsOptional;
        if (isWhole && !isSkipped && result.Ms is { } ms)
        {
            var why = result.Failure is { } failure ? $"{failure.Name}: {failure.Detail}" : null;
            var outcome = result.Failure?.Outcome ?? Outcome.Ok;
            journal.Record(new AgentEvent(EventKind.GroupTimer, startMs, name, ms, outcome, why));
        }

        return result;
    }

    private IEnumerable<PlannedStep> StepsOf(PlannedStep group, StepContext context)
    {
        if (group.Step.Choose is { } branches)
            return context.IsTrial ? group.Bodies.SelectMany(body => body) : group.Bodies[Draw(branches)];

        var times = group.Step.Repeat?.Times ?? 1;
        return Enumerable.Repeat(group.Bodies[0], times).SelectMany(body => body);
    }

    private int Draw(IReadOnlyList<Branch> branches)
    {
        var left = values.Random.NextDouble() * branches.Sum(branch => branch.Weight);
        for (var i = 0; i < branches.Count - 1; i++)
        {
            left -= branches[i].Weight;
            if (left < 0)
                return i;
        }

        return branches.Count - 1;
    }

    private StepResult RunAll(IEnumerable<PlannedStep> steps, StepContext context)
    {
        var result = StepResult.Nothing;
        foreach (var step in steps)
        {
            result = result.Then(Run(step, context));
            if (result.Failure is not null || context.Cancel.IsCancellationRequested)
                break;
        }

        return result;
    }
}
