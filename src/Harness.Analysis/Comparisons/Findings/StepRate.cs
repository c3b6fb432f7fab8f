using Harness.Analysis.Findings;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Sessions that get less done are a lighter load, and their host looks stronger.</summary>
internal static class StepRate
{
    private const double Tolerated = 0.05;

    public static Finding? Check(ComparedPair pair)
    {
        if (pair.EqualLoad is not { } load)
            return null;

        var reference = RatesOf(pair.Reference, load);
        var other = RatesOf(pair.Side, load);
        if (other.GeometricMean / reference.GeometricMean is not { } ratio)
            return null;

        var isLarge = Math.Abs(ratio - 1) > Tolerated;
        if (!isLarge)
            return null;

        var mayBeChance = Welch.Test(reference, other)?.P >= Welch.Alpha;
        if (mayBeChance)
            return null;

        return Finding.Warning(
            "different-step-rate",
            "At equal load, a session "
                + $"of {pair.Side.Name} completed {Say.FewerOrMore(ratio)} steps "
                + $"than a session of {pair.Reference.Name}.",
            "The side that does less work looks stronger than it is. Look for steps that wait, fail or time out there."
        );
    }

    private static LogSample RatesOf(Side side, double load) =>
        new(side.Results.Select(result => new RunWindow(result, load).StepRate()).OfType<double>());
}
