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

/// <summary>Production has no runs to repeat. Its machines or its days stand in for them, since samples in a row would prove anything.</summary>
/// <param name="picked">The figure of a column that the user asked for.</param>
public sealed class ImportReplicates(TimeZoneInfo zone, Func<string, Figure> picked)
{
    /// <param name="kind">Without one: machines, unless only the days are enough for a verdict.</param>
    public IReadOnlyList<Configuration> Fill(IReadOnlyList<Configuration> configurations, ReplicateKind? kind)
    {
        List<Configuration> By(ReplicateKind choice) =>
            [.. configurations.Select(each => each.Imports is { } set ? Fill(each, set, choice) : each)];
        static bool AreEnough(List<Configuration> all) =>
            all.TrueForAll(each =>
                each.Imports is null
                || each.Valid.SelectMany(run => run.Given)
                    .GroupBy(reading => reading.Figure.Metric)
                    .Any(figure => figure.Count() >= LogSample.LeastRuns)
            );
        var first = By(kind ?? ReplicateKind.Machines);
        return kind is null && !AreEnough(first) && By(ReplicateKind.Days) is var days && AreEnough(days)
            ? days
            : first;
    }

    private Configuration Fill(Configuration configuration, ImportSet set, ReplicateKind kind)
    {
        var series = set
            .Series.Where(each =>
                each.Picked || (each.Instance is null && Counter.Named(each.Metric).Better is not null)
            )
            .ToList();
        var idle = set
            .Series.Where(each => each.Metric == Metrics.Sessions && each.Whole().Max == 0)
            .Select(each => Names.BareMachine(each.Entity))
            .ToHashSet();
        var observed = (
            kind == ReplicateKind.Days
                ? Days(series.FindAll(each => !idle.Contains(Names.BareMachine(each.Entity))), set)
                : Machines(series, set)
                    .Select(run => idle.Contains(run.Name) ? run with { LeftOut = "it had no users" } : run)
        )
            .Where(run => run.Given.Count > 0)
            .ToList();
        var traces = set
            .Traces.Select(TraceOf)
            .Concat(TestReplicates.Of(set.Imports).Select(each => each.Run))
            .ToList();
        return configuration with
        {
            Unit =
                observed.Count == 0 && traces.Count > 0
                    ? set.Traces.Count > 0
                        ? "trace"
                        : "test"
                    : (kind == ReplicateKind.Days ? "day" : "machine") + (set.Traces.Count > 0 ? " or trace" : ""),
            Runs =
            [
                .. observed
                    .Concat(traces)
                    .Select(run => run with { Simulated = set.Imports.Any(import => import.Simulated) }),
            ],
        };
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
        DateTime Day(DateTimeOffset time) => TimeZoneInfo.ConvertTime(time, zone).Date;
        var series = all.SelectMany(each =>
                each.Points.Where(point => !double.IsNaN(point.AtMs))
                    .GroupBy(
                        point => Day(DateTimeOffset.UnixEpoch.AddMilliseconds(point.AtMs)),
                        (day, points) => (Day: day, Part: each with { Points = [.. points] })
                    )
            )
            .ToLookup(each => each.Day, each => each.Part);
        var byDay = set.Logons.Where(logon => logon.Started is not null).ToLookup(logon => Day(logon.Started!.Value));
        double Covered(DateTime day) =>
            series[day].Select(each => each.Points[^1].AtMs - each.Points[0].AtMs).DefaultIfEmpty().Max();
        var longest = series.Select(day => Covered(day.Key)).DefaultIfEmpty().Max();
        return series
            .Select(day => day.Key)
            .Union(byDay.Select(day => day.Key))
            .Order()
            .Select(day =>
                Of($"{day:yyyy-MM-dd}", series[day], byDay[day], set) with
                {
                    Date = new DateTimeOffset(day.Ticks, zone.GetUtcOffset(day)),
                    LeftOut =
                        Covered(day) < longest / 2 ? "it was recorded for under half as long as the fullest day" : null,
                }
            );
    }

    private Replicate Of(string name, IEnumerable<Series> series, IEnumerable<Logon> logons, ImportSet set) =>
        new(name)
        {
            Tool = ToolOf(set),
            StandsBesideOtherTools = set.Imports.All(import => import.Format != Import.CitrixMonitor),
            Given =
            [
                .. set.WholeLogonMs(logons) is { } whole
                    ? [new Reading(new Figure("logon", "Logon", "ms", Direction.Lower), whole.Mean)]
                    : Array.Empty<Reading>(),
                .. LogonReadings.Of(logons),
                .. from each in series
                let figure = each.Picked ? picked(each.Source) : Counter.FigureOf(each.Role, each.Metric)
                group (Figure: figure, each.Whole().Mean) by figure.Metric into alike
                select new Reading(alike.First().Figure with { MayBeZero = true }, alike.Average(each => each.Mean)),
            ],
        };
}
