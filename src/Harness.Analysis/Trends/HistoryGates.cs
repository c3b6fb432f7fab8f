using Harness.Analysis.Gating;

namespace Harness.Analysis.Trends;

/// <summary>A history, judged by <c>--fail-on</c>.</summary>
public static class HistoryGates
{
    private const double LeastDaysToRetire = 45;

    /// <exception cref="Protocol.BadInputException">A name fits no figure.</exception>
    public static List<Check> Of(History history, FailOn failOn)
    {
        var figures = history.Trends.Select(trend => trend.Figure).DistinctBy(figure => figure.Metric);
        var limits = failOn.Limits([.. figures]);
        var newest = history.Points.Max(point => point.At);
        var checks = history
            .FailedSince.Select(why => new Check(history.Name, "newest test", CheckResult.Failed, why))
            .ToList();
        foreach (var series in history.Series)
        {
            var lastAt = series.Points[^1].At;
            foreach (var trend in series.Trends.Where(trend => limits.ContainsKey(trend.Metric)))
            {
                var (result, message) = IsRetired(series, newest)
                    ? (CheckResult.NotJudged, $"This series ended on {HistoryWords.Day(lastAt)}.")
                    : Judge(trend, limits[trend.Metric]);
                checks.Add(new Check(series.Name, trend.Metric, result, message));
            }
        }

        // A first month has nothing to be worse than, and must not fail a new pipeline.
        const string Remedy = "Name the figures, as in --fail-on fio.iops:0.1.";
        return limits.Count > 0 ? checks : [.. checks, CheckList.NothingJudged(history.Name, [], Remedy)!];
    }

    /// <summary>A check for each figure, for information. None of these fails.</summary>
    public static IEnumerable<Check> Told(History history) =>
        history.Trends.Select(trend => new Check(
            trend.Series,
            trend.Metric,
            trend.Ratio is null || StandsWorse(trend) ? CheckResult.NotJudged : CheckResult.Passed,
            Describe(trend)
        ));

    /// <summary>One for each figure that stands worse, from the point at which its newest level begins.</summary>
    /// <param name="checks">A figure that fails one of these stands worse too.</param>
    public static List<Acceptance> ToAccept(History history, IReadOnlyList<Check> checks, string note)
    {
        bool NeedsAccepting(Trend trend) =>
            StandsWorse(trend)
            || checks.Any(check =>
                check.Result == CheckResult.Failed && (check.Group, check.Name) == (trend.Series, trend.Metric)
            );

        var acceptances = new List<Acceptance>();
        foreach (var trend in history.Trends.Where(NeedsAccepting))
        {
            var at = trend.Changes.Any(change => change.Open) ? trend.Changes[^1].At : trend.Levels[^1].At;
            if (trend.IsLost)
                at = history.Series.First(each => each.Name == trend.Series).Points[^1].At;
            var series = history.Series.Count > 1 ? trend.Series : null;
            acceptances.Add(new Acceptance(at, note) { Metric = trend.Metric, Series = series });
        }

        return acceptances;
    }

    private static bool StandsWorse(Trend trend) =>
        trend.IsLost || trend.WorseThanReference || trend.Changes.Any(change => change.Open);

    /// <summary>It has missed two of its usual turns, beside the newest point of all.</summary>
    private static bool IsRetired(HistorySeries series, DateTimeOffset newest)
    {
        var points = series.Points;
        var usualDays = (points[^1].At - points[0].At).TotalDays / Math.Max(1, points.Count - 1);
        return (newest - points[^1].At).TotalDays > Math.Max(LeastDaysToRetire, 2 * usualDays);
    }

    private static (CheckResult, string) Judge(Trend trend, double? limit)
    {
        if (trend.IsLost)
            return (CheckResult.Failed, HistoryWords.Lost(trend));

        bool IsBeyond(double? ratio) =>
            ratio is { } known && Regressions.Loss(known, trend.Figure.Better) > (limit ?? 0) + Rounding.Slack;

        var open = trend
            .Changes.Where(change => change.Open && IsBeyond(trend.Levels[^1].Value / change.Before))
            .ToList();
        if (open.Count > 0)
            return (CheckResult.Failed, string.Join(' ', open.Select(change => change.Sentence)));

        // A limit holds however much the points scatter.
        var goesByLimit = limit is not null;
        if ((trend.WorseThanReference || goesByLimit) && IsBeyond(trend.ReferenceRatio))
            return (CheckResult.Failed, HistoryWords.AgainstReference(trend));
        if (goesByLimit && !trend.IsNewestAccepted && IsBeyond(trend.Ratio))
        {
            var beyond = $"That is beyond the limit of {Say.Share(limit!.Value)}.";
            return (CheckResult.Failed, $"{Describe(trend, withState: false)} {beyond}");
        }

        return (trend.Ratio is null ? CheckResult.NotJudged : CheckResult.Passed, Describe(trend));
    }

    private static string Describe(Trend trend, bool withState = true)
    {
        var label = Say.Capital(trend.Figure.Label);
        if (trend.Ratio is null)
            return $"{label}: {trend.State}.";

        var both = $"{trend.Figure.Spell(trend.Latest)}, against {trend.Figure.Spell(trend.Earlier)} before";
        return withState ? $"{label} is {both}: {trend.State}." : $"{label} is {both}.";
    }
}
