using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>A program that a start step opened, and which windows are its own.</summary>
internal sealed class Application
{
    private readonly StartApplication _start;
    private readonly IReadOnlyList<Window> _windowsBefore;

    public Application(StartApplication start, IWindowSystem system, SessionFolder folder)
    {
        _start = start;
        _windowsBefore = system.Windows();
        Processes = new ApplicationProcesses(start, system.Programs, folder);
    }

    public string Name => _start.ProgramName();

    public ApplicationProcesses Processes { get; }

    /// <summary>Null until it has been found.</summary>
    public Window? Main { get; private set; }

    /// <summary>A window that was there before has only got a new tab from us, and is not ours to close.</summary>
    public bool WasThereBefore(Window window) => _windowsBefore.Any(window.IsSameAs);

    public bool IsMain(Window window) => Main?.IsSameAs(window) == true;

    public bool MayOwn(Window window) =>
        IsMain(window) || (window.ProcessId == Main?.ProcessId && !WasThereBefore(window));

    /// <summary>
    /// Looks for a window that is new or has a new title, in the started program or one that it handed over to.
    /// </summary>
    public Window? FindMain(IEnumerable<Window> windows)
    {
        var found = windows
            .Where(window => window.Kind != WindowKind.Other && window.Title.Length > 0)
            .Where(window => window.Matches(_start.Window, _start.Class))
            .Where(window => !_windowsBefore.Any(old => old.IsSameAs(window) && old.Title == window.Title))
            // A first-run dialog may come up together with the main window.
            .OrderBy(window => window.Kind == WindowKind.Dialog)
            .FirstOrDefault(window => Processes.TryClaim(window.ProcessId));
        Main = found ?? Main;
        return found;
    }
}
