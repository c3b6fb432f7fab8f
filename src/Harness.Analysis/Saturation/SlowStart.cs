using Harness.Analysis.Lists;
using Harness.Analysis.Runs;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Saturation;

/// <summary>
/// Load never makes a host faster. If it answers clearly faster later on, the start does not show the unloaded host.
/// </summary>
/// <param name="SettledFrom">With <paramref name="SettledTo"/>, the loads at which it answered fastest.</param>
internal sealed record SlowStart(double StartMs, double SettledMs, int SettledFrom, int SettledTo)
{
    /// <summary>Near the peak, a fast answer may be an error that came back at once.</summary>
    private const double SearchedShare = 0.6;

    /// <summary>
    /// What is faster than the start by more than this is an error or in another unit, and no baseline.
    /// </summary>
    private const double MostTimesFaster = 30;

    private const int Bands = 8;
    private const double NoiseQuantile = 0.9;

    /// <param name="byLoad">The responses that have a time, in order of load.</param>
    public static SlowStart? Find(IReadOnlyList<Response> byLoad)
    {
        if (byLoad.Count == 0)
            return null;

        var start = Baseline.LightlyLoaded(byLoad).Select(response => response.Ms).ToList();
        var startMs = start.Median();
        var mostLoad = SearchedShare * byLoad[^1].Load;
        var later = byLoad.Skip(start.Count).TakeWhile(response => response.Load <= mostLoad).Count();
        var size = Math.Max(Baseline.LeastResponses, later / Bands);
        return Enumerable
            .Range(0, later / size)
            .Select(band => start.Count + (band * size))
            .Select(from => byLoad.Slice(from..(from + size)))
            .Where(band => IsClearlyFaster(band, startMs))
            .Select(band => new SlowStart(startMs, MedianOf(band), band[0].Load, band[^1].Load))
            .Where(found => startMs < MostTimesFaster * found.SettledMs)
            .MinBy(found => found.SettledMs);
    }

    /// <summary>
    /// The fastest of several noisy bands is fast by chance too, so nearly all of its responses must be faster.
    /// </summary>
    private static bool IsClearlyFaster(IReadOnlyList<Response> band, double startMs) =>
        startMs > RunAnalysis.OnsetFactor * MedianOf(band)
        && startMs > band.Select(response => response.Ms).Quantile(NoiseQuantile);

    private static double MedianOf(IReadOnlyList<Response> band) => band.Select(response => response.Ms).Median();
}
