using Harness.Analysis.Lists;
using Harness.Analysis.Runs;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Saturation;

/// <summary>
/// The response of the unloaded host: from the baseline phase, or without one from the lightest loads.
/// </summary>
internal static class Baseline
{
    public const int LeastResponses = 15;

    /// <summary>Up to this share of the peak, a load is light.</summary>
    private const double LightLoad = 0.15;

    public static double? Of(IReadOnlyList<Response> byLoad)
    {
        var answered = byLoad.Having(response => response.IsTimed);
        var alone = answered.Where(response => response.Phase == Phase.Baseline).ToList();
        if (alone.Count > 0)
            return alone.Select(response => response.Ms).Median();
        return SlowStart.Find(answered)?.SettledMs ?? AtLightLoad(answered);
    }

    public static double? AtLightLoad(IReadOnlyList<Response> byLoad) =>
        byLoad.Count == 0 ? null : LightlyLoaded(byLoad).Select(response => response.Ms).Median();

    public static IEnumerable<Response> LightlyLoaded(IReadOnlyList<Response> byLoad) =>
        byLoad.TakeWhile((response, i) => i < LeastResponses || response.Load <= LightLoad * byLoad[^1].Load);
}
