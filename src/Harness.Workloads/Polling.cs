using System.Diagnostics;

namespace Harness.Workloads;

public static class Polling
{
    private const double ShareOfWait = 0.03;
    private const double ShortestMs = 5;
    private const double LongestMs = 250;

    /// <summary>
    /// The pause before the next look.
    /// It grows with the wait, so that a timer is right within 3% and a long wait costs the host little.
    /// </summary>
    /// <param name="start">The timestamp at which the wait began.</param>
    public static double PauseMs(long start) => PauseAfter(Stopwatch.GetElapsedTime(start).TotalMilliseconds);

    internal static double PauseAfter(double waitedMs) => Math.Clamp(ShareOfWait * waitedMs, ShortestMs, LongestMs);
}
