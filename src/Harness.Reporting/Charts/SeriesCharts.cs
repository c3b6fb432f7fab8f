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

    /// <summary>The moving average is over at most this part of the whole period.</summary>
    private const int SmoothingParts = 25;

    /// <summary>Round lengths of time, from a second to 52 weeks.</summary>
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
        var points = sides.Select(side => PointsOf(side.Series)).ToList();
        var times = points.SelectMany(own => own).Select(each => each.Point.AtMs).DefaultIfEmpty().ToList();
        var from = times.Min();
        var to = times.Max();
        if (to == from)
            yield break;

        yield return Finish(Curves(points, from, to), from, to);
        if (to - from < HourMs)
            yield break;

        var sums = new Chart($"{title}: hourly sums", "", "Sum of samples, per machine", wide: false);
        var maxima = new Chart($"{title}: hourly maxima", "", unit, wide: false);
        for (var side = 0; side < points.Count; side++)
        {
            if (points[side].Count == 0)
                continue;
            var hours = points[side].GroupBy(each => StartOfHour(each.Point.AtMs)).OrderBy(hour => hour.Key).ToList();
            sums.Line(NameOf(side), hours.Select(hour => (hour.Key, SumPerMachine(hour))), side);
            maxima.Line(NameOf(side), hours.Select(hour => (hour.Key, hour.Max(each => each.Point.Max))), side);
        }
        yield return Finish(sums, StartOfHour(from), StartOfHour(to));
        yield return Finish(maxima, StartOfHour(from), StartOfHour(to));
    }

    /// <summary>The points that have a time, with that time in the local zone.</summary>
    private List<MachinePoint> PointsOf(List<Series> machines)
    {
        var points = new List<MachinePoint>();
        for (var machine = 0; machine < machines.Count; machine++)
        {
            foreach (var point in machines[machine].Points.Where(point => !double.IsNaN(point.AtMs)))
                points.Add(new MachinePoint(machine, Local(point)));
        }
        return points;
    }

    private Chart Curves(List<List<MachinePoint>> points, double from, double to)
    {
        var smoothSeconds = TickSeconds.LastOrDefault(seconds => 1000 * seconds <= (to - from) / SmoothingParts);
        var smoothMs = 1000 * Math.Max(1, smoothSeconds);
        var window = Analysis.Say.Time(smoothMs);
        var chart = new Chart(title, $"Time ({zone.Id})", unit)
        {
            Height = 270,
            Caption = $"Thin: as recorded, averaged over the machines. Bold: the moving average over {window}.",
        };

        for (var side = 0; side < points.Count; side++)
        {
            if (points[side].Count == 0)
                continue;

            var raw = Merged(points[side], from, to);
            var thin = chart.Line("", raw.Select(point => (point.AtMs, point.Mean)), side);
            thin.LineWidth = 0.8f;
            thin.LinePattern = ScottPlot.LinePattern.Solid;
            thin.Color = Chart.ColorOf(side).WithAlpha(0.4);

            var smooth = raw.Select(point => (point.AtMs, MovingAverage(raw, point.AtMs, smoothMs)));
            chart.Line(NameOf(side), smooth, side);
        }
        return chart;
    }

    /// <summary>Merges the points of all machines into about <see cref="MostPoints"/>, in order of time.</summary>
    private static List<SeriesPoint> Merged(List<MachinePoint> points, double from, double to)
    {
        var bands = points
            .Select(each => each.Point)
            .GroupBy(point => Math.Round(MostPoints * (point.AtMs - from) / (to - from)));
        var merged = bands.Select(band => band.Aggregate((sum, point) => sum.Plus(point)));
        return [.. merged.OrderBy(point => point.AtMs)];
    }

    private static double MovingAverage(List<SeriesPoint> points, double atMs, double windowMs) =>
        points.Where(near => Math.Abs(near.AtMs - atMs) <= windowMs / 2).Average(near => near.Mean);

    private static double StartOfHour(double ms) => HourMs * Math.Floor(ms / HourMs);

    private static double SumPerMachine(IGrouping<double, MachinePoint> hour)
    {
        var sum = hour.Sum(each => each.Point.Mean * each.Point.Count);
        var machines = hour.DistinctBy(each => each.Machine).Count();
        return sum / machines;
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

    private SeriesPoint Local(SeriesPoint point)
    {
        var offset = zone.GetUtcOffset(DateTimeOffset.UnixEpoch.AddMilliseconds(point.AtMs));
        return point with { AtMs = point.AtMs + offset.TotalMilliseconds };
    }

    private readonly record struct MachinePoint(int Machine, SeriesPoint Point);
}
