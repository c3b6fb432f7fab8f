using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>
/// The desktop steps, on any system. They reach only applications that were started here, and throw to fail.
/// </summary>
/// <remarks>The steps that it is given have their placeholders filled in.</remarks>
internal sealed class Desktop : IDisposable
{
    /// <summary>Keys are handled after they are sent, so an assertion has to allow for that.</summary>
    private const double AssertMs = 10_000;

    private readonly IWindowSystem _system;
    private readonly Lazy<IDesktopDriver> _driver;
    private readonly OpenApplications _open;
    private readonly DialogWatch _dialogs;
    private readonly DesktopWaiter _waiter;
    private readonly WindowFinder _finder;
    private readonly Focus _focus;
    private readonly KeyboardSteps _keyboard;
    private readonly MouseSteps _mouse;
    private readonly CloseStep _closing;

    public Desktop(IWindowSystem system, Workload workload, SessionFolder folder, IJournal journal, int seed)
    {
        _system = system;

        // In this mode a failure is not remembered, so a driver that was slow to connect gets another try.
        _driver = new(() => system.CreateDriver(workload.Driver), LazyThreadSafetyMode.PublicationOnly);
        _open = new(system, folder);
        _dialogs = new(system, _open, workload.Dismiss ?? [], journal);
        _waiter = new(system, _open, _dialogs, journal);
        _finder = new(system, _driver, _open, _dialogs);
        _focus = new(system, _open, _dialogs, _waiter);
        _keyboard = new(system, _focus, _dialogs, _waiter, new Random(seed));
        _mouse = new(system, _dialogs, _waiter);
        _closing = new(system, _open, _dialogs, _waiter, _keyboard, journal);
    }

    /// <summary>When <see cref="Look"/> should be called during a pause.</summary>
    public double? LookDueMs => _dialogs.LookDueMs;

    public bool HasOpenApplications => _open.All.Count > 0;

    public void Look() => _waiter.Look();

    /// <summary>Whether a start step would only switch to its application.</summary>
    public bool IsKeptOpen(StartApplication start) =>
        start.Keep && _open.Find(start.ProgramName()) is { } application && _system.Windows().Any(application.IsMain);

    /// <summary>Does what is the agent's own work, and so must not be in the step's timer.</summary>
    public void Prepare(Step step)
    {
        if (step.Start is { } start && !IsKeptOpen(start))
            _open.EndLastRound(start.ProgramName());
        if (step.Menu is not null || step.Locators().Any(locator => locator.IsControl()))
            LoadDriver();
    }

    public void Do(Step step, CancellationToken cancel)
    {
        var named = step.Locators().Where(locator => locator.NamesWindow() && !locator.Gone).ToList();
        _dialogs.Await(dialog => named.Exists(locator => dialog.Matches(locator.Window, locator.Class)));
        try
        {
            ActAndWait(step, cancel);
        }
        finally
        {
            _dialogs.Await(null);
        }
    }

    /// <summary>Looks until it is so, or the time is over.</summary>
    public bool IsSo(Locator locator, TimeSpan within, CancellationToken cancel)
    {
        if (locator.IsControl())
            LoadDriver();
        return _waiter.Becomes(windows => _finder.IsSo(locator, windows), within, cancel);
    }

    /// <summary>A control's text, or a window's title.</summary>
    public string Read(Locator locator, CancellationToken cancel)
    {
        var found = _waiter.Until(WindowFinder.Describe(locator), windows => _finder.Find(locator, windows), cancel);
        return found.Control?.Text() ?? found.Window.Title;
    }

    /// <summary>Ends an application that did not come up, so that later steps do not go to it.</summary>
    public void GiveUp(StartApplication start) => _open.EndLastRound(start.ProgramName());

    public void CloseAll()
    {
        _dialogs.Reset();
        _open.EndAll();
    }

    public void Dispose()
    {
        CloseAll();
        if (_driver.IsValueCreated)
            _driver.Value.Dispose();
    }

    private void LoadDriver() => _ = _driver.Value;

    private void ActAndWait(Step step, CancellationToken cancel)
    {
        Act(step, cancel);
        if (step.Until is not { } until)
            return;

        Wait(until, cancel);
        _dialogs.StopAwaitingAnswer();
    }

