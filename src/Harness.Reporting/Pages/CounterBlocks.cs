using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Imports;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>Imported counters: a table of them, and charts of those that matter most.</summary>
internal static class CounterBlocks
{
    private const int MostRows = 40;
    private const int MostCharted = 6;

    private const int SidesPerTable = 2;

    private static readonly string[] MainMetrics =
    [
        Metrics.Cpu,
        Metrics.CpuUtility,
        Metrics.CpuUsage,
        Metrics.CpuReady,
        Metrics.Sessions,
        Metrics.InputDelay,
        Metrics.Memory,
        Metrics.DiskReads,
        Metrics.DiskWrites,
    ];

    public static IEnumerable<Block> Of(IReadOnlyList<(string Name, ImportSet Set)> sides, TimeZoneInfo zone)
    {
        var counters = CountersOf(sides);
        if (counters.Count == 0)
            yield break;

        foreach (var shownSides in Enumerable.Range(0, sides.Count).Chunk(SidesPerTable))
            yield return TableOf(counters, shownSides);

        var cut = counters.Count > MostRows ? $", as are {counters.Count - MostRows:#,0} more" : "";
        yield return new Paragraph(
            $"Means are over all machines in the files, and counters that were always zero are left out{cut}. "
                + "Hourly sums and maxima are drawn for more than an hour of data; "
                + "sums compare only at equal sampling intervals."
        );
        foreach (var table in sides.SelectMany(side => MachineTables.Of(side.Name, side.Set)))
            yield return table;

        var charts = counters
            .Take(MostCharted)
            .SelectMany(counter => new SeriesCharts(counter.Label, counter.Figure.Unit, counter.Sides, zone).Draw());
        yield return new ChartBlock([.. charts]);
    }

    /// <returns>The counters that were not always zero, the most important first.</returns>
    private static List<ImportedCounter> CountersOf(IReadOnlyList<(string Name, ImportSet Set)> sides)
    {
        static CounterKey KeyOf(Series series) => new(series.Role, series.Metric, series.Instance, series.Picked);

        var seriesOfSides = sides.Select(side => (side.Name, ByKey: side.Set.Series.ToLookup(KeyOf))).ToList();
        var keys = sides.SelectMany(side => side.Set.Series).Select(KeyOf).Distinct();

        var counters = new List<ImportedCounter>();
        foreach (var key in keys.OrderBy(RankByKind).ThenBy(RankByMetric))
        {
            var own = seriesOfSides.ConvertAll(side => (side.Name, Series: side.ByKey[key].ToList()));
            var isAlwaysZero = own.SelectMany(side => side.Series).All(series => series.Whole().Max == 0);
            if (!isAlwaysZero)
                counters.Add(new ImportedCounter(Counter.FigureOf(key.Role, key.Metric), key.Instance, own));
        }
        return counters;
    }

    /// <summary>Those that the user picked come first, then those of whole machines, then single instances.</summary>
    private static int RankByKind(CounterKey key)
    {
        if (key.Picked)
            return 0;
        return key.Instance is null ? 1 : 2;
    }

    private static int RankByMetric(CounterKey key)
    {
        var place = Array.IndexOf(MainMetrics, key.Metric);
        return place >= 0 ? place : MainMetrics.Length;
    }

    private static Table TableOf(List<ImportedCounter> counters, int[] shownSides)
    {
        string[] HeadOf(int side)
        {
            var name = counters[0].Sides[side].Name;
            return [name is "" ? "Mean" : $"{name}: mean", "Highest"];
        }

        string[] Row(ImportedCounter counter) =>
            [
                counter.Label,
                counter.Figure.Unit,
                .. shownSides.SelectMany(side => MeanAndHighest(counter.Sides[side].Series)),
            ];

        string[] head = ["Counter", "Unit", .. shownSides.SelectMany(HeadOf)];
        var rows = counters.Take(MostRows).Select(Row);
        return new Table(head, [.. rows], TextColumns: 2, Caption: "All machines together");
    }

    private static string[] MeanAndHighest(List<Series> machines)
    {
        var wholes = machines.ConvertAll(series => series.Whole());
        var mean = wholes.Average(whole => (double?)whole.Mean);
        var highest = wholes.Max(whole => (double?)whole.Max);
        return [Say.Number(mean), Say.Number(highest)];
    }

    private sealed record CounterKey(MachineRole Role, string Metric, string? Instance, bool Picked);

    /// <param name="Sides">For each configuration, the series of all its machines.</param>
    private sealed record ImportedCounter(
        Figure Figure,
        string? Instance,
        List<(string Name, List<Series> Series)> Sides
    )
    {
        public string Label => Instance is null ? Figure.Label : $"{Figure.Label} ({Instance})";
    }
}
