using Harness.Analysis.Lists;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Findings;

/// <summary>
/// One capacity describes a host that is fast below a load and slow above it. A host that recovers has no such load.
/// </summary>
internal static class SlowStretch
{
    /// <summary>Within this share of the capacity, a sound host is slow and fast by turns.</summary>
    private const double NearCapacity = 0.1;

    private const double LeastWidth = 0.05;
    private const double LeastShare = 2 / 3.0;

    public static Finding? Check(RunResult result)
    {
        // A storm is meant to be slow while it lasts, and a dwell's quick logons are over before it counts.
        if (result.Run.Setup.Test is TestKind.Storm or TestKind.Dwell)
            return null;
        if (result is not { Capacity.Sessions: { } capacity, ThresholdMs: { } threshold })
            return null;

        var ramp = result.ByLoad.Having(response => response.Phase == Phase.Ramp);
        return SlowBelow(result, ramp, capacity, threshold) ?? FastAbove(result, ramp, capacity, threshold);
    }

    private static Finding? SlowBelow(RunResult result, IReadOnlyList<Response> ramp, double capacity, double threshold)
    {
        var below = ramp.Having(response => response.Load <= capacity);
        var slow = Stretch.Find(below, response => response.IsSlowerThan(threshold));
        if (slow is null || !IsClear(slow, capacity) || slow.From > (1 - NearCapacity) * capacity)
            return null;

        var isSlowStart = slow.From == below[0].Load && SlowBaseline.Check(result) is not null;
        var isLogonsBeforeHold = result.Run.Setup.Test == TestKind.Steady && slow.To > (1 - NearCapacity) * capacity;
        if (isSlowStart || isLogonsBeforeHold)
            return null;

        return Warning(
            $"{slow.DescribeCount()} {slow.Loads} were slow, and took up to {Say.Time(slow.LongestMs)}. "
                + "The host then recovered, "
                + $"so the capacity of {Say.Sessions(result.Capacity)} does not show that slow period."
        );
    }

    private static Finding? FastAbove(RunResult result, IReadOnlyList<Response> ramp, double capacity, double threshold)
    {
        if (result.Capacity.Limit != Limit.Response)
            return null;

        var above = ramp.Having(response => response.Load > capacity);
        var fast = Stretch.Find(above, response => !response.IsSlowerThan(threshold));
        if (fast is null || !IsClear(fast, capacity) || fast.From < (1 + NearCapacity) * capacity)
            return null;

        return Warning(
            $"Responses turned slow at {Say.Sessions(result.Capacity)}, but the host recovered: "
                + $"{fast.DescribeCount()} {fast.Loads} were fast. "
                + "Something other than the load may have set the capacity."
        );
    }

    private static bool IsClear(Stretch stretch, double capacity) =>
        stretch.Share >= LeastShare && stretch.IsWiderThan(LeastWidth * capacity);

    private static Finding Warning(string message) =>
        Finding.Warning(
            "slow-stretch",
            message,
            "Look for a scan, an update, a backup or another VM at that time, or for sessions that stopped working. "
                + "Then test again."
        ) with
        {
            Doubt = "the host was slow for a stretch and then recovered",
        };
}
