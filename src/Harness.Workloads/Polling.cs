using System.Diagnostics;

namespace Harness.Workloads;

public static class Polling
{
    /// <summary>Ever longer, so that a timer is right within 3% and a long wait costs the host little.</summary>
    /// <param name="start">The timestamp at which the wait began.</param>
    public static double PauseMs(long start) => PauseAfter(Stopwatch.GetElapsedTime(start).TotalMilliseconds);

    internal static double PauseAfter(double waitedMs) => Math.Clamp(0.03 * waitedMs, 5, 250);
}
