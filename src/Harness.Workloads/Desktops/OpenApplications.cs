using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>The applications that a session has open, and which of them and of their windows it is using.</summary>
internal sealed class OpenApplications(IWindowSystem system, SessionFolder folder)
{
    private readonly List<Application> _open = [];

    /// <summary>
    /// Applications that are closing by themselves. They are left to finish, or Office would offer safe mode.
    /// </summary>
    private readonly List<Application> _closing = [];
    private nint _inUse;

    /// <summary>The one in use comes first.</summary>
    public IReadOnlyList<Application> All => _open;

    public Application Current =>
        _open.Count > 0
            ? _open[0]
            : throw new InvalidOperationException("no application is open, because an earlier step failed");

    public Application Named(string program) =>
        Find(program) ?? throw new InvalidOperationException($"{program} is not open, because an earlier step failed");

    public Application? Find(string program) =>
        _open.Find(application => application.Name == StartApplication.NameOf(program));

    public bool IsMain(Window window) => _open.Exists(application => application.IsMain(window));

    /// <summary>Ends what an earlier loop has left of this program.</summary>
    public void EndLastRound(string program)
    {
        foreach (var leftover in _open.Concat(_closing).Where(application => application.Name == program).ToList())
            Retire(leftover);
    }

    public Application Start(StartApplication start)
    {
        var started = new Application(start, system, folder);
        _open.Insert(0, started);
        return started;
    }

    public void Use(Application application, nint window = 0)
    {
        _open.Remove(application);
        _open.Insert(0, application);
        _inUse = window;
    }

    /// <summary>
    /// The window in use. When that was a dialog and has closed, it is the application's main window.
    /// </summary>
    public Window InUse(IReadOnlyList<Window> windows)
    {
        var own = WindowsOf(Current, windows);
        return own.Find(window => window.Handle == _inUse) ?? own.Find(Current.IsMain) ?? throw Vanished(Current);
    }

    /// <summary>Two applications may share a process, as Writer and Calc do. Each then keeps its own windows.</summary>
    public List<Window> WindowsOf(Application application, IReadOnlyList<Window> windows)
    {
        var others = _open.Where(other => other != application).Select(other => other.Main?.Handle).ToList();
        return
        [
            .. windows
                .Where(application.MayOwn)
                .Where(window => !others.Contains(window.Handle) && !others.Contains(window.Owner)),
        ];
    }

    /// <summary>Another open application whose window is in the same process.</summary>
    public Application? FindSharer(Application application) =>
        _open.Find(other =>
            other != application && other.Main is { } main && main.ProcessId == application.Main?.ProcessId
        );

    /// <summary>Leaves an application whose main window has closed to end by itself.</summary>
    public void LetFinish(Application application)
    {
        _open.Remove(application);
        _closing.Add(application);
    }

    public void End(Application application)
    {
        AskToClose(application);
        Forget(application);
        application.Processes.End(withChildren: application.Main is null);
    }

    public void EndAll()
    {
        foreach (var application in _open.Concat(_closing).ToList())
            End(application);
    }

    private static InvalidOperationException Vanished(Application application) =>
        new($"the window of {application.Name} is gone. It crashed or was closed");

    private void Retire(Application application)
    {
        if (FindSharer(application) is { } sharer)
            application.Processes.HandTo(sharer.Processes);

        End(application);
    }

    private void AskToClose(Application application)
    {
        var main = system.Windows().FirstOrDefault(application.IsMain);
        if (main is not null && _open.Contains(application) && !application.WasThereBefore(main))
            system.AskToClose(main.Handle);
    }

    private void Forget(Application application)
    {
        _open.Remove(application);
        _closing.Remove(application);
    }
}
