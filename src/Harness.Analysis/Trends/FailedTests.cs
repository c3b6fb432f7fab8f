using Harness.Analysis.Comparisons;

namespace Harness.Analysis.Trends;

/// <summary>When this month's test gave no point, last month's must not pass in its place.</summary>
internal static class FailedTests
{
    public static IEnumerable<string> Since(IReadOnlyList<HistorySource> sources, List<HistorySeries> all)
    {
        foreach (var source in sources)
        {
            foreach (var configuration in source.Study.Configurations)
            {
                // An experiment makes its failed attempts good by itself.
                if (configuration.Runs.Count == 0 || (source.Study.IsExperiment && configuration.Valid.Any()))
                    continue;

                var subject = PointRuns.SubjectOf(source, configuration);
                var failed = configuration.Runs.Where(run => run.LeftOut is not null).MaxBy(PointRuns.DateOf);
                if (failed is not null && PointRuns.DateOf(failed) > NewestBeside(failed, subject, all))
                    yield return $"The newest test of {subject} does not count: {failed.LeftOut!.TrimEnd('.')}.";

                var last = configuration.Runs[^1];
                var othersHaveDates = configuration.Runs.Any(run => PointRuns.DateOf(run) is not null);
                if (othersHaveDates && last.LeftOut is null && PointRuns.DateOf(last) is null)
                    yield return $"The last row of {source.Label} has no date, and does not count.";
            }
        }
    }

    /// <summary>
    /// The time of the newest run in the series that has this subject; without one, in any series of the same tool.
    /// </summary>
    private static DateTimeOffset NewestBeside(Replicate run, string subject, List<HistorySeries> all)
    {
        var ofTool = all.FindAll(series => series.Points[^1].Sample?.Tool == run.Tool);
        var own = ofTool.FindAll(series => series.Points.Any(point => point.Subject == subject));
        var points = (own.Count > 0 ? own : ofTool).SelectMany(series => series.Points);
        return points.Select(point => point.LastRunAt).DefaultIfEmpty(DateTimeOffset.MinValue).Max();
    }
}
