namespace Harness.Workloads.Desktops;

/// <summary>
/// Sees to it that input reaches the application in use, and no window that the workload does not expect.
/// </summary>
internal sealed class Focus(IWindowSystem system, OpenApplications open, DialogWatch dialogs, DesktopWaiter waiter)
{
    /// <returns>The window in front, which may be given input.</returns>
    public Window Take(CancellationToken cancel) =>
        waiter.Until($"{open.Current.Name} to come to the front", TryTake, cancel);

    /// <summary>Input to an application that hangs is only queued, and the step would pass.</summary>
    public Window TakeOnceItResponds(CancellationToken cancel)
    {
        Window? TryTakeResponding(IReadOnlyList<Window> windows)
        {
            var front = TryTake(windows);
            return front is not null && system.Responds(front.Handle) ? front : null;
        }

        return waiter.Until($"{open.Current.Name} to take input", TryTakeResponding, cancel);
    }

    /// <param name="send">Gives false when the window has just lost the focus, and is then called again.</param>
    /// <returns>The window that got it.</returns>
    public Window Send(Func<nint, bool> send, CancellationToken cancel)
    {
        Window? TrySend(IReadOnlyList<Window> windows)
        {
            var front = TryTake(windows);
            var isSent = front is not null && send(front.Handle);
            return isSent ? front : null;
        }

        return waiter.Until($"{open.Current.Name} to come to the front", TrySend, cancel);
    }

    /// <returns>
    /// The window in front if it may be given input. Otherwise null, and the right one is brought forward.
    /// </returns>
    private Window? TryTake(IReadOnlyList<Window> windows)
    {
        if (dialogs.FindUnexpected(windows) is { } unexpected)
            throw dialogs.Refuse(unexpected);
        if (dialogs.FindStillToDismiss(windows) is not null || system.Input.IsClickPending)
            return null;

        var inUse = open.InUse(windows);
        var ownDialogs = dialogs.DialogsOf(open.Current, windows).FindAll(dialogs.IsExpected);
        var modal = ownDialogs.Find(dialog => dialog.IsModal);
        var handle = system.Front;
        var front = open.WindowsOf(open.Current, windows).Find(window => window.Handle == handle);
        if (front is not null)
        {
            var isPopup = front is { Kind: not WindowKind.Dialog, Owner: not 0 };
            var isFreeInUse = front == inUse && modal is null;
            if (isPopup || isFreeInUse || ownDialogs.Contains(front))
                return front;
        }

        var wanted = modal ?? ownDialogs.FirstOrDefault() ?? inUse;
        system.BringForward(wanted.Handle);
        return null;
    }
}
