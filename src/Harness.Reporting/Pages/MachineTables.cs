using System.Diagnostics;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Imports;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Reporting.Pages;

/// <summary>The main counters of each machine, with the worst machine first.</summary>
internal static class MachineTables
{
    private const int MostColumns = 5;
    private const int MostUnfolded = 12;

    /// <summary>The first that a kind of machine has is the one that it is sorted by.</summary>
    private static readonly string[] MainMetrics =
    [
        Metrics.CpuReady,
        Metrics.CpuGroupReady,
        Metrics.Cpu,
        Metrics.CpuUtility,
        Metrics.CpuUsage,
        Metrics.CpuCoStop,
        Metrics.CpuGroupCoStop,
        Metrics.Memory,
        Metrics.MemoryBallooned,
        Metrics.InputDelay,
        Metrics.DiskLatency,
    ];

    /// <summary>A run's session hosts have a table of their own, with their responses.</summary>
    public static IEnumerable<Block> Of(RunResult result)
    {
        var readings =
            from sample in result.Run.Samples
            where sample.Role is MachineRole.PhysicalHost or MachineRole.VirtualMachine
            where sample.AtMs < result.MeasuredUntilMs
            group sample.Value by (sample.Machine, sample.Role, sample.Metric) into own
            select new MachineReading(own.Key.Machine, own.Key.Role, own.Key.Metric, own.Average(), own.Max());
        return Of(readings, whose: "");
    }

    public static IEnumerable<Block> Of(string configuration, ImportSet set) =>
        Of(ReadingsOf(set), configuration == "" ? "" : $" of {configuration}");

    /// <summary>The first row of each table, as far as it is sorted by one of the main counters.</summary>
    public static IEnumerable<Tile> Worst(ImportSet set) =>
        from role in ReadingsOf(set).GroupBy(reading => reading.Role).OrderBy(role => role.Key)
        from metric in MetricsOf(role).Take(1).Intersect(MainMetrics)
        let worst = role.Where(reading => reading.Metric == metric).MaxBy(reading => reading.Mean)!
        let figure = Counter.FigureOf(role.Key, metric)
        select new Tile(figure.Label, figure.Spell(worst.Mean), $"the highest mean, on {worst.Machine}");

    private static IEnumerable<MachineReading> ReadingsOf(ImportSet set) =>
        from series in set.Series
        where series.Instance is null
        let whole = series.Whole()
        select new MachineReading(series.Entity, series.Role, series.Metric, whole.Mean, whole.Max);

    private static IEnumerable<Block> Of(IEnumerable<MachineReading> readings, string whose)
    {
        foreach (var role in readings.GroupBy(reading => reading.Role).OrderBy(role => role.Key))
        {
            var metrics = MetricsOf(role);
            if (metrics.Count == 0)
                continue;
            var first = Counter.Named(metrics[0]);
            var sign = first.Better == Direction.Higher ? -1 : 1;
            var machines = role.GroupBy(reading => reading.Machine)
                .OrderByDescending(own => sign * own.FirstOrDefault(reading => reading.Metric == metrics[0])?.Mean)
                .ThenBy(own => own.Key, StringComparer.Ordinal);
            var rows = machines.Select(own => Row(own, metrics)).ToList();

            var (one, many) = NamesOf(role.Key);
            string[] head = [one, .. metrics.Select(HeadingOf)];
            var caption = $"{many}{whose}, the worst first by {first.Label}: the mean, and the highest in brackets";
            yield return new Table(head, [.. rows.Take(MostUnfolded)], Caption: caption);
            if (rows.Count > MostUnfolded)
            {
                var others = rows[MostUnfolded..];
                yield return new Table(head, others, Caption: $"The other {others.Count:#,0}") { IsFolded = true };
            }
        }
    }

    private static string HeadingOf(string metric)
    {
        var counter = Counter.Named(metric);
        return counter.Unit == "" ? counter.Label : $"{counter.Label} ({counter.Unit})";
    }

    private static List<string> MetricsOf(IEnumerable<MachineReading> readings)
    {
        var measured = readings
            .Where(reading => reading.Max != 0)
            .Select(reading => reading.Metric)
            .Distinct()
            .ToList();
        return [.. MainMetrics.Intersect(measured).Union(measured).Take(MostColumns)];
    }

    private static string[] Row(IGrouping<string, MachineReading> machine, List<string> metrics)
    {
        string Cell(string metric) =>
            machine.FirstOrDefault(reading => reading.Metric == metric) is { } reading
                ? $"{Say.Number(reading.Mean)} ({Say.Number(reading.Max)})"
                : Say.Missing;
        return [machine.Key, .. metrics.Select(Cell)];
    }

    private static (string One, string Many) NamesOf(MachineRole role) =>
        role switch
        {
            MachineRole.SessionHost => ("Session host", "Session hosts"),
            MachineRole.Launcher => ("Launcher", "Launchers"),
            MachineRole.PhysicalHost => ("Physical host", "Physical hosts"),
            MachineRole.VirtualMachine => ("VM", "VMs"),
            MachineRole.Folder => ("Folder", "Folders"),
            _ => throw new UnreachableException($"A {role} has no name."),
        };

    private sealed record MachineReading(string Machine, MachineRole Role, string Metric, double Mean, double Max);
}
