using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;

namespace Harness.Analysis.Sizing;

/// <summary>A configuration set against the reference, by what one physical host carries.</summary>
/// <param name="Farm">Absent when it could not be sized.</param>
internal sealed record Contender(Configuration Configuration, Farm? Farm)
{
    public string Name => Configuration.Name;

    public Verdict? Verdict { get; init; }

    /// <summary>It has only a lower bound, and that lies above every run of a reference that saturated.</summary>
    public bool HasHigherBound { get; init; }

    /// <summary>The gravest way in which its runs and the reference's are unlike.</summary>
    public Mismatch? Mismatch { get; init; }

    /// <summary>The findings on how the two were tested.</summary>
    public IReadOnlyList<Finding> Findings { get; init; } = [];

    /// <summary>
    /// Users cannot be given a lighter workload by buying it, so even an experiment's verdict on one does not count.
    /// </summary>
    public bool CarriesMore => Mismatch is null && (Verdict == Comparisons.Verdict.Better || HasHigherBound);

    /// <summary>
    /// With one number of physical hosts throughout, the verdicts are those that a comparison gives on capacity.
    /// </summary>
    public static List<Contender> AllOf(Study study, List<Farm> farms, double margin)
    {
        var sides = study.Configurations.Select(Side.PerHost).ToList();
        var reference = sides[0];
        var tests = sides.Skip(1).SelectMany(side => FigureTest.All(reference, side, study.IsExperiment)).ToList();
        var primary = FigureTest.PrimaryMetric(tests);
        var judged = FigureTest
            .Judge(tests.FindAll(test => test.Figure.Metric == primary), margin)
            .ToDictionary(each => each.Key.Side, each => each.Value);

        Contender Of(Side side)
        {
            var pair = new ComparedPair(reference, side, [], EqualLoad: null) { IsExperiment = study.IsExperiment };
            var figure = judged.GetValueOrDefault(side);
            return new Contender(side.Configuration, farms.Find(farm => farm.Configuration == side.Name))
            {
                Verdict = figure?.Verdict,
                HasHigherBound = figure is not null && IsBoundAbove(side, reference, figure.Metric),
                Mismatch = pair.Mismatches.Count > 0 ? pair.Mismatches[0] : null,
                Findings = [.. UnlikeRuns.OfCapacity.Select(check => check(pair)).OfType<Finding>()],
            };
        }

        return [.. sides.Skip(1).Select(Of)];
    }

    private static bool IsBoundAbove(Side side, Side reference, string metric)
    {
        var ours = side.ByMetric[metric].ToList();
        var theirs = reference.ByMetric[metric].ToList();
        return ours.Exists(reading => reading.LowerBound)
            && !theirs.Exists(reading => reading.LowerBound)
            && ours.Min(reading => reading.Value) > theirs.Max(reading => reading.Value);
    }
}
