using Harness.Analysis;
using Harness.Analysis.Lists;
using Harness.Analysis.Results;

namespace Harness.Reporting.Charts;

/// <summary>
/// The responses within a range of load. A chart's line, its readouts and its table are all made of these.
/// </summary>
/// <param name="Series">A value for each line of the chart. Null where that line has no response in this range.</param>
internal sealed record ResponseBand(int From, int To, IReadOnlyList<BandValue?> Series)
{
    public string Loads => From == To ? $"{From:#,0}" : $"{From:#,0} to {To:#,0}";

    public static List<ResponseBand> Of(IReadOnlyList<IEnumerable<Point>> series, int most)
    {
        var points = new PagedList<(int Line, int Load, double Ms)>();
        for (var line = 0; line < series.Count; line++)
        {
            foreach (var point in series[line])
                points.Add((line, point.Load, point.Value));
        }

        var bands = new List<ResponseBand>();
        foreach (var band in LoadBands.Of(points, point => point.Load, most))
        {
            var times = series.Select(_ => new List<double>()).ToArray();
            var loads = series.Select(_ => new List<int>()).ToArray();
            foreach (var (line, load, ms) in band)
            {
                times[line].Add(ms);
                loads[line].Add(load);
            }

            BandValue? ValueOf(int line) =>
                Spread.Of(times[line]) is { } ms ? new BandValue(loads[line].Average(), ms) : null;
            var values = Enumerable.Range(0, series.Count).Select(ValueOf).ToList();
            var filled = Array.FindAll(loads, line => line.Count > 0);
            bands.Add(new ResponseBand(filled.Min(line => line.Min()), filled.Max(line => line.Max()), values));
        }
        return bands;
    }

    public (double From, double To, string Text) Readout(IEnumerable<string> lines)
    {
        var heading = From == To ? Say.Count(From, "session") : $"{Loads} sessions";
        return (From - 0.5, To + 0.5, string.Join('\n', lines.Prepend(heading)));
    }
}

/// <param name="Load">The mean of the responses' loads.</param>
internal sealed record BandValue(double Load, Spread Ms);
