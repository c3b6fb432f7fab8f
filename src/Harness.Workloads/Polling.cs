using System.Diagnostics;

namespace Harness.Workloads;

public static class Polling
{
    /// <summary>Ever longer, so that a timer is right within 3% and a long wait costs the host little.</summary>
    /// <param name="start">The timestamp at which the wait began.</param>
    public static double PauseMs(long start) =>
        Math.Clamp(0.03 * Stopwatch.GetElapsedTime(start).TotalMilliseconds, 5, 250);
}
