using Harness.Analysis.Load;

namespace Harness.Analysis.Saturation;

/// <summary>
/// Frozen sessions send no slow responses and make the others faster, so they are a limit of their own.
/// </summary>
internal static class SilenceLimit
{
    private const double Share = 0.05;

    /// <summary>One frozen session early in a ramp is over 5%, and is no evidence about the host.</summary>
    private const int LeastSessions = 2;

    public static Capacity? Find(Activity activity, double untilMs)
    {
        foreach (var at in Changes(activity, untilMs))
        {
            if (IsMet(activity, at))
                return new Capacity(activity.Load.JustBefore(at), Reached: true, Limit.Silence);
        }

        return null;
    }

    /// <summary>Passes over the silences that had ended by <paramref name="fromMs"/>.</summary>
    public static Capacity? FindBetween(Activity activity, double fromMs, double untilMs)
    {
        double? beganMs = null;
        foreach (var at in Changes(activity, untilMs).Append(fromMs).Order())
        {
            beganMs = IsMet(activity, at) ? beganMs ?? at : null;
            if (at >= fromMs && beganMs is { } began)
                return new Capacity(activity.Load.JustBefore(began), Reached: true, Limit.Silence);
        }

        return null;
    }

    private static IEnumerable<double> Changes(Activity activity, double untilMs) =>
        activity
            .Silent.Changes.Concat(activity.Stuck.Changes)
            .Select(change => change.AtMs)
            .Where(ms => ms < untilMs)
            .Order();

    private static bool IsMet(Activity activity, double atMs)
    {
        var quiet = activity.Silent.At(atMs) + activity.Stuck.At(atMs);
        return quiet >= LeastSessions && quiet > Share * (quiet + activity.Load.At(atMs));
    }
}
