using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads.Steps;

namespace Harness.Workloads.Flow;

/// <summary>Does one step within its time limit, and records how it went.</summary>
internal sealed class StepRunner(
    SessionResources resources,
    SessionValues values,
    ThinkTimes thinkTimes,
    IJournal journal
)
{
    private const string BrowserStartTimer = "browser.start";

    public StepResult Run(PlannedStep planned, StepContext context)
    {
        if (planned.Runner is { } runner)
            return Run(planned, runner, context);

        var length = thinkTimes.Draw(planned.Step.Think!);
        thinkTimes.Wait(context.IsTrial ? ThinkTimes.InTrial(length) : length, context.Cancel);
        return StepResult.Nothing;
    }

    /// <summary>Looks whether the step's <c>if</c> is so. Only a failure to look is recorded.</summary>
    public StepResult Look(PlannedStep planned, StepContext context, out bool isSo)
    {
        var condition = planned.Step.If!;
        var answer = false;
        void Ask(CancellationToken cancel) => answer = resources.IsSo(values.Fill(planned.Step).If!, cancel);

        var limit = condition.Within + planned.Step.Timeout;
        var looked = Time(EventKind.Step, $"{planned.Label} (if)", Ask, limit, context);
        isSo = answer;
        var parts = condition.Element is null ? SessionParts.Desktop : SessionParts.Browser;
        if (looked.Outcome != Outcome.Ok)
            return Report(looked, parts, context);

        // The wait for something that came is the application's time.
        // The wait for what never came is only the workload's.
        return isSo ? new StepResult(looked.Value) : StepResult.Nothing;
    }

    private StepResult Run(PlannedStep planned, IStep runner, StepContext context)
    {
        var step = planned.Step;

        // The first page must not be charged with the browser's start.
        if (step.Browser?.Goto is not null && !resources.HasBrowser)
        {
            var limit =
                step.Timeout > SessionResources.BrowserStartLimit ? step.Timeout : SessionResources.BrowserStartLimit;
            var opened = Time(EventKind.Timer, BrowserStartTimer, resources.OpenBrowser, limit, context);
            var opening = Report(opened, SessionParts.Browser, context);
            if (opened.Outcome != Outcome.Ok)
                return opening;
        }

        Timing.Succeeds(runner.Prepare);

        // A switch to an application that is open already must not pass for a start.
        var onlySwitches = StartsOpenApplication(step);
        var kind = step.Name is null || onlySwitches ? EventKind.Step : EventKind.Timer;
        var label = onlySwitches ? $"{planned.Label} (switch)" : planned.Label;

        var done = Time(kind, label, runner.Run, step.Timeout, context);
        var result = Report(done with { Value = done.Value - runner.UntimedMs }, runner.Parts, context);
        if (result.Failure is not null && context.IsOptional && step.Start is not null)
            Timing.Succeeds(() => resources.DesktopInUse?.GiveUp(values.Fill(step).Start!));

        Timing.Succeeds(runner.Tidy);
        return result;
    }

    private bool StartsOpenApplication(Step step)
    {
        var isOpen = false;
        if (step.Start is not null && resources.DesktopInUse is { } desktop)
            Timing.Succeeds(() => isOpen = desktop.IsKeptOpen(values.Fill(step).Start!));
        return isOpen;
    }

    private AgentEvent Time(
        EventKind kind,
        string label,
        Action<CancellationToken> work,
        TimeSpan timeout,
        StepContext context
    )
    {
        using var limit = CancellationTokenSource.CreateLinkedTokenSource(context.Cancel);
        var allowed = context.LongestStep < timeout ? context.LongestStep.Value : timeout;
        limit.CancelAfter(allowed);
        resources.StepEndMs = journal.NowMs + allowed.TotalMilliseconds;
        return journal.Time(kind, label, work, limit.Token);
    }

    private StepResult Report(AgentEvent done, SessionParts parts, StepContext context)
    {
        if (done.Outcome == Outcome.Ok)
        {
            journal.Record(done);
            return new StepResult(done.Value);
        }

        if (context.Cancel.IsCancellationRequested)
            return StepResult.Nothing;

        var failure = done with { Detail = values.Hide(done.Detail ?? "") };
        if (context.IsOptional)
        {
            var name = $"{done.Name} (skipped)";
            journal.Record(failure with { Kind = EventKind.Skipped, Name = name, Outcome = Outcome.Ok });
            return StepResult.Nothing with { Failure = failure };
        }

        journal.Record(resources.AttachScreenshot(failure, parts));
        return new StepResult(done.Value) { Failure = failure, PartsToClose = parts };
    }
}
