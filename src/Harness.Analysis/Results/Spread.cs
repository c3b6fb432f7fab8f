using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Results;

/// <summary>Percentiles by linear interpolation, as spreadsheets and NumPy compute them.</summary>
public sealed record Spread(int Count, double Mean, double Median, double P90, double P95, double P99, double Max)
{
    private const int LeastToSelect = 20;

    public static Spread? Of(IEnumerable<double?> values) => Of(values.OfType<double>());

    public static Spread? Of(IEnumerable<double> values) => InPlace(values.ToArray());

    /// <summary>It reorders the values.</summary>
    internal static Spread? InPlace(double[] all)
    {
        if (all.Length == 0)
            return null;

        var mean = all.Average();
        var median = ArrayStatistics.QuantileCustomInplace(all, 0.5, QuantileDefinition.R7);

        // Selecting a value leaves the higher ones after it. Sorting those is faster than selecting three more.
        var belowTopTenth = all.Length < LeastToSelect ? 0 : (int)(0.9 * (all.Length - 1));
        if (belowTopTenth > 0)
            _ = ArrayStatistics.OrderStatisticInplace(all, order: belowTopTenth);
        all.AsSpan(belowTopTenth).Sort();
        double InTopTenth(double share) => SortedArrayStatistics.QuantileCustom(all, share, QuantileDefinition.R7);
        return new Spread(all.Length, mean, median, InTopTenth(0.9), InTopTenth(0.95), InTopTenth(0.99), all[^1]);
    }
}
