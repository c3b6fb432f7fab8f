using MathNet.Numerics.Distributions;

namespace Harness.Analysis.Trends;

/// <summary>How logarithms scatter around a fit.</summary>
/// <param name="Assumed">The standard deviation that stands in while there are too few degrees of freedom.</param>
internal readonly record struct Scatter(double Squares, int Freedom, double Assumed)
{
    public const int LeastFreedom = 3;

    /// <summary>Rounded figures can agree exactly.</summary>
    public const double LeastDeviation = 0.002;

    public bool IsAssumed => Freedom < LeastFreedom;

    public double Deviation
    {
        get
        {
            var seen = Freedom > 0 ? Math.Sqrt(Squares / Freedom) : 0;
            return Math.Max(seen, IsAssumed ? Math.Max(Assumed, LeastDeviation) : LeastDeviation);
        }
    }

    public Scatter Plus(double squares, int freedom) =>
        this with
        {
            Squares = Squares + squares,
            Freedom = Freedom + freedom,
        };

    /// <summary>Whether a difference this large has less than that chance, on one side.</summary>
    /// <param name="weight">Its standard error over the deviation.</param>
    public bool Shows(double difference, double weight, double chance)
    {
        var t = Math.Abs(difference) / (Deviation * weight);
        var tail = IsAssumed ? Normal.CDF(0, 1, -t) : StudentT.CDF(0, 1, Freedom, -t);
        return tail < chance;
    }
}
