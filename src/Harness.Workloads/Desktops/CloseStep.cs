using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>Closes an application as its user would, and answers its question about saving.</summary>
internal sealed class CloseStep(
    IWindowSystem system,
    OpenApplications open,
    DialogWatch dialogs,
    DesktopWaiter waiter,
    KeyboardSteps keyboard,
    IJournal journal
)
{
    /// <summary>
    /// A program that is still saving may drop the request, as LibreOffice does. A user then clicks again.
    /// </summary>
    private const double AskAgainMs = 2000;

    public void Close(CloseApplication close, CancellationToken cancel)
    {
        var application = open.Named(close.Program);
        open.Use(application);
        waiter.Until($"a dialog of {application.Name} to be dismissed", IsFreeOfDialogs, cancel);
        dialogs.Await(_ => true);

        var what = $"{application.Name} to close";
        var windows = AskUntilAnswered(application, what, cancel);
        if (IsGone(application, windows))
        {
            open.LetFinish(application);
        }
        else if (close.Keys is { } keys)
        {
            keyboard.Press(keys, cancel);
            waiter.Until(what, later => IsGone(application, later), cancel);
            open.LetFinish(application);
        }
        else
        {
            EndUnanswered(application);
        }
    }

    private static bool IsGone(Application application, IReadOnlyList<Window> windows) =>
        !windows.Any(application.IsMain);

    private bool IsFreeOfDialogs(IReadOnlyList<Window> windows)
    {
        if (dialogs.FindUnexpected(windows) is { } unexpected)
            throw dialogs.Refuse(unexpected);

        return dialogs.FindStillToDismiss(windows) is null;
    }

    /// <returns>The windows, once the application has closed or asks a question.</returns>
    private IReadOnlyList<Window> AskUntilAnswered(Application application, string what, CancellationToken cancel)
    {
        double? askedMs = null;
        IReadOnlyList<Window>? FindAnswer(IReadOnlyList<Window> windows)
        {
            if (windows.FirstOrDefault(application.IsMain) is not { } main)
                return windows;
            if (askedMs is not null && AsksQuestion(application, windows))
                return windows;

            // Requests that pile up behind a busy program would each bring up its question.
            var isDue = askedMs is null || (journal.NowMs - askedMs >= AskAgainMs && system.Responds(main.Handle));
            if (isDue)
            {
                system.AskToClose(main.Handle);
                askedMs = journal.NowMs;
            }

            return null;
        }

        return waiter.Until(what, FindAnswer, cancel);
    }

    private bool AsksQuestion(Application application, IReadOnlyList<Window> windows) =>
        dialogs.DialogsOf(application, windows).Exists(dialog => dialog.IsModal && !dialogs.IsBeingDismissed(dialog));

    private void EndUnanswered(Application application)
    {
        if (open.FindSharer(application) is { } sharer)
        {
            throw new InvalidOperationException(
                $"{application.Name} asks a question as it closes, and cannot be ended without {sharer.Name}. "
                    + "Answer it with close.keys"
            );
        }

        open.End(application);
    }
}
