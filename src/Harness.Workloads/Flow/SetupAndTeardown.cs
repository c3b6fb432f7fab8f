namespace Harness.Workloads.Flow;

/// <summary>A workload's setup and teardown. It knows what a failure has undone, and does only that again.</summary>
internal sealed class SetupAndTeardown(
    PlannedStep[] setup,
    PlannedStep[] teardown,
    StepFlow flow,
    SessionResources resources
)
{
    /// <summary>What has just failed will probably not answer the teardown either.</summary>
    private static readonly TimeSpan LongestStepAfterFailure = TimeSpan.FromSeconds(10);

    /// <summary>The steps of the setup that have not passed since the start or the last teardown.</summary>
    private readonly HashSet<PlannedStep> _pending = [.. setup];

    /// <summary>What failures have closed since the setup last passed.</summary>
    private SessionParts _closed;
    private bool _needsTeardown;

    /// <summary>Whether the loop may go on.</summary>
    public bool IsDone { get; private set; }

    public void SetUp(StepContext context)
    {
        _needsTeardown = teardown.Length > 0;
        var reopening = context with { Only = _closed };
        foreach (var step in setup.TakeWhile(_ => !context.Cancel.IsCancellationRequested))
        {
            var isPending = _pending.Contains(step);
            if (!isPending && _closed == SessionParts.None)
                continue;

            var result = flow.Run(step, isPending ? context : reopening);
            if (result.Failure is null)
            {
                _pending.Remove(step);
            }
            else if (result.PartsToClose != SessionParts.None || teardown.Length > 0)
            {
                Undo(result, context);
                return;
            }
        }

        _closed = SessionParts.None;
        IsDone = true;
    }

    /// <summary>Nothing is known of the state of what a failed step was using, so that is closed.</summary>
    public void Undo(StepResult failed, StepContext context)
    {
        var parts = failed.PartsToClose;
        if (teardown.Length > 0)
        {
            // The fault has been counted, and what the teardown meets is more of the same.
            TearDown(context with { IsOptional = true, LongestStep = LongestStepAfterFailure });
            parts = SessionParts.All;
        }

        resources.Close(parts);
        _closed |= parts;
        IsDone = false;
    }

    /// <summary>Each step is tried, even after one has failed. A logoff does not cut it short.</summary>
    public void TearDown(StepContext context)
    {
        if (!_needsTeardown)
            return;

        _needsTeardown = false;
        _pending.UnionWith(setup);
        foreach (var step in teardown)
            flow.Run(step, context with { Cancel = CancellationToken.None });
    }
}
