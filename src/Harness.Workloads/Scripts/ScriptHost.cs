using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Scripting;

namespace Harness.Workloads.Scripts;

/// <summary>
/// What one run of a script does to its session. The script's threads take turns, and none gets in after the end.
/// </summary>
internal sealed class ScriptHost(
    SessionResources resources,
    SessionFolder folder,
    IJournal journal,
    CancellationToken cancel
) : IScriptHost
{
    private const double ProgressEveryMs = 1000;

    private double _progressMs = journal.NowMs;

    /// <summary>Held while the script is inside one of these methods.</summary>
    public object Gate { get; } = new();

    public SessionParts Used { get; private set; }

    /// <summary>Pauses, probes and the browser's start, which are in no timer.</summary>
    public double UntimedMs { get; private set; }

    public string User => folder.Values.User;

    public string Folder => folder.Root;

    public Random Random => folder.Values.Random;

    public CancellationToken Cancellation => cancel;

    public string ValueOf(string placeholder) =>
        InTurn(() => folder.Values.ValueOf(placeholder) ?? folder.Values.ColumnLike(placeholder))
        ?? throw new InvalidOperationException($"the workload has no {{{placeholder}}}");

    public void Remember(string name, string text) => InTurn(() => folder.Values.Remember(new() { As = name }, text));

    public void Think(TimeSpan length) => InTurn(() => Untimed(() => resources.ForScripts.Think(length, cancel)));

    public void Time(string name, Action work)
    {
        if (!TimerNames.Allow(name) || folder.Values.HoldsSecret(name))
        {
            throw new InvalidOperationException(
                $"a timer's name has 1 to {TimerNames.Longest} characters, holds no secret, "
                    + "and does not start with 'probe.'"
            );
        }

        var startMs = journal.NowMs;
        var untimedBeforeMs = UntimedMs;
        AgentEvent Timer()
        {
            var untimedMs = UntimedMs - untimedBeforeMs;
            return new(EventKind.GroupTimer, startMs, name, journal.NowMs - startMs - untimedMs);
        }

        try
        {
            work();
        }
        catch (Exception error)
        {
            // A timer that a logoff cuts short has not failed.
            if (resources.ForScripts.LogOff.IsCancellationRequested)
                throw;

            var outcome = cancel.IsCancellationRequested ? Outcome.TimedOut : Outcome.Failed;
            journal.Record(Timer() with { Outcome = outcome, Detail = folder.Values.Hide(error.Message) });
            throw;
        }

        InTurn(() => journal.Record(Timer()));
    }

    public void Do(Step step) => InTurn(() => Act(step));

    public string Read(Step step) =>
        InTurn(() =>
        {
            Act(step);
            return step.Browser is { } action
                ? resources.Browser().Read(action, cancel)
                : resources.Desktop().Read(step.Wait!, cancel);
        });

    public bool IsSo(Condition condition) => InTurn(() => resources.IsSo(condition, cancel));

    private void Act(Step step)
    {
        if (step.Start?.Command.Any(folder.Values.HoldsSecret) == true)
            throw new InvalidOperationException(
                "the command holds a secret, which other users of the host could read. Type it instead"
            );
        Used |= step.Browser is null ? SessionParts.Desktop : SessionParts.Browser;
        if (step.Browser is not { } action)
        {
            Untimed(() => resources.Desktop().Prepare(step));
            resources.DoOnDesktop(step, cancel);
        }
        else
        {
            if (action.Goto is not null && !resources.HasBrowser)
                Untimed(() => resources.OpenBrowser(cancel));

            resources.DoInBrowser(action, cancel);
        }

        ReportProgressIfDue();
    }

    /// <summary>A long script must not pass for a session that has frozen.</summary>
    private void ReportProgressIfDue()
    {
        if (journal.NowMs - _progressMs < ProgressEveryMs)
            return;

        _progressMs = journal.NowMs;
        journal.Record(new AgentEvent(EventKind.Progress, _progressMs));
    }

    private void Untimed(Action work)
    {
        var startMs = journal.NowMs;
        try
        {
            work();
        }
        finally
        {
            UntimedMs += journal.NowMs - startMs;
        }
    }

    private void InTurn(Action work)
    {
        lock (Gate)
        {
            cancel.ThrowIfCancellationRequested();
            work();
            cancel.ThrowIfCancellationRequested();
        }
    }

    private T InTurn<T>(Func<T> work)
    {
        T result = default!;
        InTurn(new Action(() => result = work()));
        return result;
    }
}
