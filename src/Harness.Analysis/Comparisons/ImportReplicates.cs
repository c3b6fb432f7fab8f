using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Statistics;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons;

public enum ReplicateKind
{
    Machines,
    Days,
}

/// <summary>
/// Production has no runs to repeat.
/// Its machines or its days stand in for them, since samples in a row would prove anything.
/// </summary>
/// <param name="picked">The figure of a column that the user asked for.</param>
public sealed class ImportReplicates(TimeZoneInfo zone, Func<string, Figure> picked)
{
    /// <param name="kind">Without one: machines, unless only the days are enough for a verdict.</param>
    public IReadOnlyList<Configuration> Fill(IReadOnlyList<Configuration> configurations, ReplicateKind? kind)
    {
        if (kind is { } chosen)
            return FillAll(configurations, chosen);

        var byMachines = FillAll(configurations, ReplicateKind.Machines);
        if (byMachines.TrueForAll(HasEnoughRuns))
            return byMachines;

        var byDays = FillAll(configurations, ReplicateKind.Days);
        return byDays.TrueForAll(HasEnoughRuns) ? byDays : byMachines;
    }

    private List<Configuration> FillAll(IReadOnlyList<Configuration> configurations, ReplicateKind kind) =>
        [.. configurations.Select(each => each.Imports is { } set ? Fill(each, set, kind) : each)];

    private static bool HasEnoughRuns(Configuration configuration)
    {
        if (configuration.Imports is null)
            return true;

        var figures = configuration.Valid.SelectMany(run => run.Given).GroupBy(reading => reading.Figure.Metric);
        return figures.Any(figure => figure.Count() >= LogSample.LeastRuns);
    }

    private Configuration Fill(Configuration configuration, ImportSet set, ReplicateKind kind)
    {
        var observed = MachinesOrDays(set, kind).Where(run => run.Given.Count > 0).ToList();
        var tests = TestReplicates.Of(set.Imports).Select(each => each.Run);
        var tracesAndTests = set.Traces.Select(TraceOf).Concat(tests).ToList();

        var hasOnlyTracesAndTests = observed.Count == 0 && tracesAndTests.Count > 0;
        var isSimulated = set.Imports.Any(import => import.Simulated);
        return configuration with
        {
            Unit = UnitOf(kind, hasOnlyTracesAndTests, hasTraces: set.Traces.Count > 0),
            Runs = [.. observed.Concat(tracesAndTests).Select(run => run with { Simulated = isSimulated })],
        };
    }

    private IEnumerable<Replicate> MachinesOrDays(ImportSet set, ReplicateKind kind)
    {
        var series = set.Series.Where(IsCompared).ToList();
        var idleMachines = set
            .Series.Where(each => each.Metric == Metrics.Sessions && each.Whole().Max == 0)
            .Select(each => Names.BareMachine(each.Entity))
            .ToHashSet();

        if (kind == ReplicateKind.Days)
            return Days(series.FindAll(each => !idleMachines.Contains(Names.BareMachine(each.Entity))), set);

        return Machines(series, set)
            .Select(run => idleMachines.Contains(run.Name) ? run with { LeftOut = "it had no users" } : run);
    }

    private static bool IsCompared(Series series) =>
        series.Picked || (series.Instance is null && Counter.Named(series.Metric).Better is not null);

    private static string UnitOf(ReplicateKind kind, bool hasOnlyTracesAndTests, bool hasTraces)
    {
        if (hasOnlyTracesAndTests)
            return hasTraces ? "trace" : "test";

        var unit = kind == ReplicateKind.Days ? "day" : "machine";
        return hasTraces ? $"{unit} or trace" : unit;
    }

    private static Replicate TraceOf(Import import) =>
        new(import.Name)
        {
            Given = [.. LogonReadings.Of(import.Trace)],
            Tool = ToolNames.Of(import.Format),
            Date = import.From,
            StandsBesideOtherTools = true,
        };

    /// <summary>It is the same for every day and machine of a set, so that they stay one series.</summary>
    private static string ToolOf(ImportSet set)
    {
        var observers = set.Imports.Where(import => import is { Tests: [], Trace: null });
        var tools = observers.Select(import => ToolNames.Of(import.Format)).Distinct();
        return string.Join(" + ", tools.Order(StringComparer.OrdinalIgnoreCase));
    }

    private IEnumerable<Replicate> Machines(List<Series> all, ImportSet set)
    {
        // Folders hold one another, and the same machines.
        var series = all.Where(each => each.Role != MachineRole.Folder)
            .ToLookup(each => Names.BareMachine(each.Entity));
        var byHost = set.Logons.ToLookup(logon => Names.BareMachine(logon.Host ?? "unnamed"));
        return series
            .Select(machine => machine.Key)
            .Union(byHost.Select(machine => machine.Key))
            .Order()
            .Select(name => Of(name, series[name], byHost[name], set));
    }

    private IEnumerable<Replicate> Days(List<Series> all, ImportSet set)
    {
        var series = all.SelectMany(SplitByDay).ToLookup(each => each.Day, each => each.Part);
        var logons = set
            .Logons.Where(logon => logon.Started is not null)
            .ToLookup(logon => DayOf(logon.Started!.Value));
        var longestMs = series.Select(CoveredMs).DefaultIfEmpty().Max();

        var days = series.Select(day => day.Key).Union(logons.Select(day => day.Key)).Order();
        foreach (var day in days)
        {
            var isPartial = CoveredMs(series[day]) < longestMs / 2;
            var run = Of($"{day:yyyy-MM-dd}", series[day], logons[day], set);
            yield return run with
            {
                Date = new DateTimeOffset(day.Ticks, zone.GetUtcOffset(day)),
                LeftOut = isPartial ? "it was recorded for under half as long as the fullest day" : null,
            };
        }
    }

    private IEnumerable<(DateTime Day, Series Part)> SplitByDay(Series series) =>
        series
            .Points.Where(point => !double.IsNaN(point.AtMs))
            .GroupBy(point => DayOf(DateTimeOffset.UnixEpoch.AddMilliseconds(point.AtMs)))
            .Select(points => (points.Key, series with { Points = [.. points] }));

    private DateTime DayOf(DateTimeOffset time) => TimeZoneInfo.ConvertTime(time, zone).Date;

    private static double CoveredMs(IEnumerable<Series> ofOneDay) =>
        ofOneDay.Select(series => series.Points[^1].AtMs - series.Points[0].AtMs).DefaultIfEmpty().Max();

    private Replicate Of(string name, IEnumerable<Series> series, IEnumerable<Logon> logons, ImportSet set)
    {
        var readings = new List<Reading>();
        if (set.WholeLogonMs(logons) is { } whole)
            readings.Add(new Reading(new Figure("logon", "Logon", "ms", Direction.Lower), whole.Mean));
        readings.AddRange(LogonReadings.Of(logons));
        readings.AddRange(CounterReadings(series));

        return new Replicate(name)
        {
            Tool = ToolOf(set),
            StandsBesideOtherTools = set.Imports.All(import => import.Format != Import.CitrixMonitor),
            Given = readings,
        };
    }

    private IEnumerable<Reading> CounterReadings(IEnumerable<Series> all) =>
        from series in all
        let figure = series.Picked ? picked(series.Source) : Counter.FigureOf(series.Role, series.Metric)
        group (Figure: figure, series.Whole().Mean) by figure.Metric into alike
        select new Reading(alike.First().Figure with { MayBeZero = true }, alike.Average(each => each.Mean));
}
