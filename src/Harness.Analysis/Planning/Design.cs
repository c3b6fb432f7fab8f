using Harness.Analysis.Statistics;
using Harness.Analysis.Stopping;
using MathNet.Numerics.Distributions;
using MathNet.Numerics.RootFinding;

namespace Harness.Analysis.Planning;

/// <summary>What a comparison of capacities can find, worked out before any run.</summary>
/// <param name="Spread">The standard deviation between runs of one configuration, as a share of its capacity.</param>
/// <param name="Loss">The share of the capacity whose loss is to be found.</param>
public sealed record Design(double Spread, double Loss)
{
    public const double WantedPower = 0.9;

    private const int LeastRounds = StoppingRule.LeastRounds;
    private const double LargestLoss = 0.9;
    private const int Quantiles = 40;

    /// <summary>How many configurations are compared with the reference. They share the 5% of false verdicts.</summary>
    public int Contenders { get; init; } = 1;

    public double Margin { get; init; } = StoppingRule.UsualMargin;

    /// <summary>Whether the result is looked at after every round, as with <c>repeats: auto</c>.</summary>
    public bool IsSequential { get; init; }

    /// <summary>The rounds that find the loss nine times in ten.</summary>
    public int RoundsNeeded()
    {
        // The rule of thumb holds for one contender and up to 10 rounds. Otherwise it asks for too few.
        var ruleOfThumb = (22 * Math.Pow(Spread / Distance(Loss), 2)) + 1.6;
        var rounds = Math.Max(LeastRounds, (int)Math.Ceiling(ruleOfThumb));

        // With hundreds of rounds, the search takes larger steps.
        while (Power(rounds) < WantedPower)
            rounds += 1 + (rounds / 200);
        return rounds;
    }

    /// <summary>The chance that the loss is found, when there is time for so many rounds.</summary>
    public double Power(int rounds) => rounds < LeastRounds ? 0 : PowerOf(LastTest(rounds), Loss);

    /// <summary>The smallest loss that so many rounds find nine times in ten. Null when they find none.</summary>
    public double? SmallestLoss(int rounds)
    {
        if (rounds < LeastRounds)
            return null;

        var test = LastTest(rounds);
        double Surplus(double loss) => PowerOf(test, loss) - WantedPower;
        return Surplus(LargestLoss) < 0 ? null : Bisection.FindRoot(Surplus, 0, LargestLoss, accuracy: 1e-6);
    }

    /// <summary>The chance that two configurations that are the same are called equivalent.</summary>
    public double ChanceOfEquivalent(int rounds)
    {
        if (rounds < LeastRounds)
            return 0;

        var test = LastTest(rounds);
        return test.HalfWidths.Average(half =>
        {
            var underTop = Normal.CDF(0, test.Error, Math.Log(1 + Margin) - half);
            var underBottom = Normal.CDF(0, test.Error, Math.Log(1 - Margin) + half);
            return Math.Max(0, underTop - underBottom);
        });
    }

    /// <summary>A loss on the log scale, on which the test works.</summary>
    private static double Distance(double loss) => -Math.Log(1 - loss);

    private double PowerOf(Test test, double loss)
    {
        // An interval inside the margin is called equivalent, even when it is clear of 1. Who looks for a loss
        // that is smaller than the margin is told to narrow it.
        var marginEdge = -Distance(Math.Min(Margin, loss));
        return test.HalfWidths.Average(half =>
            Normal.CDF(-Distance(loss), test.Error, Math.Min(-half, marginEdge + half))
        );
    }

    /// <summary>The looks before the last are so strict that they add next to nothing to the chances.</summary>
    private Test LastTest(int rounds)
    {
        var isSequential = IsSequential && rounds <= StoppingRule.MostRounds;
        var level = isSequential
            ? new StoppingRule(Margin, Contenders).Level(rounds, isLast: true)
            : Welch.Alpha / Contenders;
        var pooledFreedom = 2.0 * (rounds - 1);

        // Welch's degrees of freedom vary with the samples. This is their harmonic mean when both sides spread alike.
        var critical = LogSample.T(1 - (level / 2), pooledFreedom * rounds / (rounds + 1));
        var error = Spread * Math.Sqrt(2.0 / rounds);
        var halfWidths = Enumerable
            .Range(0, Quantiles)
            .Select(index => critical * error * SampleDeviation((index + 0.5) / Quantiles, pooledFreedom));
        return new Test(error, [.. halfWidths]);
    }

    /// <summary>A quantile of a sample's standard deviation over the true one, after Wilson and Hilferty.</summary>
    private static double SampleDeviation(double probability, double freedom)
    {
        var variance = 2 / (9 * freedom);
        return Math.Pow(Normal.InvCDF(1 - variance, Math.Sqrt(variance), probability), 1.5);
    }

    /// <param name="Error">The standard error of the logarithm of the ratio.</param>
    /// <param name="HalfWidths">The half widths that the interval around it may get, all equally likely.</param>
    private sealed record Test(double Error, IReadOnlyList<double> HalfWidths);
}
