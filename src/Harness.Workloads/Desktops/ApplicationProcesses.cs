using System.ComponentModel;
using System.Diagnostics;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>
/// The processes behind one application. The user may have had the program open before, so only a process that began
/// after the start is ever ended.
/// </summary>
internal sealed class ApplicationProcesses
{
    private const int MostGenerations = 8;
    private const int LookEveryMs = 10;

    /// <summary>Linux gives a process's start in hundredths of a second.</summary>
    private static readonly TimeSpan StartTimeTolerance = TimeSpan.FromMilliseconds(50);
    private static readonly TimeSpan ExitLimit = TimeSpan.FromSeconds(5);

    private readonly IProgramControl _programs;
    private readonly string _expectedName;
    private readonly DateTime _began = DateTime.UtcNow - StartTimeTolerance;
    private readonly Process? _launched;

    /// <summary>Each is held open, so that on Windows its id cannot come to mean another program.</summary>
    private readonly List<Process> _ours = [];

    public ApplicationProcesses(StartApplication start, IProgramControl programs, SessionFolder folder)
    {
        _programs = programs;
        _expectedName = StartApplication.NameOf(start.Process ?? start.ProgramName());
        var workingFolder = Path.Combine(folder.Root, start.Folder ?? "");
        if (!Directory.Exists(workingFolder))
            throw new InvalidOperationException(
                $"the working folder {workingFolder} does not exist on the session host"
            );
        _launched = programs.Start(start.Command, workingFolder);
        if (_launched is not null)
            _ours.Add(_launched);
    }

    /// <summary>
    /// The exit code of the launched process, once that has ended. It may only have handed over to another.
    /// </summary>
    public int? ExitCode => _launched is { HasExited: true } ? _launched.ExitCode : null;

    public string? Crash => ExitCode is { } code ? _programs.DescribeCrash(code) : null;

    /// <summary>
    /// Whether it is the launched process, one started by that, or the program that it hands over to.
    /// </summary>
    public bool TryClaim(int id)
    {
        if (_ours.Exists(process => process.Id == id))
            return true;

        Process? found = null;
        try
        {
            found = Process.GetProcessById(id);
            var hasExpectedName = StartApplication.NameOf(found.ProcessName) == _expectedName;
            if (!hasExpectedName && !DescendsFromLaunched(id))
                return false;
            if (found.StartTime.ToUniversalTime() >= _began)
            {
                // Asking for the handle is what opens the process.
                _ = found.SafeHandle;
                _ours.Add(found);
                found = null;
            }

            return true;
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException or Win32Exception)
        {
            // It has just ended, or is not this user's.
            return false;
        }
        finally
        {
            found?.Dispose();
        }
    }

    /// <summary>For when another application still has its window in them, and so ends them later.</summary>
    public void HandTo(ApplicationProcesses successor)
    {
        successor._ours.AddRange(_ours);
        _ours.Clear();
    }

    /// <param name="withChildren">
    /// Finding them reads every process on the host, so it is for when nothing else is known.
    /// </param>
    public void End(bool withChildren)
    {
        // The launched process goes first, since a starter such as LibreOffice's may restart what it sees die.
        foreach (var process in _ours)
        {
            using (process)
                Kill(process, withChildren);
        }

        _ours.Clear();
    }

    private bool DescendsFromLaunched(int id)
    {
        if (_launched is null or { HasExited: true })
            return false;

        var ancestor = _programs.ParentOf(id);
        for (var generation = 0; generation < MostGenerations && ancestor is { } parent; generation++)
        {
            if (parent == _launched.Id)
                return true;

            ancestor = _programs.ParentOf(parent);
        }

        return false;
    }

    private void Kill(Process process, bool withChildren)
    {
        try
        {
            if (process.HasExited)
                return;

            var name = process.ProcessName;
            process.Kill(withChildren);

            // Otherwise the next start could hand over to the process that is dying.
            WaitForEnd(process);
            Timing.Succeeds(() => _programs.TidyAfterKill(StartApplication.NameOf(name)));
        }
        catch (Exception error) when (error is InvalidOperationException or Win32Exception or AggregateException)
        {
            // It was ending already.
        }
    }

    private void WaitForEnd(Process process)
    {
        // On Linux, a process that has lost its parent can stay a zombie, which .NET takes for running.
        var began = Stopwatch.GetTimestamp();
        while (!process.WaitForExit(LookEveryMs) && Stopwatch.GetElapsedTime(began) < ExitLimit)
        {
            if (_programs.ParentOf(process.Id) is null)
                return;
        }
    }
}
