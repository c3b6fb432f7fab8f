using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Flow;

/// <summary>A session's pauses. It goes on reporting progress in them, and watches the desktop for dialogs.</summary>
internal sealed class ThinkTimes(Random lengths, TimeSpan progressEvery, SessionResources resources, IJournal journal)
{
    private static readonly TimeSpan LongestInTrial = TimeSpan.FromMilliseconds(500);

    public static TimeSpan InTrial(TimeSpan length) => length > LongestInTrial ? LongestInTrial : length;

    public TimeSpan Draw(Think think)
    {
        var range = (think.Max ?? think.Min) - think.Min;
        return think.Min + (range * lengths.NextDouble());
    }

    public void Wait(TimeSpan length, CancellationToken cancel)
    {
        for (var left = length; left > TimeSpan.Zero; left -= progressEvery)
        {
            var stretch = left < progressEvery ? left : progressEvery;
            var endMs = journal.NowMs + stretch.TotalMilliseconds;
            WatchDesktopUntil(endMs, cancel);
            var isCancelled = SleepUntil(endMs, cancel);
            if (isCancelled)
                return;

            journal.Record(new AgentEvent(EventKind.Progress, journal.NowMs));
        }
    }

    private void WatchDesktopUntil(double endMs, CancellationToken cancel)
    {
        while (resources.DesktopInUse is { LookDueMs: { } dueMs } desktop && dueMs < endMs)
        {
            var isCancelled = SleepUntil(dueMs, cancel);
            if (isCancelled)
                return;

            var hasLooked = Timing.Succeeds(desktop.Look);
            if (!hasLooked)
                return;
        }
    }

    /// <returns>Whether it was cancelled.</returns>
    private bool SleepUntil(double ms, CancellationToken cancel)
    {
        var leftMs = Math.Max(0, ms - journal.NowMs);
        return journal.Sleep(TimeSpan.FromMilliseconds(Math.Ceiling(leftMs)), cancel);
    }
}