    private void Act(Step step, CancellationToken cancel)
    {
        switch (step)
        {
            case { Start: { } start } when IsKeptOpen(start):
                Switch(start.ProgramName(), cancel);
                break;
            case { Start: { } start }:
                Start(start, cancel);
                break;
            case { Switch: { } other }:
                Switch(other.Program, cancel);
                break;
            case { Find: { } locator }:
                Use(locator, cancel);
                break;
            case { Click: { } locator }:
                Use(locator, cancel).Control?.Click();
                _dialogs.AwaitAnswer();
                break;
            case { Wait: { } locator }:
                Wait(locator, cancel);
                break;
            case { Assert: { } locator }:
                Wait(locator, cancel, AssertMs);
                break;
            case { Type: { } type }:
                _keyboard.Type(type.Text, type.PerMinute, cancel);
                break;
            case { Keys: { } keys }:
                _keyboard.Press(keys.Press, cancel);
                break;
            case { Dialog: { } keys }:
                OpenDialog(keys.Press, cancel);
                break;
            case { Menu: { } menu }:
                Choose(menu.Path, cancel);
                break;
            case { Mouse: { } mouse }:
                UseMouse(mouse, cancel);
                break;
            case { Close: { } close }:
                _closing.Close(close, cancel);
                break;
            default:
                throw new InvalidOperationException("this agent does not know that desktop step");
        }
    }

    private void Start(StartApplication start, CancellationToken cancel)
    {
        var application = _open.Start(start);
        bool IsUp(IReadOnlyList<Window> windows)
        {
            var free = windows.Where(window =>
                !_dialogs.IsBeingDismissed(window) && (application.IsMain(window) || !_open.IsMain(window))
            );
            return application.FindMain(free) is { } main && _system.Responds(main.Handle);
        }

        var named = new Locator { Window = start.Window, Class = start.Class }.ToString();
        var wanted = named.Length > 0 ? named : "a window";
        _waiter.Until($"{application.Name} to show {wanted}", IsUp, cancel);
        _open.Use(application);
    }

    private void Switch(string program, CancellationToken cancel)
    {
        _open.Use(_open.Named(program));
        _focus.TakeOnceItResponds(cancel);
    }

    private LocatorMatch Use(Locator locator, CancellationToken cancel)
    {
        var found = _waiter.Until(WindowFinder.Describe(locator), windows => _finder.Find(locator, windows), cancel);
        _open.Use(found.Application, found.Window.Handle);
        _focus.Take(cancel);
        return found;
    }

    private void Wait(Locator locator, CancellationToken cancel, double limitMs = double.PositiveInfinity) =>
        _waiter.Until(WindowFinder.Describe(locator), windows => _finder.IsSo(locator, windows), cancel, limitMs);

    private void OpenDialog(string keys, CancellationToken cancel)
    {
        _focus.Take(cancel);
        var before = _system.Windows();
        _keyboard.Press(keys, cancel);
        _dialogs.Await(_ => true);
        var dialog = _waiter.Until($"a dialog after {keys}", windows => FindNewDialog(before, windows), cancel);

        _dialogs.StopAwaitingAnswer();
        _open.Use(_open.Current, dialog.Handle);
    }

    private Window? FindNewDialog(IReadOnlyList<Window> before, IReadOnlyList<Window> windows) =>
        _dialogs
            .DialogsOf(_open.Current, windows)
            .Where(dialog => !before.Any(dialog.IsSameAs) && !_dialogs.IsBeingDismissed(dialog))
            .FirstOrDefault(dialog => _system.Responds(dialog.Handle));

    private void Choose(IReadOnlyList<string> path, CancellationToken cancel)
    {
        _focus.TakeOnceItResponds(cancel);
        var depth = 0;
        var item = string.Join(" > ", path);
        _waiter.Until(
            $"the menu item {item}",
            windows => _driver.Value.Choose(_open.InUse(windows).Handle, path, ref depth),
            cancel
        );
        _dialogs.AwaitAnswer();
    }

    private void UseMouse(UseMouse mouse, CancellationToken cancel)
    {
        var found = mouse.Over is { } locator ? Use(locator, cancel) : null;
        var front = _focus.TakeOnceItResponds(cancel);
        _mouse.Do(mouse, found?.Window ?? front, found?.Control, cancel);
    }
}
