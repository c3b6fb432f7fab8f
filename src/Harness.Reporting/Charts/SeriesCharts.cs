using Harness.Analysis.Imports;

namespace Harness.Reporting.Charts;

/// <summary>One imported counter against the time of day: raw, smoothed, and hour by hour.</summary>
/// <param name="sides">For each configuration, the series of all its machines.</param>
internal sealed class SeriesCharts(
    string title,
    string unit,
    IReadOnlyList<(string Name, List<Series> Series)> sides,
    TimeZoneInfo zone
)
{
    private const int MostPoints = 1200;
    private const double HourMs = 3_600_000;

    private static readonly double[] TickSeconds =
    [
        1,
        2,
        5,
        15,
        30,
        60,
        120,
        300,
        600,
        900,
        1800,
        3600,
        7200,
        10_800,
        21_600,
        43_200,
        86_400,
        172_800,
        604_800,
        2_419_200,
        31_449_600,
    ];

    public IEnumerable<Chart> Draw()
    {
        var local = sides
            .Select(side =>
                side.Series.SelectMany(
                        (series, machine) =>
                            series
                                .Points.Where(point => !double.IsNaN(point.AtMs))
                                .Select(point => (Machine: machine, Point: Local(point)))
                    )
                    .ToList()
            )
            .ToList();
        var times = local.SelectMany(points => points).Select(each => each.Point.AtMs).DefaultIfEmpty().ToList();
        var from = times.Min();
        var to = times.Max();
        if (to == from)
            yield break;

        var smoothMs = Math.Max(1000, TickSeconds.LastOrDefault(seconds => 1000 * seconds <= (to - from) / 25) * 1000);
        var curves = new Chart(title, $"Time ({zone.Id})", unit)
        {
            Height = 270,
            Caption =
                $"Thin: as recorded, averaged over the machines. Bold: the moving average over {Analysis.Say.Time(smoothMs)}.",
        };
        foreach (var (points, i) in local.Select((points, i) => (points, i)).Where(each => each.points.Count > 0))
        {
            var raw = points
                .Select(each => each.Point)
                .GroupBy(
                    point => Math.Round(MostPoints * (point.AtMs - from) / (to - from)),
                    (_, band) => band.Aggregate((sum, point) => sum.Plus(point))
                )
                .OrderBy(point => point.AtMs)
                .ToList();
            var thin = curves.Line("", raw.Select(point => (point.AtMs, point.Mean)), i);
            (thin.LineWidth, thin.LinePattern, thin.Color) = (
                0.8f,
                ScottPlot.LinePattern.Solid,
                Chart.ColorOf(i).WithAlpha(0.4)
            );
            curves.Line(
                NameOf(i),
                raw.Select(point =>
                    (
                        point.AtMs,
                        raw.Where(near => Math.Abs(near.AtMs - point.AtMs) <= smoothMs / 2).Average(near => near.Mean)
                    )
                ),
                i
            );
        }
        yield return Finish(curves, from, to);
        if (to - from < HourMs)
            yield break;

        var sums = new Chart($"{title}: hourly sums", "", "Sum of samples, per machine", wide: false);
        var maxima = new Chart($"{title}: hourly maxima", "", unit, wide: false);
        foreach (var (points, i) in local.Select((points, i) => (points, i)).Where(each => each.points.Count > 0))
        {
            var hours = points
                .GroupBy(each => HourMs * Math.Floor(each.Point.AtMs / HourMs))
                .OrderBy(hour => hour.Key)
                .ToList();
            sums.Line(
                NameOf(i),
                hours.Select(hour =>
                    (
                        hour.Key,
                        hour.Sum(each => each.Point.Mean * each.Point.Count)
                            / hour.DistinctBy(each => each.Machine).Count()
                    )
                ),
                i
            );
            maxima.Line(NameOf(i), hours.Select(hour => (hour.Key, hour.Max(each => each.Point.Max))), i);
        }
        yield return Finish(sums, HourMs * Math.Floor(from / HourMs), HourMs * Math.Floor(to / HourMs));
        yield return Finish(maxima, HourMs * Math.Floor(from / HourMs), HourMs * Math.Floor(to / HourMs));
    }

    private static Chart Finish(Chart chart, double from, double to)
    {
        const int PixelsPerTick = 105;
        chart.FromZero();
        chart.FitTo = width =>
        {
            var most = width / PixelsPerTick;
            var seconds = (to - from) / 1000;
            var stepMs = 1000 * TickSeconds.FirstOrDefault(each => seconds / each <= most, seconds / most);
            var ticks = Enumerable
                .Range(0, most + 1)
                .Select(i => stepMs * (Math.Ceiling(from / stepMs) + i))
                .Where(ms => ms <= to)
                .ToArray();
            var format = TickFormat(stepMs, to - from);
            var labels = Array.ConvertAll(ticks, ms => DateTime.UnixEpoch.AddMilliseconds(ms).ToString(format));
            chart.Plot.Axes.Bottom.SetTicks(ticks, labels);
            chart.Plot.Axes.SetLimitsX(from, to + (0.3 * (to - from) / most));
        };
        return chart;
    }

    private static string TickFormat(double stepMs, double spanMs) =>
        stepMs switch
        {
            >= 24 * HourMs => "d MMM",
            _ when spanMs > 24 * HourMs => "d MMM HH:mm",
            >= 60_000 => "HH:mm",
            _ => "HH:mm:ss",
        };

    private string NameOf(int side) => sides[side].Name is "" ? title : sides[side].Name;

    private SeriesPoint Local(SeriesPoint point) =>
        point with
        {
            AtMs =
                point.AtMs + zone.GetUtcOffset(DateTimeOffset.UnixEpoch.AddMilliseconds(point.AtMs)).TotalMilliseconds,
        };
}
