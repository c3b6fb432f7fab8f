using Harness.Analysis.Load;

namespace Harness.Analysis.Saturation;

/// <summary>A load at which a session froze for good was reached, but not carried.</summary>
internal static class CarriedLoad
{
    /// <summary>Lowers "at least N" to the highest load since a session last got stuck.</summary>
    public static Capacity Bound(Capacity capacity, Activity activity, double untilMs)
    {
        var lastStuckMs = activity
            .Stuck.Changes.Where(change => change.AtMs < untilMs)
            .Max(change => (double?)change.AtMs);
        if (capacity is not { Reached: false, Sessions: { } atLeast } || lastStuckMs is not { } sinceMs)
            return capacity;

        var carried = activity
            .Load.Changes.Where(change => change.AtMs > sinceMs && change.AtMs < untilMs)
            .Select(change => change.Count)
            .Append(activity.Load.At(sinceMs))
            .Max();
        return capacity with { Sessions = Math.Min(atLeast, carried) };
    }
}
