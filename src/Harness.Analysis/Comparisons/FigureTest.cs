using Harness.Analysis.Statistics;
using Harness.Analysis.Stopping;

namespace Harness.Analysis.Comparisons;

/// <summary>One figure of one configuration against the reference.</summary>
internal sealed class FigureTest
{
    /// <summary>
    /// A benchmark's repeats follow one another, so they agree better than one machine does with itself a little later.
    /// </summary>
    private const double BenchmarkDrift = 0.05;

    private readonly Values _reference;
    private readonly Values _other;
    private readonly Claim _claim;
    private readonly Welch? _welch;

    private FigureTest(Figure figure, Side reference, Side side, Claim claim, bool sharesRun)
    {
        Figure = figure;
        Side = side;
        _claim = claim;
        _reference = new Values(reference, figure);
        _other = new Values(side, figure);
        HasNoLog = _reference.Exact.Concat(_other.Exact).Any(value => value <= 0);

        // Whole numbers from real runs can agree by chance; a copied column is a thing of spreadsheets.
        var isCopy = side.Results.Count == 0 && _other.Exact.Count > 1 && _other.Exact.SequenceEqual(_reference.Exact);
        IsIdentical = sharesRun || isCopy;
        if (claim != Claim.Verdict || IsIdentical || HasNoLog || IsLeftToRule(figure, reference, side))
            return;

        _welch = Welch.Test(_reference.Logs, _other.Logs);
        var hasEnoughRuns = Math.Min(_reference.Exact.Count, _other.Exact.Count) >= LogSample.LeastRuns;
        HasNoSpread = _welch is null && hasEnoughRuns && figure.Branch is null;
    }

    /// <summary>The most that may be said of a figure, given how alike the runs are.</summary>
    private enum Claim
    {
        Nothing,
        Ratio,
        Verdict,
    }

    public Figure Figure { get; }

    public Side Side { get; }

    /// <summary>A value is zero or negative, and so has no logarithm.</summary>
    public bool HasNoLog { get; }

    public bool IsIdentical { get; }

    public bool HasNoSpread { get; }

    private bool IsBounded => _reference.HasBounds || _other.HasBounds;

    /// <summary>It reads zero on both sides, and is not worth a row.</summary>
    private bool IsIdleCounter => HasNoLog && Figure.MayBeZero && _reference.PlainMean <= 0 && _other.PlainMean <= 0;

    /// <param name="isExperiment">
    /// A workload that differs between its configurations is then the change under test.
    /// </param>
    public static IEnumerable<FigureTest> All(Side reference, Side side, bool isExperiment)
    {
        var sameRamps = side.HasSameRampsAs(reference);
        var sharesRun = side.SharesRunWith(reference);
        var mismatches = side.MismatchesWith(reference);

        Claim ClaimFor(Figure figure)
        {
            if (!reference.MayPool(figure) || !side.MayPool(figure))
                return Claim.Nothing;

            var allowed = mismatches.Select(mismatch => Allowed(mismatch, figure, isExperiment));
            return allowed.Append(Claim.Verdict).Min();
        }

        // The capacity comes first, then the figures without a window, those at equal load, and those of the whole run.
        return reference
            .ByMetric.Select(readings => readings.First().Figure)
            .Where(figure => side.ByMetric.Contains(figure.Metric))
            .Where(figure => figure.Window != Window.WholeRun || sameRamps)
            .Select(figure => new FigureTest(figure, reference, side, ClaimFor(figure), sharesRun))
            .Where(test => !test.IsIdleCounter)
            .OrderBy(test => test.Figure.Metric != Figure.CapacityMetric)
            .ThenBy(test => test.Figure.Window is not null)
            .ThenBy(test => test.Figure.Window == Window.WholeRun);
    }

    /// <summary>
    /// The figure that a configuration's capacity is judged by: the capacity, or without one the VSImax.
    /// </summary>
    public static string? PrimaryMetric(IEnumerable<FigureTest> tests) =>
        tests.Select(test => test.Figure).Where(figure => figure.IsCapacity).Min(figure => figure.Metric);

    /// <param name="family">The figures that are tested together, and so share the chance of a false verdict.</param>
    public static IEnumerable<KeyValuePair<FigureTest, FigureComparison>> Judge(
        IReadOnlyList<FigureTest> family,
        double margin
    )
    {
        var tested = family.Where(test => test._welch is not null).ToList();
        var pValues = tested.ConvertAll(test => test._welch!.P);
        var adjusted = tested.Zip(Welch.Holm(pValues)).ToDictionary();
        return family.Select(test =>
            KeyValuePair.Create(test, test.Judge(adjusted.GetValueOrDefault(test), margin, tested.Count))
        );
    }

