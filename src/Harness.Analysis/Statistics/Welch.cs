using MathNet.Numerics.Distributions;

namespace Harness.Analysis.Statistics;

/// <summary>
/// Welch's t test on logs. Runs are the replicates: samples of one run share a queue, and would prove anything.
/// </summary>
internal sealed class Welch
{
    public const double Alpha = 0.05;
    public const double NoVariance = 1e-24;
    private const double Power = 0.8;
    private const int MostRuns = 200;

    private readonly LogSample _reference;
    private readonly LogSample _other;

    private Welch(LogSample reference, LogSample other)
    {
        _reference = reference;
        _other = other;
        var (error, freedom) = Precision(reference.Count, other.Count);
        P = 2 * StudentT.CDF(0, 1, freedom, -Math.Abs(Difference) / error);
    }

    /// <summary>With <see cref="High"/>, the 95% interval of the ratio of the geometric means.</summary>
    public double Low => Interval(Alpha).Low;

    public double High => Interval(Alpha).High;

    public double P { get; }

    private double Difference => _other.Mean - _reference.Mean;

    /// <returns>Null when there are too few runs, or no spread to judge by.</returns>
    public static Welch? Test(LogSample reference, LogSample other)
    {
        var hasEnoughRuns = Math.Min(reference.Count, other.Count) >= LogSample.LeastRuns;
        var hasSpread = reference.Variance + other.Variance > NoVariance;
        return hasEnoughRuns && hasSpread ? new Welch(reference, other) : null;
    }

    /// <summary>
    /// Holm's adjustment, which holds the chance of any false alarm in a family to the level of one test.
    /// </summary>
    public static double[] Holm(IReadOnlyList<double> pValues)
    {
        var adjusted = new double[pValues.Count];
        var highest = 0.0;
        var fromSmallest = Enumerable.Range(0, pValues.Count).OrderBy(index => pValues[index]).ToList();
        for (var rank = 0; rank < fromSmallest.Count; rank++)
        {
            var index = fromSmallest[rank];
            var scaled = Math.Min(1, (pValues.Count - rank) * pValues[index]);
            highest = Math.Max(highest, scaled);
            adjusted[index] = highest;
        }

        return adjusted;
    }

    /// <param name="level">The chance that it misses the true ratio.</param>
    public (double Low, double High) Interval(double level)
    {
        var (error, freedom) = Precision(_reference.Count, _other.Count);
        return LogSample.Around(Difference, error, freedom, level);
    }

    /// <summary>
    /// The runs a side that would settle it four times in five, if the ratio and the spread are as they seem.
    /// </summary>
    public int? RunsNeeded(double margin, int familySize)
    {
        var roomInsideMargin = Math.Min(Math.Log(1 + margin) - Difference, Difference - Math.Log(1 - margin));
        var toShowDifference = RunsToShow(Math.Abs(Difference), 1 - (Alpha / 2 / familySize));
        var toShowEquivalence = RunsToShow(roomInsideMargin, LogSample.UpperQuantile95);
        return new[] { toShowDifference, toShowEquivalence }.Min();
    }

    private int? RunsToShow(double distance, double confidence)
    {
        // The normal distribution asks for a little less than Student's, so the search starts from its answer.
        var quantiles = Normal.InvCDF(0, 1, confidence) + Normal.InvCDF(0, 1, Power);
        var byNormal = Math.Pow(quantiles / distance, 2) * (_reference.Variance + _other.Variance);
        var runsSoFar = Math.Min(_reference.Count, _other.Count);
        var fewest = (int)Math.Clamp(byNormal, runsSoFar + 1, int.MaxValue);

        for (var runs = fewest; distance > 0 && runs <= MostRuns; runs++)
        {
            var (error, freedom) = Precision(runs, runs);
            if ((LogSample.T(confidence, freedom) + LogSample.T(Power, freedom)) * error < distance)
                return runs;
        }

        return null;
    }

    /// <summary>
    /// The standard error of the difference, and its degrees of freedom after Welch and Satterthwaite.
    /// </summary>
    private (double Error, double Freedom) Precision(int referenceRuns, int otherRuns)
    {
        var a = _reference.Variance / referenceRuns;
        var b = _other.Variance / otherRuns;
        var variance = a + b;
        var freedom = variance * variance / ((a * a / (referenceRuns - 1)) + (b * b / (otherRuns - 1)));
        return (Math.Sqrt(variance), freedom);
    }
}
