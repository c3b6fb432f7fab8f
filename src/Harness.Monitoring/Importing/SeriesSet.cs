using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.Importing;

/// <summary>
/// Collects series in bounded memory. When they grow too long, neighbours are joined; counts, means and maxima stay
/// exact.
/// </summary>
internal sealed class SeriesSet(int mostPoints = 1_000_000)
{
    public const int MostSeries = 100_000;

    private static readonly string[] Percentages =
    [
        Metrics.Cpu,
        Metrics.CpuUser,
        Metrics.CpuPrivileged,
        Metrics.CpuCores,
        Metrics.CpuUsage,
        Metrics.CpuUtility,
        Metrics.CpuReady,
        Metrics.Memory,
        Metrics.MemoryCommitted,
    ];

    private readonly Dictionary<Series, List<SeriesPoint>> _all = [];
    private int _points;

    /// <summary>How many rows are joined into one point.</summary>
    private int _stride = 1;

    /// <summary>The list to which the values of a series are added.</summary>
    public List<SeriesPoint> Track(Series series)
    {
        if (_all.TryGetValue(series, out var known))
            return known;
        if (_all.Count >= MostSeries)
        {
            throw new Protocol.BadInputException(
                $"The export has more than the limit of {MostSeries:#,0} series. "
                    + "Pick fewer with --counter, or import fewer machines at a time."
            );
        }

        var points = new List<SeriesPoint>();
        _all[series] = points;
        return points;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public void Add(List<SeriesPoint> points, double atMs, double value)
    {
        var point = new SeriesPoint(atMs, value, value, 1);
        if (_stride > 1 && points.Count > 0 && points[^1].Count < _stride)
        {
            points[^1] = points[^1].Plus(point);
            return;
        }

        points.Add(point);
        _points++;
        if (_points > mostPoints)
            Halve();
    }

    public Import AddTo(Import import)
    {
        var losses = new ReadLosses();
        foreach (var (series, points) in _all.Where(each => !each.Key.Picked && Percentages.Contains(each.Key.Metric)))
        {
            // One such value is a counter that wrapped. Many mean that other columns, where it cannot be seen, are
            // spoiled too.
            var impossible = points.RemoveAll(point => point.Mean is < 0 or > 1000);
            if (impossible > Math.Max(1, points.Count / 10))
            {
                throw new Protocol.BadInputException(
                    $"{import.Name}: '{series.Source}' holds values that are no percentages, "
                        + "as when a spreadsheet has taken decimal points for thousands. "
                        + "Import the file as the tool wrote it."
                );
            }

            losses.Cells(impossible, series.Source);
        }

        // No known counter is ever below zero.
        foreach (var (series, points) in _all.Where(each => !each.Key.Picked))
        {
            var negative = points.RemoveAll(point => point.Mean < 0);
            losses.Cells(negative, series.Source);
        }

        var filled = _all.Where(each => each.Value.Count > 0);
        var withSeries = import with
        {
            Series = [.. filled.Select(each => each.Key with { Points = InOrder(each.Value) })],
            Findings = [.. import.Findings, .. Findings(import)],
        };
        return losses.AddTo(withSeries, import.Name);
    }

    private IEnumerable<Finding> Findings(Import import)
    {
        var names = _all.Where(each => each.Value.Count == 0)
            .Select(each => $"'{each.Key.Source}'")
            .Distinct()
            .ToList();
        if (names.Count > 0)
        {
            var count = Say.Count(names.Count, "counter");
            yield return Finding.Info(
                "columns-empty",
                $"{count} of the {import.Format} export had no value in any row: {NameList.Of(names)}.",
                "They count as missing. A process, session or disk that did not exist at the time has no values."
            );
        }

        if (_stride > 1)
        {
            yield return Finding.Info(
                "thinned",
                $"{import.Name} is so long that each point of its curves is the mean of up to {_stride:#,0} rows.",
                "Counts, means and maxima are exact. For finer curves, import a shorter period."
            );
        }
    }

    private static List<SeriesPoint> InOrder(List<SeriesPoint> points)
    {
        CollectionsMarshal.AsSpan(points).Sort((one, other) => one.AtMs.CompareTo(other.AtMs));
        return points;
    }

    private void Halve()
    {
        _stride = 2 * _stride;
        _points = 0;
        foreach (var points in _all.Values.Select(InOrder))
        {
            var kept = (points.Count + 1) / 2;
            for (var i = 0; i < kept; i++)
            {
                var first = 2 * i;
                var hasNeighbour = first + 1 < points.Count;
                points[i] = hasNeighbour ? points[first].Plus(points[first + 1]) : points[first];
            }

            points.RemoveRange(kept, points.Count - kept);
            _points += kept;
        }
    }
}
