using System.ComponentModel;
using System.Diagnostics;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>A program that a session started. The user may have had it open before, so only a process that began after the start is ever ended.</summary>
internal sealed class Application : IDisposable
{
    private readonly StartApplication _start;
    private readonly HashSet<(nint Window, string Title)> _before =
    [
        .. User32.VisibleWindows().Select(window => (window, User32.Title(window))),
    ];
    private readonly DateTime _began = DateTime.UtcNow;
    private readonly Process? _launched;
    private Process? _owner;

    public Application(StartApplication start, SessionFolder folder)
    {
        _start = start;
        // Only the shell finds a program such as winword through App Paths.
        _launched = Process.Start(
            new ProcessStartInfo(folder.Expand(start.Command[0]), start.Command.Skip(1).Select(folder.Expand))
            {
                UseShellExecute = true,
                WorkingDirectory = folder.Root,
            }
        );
    }

    public string Name => _start.ProgramName();

    /// <summary>0 until it has been found.</summary>
    public nint Main { get; private set; }

    public IEnumerable<nint> Windows =>
        User32
            .VisibleWindows()
            .Where(window =>
                User32.ProcessOf(window) == _owner?.Id && (window == Main || !_before.Any(old => old.Window == window))
            );

    /// <summary>Looks for a window that is new, or has a new title, in the program that was started or one that it handed over to.</summary>
    public bool IsUp()
    {
        foreach (var window in User32.VisibleWindows().Where(User32.IsFramed))
        {
            var title = User32.Title(window);
            if (
                title.Length == 0
                || _before.Contains((window, title))
                || !Desktop.Holds(title, _start.Window)
                || !Desktop.Holds(User32.ClassOf(window), _start.Class)
                || Claim(User32.ProcessOf(window)) is not { } owner
            )
            {
                continue;
            }

            _owner?.Dispose();
            (_owner, Main) = (owner, window);
            if (User32.Responds(window))
                return true;
        }
        return false;
    }

    public void Dispose()
    {
        // A window that was there before, and only got a new tab, stays.
        _ =
            Main == 0 || User32.ProcessOf(Main) != _owner?.Id || _before.Any(old => old.Window == Main)
                ? 0
                : User32.PostMessageW(Main, User32.Close, 0, 0);
        foreach (var process in new[] { _owner, _launched }.OfType<Process>())
        {
            using (process)
                EndIfOurs(process);
        }
    }

    private Process? Claim(int id)
    {
        try
        {
            var process = Process.GetProcessById(id);
            if (
                id == _launched?.Id
                || process.ProcessName.Equals(
                    StartApplication.NameOf(_start.Process ?? Name),
                    StringComparison.OrdinalIgnoreCase
                )
            )
            {
                // With a handle open, the id cannot come to mean another program.
                _ = process.SafeHandle;
                return process;
            }
            process.Dispose();
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException or Win32Exception)
        {
            // It has just ended, or is not this user's.
        }
        return null;
    }

    private void EndIfOurs(Process process)
    {
        try
        {
            // Its children are left to end with it: finding them would read every process on the host.
            if (!process.HasExited && (process.Id == _launched?.Id || process.StartTime.ToUniversalTime() >= _began))
                process.Kill();
        }
        catch (Exception error) when (error is InvalidOperationException or Win32Exception)
        {
            // It was ending already.
        }
    }
}
