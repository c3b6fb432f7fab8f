using Harness.Analysis.Comparisons;
using Harness.Analysis.Gating;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Trends;

/// <summary>One figure of one series: its changes, and how its newest point stands.</summary>
internal sealed class TrendAnalysis
{
    /// <summary>Logons and timers are taken to scatter this many times as much as a capacity.</summary>
    private const double NoiseOfTimes = 3;

    private const double ChanceAgainstReference = 0.01;

    private readonly HistorySeries _series;
    private readonly Figure _figure;
    private readonly HistoryOptions _options;
    private readonly double _share;
    private readonly List<HistoryPoint> _points;
    private readonly double[] _logs;

    /// <param name="share">This figure's share of the chance of a false alarm.</param>
    public TrendAnalysis(HistorySeries series, Figure figure, HistoryOptions options, double share)
    {
        _series = series;
        _figure = figure;
        _options = options;
        _share = share;
        _points = Counted(series, figure.Metric);
        _logs = [.. _points.Select(point => Math.Log(point.ReadingOf(figure.Metric)!.Value))];
    }

    /// <param name="pinned">The reference among the series' points.</param>
    public Trend Analyze(HistoryPoint? pinned)
    {
        if (_points.Count == 0)
            return new Trend(_series.Name, _figure, Latest: null);

        var cuts = Cuts();
        var levels = new List<double>();
        var changes = new List<Change>();
        var scatter = new Scatter(0, 0, AssumedSpread());
        int[] edges = [0, .. cuts.Keys, _points.Count];
        foreach (var (from, to) in edges.Zip(edges[1..]))
        {
            var fit = new LevelFinder(_logs[from..to], scatter, _share, _options.Margin).Find();
            levels.AddRange(fit.Levels);
            scatter = fit.Scatter;
            if (from > 0 && Matters(levels[from] - levels[from - 1]))
                changes.Add(Between(from - 1, from, ChangeKind.Step, levels) with { Accepted = cuts[from] });
            var acceptedLater = cuts.GetValueOrDefault(to);
            changes.AddRange(ChangesOf(fit, from, levels).Select(change => change with { Accepted = acceptedLater }));
        }

        var isCurrent = ReferenceEquals(_points[^1], _series.Points[^1]);
        var trend = new Trend(_series.Name, _figure, isCurrent ? Math.Exp(_logs[^1]) : null)
        {
            Earlier = isCurrent ? EarlierLevel(levels) : null,
            Spread = _points.Count > 1 ? scatter.Deviation : null,
            SpreadAssumed = scatter.IsAssumed,
            IsLost = IsLost(),
            IsNewestAccepted = cuts.ContainsKey(_points.Count - 1),
            Changes = changes.ConvertAll(change => change with { MadeGood = IsMadeGood(change, levels) }),
            Levels = [.. _points.Zip(levels, (point, level) => (point.At, Math.Exp(level)))],
        };
        return pinned is null ? trend : Against(pinned, trend, acceptedAt: edges[^2], levels, scatter);
    }

    /// <summary>
    /// A lower bound above all that came before only understates a gain or a later loss, and so counts as a value.
    /// </summary>
    private static List<HistoryPoint> Counted(HistorySeries series, string metric)
    {
        var readings = series
            .Points.Select(point => (Point: point, Reading: point.ReadingOf(metric)))
            .Where(each => each.Reading?.Value > 0)
            .ToList();
        var exact = readings.FindAll(each => !each.Reading!.LowerBound);
        var usual = exact.Count == 0 ? double.PositiveInfinity : exact.Select(each => each.Reading!.Value).Median();
        var counted = new List<HistoryPoint>();
        var highest = usual;
        foreach (var (point, reading) in readings)
        {
            if (reading!.LowerBound && (reading.Value <= usual || reading.Value < highest))
                continue;

            counted.Add(point);
            highest = Math.Max(highest, reading.Value);
        }

        return counted;
    }

    private IEnumerable<Acceptance> Acceptances() =>
        _options.Accepted.Where(each => HistoryAnalysis.Covers(each, _series, _figure.Metric));

    private bool IsLost()
    {
        var newest = _series.Points[^1].ReadingOf(_figure.Metric);
        var isGone = newest is null || (newest.Value <= 0 && _figure.Better == Direction.Higher);
        return isGone && !Acceptances().Any(acceptance => acceptance.At > _points[^1].At);
    }

    private double AssumedSpread() =>
        _figure.IsCapacity || _figure.Metric == Figure.BaselineMetric
            ? _options.Spread
            : NoiseOfTimes * _options.Spread;

    /// <summary>The index at which each accepted level begins, with its note.</summary>
    private SortedDictionary<int, string> Cuts()
    {
        var cuts = new SortedDictionary<int, string>();
        foreach (var acceptance in Acceptances())
        {
            var first = _points.FindIndex(point => point.At >= acceptance.At);
            if (first > 0)
                cuts[first] = acceptance.Note;
        }

        return cuts;
    }

    private IEnumerable<Change> ChangesOf(LevelFit fit, int offset, List<double> levels) =>
        fit.Drifts
            ? [Between(offset, offset + fit.Levels.Length - 1, ChangeKind.Drift, levels)]
            : fit.Steps.Select(step => Between(offset + step - 1, offset + step, ChangeKind.Step, levels));

    private Change Between(int from, int to, ChangeKind kind, List<double> levels) =>
        new(_series.Name, _figure, kind, _points[to].At, _points[from].At, Math.Exp(levels[from]), Math.Exp(levels[to]))
        {
            ChangedWith = Companions.Between(_points[from], _points[to]),
        };

    /// <summary>
    /// One good point is no standard to be held to, so the return from it is set against the level before it.
    /// </summary>
    private bool IsMadeGood(Change change, List<double> levels)
    {
        bool IsBackAt(double level) =>
            Regressions.Loss(Math.Exp(levels[^1] - level), _figure.Better) <= _options.Margin;

        var from = _points.FindLastIndex(point => point.At == change.From);
        var stoodAlone = change.Kind == ChangeKind.Step && from > 0 && levels[from - 1] != levels[from];
        return change.Worse == true
            && (IsBackAt(Math.Log(change.Before)) || (stoodAlone && IsBackAt(levels[from - 1])));
    }

    /// <summary>
    /// The mean of the points that share the level before the newest. On a slope that is one point's level.
    /// </summary>
    private double? EarlierLevel(List<double> levels)
    {
        if (levels.Count < 2)
            return null;

        var sharing = Enumerable.Range(0, levels.Count - 1).Where(i => levels[i] == levels[^2]).ToList();
        var isFlat = sharing.Count > 1 || levels[^1] == levels[^2];
        return Math.Exp(isFlat ? sharing.Average(i => _logs[i]) : levels[^2]);
    }

    private Trend Against(HistoryPoint pinned, Trend trend, int acceptedAt, List<double> levels, Scatter scatter)
    {
        var at = _points.FindIndex(point => ReferenceEquals(point, pinned));
        if (at < 0)
            return trend;

        var reference = acceptedAt > at ? levels[acceptedAt] : _logs[at];
        var difference = _logs[^1] - reference;
        var isWorse =
            _figure.Better is not null && Regressions.Loss(Math.Exp(difference), _figure.Better) > _options.Margin;
        return trend with
        {
            Reference = Math.Exp(reference),
            WorseThanReference =
                trend.Latest is not null
                && isWorse
                && scatter.Shows(difference, Math.Sqrt(2), _share * ChanceAgainstReference),
        };
    }

    private bool Matters(double difference) => Math.Abs(Math.Exp(difference) - 1) > _options.Margin;
}
