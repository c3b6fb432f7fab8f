namespace Harness.Workloads.Desktops;

/// <summary>
/// Looks at the desktop again and again until something is so. When it never is, it says what it saw instead.
/// </summary>
internal sealed class DesktopWaiter(IWindowSystem system, OpenApplications open, DialogWatch dialogs, IJournal journal)
{
    /// <summary>A fresh look, after known dialogs have been dealt with.</summary>
    public IReadOnlyList<Window> Look()
    {
        var windows = system.Windows();
        dialogs.Review(windows);
        return windows;
    }

    public void Until(
        string what,
        Func<IReadOnlyList<Window>, bool> isSo,
        CancellationToken cancel,
        double limitMs = double.PositiveInfinity
    ) => Until(what, windows => isSo(windows) ? windows : null, cancel, limitMs);

    /// <param name="what">Follows "Waited 60 s for".</param>
    /// <param name="limitMs">Past this the step has failed, where cancellation is only a timeout.</param>
    public T Until<T>(
        string what,
        Func<IReadOnlyList<Window>, T?> find,
        CancellationToken cancel,
        double limitMs = double.PositiveInfinity
    )
        where T : class
    {
        var startMs = journal.NowMs;
        while (true)
        {
            var windows = Look();
            ThrowIfCrashed(windows);
            var waitedMs = journal.NowMs - startMs;
            var isTimeout = cancel.IsCancellationRequested;
            if (isTimeout || waitedMs > limitMs)
                throw GiveUp($"Waited {Timing.Seconds(waitedMs)} for {what}.", windows, isTimeout);
            if (find(windows) is { } found)
                return found;

            system.Pause(Polling.PauseAfter(waitedMs), cancel);
        }
    }

    /// <summary>Unlike <c>Until</c>, it does not fail when the time is over.</summary>
    public bool Becomes(Func<IReadOnlyList<Window>, bool> isSo, TimeSpan within, CancellationToken cancel)
    {
        var startMs = journal.NowMs;
        while (!isSo(Look()))
        {
            cancel.ThrowIfCancellationRequested();
            var waitedMs = journal.NowMs - startMs;
            if (waitedMs >= within.TotalMilliseconds)
                return false;

            system.Pause(Polling.PauseAfter(waitedMs), cancel);
        }

        return true;
    }

    public static string DescribeFront(IWindowSystem system, IReadOnlyList<Window> windows)
    {
        var handle = system.Front;
        var front = windows.FirstOrDefault(window => window.Handle == handle);
        return front is null ? "No window was in front." : $"In front was {front}.";
    }

    private void ThrowIfCrashed(IReadOnlyList<Window> windows)
    {
        if (open.All.Count == 0 || windows.Any(open.Current.IsMain))
            return;
        if (open.Current.Processes.Crash is { } crash)
            throw new InvalidOperationException($"{open.Current.Name} crashed ({crash})");
    }

    private Exception GiveUp(string waited, IReadOnlyList<Window> windows, bool isTimeout)
    {
        // The dialog is the cause and not the host's speed, so the time must stay out of the timer.
        if (dialogs.FindUnexpected(windows) is { } dialog)
            return new InvalidOperationException($"{waited} {dialogs.Refuse(dialog).Message}");

        string?[] sentences = [waited, DescribeApplication(windows), DescribeFront(system, windows)];
        var message = string.Join(' ', sentences.OfType<string>());
        return isTimeout ? new WaitTimedOutException(message) : new InvalidOperationException(message);
    }

    private string? DescribeApplication(IReadOnlyList<Window> windows)
    {
        if (open.All.Count == 0)
            return null;

        var application = open.Current;
        if (dialogs.FindStillToDismiss(windows) is { } stubborn)
        {
            return $"{stubborn} did not close when it was dismissed. "
                + "In its entry under dismiss, set keys to the keys that close it.";
        }

        if (system.Input.IsClickPending)
        {
            return "A mouse button is still down: "
                + "the window manager has not passed a click on, or someone holds the button.";
        }

        if (windows.FirstOrDefault(application.IsMain) is { } main)
            return system.Responds(main.Handle) ? null : $"{application.Name} does not respond.";
        if (application.Main is not null)
            return $"The window of {application.Name} is gone.";
        if (application.Processes.ExitCode is not { } code)
            return null;

        return $"{application.Name} exited with code {code}. "
            + "If it hands over to another program, name that in start.process.";
    }
}
