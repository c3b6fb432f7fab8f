using MathNet.Numerics.Distributions;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Statistics;

/// <summary>One positive figure from each run, on the log scale, where a ratio is a difference.</summary>
internal sealed class LogSample(IEnumerable<double> values)
{
    /// <summary>With fewer runs than this, their spread is anybody's guess.</summary>
    public const int LeastRuns = 3;

    /// <summary>The quantile at the upper end of a two-sided 95% interval.</summary>
    public const double UpperQuantile95 = 0.975;

    /// <summary>Sorted, so that the order of the runs does not reach even the last digit of a sum.</summary>
    private readonly double[] _logs = [.. values.Order().Select(value => Math.Log(value))];

    public int Count => _logs.Length;

    public double Mean => _logs.Mean();

    public double Variance => _logs.Variance();

    /// <summary>About the share by which the runs differ from their mean.</summary>
    public double Deviation => Math.Sqrt(Variance);

    public double? GeometricMean => Count == 0 ? null : Math.Exp(Mean);

    /// <summary>The 95% interval of the geometric mean. Runs that agree exactly are too coarse to give one.</summary>
    public (double Low, double High)? Interval =>
        Count >= LeastRuns && Variance > Welch.NoVariance ? Around(Mean, Math.Sqrt(Variance / Count), Count - 1) : null;

    /// <summary>A quantile of Student's t distribution.</summary>
    public static double T(double probability, double freedom) => StudentT.InvCDF(0, 1, freedom, probability);

    public static (double Low, double High) Around(double log, double error, double freedom, double level = Welch.Alpha)
    {
        var halfWidth = T(1 - (level / 2), freedom) * error;
        return (Math.Exp(log - halfWidth), Math.Exp(log + halfWidth));
    }
}
