using Harness.Analysis.Runs;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Saturation;

internal static class Baseline
{
    private const double LightLoad = 0.15;
    private const int LeastResponses = 15;

    public static double? Of(IReadOnlyList<Response> byLoad)
    {
        var answered = byLoad.Where(response => response.IsTimed);
        var alone = answered.Where(response => response.Phase == Phase.Baseline).ToList();
        return alone.Count > 0 ? alone.Select(response => response.Ms).Median() : AtLightLoad([.. answered]);
    }

    public static double? AtLightLoad(IReadOnlyList<Response> byLoad) =>
        byLoad.Count == 0
            ? null
            : byLoad
                .TakeWhile((response, i) => i < LeastResponses || response.Load <= LightLoad * byLoad[^1].Load)
                .Select(response => response.Ms)
                .Median();
}
