using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;

namespace Harness.Analysis.Trends;

/// <summary>What a history leaves out, and what makes its points doubtful.</summary>
internal static class HistoryChecks
{
    private const int MostNamed = 5;

    /// <summary>A history shows text columns as tags, and so does use them.</summary>
    private const string TextColumns = "text-columns";

    public static IEnumerable<Finding?> OfSources(IReadOnlyList<HistorySource> sources)
    {
        var runs = (
            from source in sources
            from configuration in Comparability.PreferRamps(source.Study).Configurations
            from run in configuration.Runs
            select (Name: run.Name == source.Label ? run.Name : $"{run.Name} of {source.Label}", Run: run)
        ).ToList();

        var invalid = runs.FindAll(each => each.Run.LeftOut is not null);
        var undated = runs.FindAll(each => each.Run.LeftOut is null && PointRuns.DateOf(each.Run) is null);
        var doubtful = runs.FindAll(each =>
            each.Run is { LeftOut: null, Result: { } result }
            && result.Findings.Any(finding => finding.Doubt is not null)
        );
        if (invalid.Count > 0)
        {
            var reasons = invalid.Select(each => $"{each.Name} ({each.Run.LeftOut!.TrimEnd('.')})");
            yield return Finding.Warning(
                "runs-left-out",
                $"These do not count: {Say.List(reasons, MostNamed)}.",
                "See their reports."
            );
        }
        if (undated.Count > 0)
        {
            yield return Finding.Warning(
                "no-date",
                $"These have no date, and do not count: {Say.List(undated.Select(each => each.Name), MostNamed)}.",
                "Give a results CSV a column 'date', with cells such as 2026-03-31."
            );
        }
        if (doubtful.Count > 0)
        {
            yield return Finding.Warning(
                "run-warnings",
                $"The capacity of these is provisional: {Say.List(doubtful.Select(each => each.Name), MostNamed)}.",
                "See their reports."
            );
        }

        foreach (var note in sources.SelectMany(source => source.Study.Notes).Where(note => note.Id != TextColumns))
            yield return note;
    }

    /// <summary>A run that is given twice would count as two that agree.</summary>
    public static List<PointRuns> WithoutRepeats(IEnumerable<PointRuns> any, List<Finding?> notes)
    {
        static string Identity(PointRuns point)
        {
            var run = point.First;
            var subjectOfRow = run.Result is null ? point.Subject : "";
            var values = string.Join(' ', run.Given.Select(each => each.Value));
            return $"{point.At:O} {run.Result?.BaselineMs} {run.Capacity.Sessions} {subjectOfRow} {values}";
        }

        var alike = any.GroupBy(Identity).ToList();
        var repeated = alike.SelectMany(same => same.Skip(1)).Select(point => point.Name).ToList();
        if (repeated.Count > 0)
        {
            var message = $"These were given twice, and count once: {Say.List(repeated, MostNamed)}.";
            notes.Add(Finding.Info("repeated-runs", message, remedy: ""));
        }

        return alike.ConvertAll(same => same.First());
    }

    public static IEnumerable<Finding?> Of(History history, HistoryOptions options)
    {
        bool Applies(Acceptance acceptance) =>
            history.Series.Any(series =>
                series.Points[^1].At >= acceptance.At
                && series.Trends.Any(trend => HistoryAnalysis.Covers(acceptance, series, trend.Metric))
            );
        foreach (var unused in options.Accepted.Where(acceptance => !Applies(acceptance)))
        {
            yield return Finding.Warning(
                "acceptance-unused",
                $"The acceptance \"{unused.Note}\" fits no figure with a point on or after {unused.At:yyyy-MM-dd}.",
                "Check its date, metric and series."
            );
        }

        var unpinned = history
            .Trends.Where(trend => options.Reference is not null && trend is { Reference: null, Latest: not null })
            .Select(trend => history.Series.Count > 1 ? $"{trend.Metric} of {trend.Series}" : trend.Metric)
            .ToList();
        if (unpinned.Count > 0)
        {
            yield return Finding.Warning(
                "reference-lacks-figure",
                $"The reference has no value for {Say.List(unpinned, MostNamed)}, so that is not judged against it.",
                "In --reference, name a point that has every figure, and whose capacity was reached."
            );
        }

        var young = history
            .Series.Where(series => series.Trends.Any(trend => trend is { SpreadAssumed: true, Spread: not null }))
            .ToList();
        if (young.Count > 0)
        {
            var names = Say.List(young.Select(series => series.Name), MostNamed);
            yield return Finding.Info(
                "few-points",
                $"{names} has too few points to measure their spread, "
                    + $"so {Say.Share(options.Spread)} is assumed for a capacity or a baseline, "
                    + "and three times that for other figures.",
                "Only large changes show until there are five points."
            );
        }
    }
}
