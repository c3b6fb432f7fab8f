using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Trends;

/// <summary>Sorts occasions into series of tests that are alike.</summary>
internal static class SeriesSorter
{
    public static List<HistorySeries> Sort(IEnumerable<Occasion> occasions)
    {
        var alike = new List<List<Occasion>>();
        foreach (var occasion in occasions.OrderBy(each => each.At))
        {
            if (alike.Find(group => WhyUnlike(group[^1], occasion) is null) is { } known)
                known.Add(occasion);
            else
                alike.Add([occasion]);
        }

        var groups = alike.SelectMany(BySubject).OrderBy(group => group[0].At).ToList();
        var names = new List<string>();
        foreach (var group in groups)
            names.Add(NameOf(group, groups, names));
        return [.. groups.Zip(names, ToSeries)];
    }

    /// <returns>Words that can follow "another", or null when the two are alike.</returns>
    private static string? WhyUnlike(Occasion one, Occasion other)
    {
        Replicate[] both = [one.First, other.First];
        var results = both.Select(run => run.Result).OfType<Results.RunResult>().ToList();
        if (one.IsNamedByUser != other.IsNamedByUser || (one.IsNamedByUser && one.Subject != other.Subject))
            return "name";
        if (Likeness.MismatchesAmong(both) is [var mismatch, ..])
            return mismatch == Mismatch.Test ? "kind of test" : Say.Word(mismatch);
        if (one.First.Result is null != other.First.Result is null || one.First.Simulated != other.First.Simulated)
            return "source";
        if (one.First.PhysicalHosts is { } hosts && other.First.PhysicalHosts is { } others && hosts != others)
            return "number of hosts";
        if (Likeness.SettingsDiffer(results, "limits.threshold"))
            return "threshold";
        if (!one.First.LooksForCapacity && Likeness.SettingsDiffer(results, "ramp.sessions"))
            return "load";
        var metrics = one
            .First.Given.Select(reading => reading.Figure.Metric)
            .Intersect(other.First.Given.Select(reading => reading.Figure.Metric));
        return one.First.Result is null && !metrics.Any() ? "set of figures" : null;
    }

    /// <summary>Names that follow each other, such as those of images, are one series. Those side by side in time are not.</summary>
    private static IEnumerable<List<Occasion>> BySubject(List<Occasion> group)
    {
        var subjects = group
            .GroupBy(each => each.Subject, StringComparer.OrdinalIgnoreCase)
            .Select(own => own.ToList())
            .ToList();
        var overlap = subjects.Zip(subjects.Skip(1)).Any(pair => pair.Second[0].At <= pair.First[^1].At);
        return overlap ? subjects : [group];
    }

    private static string NameOf(List<Occasion> group, List<List<Occasion>> all, List<string> taken)
    {
        var last = group[^1];
        var subject = last.Subject;
        var tool = last.First.Tool is null or Replicate.OwnTool ? null : last.First.Tool;
        var name =
            tool is null || subject.Contains(tool, StringComparison.OrdinalIgnoreCase)
                ? subject
                : $"{subject} ({tool})";
        if (taken.IndexOf(name) is >= 0 and var earlier)
            name = $"{name} (another {WhyUnlike(all[earlier][^1], group[0]) ?? "test"}, from {group[0].At:yyyy-MM-dd})";
        return taken.Contains(name) ? $"{name} {taken.Count + 1}" : name;
    }

    private static HistorySeries ToSeries(List<Occasion> group, string name)
    {
        var ramps = group.SelectMany(each => each.Runs).Where(run => run is { Result: not null, Test: TestKind.Ramp });
        var lowest = ramps.Min(run => run.Capacity.Sessions);
        var equalLoad = lowest is { } sessions
            ? Math.Max(1, Math.Floor(StudyAnalysis.EqualLoadShare * sessions))
            : (double?)null;
        var hasNames = group.DistinctBy(each => each.Subject).Count() > 1;
        HistoryPoint PointOf(Occasion occasion)
        {
            var point = occasion.ToPoint(name, equalLoad);
            return hasNames
                ? point with
                {
                    Tags = new Dictionary<string, string>(point.Tags) { ["name"] = occasion.Subject },
                }
                : point;
        }
        return new HistorySeries(name, group.ConvertAll(PointOf), equalLoad);
    }
}
