using MathNet.Numerics;

namespace Harness.Analysis.Saturation;

/// <summary>The responses at one load, and how many of them were slow.</summary>
internal readonly record struct LoadTally(double X, int All, int Slow)
{
    public LoadTally Plus(LoadTally other) => new(X, All + other.All, Slow + other.Slow);
}

internal static class Logistic
{
    /// <summary>Keeps the slope finite when slow and fast responses do not overlap.</summary>
    private const double Ridge = 1e-3;

    private const int MostSteps = 100;

    /// <summary>The fit has converged once a step moves it by less than this.</summary>
    private const double Converged = 1e-8;

    /// <summary>
    /// The 50% point of a logistic curve fitted by Newton steps, for x between -1 and 1. Null unless it rises.
    /// </summary>
    public static double? Midpoint(IEnumerable<LoadTally> tallies)
    {
        var byX = new Dictionary<double, LoadTally>();
        foreach (var tally in tallies)
            byX[tally.X] = byX.TryGetValue(tally.X, out var known) ? known.Plus(tally) : tally;
        var byLoad = byX.Values.ToArray();

        double intercept = 0;
        double slope = 0;
        for (var step = 0; step < MostSteps; step++)
        {
            // g is the gradient of the log-likelihood, and h its negative Hessian. 0 stands for the intercept, and 1
            // for the slope.
            double g0 = -Ridge * intercept;
            double g1 = -Ridge * slope;
            double h00 = Ridge;
            double h01 = 0;
            double h11 = Ridge;
            foreach (var (x, all, slow) in byLoad)
            {
                var p = SpecialFunctions.Logistic(intercept + (slope * x));
                var residual = slow - (all * p);
                var weight = all * p * (1 - p);
                g0 += residual;
                g1 += residual * x;
                h00 += weight;
                h01 += weight * x;
                h11 += weight * x * x;
            }

            var determinant = (h00 * h11) - (h01 * h01);
            var interceptStep = ((h11 * g0) - (h01 * g1)) / determinant;
            var slopeStep = ((h00 * g1) - (h01 * g0)) / determinant;
            intercept += interceptStep;
            slope += slopeStep;
            if (Math.Abs(interceptStep) + Math.Abs(slopeStep) < Converged)
                return slope > 0 ? -intercept / slope : null;
        }

        return null;
    }
}
