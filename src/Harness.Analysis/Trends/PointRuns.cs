using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Trends;

/// <summary>
/// The runs that make one point. Repeats of one night share its luck, so they do not count one by one.
/// </summary>
/// <param name="Subject">The configuration or the scenario.</param>
/// <param name="IsNamedByUser">Its subject was given as NAME=, and so is a series of its own.</param>
internal sealed record PointRuns(
    string Subject,
    string Name,
    DateTimeOffset At,
    IReadOnlyList<Replicate> Runs,
    bool IsNamedByUser
)
{
    private const string TagPrefix = "tags.";

    public Replicate First => Runs[0];

    public static DateTimeOffset? DateOf(Replicate run) => run.Result?.Started ?? run.Date;

    /// <summary>The points of one source, made of its valid runs that have a date.</summary>
    public static IEnumerable<PointRuns> AllOf(HistorySource source)
    {
        var study = Comparability.PreferRamps(source.Study);
        var began = study.Configurations.SelectMany(each => each.Valid).Min(DateOf);
        foreach (var configuration in study.Configurations)
        {
            var dated = configuration.Valid.Where(run => DateOf(run) is not null);
            var subject = SubjectOf(source, configuration);

            foreach (var together in dated.GroupBy(run => (At: study.IsExperiment ? began : DayOf(run), run.Tool)))
            {
                var runs = together.ToList();
                var name = study.IsExperiment ? source.Label : NameOf(runs);
                var at = study.IsExperiment ? began : runs.Min(DateOf);
                yield return new PointRuns(subject, name, at!.Value, runs, source.Name is not null);
            }
        }
    }

    public static string SubjectOf(HistorySource source, Configuration configuration)
    {
        var study = source.Study;
        var isAlone = study.Configurations.Count == 1;
        if (source.Name is { } given)
            return isAlone ? given : $"{given}: {configuration.Name}";

        var goesByScenario = study.IsExperiment ? isAlone : configuration.Runs is [{ Result: not null }];
        return goesByScenario ? study.Name : configuration.Name;
    }

    public HistoryPoint ToPoint(string series, double? equalLoad)
    {
        var readings = Runs.SelectMany(run => ReadingsOf(run, equalLoad)).GroupBy(reading => reading.Figure.Metric);
        return new HistoryPoint(series, At, Name, Runs.Count)
        {
            Readings = [.. readings.Select(own => Pooled([.. own]))],
            Tags = TagsOf(First),
            Simulated = Runs.Any(run => run.Simulated),
            Folder = First.Folder,
            Sample = First,
            Subject = Subject,
            LastRunAt = Runs.Max(DateOf) ?? At,
        };
    }

    /// <summary>A recorded run stands alone. Rows of figures that have one day are repeats.</summary>
    private static DateTimeOffset? DayOf(Replicate run) =>
        run.Result is null && run.Date is { } date ? date - date.TimeOfDay : DateOf(run);

    private static string NameOf(List<Replicate> runs) => Say.List(runs.Select(run => run.Name), most: 3);

    private static IReadOnlyDictionary<string, string> TagsOf(Replicate run)
    {
        if (run.Result is not { } result)
            return run.Tags;

        var settings = result.Run.Setup.Settings;
        var tags = settings.Where(setting => setting.Key.StartsWith(TagPrefix, StringComparison.Ordinal));
        return tags.ToDictionary(tag => tag.Key[TagPrefix.Length..], tag => tag.Value);
    }

    private static IEnumerable<Reading> ReadingsOf(Replicate run, double? equalLoad)
    {
        if (run.Result is not { } result)
            return run.Given.Where(reading => reading.Figure.Branch?.Contains('\t') != true);

        var followed = RunFigures
            .Of(run, equalLoad)
            .Where(reading => IsFollowed(reading.Figure, run.Test))
            .Select(WithoutWindow);

        // A dwell has no equal load, but logs its sessions on at about half of its own.
        return run.Test == TestKind.Dwell && result.Logons?.TotalMs is { } logons
            ? followed.Append(new Reading(new Figure("logon", "Logon", "ms", Direction.Lower), logons.Mean))
            : followed;
    }

    /// <summary>A steady test or a storm has the same load each time, and no capacity.</summary>
    private static bool IsFollowed(Figure figure, TestKind test)
    {
        var looksForCapacity = test is TestKind.Ramp or TestKind.Dwell;
        if (figure.Window is null)
            return figure.Metric == Figure.BaselineMetric
                || (figure.Metric == Figure.CapacityMetric && looksForCapacity);
        var name = Gating.FailOn.WithoutWindow(figure.Metric);
        var isWanted = name == "logon" || name.StartsWith("timer.", StringComparison.Ordinal);
        return isWanted && figure.Window == (looksForCapacity ? Window.EqualLoad : Window.WholeRun);
    }

    private static Reading WithoutWindow(Reading reading) =>
        reading with
        {
            Figure = reading.Figure with { Metric = Gating.FailOn.WithoutWindow(reading.Figure.Metric), Window = null },
        };

    private static Reading Pooled(List<Reading> repeats)
    {
        if (repeats.Count == 1)
            return repeats[0];

        var lowest = repeats.OrderBy(reading => reading.Value).ThenBy(reading => reading.LowerBound).First();
        if (lowest.LowerBound)
            return lowest;

        var values = repeats.Where(reading => !reading.LowerBound).Select(reading => reading.Value).ToList();
        return lowest with { Value = values.Min() > 0 ? new LogSample(values).GeometricMean!.Value : values.Average() };
    }
}

/// <summary>What one path of a history holds.</summary>
/// <param name="Label">The name of its file or folder.</param>
/// <param name="Name">The series that the user put it into, if any.</param>
public sealed record HistorySource(Study Study, string Label, string? Name = null);
