using MathNet.Numerics;

namespace Harness.Analysis.Saturation;

/// <summary>The responses at one load, and how many of them were slow.</summary>
internal readonly record struct Level(double X, int All, int Slow)
{
    public Level Plus(Level other) => new(X, All + other.All, Slow + other.Slow);
}

internal static class Logistic
{
    /// <summary>Keeps the slope finite when slow and fast responses do not overlap.</summary>
    private const double Ridge = 1e-3;

    /// <summary>The 50% point of a logistic curve fitted by Newton steps, for x between -1 and 1. Null unless it rises.</summary>
    public static double? Midpoint(IEnumerable<Level> tallies)
    {
        var byX = new Dictionary<double, Level>();
        foreach (var tally in tallies)
            byX[tally.X] = byX.TryGetValue(tally.X, out var known) ? known.Plus(tally) : tally;
        var levels = byX.Values.ToArray();
        double intercept = 0;
        double slope = 0;
        for (var step = 0; step < 100; step++)
        {
            double g0 = -Ridge * intercept;
            double g1 = -Ridge * slope;
            double h00 = Ridge;
            double h01 = 0;
            double h11 = Ridge;
            foreach (var (x, all, slow) in levels)
            {
                var p = SpecialFunctions.Logistic(intercept + (slope * x));
                var residual = slow - (all * p);
                var weight = all * p * (1 - p);
                g0 = g0 + residual;
                g1 = g1 + (residual * x);
                h00 = h00 + weight;
                h01 = h01 + (weight * x);
                h11 = h11 + (weight * x * x);
            }
            var determinant = (h00 * h11) - (h01 * h01);
            var d0 = ((h11 * g0) - (h01 * g1)) / determinant;
            var d1 = ((h00 * g1) - (h01 * g0)) / determinant;
            intercept = intercept + d0;
            slope = slope + d1;
            if (Math.Abs(d0) + Math.Abs(d1) < 1e-8)
                return slope > 0 ? -intercept / slope : null;
        }
        return null;
    }
}
