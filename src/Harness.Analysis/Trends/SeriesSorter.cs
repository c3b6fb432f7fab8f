using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Trends;

/// <summary>Sorts points into series of tests that are alike.</summary>
internal static class SeriesSorter
{
    public static List<HistorySeries> Sort(IEnumerable<PointRuns> unsorted)
    {
        var alike = new List<List<PointRuns>>();
        foreach (var runs in unsorted.OrderBy(each => each.At))
        {
            if (alike.Find(group => WhyUnlike(group[^1], runs) is null) is { } known)
                known.Add(runs);
            else
                alike.Add([runs]);
        }

        var groups = alike.SelectMany(BySubject).OrderBy(group => group[0].At).ToList();
        var names = new List<string>();
        foreach (var group in groups)
            names.Add(NameOf(group, groups, names));
        return [.. groups.Zip(names, ToSeries)];
    }

    /// <returns>Words that can follow "another", or null when the two are alike.</returns>
    private static string? WhyUnlike(PointRuns one, PointRuns other)
    {
        Replicate[] both = [one.First, other.First];
        var results = both.Select(run => run.Result).OfType<Results.RunResult>().ToList();
        if (one.IsNamedByUser != other.IsNamedByUser || (one.IsNamedByUser && one.Subject != other.Subject))
            return "name";
        if (Comparability.MismatchesAmong(both) is [var mismatch, ..])
            return mismatch == Mismatch.Test ? "kind of test" : Say.Word(mismatch);

        var hasSameSource =
            (one.First.Result is null) == (other.First.Result is null) && one.First.Simulated == other.First.Simulated;
        if (!hasSameSource)
            return "source";
        if (one.First.PhysicalHosts is { } hosts && other.First.PhysicalHosts is { } others && hosts != others)
            return "number of hosts";
        if (Comparability.SettingsDiffer(results, "limits.threshold"))
            return "threshold";
        if (!one.First.LooksForCapacity && Comparability.SettingsDiffer(results, "ramp.sessions"))
            return "load";

        var metrics = one
            .First.Given.Select(reading => reading.Figure.Metric)
            .Intersect(other.First.Given.Select(reading => reading.Figure.Metric));
        return one.First.Result is null && !metrics.Any() ? "set of figures" : null;
    }

    /// <summary>
    /// Names that follow each other, such as those of images, are one series. A name that runs beside another begins
    /// a second one, which shares the points of the names that had ended by then.
    /// </summary>
    private static List<List<PointRuns>> BySubject(List<PointRuns> group)
    {
        var chains = new List<List<PointRuns>>();
        var subjects = group.ToLookup(each => each.Subject, StringComparer.OrdinalIgnoreCase);
        foreach (var subject in subjects)
        {
            var began = subject.First().At;
            var byKinship = chains
                .OrderByDescending(chain => chain[^1].Subject.AsSpan().CommonPrefixLength(subject.Key))
                .ThenByDescending(chain => chain[^1].At)
                .ToList();
            if (byKinship.Find(chain => chain[^1].At < began) is { } ended)
            {
                ended.AddRange(subject);
                continue;
            }

            var shared = (byKinship.FirstOrDefault() ?? []).Where(each => subjects[each.Subject].Last().At < began);
            chains.Add([.. shared, .. subject]);
        }

        return chains;
    }

    private static string TitleOf(PointRuns runs)
    {
        var tool = runs.First.Tool is null or Replicate.OwnTool ? null : runs.First.Tool;
        var namesTool = tool is null || runs.Subject.Contains(tool, StringComparison.OrdinalIgnoreCase);
        return namesTool ? runs.Subject : $"{runs.Subject} ({tool})";
    }

    private static string NameOf(List<PointRuns> group, List<List<PointRuns>> all, List<string> taken)
    {
        var name = TitleOf(group[^1]);
        var namesake = taken.IndexOf(name);
        if (namesake >= 0)
        {
            var difference = WhyUnlike(all[namesake][^1], group[0]) ?? "test";
            name = $"{name} (another {difference}, from {group[0].At:yyyy-MM-dd})";
        }

        return taken.Contains(name) ? $"{name} {taken.Count + 1}" : name;
    }

    private static HistorySeries ToSeries(List<PointRuns> group, string name)
    {
        var ramps = group.SelectMany(each => each.Runs).Where(run => run is { Result: not null, Test: TestKind.Ramp });
        var lowest = ramps.Min(run => run.Capacity.Sessions);
        var equalLoad = lowest is { } sessions
            ? Math.Max(1, Math.Floor(StudyAnalysis.EqualLoadShare * sessions))
            : (double?)null;
        var hasNames = group.DistinctBy(each => each.Subject).Count() > 1;
        HistoryPoint PointOf(PointRuns runs)
        {
            var point = runs.ToPoint(name, equalLoad);
            if (!hasNames)
                return point;
            return point with { Tags = new Dictionary<string, string>(point.Tags) { ["name"] = runs.Subject } };
        }

        return new HistorySeries(name, group.ConvertAll(PointOf), equalLoad)
        {
            EarlierNames = [.. group.Select(TitleOf).Except([TitleOf(group[^1])])],
        };
    }
}
