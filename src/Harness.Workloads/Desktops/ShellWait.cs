using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>
/// A logon task can start long before the desktop shows, and that gap is the part of a logon that grows under load.
/// </summary>
internal sealed class ShellWait(Func<IWindowSystem> windowSystem, SessionFolder folder, IJournal journal)
{
    /// <summary>A look may list the host's processes, so they are not as frequent as a step's.</summary>
    private const double ShortestPauseMs = 50;

    private IWindowSystem? _system;

    /// <returns>Whether the shell responds. The timer says why not.</returns>
    public bool Run(TimeSpan limit, CancellationToken logOff)
    {
        var result = journal.Time(EventKind.Timer, Shell.Timer, cancel => Wait(limit, cancel), logOff);
        if (logOff.IsCancellationRequested)
            return false;
        if (result.Outcome != Outcome.Ok && _system is not null)
            result = new Screenshots("shell", folder, journal).AttachTo(result, _system.SaveScreen);

        journal.Record(result);
        journal.SendSoon();
        return result.Outcome == Outcome.Ok;
    }

    private void Wait(TimeSpan limit, CancellationToken cancel)
    {
        var startMs = journal.NowMs;
        _system = windowSystem();
        while (_system.WhyShellIsNotReady() is { } why)
        {
            cancel.ThrowIfCancellationRequested();
            var waitedMs = journal.NowMs - startMs;
            if (waitedMs >= limit.TotalMilliseconds)
                throw new WaitTimedOutException($"after {Timing.Seconds(waitedMs)} (timeouts.shell), {why}");

            _system.Pause(Math.Max(ShortestPauseMs, Polling.PauseAfter(waitedMs)), cancel);
        }
    }
}
