using Harness.Analysis.Findings;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Sessions that get less done are a lighter load, and their host looks stronger.</summary>
internal static class StepRate
{
    private const double Tolerated = 0.05;

    public static Finding? Check(Pair pair)
    {
        if (pair.EqualLoad is not { } load)
            return null;
        LogSample Rates(Side side) =>
            new(side.Results.Select(result => new RunWindow(result, load).StepRate()).OfType<double>());
        var reference = Rates(pair.Reference);
        var other = Rates(pair.Side);
        return
            other.GeometricMean / reference.GeometricMean is { } ratio
            && Math.Abs(ratio - 1) > Tolerated
            && !(Welch.Test(reference, other)?.P >= Welch.Alpha)
            ? Finding.Warning(
                "different-step-rate",
                $"At equal load, a session of {pair.Side.Name} completed {Say.Change(ratio)} the steps of one of {pair.Reference.Name}.",
                "The side that does less work is flattered. Look for steps that wait, fail or time out there."
            )
            : null;
    }
}
