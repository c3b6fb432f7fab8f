using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Flow;

/// <summary>Does each step of a workload once, for <c>vdi-harness try</c> and the self-test.</summary>
internal sealed class TrialRun(PlannedStep[] steps, StepFlow flow, SetupAndTeardown setup, IJournal journal)
{
    /// <param name="beforeEach">Gets the label of each step, except think steps, before that is done.</param>
    public void Run(Action<string> beforeEach, CancellationToken stop)
    {
        void Announce(PlannedStep step)
        {
            if (step.Runner is not null)
                beforeEach(step.Label);
        }

        var trial = new StepContext(stop) { IsTrial = true, Before = Announce };
        setup.SetUp(trial);
        var hasSetupPassed = setup.IsDone;

        foreach (var step in steps.TakeWhile(_ => !stop.IsCancellationRequested))
        {
            if (hasSetupPassed && !setup.IsDone && BeginsAnew(step.Step))
                setup.SetUp(trial);

            if (setup.IsDone)
                TryStep(step, trial);
            else if (step.Step.Think is null)
                journal.Record(new AgentEvent(EventKind.Fact, journal.NowMs, Facts.NotTried, Detail: step.Label));
        }

        setup.TearDown(trial);
    }

    /// <summary>After a failure, a trial goes on sooner than a run would, so that it tells of more steps.</summary>
    private static bool BeginsAnew(Step step) =>
        step is { Entry: true } or { Start: not null } or { Browser.Goto: not null } or { Script: not null };

    /// <summary>After a failure that has spoiled nothing, the next step can still be tried.</summary>
    private void TryStep(PlannedStep step, StepContext trial)
    {
        var result = flow.Run(step, trial);
        if (result.PartsToClose != SessionParts.None)
            setup.Undo(result, trial);
    }
}
