using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Findings;

internal static class PoolChecks
{
    /// <summary>A ramp that took every desktop cannot go on either, though it was not turned away.</summary>
    public static bool RanOut(RunResult result)
    {
        var isCompleteRamp = result is { Test: TestKind.Ramp, End: RunEnd.Completed };
        var tookEveryDesktop = result.Sessions.Launched >= result.Run.Setup.PoolSize;
        return result.End == RunEnd.PoolExhausted || (isCompleteRamp && tookEveryDesktop);
    }

    public static Finding? Exhausted(RunResult result)
    {
        var hasItsAnswer = result is { Test: TestKind.Ramp or TestKind.Dwell, Capacity.Reached: true };
        if (!result.Valid || hasItsAnswer || !RanOut(result))
            return null;

        var refused = DesktopPool.TurnedAway(result.Run.Sessions, result.Run.Setup.PoolSize);
        var evidence = refused is [var first, ..]
            ? $"the last {refused.Count} logons were refused, starting with {first.User}: {first.Detail?.TrimEnd('.')}"
            : $"the scenario gives it {Say.Count(result.Run.Setup.PoolSize ?? 0, "desktop")}";
        return Finding.Warning(
            "pool-exhausted",
            $"The pool ran out after {Say.Count(result.ReadySessions, "session")}: {evidence}. "
                + "That is the size of the pool, and not what the host can carry.",
            "Add desktops to the pool, and see that all are powered on and registered before the test."
        );
    }
}
