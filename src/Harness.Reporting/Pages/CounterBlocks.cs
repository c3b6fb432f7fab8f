using Harness.Analysis;
using Harness.Analysis.Imports;
using Harness.Analysis.Results;
using Harness.Protocol.Messages;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>Imported counters: a table of them, and charts of those that matter most.</summary>
internal static class CounterBlocks
{
    private const int MostRows = 40;
    private const int MostCharted = 6;

    private static readonly string[] First =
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
        var counters = sides
            .SelectMany((side, i) => side.Set.Series.Select(series => (Side: i, Series: series)))
            .GroupBy(each => (each.Series.Role, each.Series.Metric, each.Series.Instance, each.Series.Picked))
            .OrderBy(counter =>
                counter.Key.Picked ? 0
                : counter.Key.Instance is null ? 1
                : 2
            )
            .ThenBy(counter => Array.IndexOf(First, counter.Key.Metric) is >= 0 and var place ? place : First.Length)
            .Select(counter =>
                (
                    Figure: Counter.FigureOf(counter.Key.Role, counter.Key.Metric),
                    counter.Key.Instance,
                    Sides: sides
                        .Select(
                            (side, i) =>
                                (
                                    side.Name,
                                    Series: counter.Where(each => each.Side == i).Select(each => each.Series).ToList()
                                )
                        )
                        .ToList()
                )
            )
            .Where(counter => counter.Sides.Exists(side => side.Series.Exists(series => series.Whole().Max != 0)))
            .ToList();
        if (counters.Count == 0)
            yield break;

        static string Label(Analysis.Comparisons.Figure figure, string? instance) =>
            instance is null ? figure.Label : $"{figure.Label} ({instance})";
        foreach (var columns in Enumerable.Range(0, sides.Count).Chunk(2))
        {
            yield return new Table(
                [
                    "Counter",
                    "Unit",
                    .. columns.SelectMany(i =>
                        new[] { sides[i].Name is "" ? "Mean" : $"{sides[i].Name}: mean", "Highest" }
                    ),
                ],
                [
                    .. counters
                        .Take(MostRows)
                        .Select(counter =>
                            (string[])
                                [
                                    Label(counter.Figure, counter.Instance),
                                    counter.Figure.Unit,
                                    .. columns
                                        .Select(i => counter.Sides[i].Series.ConvertAll(series => series.Whole()))
                                        .SelectMany(wholes =>
                                            new[]
                                            {
                                                Say.Number(wholes.Average(whole => (double?)whole.Mean)),
                                                Say.Number(wholes.Max(whole => (double?)whole.Max)),
                                            }
                                        ),
                                ]
                        ),
                ],
                TextColumns: 2,
                Caption: "All machines together"
            );
        }
        yield return new Paragraph(
            $"Means are over all machines in the files, and counters that were always zero are left out{(counters.Count > MostRows ? $", as are {counters.Count - MostRows:#,0} more" : "")}. "
                + "Hourly sums and maxima are drawn for more than an hour of data; sums compare only at equal sampling intervals."
        );
        foreach (var table in sides.SelectMany(side => MachineTables.Of(side.Name, side.Set)))
            yield return table;
        yield return new Figures([
            .. counters
                .Take(MostCharted)
                .SelectMany(counter =>
                    new SeriesCharts(
                        Label(counter.Figure, counter.Instance),
                        counter.Figure.Unit,
                        counter.Sides,
                        zone
                    ).Draw()
                ),
        ]);
    }
}
