namespace Harness.Reporting.Charts;

/// <summary>
/// The upright axis of a chart of responses. It always holds the whole median. An overloaded host can be so slow that
/// the threshold would then lie flat on the floor, and for that the axis turns logarithmic.
/// </summary>
internal sealed class ResponseAxis
{
    /// <summary>Up to this many thresholds, the axis is linear.</summary>
    private const double MostThresholds = 5;

    private const double LeastMs = 0.01;

    private static readonly int[] Steps = [1, 2, 5];

    private readonly double _bottomMs;

    /// <param name="medians">Every value that must be in sight.</param>
    public ResponseAxis(IReadOnlyCollection<double> medians, double? thresholdMs)
    {
        var highest = medians.DefaultIfEmpty().Max();
        IsLogarithmic = highest > MostThresholds * thresholdMs;
        TopMs = Math.Max(1.6 * (thresholdMs ?? 0), 1.25 * highest);
        _bottomMs = IsLogarithmic ? 0.6 * Math.Max(LeastMs, Math.Min(medians.Min(), thresholdMs!.Value)) : 0;
    }

    public bool IsLogarithmic { get; }

    public double TopMs { get; }

    public string Label => IsLogarithmic ? "Response (ms, log scale)" : "Response (ms)";

    public double HeightOf(double ms) => IsLogarithmic ? Math.Log10(Math.Max(ms, LeastMs)) : ms;

    public Chart Apply(Chart chart, double? right = null)
    {
        chart.FromZero(TopMs > 0 ? TopMs : null, right);
        if (!IsLogarithmic)
            return chart;
        var ticks = (
            from power in Enumerable.Range(-2, 12)
            from step in Steps
            let ms = step * Math.Pow(10, power)
            where ms >= _bottomMs && ms <= TopMs
            select ms
        ).ToArray();
        chart.Plot.Axes.Left.SetTicks(Array.ConvertAll(ticks, HeightOf), Array.ConvertAll(ticks, ms => $"{ms:#,0.##}"));
        chart.Plot.Axes.SetLimitsY(HeightOf(_bottomMs), HeightOf(TopMs));
        return chart;
    }
}
