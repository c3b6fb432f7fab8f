using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Protocol;

namespace Harness.Analysis.Trends;

public static class HistoryAnalysis
{
    private const int MostPoints = 2000;

    /// <exception cref="BadInputException">No run has a date, or the reference is not among the points.</exception>
    public static History Analyze(string name, IReadOnlyList<HistorySource> sources, HistoryOptions options)
    {
        var notes = HistoryChecks.OfSources(sources).ToList();
        var points = HistoryChecks.WithoutRepeats(sources.SelectMany(PointRuns.AllOf), notes);
        if (points.Find(runs => (runs.At - options.Today).TotalDays > 1) is { } ahead)
            throw new BadInputException($"{ahead.Name} is dated {ahead.At:yyyy-MM-dd}, which is in the future.");

        var all = SeriesSorter.Sort(points);
        if (all.Count == 0)
        {
            var why = string.Join(' ', notes.OfType<Finding>().Select(note => $"{note.Message} {note.Remedy}"));
            throw new BadInputException($"There is no valid result with a date. {why}".Trim());
        }
        if (all.Find(series => series.Points.Count > MostPoints) is { } longest)
            throw new BadInputException(
                $"{longest.Name} has more than the {MostPoints:#,0} points that a series may have."
            );

        var pinned = all.ConvertAll(series => Pinned(series, options.Reference));
        if (options.Reference is { } reference && pinned.TrueForAll(point => point is null))
            throw new BadInputException(
                $"No point has '{reference}' as its name, as a tag, or as the start of its date."
            );

        HistorySeries WithTrends(HistorySeries series, HistoryPoint? point) =>
            series with
            {
                Trends = Trends(series, point, options, all.Count),
            };

        var judged = all.Zip(pinned, WithTrends);
        var history = new History(name, [.. judged]) { FailedSince = [.. FailedTests.Since(sources, all)] };
        return history with { Findings = Finding.Merge([.. notes, .. HistoryChecks.Of(history, options)]) };
    }

    internal static bool Covers(Acceptance acceptance, HistorySeries series, string metric)
    {
        static bool Fits(string? wanted, string actual) =>
            wanted?.Equals(actual, StringComparison.OrdinalIgnoreCase) != false;
        var names = series.EarlierNames.Append(series.Name);
        return names.Any(name => Fits(acceptance.Series, name)) && Fits(acceptance.Metric, metric);
    }

    private static HistoryPoint? Pinned(HistorySeries series, string? reference)
    {
        if (reference is null)
            return null;

        bool Is(string text) => text.Equals(reference, StringComparison.OrdinalIgnoreCase);
        var named = series.Points.FirstOrDefault(point => Is(point.Name) || point.Tags.Values.Any(Is));
        var mayBeDate = reference.Length >= "yyyy-MM".Length;
        if (named is not null || !mayBeDate)
            return named;

        return series.Points.FirstOrDefault(point =>
            $"{point.At:yyyy-MM-dd}".StartsWith(reference, StringComparison.Ordinal)
        );
    }

    /// <summary>
    /// The series share the chance of a false alarm. Within one, the capacity gets half, and the other figures the
    /// rest.
    /// </summary>
    private static List<Trend> Trends(
        HistorySeries series,
        HistoryPoint? pinned,
        HistoryOptions options,
        int seriesCount
    )
    {
        var figures = series
            .Points.SelectMany(point => point.Readings)
            .Select(reading => reading.Figure)
            .DistinctBy(figure => figure.Metric)
            .OrderBy(figure => !figure.IsCapacity)
            .ThenBy(figure => figure.Metric != Figure.CapacityMetric && figure.IsCapacity)
            .ToList();
        double ShareOf(Figure figure)
        {
            if (figures.Count == 1 || !figures[0].IsCapacity)
                return 1.0 / figures.Count;
            return figure == figures[0] ? 0.5 : 0.5 / (figures.Count - 1);
        }

        return figures.ConvertAll(figure =>
            new TrendAnalysis(series, figure, options, ShareOf(figure) / seriesCount).Analyze(pinned)
        );
    }
}