    /// <summary>
    /// Under a stopping rule, only the rule judges the capacity. The other figures are judged once it has decided.
    /// </summary>
    private static bool IsLeftToRule(Figure figure, Side reference, Side side)
    {
        var isStoppedByRule = reference.Configuration.IsStoppedByRule || side.Configuration.IsStoppedByRule;
        return isStoppedByRule && (figure.IsCapacity || side.Configuration.Decision is null);
    }

    /// <summary>The reference may have run on for other contenders. The figures are those that the rule saw.</summary>
    private static FigureComparison AsDecided(FigureComparison plain, Decision decision)
    {
        var look = decision.Look;
        return plain with
        {
            Value = look.Value,
            ReferenceValue = look.ReferenceValue,
            Runs = look.Runs,
            ReferenceRuns = look.ReferenceRuns,
            Ratio = look.Ratio,
            Low = look.Low,
            High = look.High,
            Level = look.Low is null ? null : look.Level,
            PValue = look.PValue,
            Verdict = look.Verdict,
            RunsNeeded = decision.Needed?.Rounds,
        };
    }

    private static Claim Allowed(Mismatch mismatch, Figure figure, bool isExperiment) =>
        mismatch switch
        {
            Mismatch.Tool => Claim.Nothing,
            Mismatch.Test => figure.IsCapacity ? Claim.Nothing : Claim.Ratio,
            Mismatch.Probe => figure.RestsOnProbe ? Claim.Nothing : Claim.Verdict,
            Mismatch.Workload => isExperiment ? Claim.Verdict : Claim.Ratio,
            _ => throw new ArgumentOutOfRangeException(nameof(mismatch)),
        };

    private FigureComparison Judge(double p, double margin, int familySize)
    {
        var plain = Unjudged();
        if (Figure.Metric == Figure.CapacityMetric && Side.Configuration.Decision is { } decision)
            return AsDecided(plain, decision);
        if (_welch is null)
            return plain;

        var verdict = VerdictOf(_welch, plain.Ratio > 1, p, margin);
        return plain with
        {
            Low = _welch.Low,
            High = _welch.High,
            Level = Welch.Alpha,
            PValue = p,
            Verdict = verdict,
            RunsNeeded = verdict == Verdict.Inconclusive && !IsBounded ? _welch.RunsNeeded(margin, familySize) : null,
        };
    }

    private FigureComparison Unjudged()
    {
        var value = MeanOf(_other);
        var reference = MeanOf(_reference);
        var ratio = _claim != Claim.Nothing && reference > 0 ? value / reference : null;
        int Runs(Values values) => HasNoLog && !Figure.MayBeZero ? 0 : values.Exact.Count;
        return new FigureComparison(Side.Name, Figure, value, reference, Runs(_other), Runs(_reference), ratio)
        {
            Bound = _other.OnlyBound,
            ReferenceBound = _reference.OnlyBound,
        };
    }

    private double? MeanOf(Values values)
    {
        if (!values.MayPool)
            return null;
        if (!HasNoLog)
            return values.Logs.GeometricMean;

        // A zero has no logarithm, so there is only the plain mean.
        return Figure.MayBeZero ? values.PlainMean : null;
    }

    private Verdict? VerdictOf(Welch welch, bool isHigher, double p, double margin)
    {
        if (!IsBounded && welch.Low > 1 - margin && welch.High < 1 + margin)
            return Verdict.Equivalent;

        // Runs that never saturated were their side's best. Without them, only a result in that side's favour stands.
        var lowerSide = isHigher ? _reference : _other;
        var mayBeDrift = Figure.IsBenchmark && welch.Low < 1 + BenchmarkDrift && welch.High > 1 / (1 + BenchmarkDrift);
        if (p >= Welch.Alpha || lowerSide.HasBounds || mayBeDrift)
            return Verdict.Inconclusive;
        if (Figure.Better is not { } better)
            return null;
        return isHigher == (better == Direction.Higher) ? Verdict.Better : Verdict.Worse;
    }

    /// <summary>What the runs of one side gave for the figure.</summary>
    private sealed class Values
    {
        public Values(Side side, Figure figure)
        {
            var readings = side.ByMetric[figure.Metric].ToList();
            Exact = [.. readings.Where(reading => !reading.LowerBound).Select(reading => reading.Value).Order()];
            Logs = new LogSample(Exact);
            HasBounds = Exact.Count < readings.Count;
            OnlyBound = Exact.Count == 0 ? readings.Min(reading => reading.Value) : null;
            MayPool = side.MayPool(figure);
        }

        public List<double> Exact { get; }

        public LogSample Logs { get; }

        public double PlainMean => Exact.DefaultIfEmpty().Average();

        public bool HasBounds { get; }

        public double? OnlyBound { get; }

        public bool MayPool { get; }
    }
}
