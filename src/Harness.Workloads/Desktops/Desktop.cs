using System.Diagnostics;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>The desktop steps. They reach only windows of applications that were started here, and each throws to fail.</summary>
internal sealed class Desktop(IDesktopDriver driver, SessionFolder folder, Random random) : IDisposable
{
    private const string DialogClass = "#32770";

    /// <summary>Keys are handled after they are sent, so an assertion has to allow for that.</summary>
    private static readonly TimeSpan ToSettle = TimeSpan.FromSeconds(10);

    private readonly List<Application> _open = [],
        _closed = [];
    private nint _inUse;

    public bool HasOpened => _open.Count > 0;

    /// <summary>A dialog that has closed leaves the application's own window.</summary>
    private nint InUse =>
        User32.IsWindowVisible(_inUse) != 0 && Current.Windows.Contains(_inUse) ? _inUse
        : User32.IsWindowVisible(Current.Main) != 0 ? Current.Main
        : throw new InvalidOperationException($"the window of {Current.Name} is gone");

    private Application Current =>
        _open.Count > 0 ? _open[^1] : throw new InvalidOperationException("no application is open");

    public static bool Holds(string text, string? part) =>
        part is null || text.Contains(part, StringComparison.OrdinalIgnoreCase);

    public void Do(string kind, DesktopAction action, CancellationToken cancel)
    {
        switch (kind, action)
        {
            case (_, StartApplication start):
                Retire(start.ProgramName());
                _open.Add(new Application(start, folder));
                Until(Current.IsUp, cancel);
                _inUse = Current.Main;
                break;
            case ("find" or "click", Locator locator):
                var (application, window, control) = Until(() => Look(locator), cancel);
                _open.Remove(application);
                _open.Add(application);
                _inUse = window;
                Focus(cancel);
                if (kind == "click")
                    control?.Click();
                break;
            case ("assert", Locator locator):
                var since = Stopwatch.GetTimestamp();
                Until(
                    () =>
                        IsSo(locator)
                        || (
                            Stopwatch.GetElapsedTime(since) > ToSettle
                                ? throw new InvalidOperationException(
                                    $"{locator} is {(locator.Gone ? "still" : "not")} there"
                                )
                                : false
                        ),
                    cancel
                );
                break;
            case (_, Locator locator):
                Until(() => IsSo(locator), cancel);
                break;
            case (_, TypeText type):
                Type(folder.Expand(type.Text).ReplaceLineEndings("\n"), 60_000.0 / type.PerMinute, cancel);
                break;
            case ("dialog", PressKeys keys):
                var before = Current.Windows.ToList();
                Press(keys.Press, cancel);
                Until(
                    () =>
                        (
                            _inUse = Current
                                .Windows.Except(before)
                                .FirstOrDefault(each => User32.ClassOf(each) == DialogClass && User32.Responds(each))
                        ) != 0,
                    cancel
                );
                break;
            case (_, PressKeys keys):
                Press(keys.Press, cancel);
                break;
            case (_, ChooseMenu menu):
                Focus(cancel);
                var depth = 0;
                Until(() => driver.Choose(InUse, menu.Path, ref depth), cancel);
                break;
            case (_, CloseApplication close):
                Close(close, cancel);
                break;
        }
    }

    public void CloseAll()
    {
        _open.Concat(_closed).ToList().ForEach(application => application.Dispose());
        _open.Clear();
        _closed.Clear();
    }

    public void Dispose()
    {
        CloseAll();
        driver.Dispose();
    }

    private static void Until(Func<bool> done, CancellationToken cancel) =>
        Until(() => done() ? true : (bool?)null, cancel);

    private static T Until<T>(Func<T?> look, CancellationToken cancel)
        where T : struct
    {
        using var pause = new FinePause();
        for (var start = Stopwatch.GetTimestamp(); ; pause.Take(Polling.PauseMs(start), cancel))
        {
            cancel.ThrowIfCancellationRequested();
            if (look() is { } found)
                return found;
        }
    }

    private bool IsSo(Locator locator) => Look(locator) is null == locator.Gone;

    private (Application Application, nint Window, Control? Control)? Look(Locator locator)
    {
        var (current, isNamed) = (Current, (locator.Window ?? locator.Class) is not null);
        foreach (var application in isNamed ? Enumerable.Reverse(_open) : [current])
        {
            foreach (
                var window in isNamed
                    ? application.Windows.Where(each =>
                        Holds(User32.Title(each), locator.Window) && Holds(User32.ClassOf(each), locator.Class)
                    )
                    : [InUse]
            )
            {
                var control = locator.IsControl() ? driver.Find(window, locator) : null;
                if (
                    control is null == locator.IsControl()
                    || (
                        locator.Text is not null
                        && !Holds(control?.Text() ?? User32.Title(window), folder.Expand(locator.Text))
                    )
                )
                {
                    continue;
                }

                if (locator.Gone || User32.Responds(window))
                    return (application, window, control);
            }
        }
        return null;
    }

    /// <summary>A key must never reach a window that is not ours, so this comes before each.</summary>
    private void Focus(CancellationToken cancel) =>
        Until(
            () =>
            {
                const uint RootOwner = 3;
                var (window, front) = (InUse, User32.GetForegroundWindow());
                if (
                    User32.IsWindowEnabled(front) != 0
                    && User32.GetAncestor(front, RootOwner) == User32.GetAncestor(window, RootOwner)
                )
                {
                    return true;
                }

                Input.BringForward(User32.IsWindowEnabled(window) != 0 ? window : User32.GetLastActivePopup(window));
                return false;
            },
            cancel
        );

    private void Type(string text, double apartMs, CancellationToken cancel)
    {
        foreach (var letter in text)
        {
            Focus(cancel);
            Input.Type(letter);
            cancel.WaitHandle.WaitOne(TimeSpan.FromMilliseconds(apartMs * (0.5 + random.NextDouble())));
        }
    }

    private void Press(string keys, CancellationToken cancel)
    {
        foreach (var chord in Keyboard.Parse(keys)!)
        {
            Focus(cancel);
            Input.Press(chord);
        }
    }

    private void Close(CloseApplication close, CancellationToken cancel)
    {
        var application = _open.Find(each => each.Name == StartApplication.NameOf(close.Program))
            ?? throw new InvalidOperationException($"{close.Program} is not open");
        _open.Remove(application);
        _open.Add(application);
        _ = User32.PostMessageW(_inUse = application.Main, User32.Close, 0, 0);
        bool IsGone() => User32.IsWindowVisible(application.Main) == 0;
        Until(
            () => IsGone() || (User32.IsWindowEnabled(application.Main) == 0 && application.Windows.Count() > 1),
            cancel
        );
        if (!IsGone() && close.Keys is { } keys)
        {
            Press(keys, cancel);
            Until(IsGone, cancel);
        }
        _open.Remove(application);
        // One that is closing by itself is left to finish, or Office would offer safe mode at its next start.
        if (IsGone())
            _closed.Add(application);
        else
            application.Dispose();
    }

    /// <summary>What is left of the program's last round.</summary>
    private void Retire(string name)
    {
        foreach (var list in new[] { _open, _closed })
        {
            list.FindAll(application => application.Name == name).ForEach(application => application.Dispose());
            list.RemoveAll(application => application.Name == name);
        }
    }
}
