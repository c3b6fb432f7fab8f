using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using MathNet.Numerics.Statistics;

namespace Harness.Reporting.Charts;

/// <summary>A line for each configuration, with its runs pooled.</summary>
internal sealed class OverlayCharts
{
    private const int TimePoints = 25;
    private const int MostBands = 40;

    private static readonly CurveKind[] Kinds =
    [
        new("Mean logon time", "s", Logons),
        OfCounter(MachineRole.SessionHost, Metrics.Cpu),
        OfCounter(MachineRole.SessionHost, Metrics.Memory),
        OfCounter(MachineRole.SessionHost, Metrics.DiskReads),
        OfCounter(MachineRole.SessionHost, Metrics.DiskWrites),
        OfCounter(MachineRole.PhysicalHost, Metrics.Cpu),
        OfCounter(MachineRole.VirtualMachine, Metrics.CpuReady),
        OfCounter(MachineRole.VirtualMachine, Metrics.CpuCoStop),
    ];

    private readonly Study _study;
    private readonly List<RunResult> _results;
    private readonly double _longestMs;
    private readonly (string Label, double Ms) _time;

    public OverlayCharts(Study study)
    {
        _study = study;
        _results = [.. study.Configurations.SelectMany(configuration => configuration.Results)];
        var timed = _results.Where(result => result.Run.Timeline is not null);
        _longestMs = timed.Select(result => result.MeasuredUntilMs).DefaultIfEmpty().Max();
        _time = Chart.TimeAxis(_longestMs, AreDwells ? "dwell" : "ramp");
        Bands = AreDwells
            ? []
            : ResponseBand.Of([.. study.Configurations.Select(each => Pooled(each, Responses))], MostBands);
    }

    /// <summary>Empty for dwells, which have only two loads.</summary>
    public List<ResponseBand> Bands { get; }

    private bool AreDwells => _results.Count > 0 && _results.TrueForAll(result => result.Dwell is not null);

    private bool HaveTimes => _results.TrueForAll(result => result.Run.Timeline is not null);

    private double? ThresholdMs => _study.Configurations[0].Results.Average(result => result.ThresholdMs);

    /// <summary>The chart that shows where each configuration saturates.</summary>
    public Chart? Main()
    {
        if (AreDwells)
            return LoadOfDwells(_study, _time.Label, _time.Ms);
        if (Bands.Count == 0)
            return null;

        List<(double X, double Ms)> MediansOf(int series)
        {
            var values = Bands.Select(band => band.Series[series]).OfType<BandValue>();
            return [.. values.Select(value => (value.Load, value.Ms.Median))];
        }

        var lines = Enumerable.Range(0, _study.Configurations.Count).Select(MediansOf);
        var chart = OfResponses("Median response against load", "Active sessions", [.. lines]);
        IEnumerable<string> Describe(ResponseBand band) =>
            from each in _study.Configurations.Zip(band.Series)
            where each.Second is not null
            select $"{each.First.Name}: {Say.Time(each.Second.Ms.Median)}";
        chart.ReadOut(Bands.Select(band => band.Readout(Describe(band))));
        return chart;
    }

    public IEnumerable<Chart> Others()
    {
        var medians = _study.Configurations.Select(each => OverTime(each, Responses, Statistics.Median)).ToList();
        if (HaveTimes && medians.Exists(line => line.Count > 0))
            yield return OfResponses("Median response over time", _time.Label, medians);

        var measured = Kinds.Where(kind =>
            _results.Any(result => FromRamp(result, kind.Read).Any(point => point.Value > 0))
        );
        foreach (var kind in measured)
        {
            List<(double, double)> AgainstLoad(Configuration configuration) =>
                [.. new Curve([.. Pooled(configuration, kind.Read)], Enumerable.Average).AgainstLoad()];

            // A dwell has only two loads, and its logons weigh on the lower one.
            if (!AreDwells)
                yield return Draw($"{kind.Title} against load", "Active sessions", kind.Unit, AgainstLoad);
            if (HaveTimes)
                yield return Draw($"{kind.Title} over time", _time.Label, kind.Unit, each =>
                    OverTime(each, kind.Read, Enumerable.Average)
                );
        }
    }

