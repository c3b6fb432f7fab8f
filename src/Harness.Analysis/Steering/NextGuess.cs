using Harness.Analysis.Statistics;

namespace Harness.Analysis.Steering;

/// <summary>
/// The guess that a dwell starts from. A dwell keeps a little of its guess's error, so sides that are alike share one.
/// </summary>
public static class NextGuess
{
    /// <summary>Sides whose means are further apart than this factor have guesses of their own.</summary>
    private const double Apart = 1.1;

    /// <summary>
    /// A ramp reads about 8% low, and a quick one 15% or more. A guess may be 30% low, but only 10% high.
    /// </summary>
    private const double RampShortfall = 1.1;

    public static double FromRamp(double capacity) => RampShortfall * capacity;

    /// <param name="own">The earlier results of the side that runs next.</param>
    /// <param name="others">Those of each other side.</param>
    /// <returns>Null when there is no result yet.</returns>
    public static double? FromResults(IReadOnlyList<double> own, IEnumerable<IReadOnlyList<double>> others)
    {
        var ownMean = MeanOf(own);
        var alike = others.Where(side => !AreApart(ownMean, MeanOf(side)));
        return MeanOf(own.Concat(alike.SelectMany(side => side)));
    }

    private static bool AreApart(double? one, double? other) => one / other is > Apart or < 1 / Apart;

    private static double? MeanOf(IEnumerable<double> results) => new LogSample(results).GeometricMean;
}
