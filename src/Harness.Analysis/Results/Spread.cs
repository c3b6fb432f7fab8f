using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Results;

/// <summary>Percentiles by linear interpolation, as spreadsheets and NumPy compute them.</summary>
public sealed record Spread(int Count, double Mean, double Median, double P90, double P95, double P99, double Max)
{
    public static Spread? Of(IEnumerable<double?> values) => Of(values.OfType<double>());

    public static Spread? Of(IEnumerable<double> values) => InPlace(values.ToArray());

    /// <summary>It reorders the values.</summary>
    internal static Spread? InPlace(double[] all)
    {
        double At(double share) => ArrayStatistics.QuantileCustomInplace(all, share, QuantileDefinition.R7);
        return all.Length == 0
            ? null
            : new Spread(all.Length, all.Average(), At(0.5), At(0.9), At(0.95), At(0.99), all.Max());
    }
}