    private Chart OfResponses(string title, string xLabel, List<List<(double X, double Ms)>> lines)
    {
        var axis = new ResponseAxis([.. lines.SelectMany(line => line).Select(point => point.Ms)], ThresholdMs);
        var chart = new Chart(title, xLabel, axis.Label);
        for (var i = 0; i < lines.Count; i++)
        {
            var points = lines[i].Select(point => (point.X, axis.HeightOf(point.Ms)));
            if (lines[i].Count > 0)
                chart.MarkedLine(_study.Configurations[i].Name, points, i);
        }
        if (ThresholdMs is { } ms)
        {
            chart.Plot.Add.HorizontalLine(axis.HeightOf(ms), 1, Chart.Ink);
            chart.Caption = $"The level line is the threshold of {_study.Configurations[0].Name}: {Say.Time(ms)}.";
        }
        return axis.Apply(chart);
    }

    private Chart Draw(string title, string xLabel, string unit, Func<Configuration, List<(double, double)>> line)
    {
        var chart = new Chart(title, xLabel, unit, wide: _study.Configurations.Count > 2);
        for (var i = 0; i < _study.Configurations.Count; i++)
        {
            var points = line(_study.Configurations[i]);
            if (points.Count > 0)
                chart.MarkedLine(_study.Configurations[i].Name, points, i);
        }
        return chart.FromZero(unit == "%" ? Chart.TopOfPercent : null);
    }

    private List<(double, double)> OverTime(
        Configuration configuration,
        Func<RunResult, IEnumerable<Point>> read,
        Func<IEnumerable<double>, double> typical
    ) => [.. new Curve([.. Pooled(configuration, read)], typical).OverTime(_time.Ms, _longestMs / TimePoints)];

    private static IEnumerable<Point> Pooled(Configuration configuration, Func<RunResult, IEnumerable<Point>> read) =>
        configuration.Results.SelectMany(result => FromRamp(result, read));

    private static Chart LoadOfDwells(Study study, string timeLabel, double timeUnit)
    {
        var chart = new Chart("Load over time", timeLabel, "Working sessions")
        {
            Caption =
                "Each line is the target of one dwell. Its capacity is the mean over the counted stretch at its end.",
        };
        for (var series = 0; series < study.Configurations.Count; series++)
        {
            var configuration = study.Configurations[series];
            var label = configuration.Name;
            foreach (var timeline in configuration.Results.Select(result => result.Run.Timeline!))
            {
                var targets = timeline.Dwell?.Targets ?? [];
                var startMs = timeline.RampMs ?? 0;
                var points = targets.Select(each => ((each.AtMs - startMs) / timeUnit, each.Sessions));
                var line = chart.Line(label, points, series);
                line.LineWidth = 1;

                // Only a configuration's first line is in the legend.
                label = "";
            }
        }
        return chart.FromZero();
    }

    private static CurveKind OfCounter(MachineRole role, string metric) =>
        new(Counter.FigureOf(role, metric).Label, Counter.Named(metric).Unit, result =>
            Curve.Counter(result, metric, role)
        );

    private static IEnumerable<Point> FromRamp(RunResult result, Func<RunResult, IEnumerable<Point>> read) =>
        read(result)
            .Select(point => point with { AtMs = point.AtMs - (result.Run.Timeline?.RampMs ?? 0) })
            .Where(point => point.AtMs >= 0);

    private static IEnumerable<Point> Responses(RunResult result) =>
        result
            .ByLoad.Where(response => response.Phase != Phase.Baseline && response.IsTimed)
            .Select(response => new Point(response.AtMs, response.Load, response.Ms));

    private static IEnumerable<Point> Logons(RunResult result) =>
        from session in result.Run.Sessions
        where session.LogonMs is not null
        select new Point(
            session.LaunchedMs,
            result.Activity!.Load.At(session.LaunchedMs),
            session.LogonMs!.Value / 1000
        );

    private sealed record CurveKind(string Title, string Unit, Func<RunResult, IEnumerable<Point>> Read);
}
