using Harness.Analysis.Statistics;

namespace Harness.Analysis.Comparisons;

/// <summary>One figure of one configuration against the reference.</summary>
internal sealed class FigureTest
{
    /// <summary>A benchmark's repeats follow one another, so they agree better than one machine does with itself a little later.</summary>
    private const double BenchmarkDrift = 0.05;

    private readonly LogSample _reference,
        _other;
    private readonly bool _referenceIsBounded,
        _otherIsBounded,
        _comparable;
    private readonly Welch? _welch;
    private readonly (double Reference, double Other, int ReferenceCount, int OtherCount) _plain;

    private FigureTest(Figure figure, Side reference, Side side, bool comparable, bool sharesRun)
    {
        (Figure, Side, _comparable) = (figure, side, comparable);
        var (theirs, ours) = (reference.ByMetric[figure.Metric].ToList(), side.ByMetric[figure.Metric].ToList());
        static IEnumerable<double> Values(List<Reading> readings) =>
            readings.Where(reading => !reading.LowerBound).Select(reading => reading.Value).Order();

        HasNoLog = Values(theirs).Concat(Values(ours)).Any(value => value <= 0);
        _plain = (
            Values(theirs).DefaultIfEmpty().Average(),
            Values(ours).DefaultIfEmpty().Average(),
            theirs.Count,
            ours.Count
        );
        // Whole numbers from real runs can agree by chance; a copied column is a thing of spreadsheets.
        IsIdentical =
            sharesRun
            || (side.Results.Count == 0 && Values(ours).Count() > 1 && Values(ours).SequenceEqual(Values(theirs)));
        (_reference, _other) = (
            new LogSample(HasNoLog ? [] : Values(theirs)),
            new LogSample(HasNoLog ? [] : Values(ours))
        );
        (_referenceIsBounded, _otherIsBounded) = (
            theirs.Exists(reading => reading.LowerBound),
            ours.Exists(reading => reading.LowerBound)
        );
        _welch = comparable && !IsIdentical ? Welch.Test(_reference, _other) : null;
        HasNoSpread =
            comparable
            && !IsIdentical
            && _welch is null
            && figure.Branch is null
            && Math.Min(_reference.Count, _other.Count) >= LogSample.LeastRuns;
    }

    public Figure Figure { get; }

    public Side Side { get; }

    /// <summary>A value is zero or negative.</summary>
    public bool HasNoLog { get; }

    public bool IsIdentical { get; }

    public bool HasNoSpread { get; }

    public static IEnumerable<FigureTest> All(Side reference, Side side)
    {
        var (sameRamps, otherProbe, sharesRun) = (
            side.HasSameRampsAs(reference),
            side.HasOtherProbeThan(reference),
            side.SharesRunWith(reference)
        );
        return from metric in reference.ByMetric
            let figure = metric.First().Figure
            where side.ByMetric.Contains(metric.Key) && (figure.Window != Window.WholeRun || sameRamps)
            let test = new FigureTest(
                figure,
                reference,
                side,
                comparable: !(otherProbe && figure.NeedsSameProbe),
                sharesRun
            )
            // An idle counter reads zero, and is not worth a row.
            where !(test.HasNoLog && figure.MayBeZero && test._plain is { Reference: <= 0, Other: <= 0 })
            orderby figure.Metric != Figure.CapacityMetric, figure.Window is null ? 0
            : figure.Window == Window.EqualLoad ? 1
            : 2
            select test;
    }

    public static IEnumerable<KeyValuePair<FigureTest, FigureComparison>> Judge(
        IReadOnlyList<FigureTest> family,
        double margin
    )
    {
        var tested = family.Where(test => test._welch is not null).ToList();
        var adjusted = tested.Zip(Welch.Holm(tested.ConvertAll(test => test._welch!.P))).ToDictionary();
        return family.Select(test =>
            KeyValuePair.Create(test, test.Judge(adjusted.GetValueOrDefault(test), margin, tested.Count))
        );
    }

    private FigureComparison Judge(double p, double margin, int familySize)
    {
        // A zero has no logarithm, so there is only the ratio of the plain means.
        if (HasNoLog && Figure.MayBeZero)
        {
            return new(
                Side.Name,
                Figure,
                _plain.Other,
                _plain.Reference,
                _plain.OtherCount,
                _plain.ReferenceCount,
                _comparable && _plain.Reference > 0 ? _plain.Other / _plain.Reference : null
            );
        }

        var ratio = _comparable ? _other.GeometricMean / _reference.GeometricMean : null;
        var plain = new FigureComparison(
            Side.Name,
            Figure,
            _other.GeometricMean,
            _reference.GeometricMean,
            _other.Count,
            _reference.Count,
            ratio
        );
        if (_welch is null)
            return plain;

        // Runs that never saturated were their side's best. Without them, only a result in that side's favour stands.
        var higher = ratio > 1;
        var bounded = _referenceIsBounded || _otherIsBounded;
        var differs =
            p < Welch.Alpha
            && !(higher ? _referenceIsBounded : _otherIsBounded)
            && !(Figure.IsBenchmark && _welch.Low < 1 + BenchmarkDrift && _welch.High > 1 / (1 + BenchmarkDrift));
        Verdict? verdict =
            !bounded && _welch.Low > 1 - margin && _welch.High < 1 + margin ? Verdict.Equivalent
            : !differs ? Verdict.Inconclusive
            : Figure.Better is not { } better ? null
            : higher == (better == Direction.Higher) ? Verdict.Better
            : Verdict.Worse;
        return plain with
        {
            Low = _welch.Low,
            High = _welch.High,
            PValue = p,
            Verdict = verdict,
            RunsNeeded = verdict == Verdict.Inconclusive && !bounded ? _welch.RunsNeeded(margin, familySize) : null,
        };
    }
}
