using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>
/// Sorts dialogs into three kinds. One that the workload opened or named is expected, and may get keys. One that the
/// workload lists is dismissed. Any other is unexpected.
/// </summary>
internal sealed class DialogWatch(
    IWindowSystem system,
    OpenApplications open,
    IReadOnlyList<KnownDialog> known,
    IJournal journal
)
{
    public const string DismissTimer = "dialog.dismiss";

    /// <summary>
    /// A dialog this soon after a command is taken as its answer. The time is longer while the application is busy.
    /// </summary>
    private const double AnswerMs = 5000;
    private const double DismissAgainMs = 3000;

    /// <summary>The dialogs that may get input, by their handles.</summary>
    private readonly HashSet<nint> _expected = [];
    private readonly Dictionary<nint, Dismissal> _dismissals = [];

    /// <summary>The expected dialogs that a step waited for, and did not only happen to follow a command.</summary>
    private readonly HashSet<nint> _claimed = [];

    /// <summary>Picks the dialogs that the current step waits for.</summary>
    private Func<Window, bool>? _isAwaited;

    /// <summary>
    /// The application that has just had input. Its new dialogs are expected until the answer is due.
    /// </summary>
    private Application? _commanded;
    private double? _answerDueMs;

    /// <summary>
    /// When to look again during a pause: to time a dismissal, or to tell a command's dialog from a later one.
    /// </summary>
    public double? LookDueMs
    {
        get
        {
            if (_dismissals.Count == 0)
                return _answerDueMs;

            var waitedMs = journal.NowMs - _dismissals.Values.Max(each => each.FirstSeenMs);
            return journal.NowMs + Polling.PauseAfter(waitedMs);
        }
    }

    public bool IsExpected(Window window) => _expected.Contains(window.Handle);

    public bool IsBeingDismissed(Window window) => _dismissals.ContainsKey(window.Handle);

    public void Claim(Window window)
    {
        _expected.Add(window.Handle);
        _claimed.Add(window.Handle);
    }

    /// <summary>For the rest of this step such dialogs are its own, however long they take. Null ends that.</summary>
    public void Await(Func<Window, bool>? isAwaited) => _isAwaited = isAwaited;

    /// <summary>The application in use has been given input that may open a dialog.</summary>
    public void AwaitAnswer()
    {
        _commanded = open.Current;
        _answerDueMs = journal.NowMs + AnswerMs;
    }

    public void StopAwaitingAnswer()
    {
        _commanded = null;
        _answerDueMs = null;
    }

    public List<Window> DialogsOf(Application application, IReadOnlyList<Window> windows)
    {
        if (application.Main is not null)
        {
            var own = open.WindowsOf(application, windows);
            return own.FindAll(window => window.Kind == WindowKind.Dialog && !application.IsMain(window));
        }

        // Until its main window is found, only their processes tell whose they are.
        var fresh = windows.Where(window => window.Kind == WindowKind.Dialog && !application.WasThereBefore(window));
        return [.. fresh.Where(dialog => application.Processes.TryClaim(dialog.ProcessId))];
    }

    public Window? FindUnexpected(IReadOnlyList<Window> windows)
    {
        if (open.All.Count == 0)
            return null;

        return DialogsOf(open.Current, windows).Find(dialog => !IsExpected(dialog) && !IsBeingDismissed(dialog));
    }

    /// <summary>A listed dialog that still keeps the application in use from taking input.</summary>
    public Window? FindStillToDismiss(IReadOnlyList<Window> windows)
    {
        if (open.All.Count == 0)
            return null;

        // One that lies under a modal dialog of the workload's cannot close until that has, and is not in the way.
        var above = open.WindowsOf(open.Current, windows).TakeWhile(window => !(window.IsModal && IsExpected(window)));
        return above.FirstOrDefault(IsBeingDismissed);
    }

    /// <summary>For when the applications are ended, and their dialogs go with them.</summary>
    public void Reset()
    {
        StopAwaitingAnswer();
        _expected.Clear();
        _claimed.Clear();
        _dismissals.Clear();
    }

    public InvalidOperationException Refuse(Window dialog) =>
        new(
            $"{open.Current.Name} shows the dialog {dialog}, which the workload does not expect. "
                + "Turn it off, or list it under dismiss"
        );

    /// <summary>Call it with each new look at the windows.</summary>
    public void Review(IReadOnlyList<Window> windows)
    {
        ForgetClosed(windows);
        NoteAnswers(windows);
        var dialogs = open.All.SelectMany(application => DialogsOf(application, windows)).ToList();
        if (_isAwaited is not null)
            dialogs.FindAll(dialog => _isAwaited(dialog)).ForEach(Claim);

        // Some notices are plain windows. Another program's windows may be the tester's own, and are left alone.
        var others = open.All.SelectMany(application => open.WindowsOf(application, windows));
        foreach (var window in dialogs.Union(others).Where(window => !open.IsMain(window)))
        {
            if (FindKnown(window) is { } listed)
                Dismiss(window, listed);
        }
    }

    private void ForgetClosed(IReadOnlyList<Window> windows)
    {
        var shown = windows.Select(window => window.Handle).ToList();
        _expected.IntersectWith(shown);
        _claimed.IntersectWith(shown);
        foreach (var closed in _dismissals.Keys.Except(shown).ToList())
        {
            var dismissal = _dismissals[closed];
            _dismissals.Remove(closed);
            var tookMs = journal.NowMs - dismissal.FirstSeenMs;
            journal.Record(
                new AgentEvent(EventKind.Timer, dismissal.FirstSeenMs, DismissTimer, tookMs, Detail: dismissal.Title)
            );
        }
    }

    private void NoteAnswers(IReadOnlyList<Window> windows)
    {
        if (_commanded is null)
            return;

        _expected.UnionWith(DialogsOf(_commanded, windows).Select(dialog => dialog.Handle));
        if (journal.NowMs < _answerDueMs)
            return;

        var isBusy = windows.FirstOrDefault(_commanded.IsMain) is { } main && !system.Responds(main.Handle);
        if (isBusy)
            _answerDueMs = journal.NowMs + AnswerMs;
        else
            StopAwaitingAnswer();
    }

    /// <summary>
    /// A class alone is too wide to overrule what a step waits for: Office's save prompt is a NUIDialog too.
    /// </summary>
    private KnownDialog? FindKnown(Window window) =>
        known.FirstOrDefault(listed =>
            window.Matches(listed.Window, listed.Class)
            && (listed.Window is not null || !_claimed.Contains(window.Handle))
        );

    private void Dismiss(Window window, KnownDialog listed)
    {
        _expected.Remove(window.Handle);
        if (!_dismissals.TryGetValue(window.Handle, out var dismissal))
        {
            dismissal = new Dismissal(window.Title, journal.NowMs);
            _dismissals[window.Handle] = dismissal;
        }

        // Keys that pile up behind a busy dialog would go on into the document.
        if (journal.NowMs < dismissal.NextTryMs || !system.Responds(window.Handle))
            return;

        var isAsked = AskToGo(window, listed);
        if (isAsked)
            dismissal.NextTryMs = journal.NowMs + DismissAgainMs;
    }

    /// <returns>False when its keys could not be sent, because it has yet to come to the front.</returns>
    private bool AskToGo(Window window, KnownDialog listed)
    {
        if (listed.Keys is null)
        {
            system.AskToClose(window.Handle);
            return true;
        }

        var isSent = Keyboard.Chords(listed.Keys).TrueForAll(chord => system.Input.Press(chord, window.Handle));
        if (!isSent)
            system.BringForward(window.Handle);
        return isSent;
    }

    private sealed record Dismissal(string Title, double FirstSeenMs)
    {
        public double NextTryMs { get; set; }
    }
}
