using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Reporting.Charts;

internal readonly record struct Point(double AtMs, int Load, double Value);

/// <summary>Measurements reduced to a line, against load or against time.</summary>
/// <param name="typical">The one value that stands for a band of them.</param>
internal sealed class Curve(IReadOnlyList<Point> measured, Func<IEnumerable<double>, double> typical)
{
    public static IEnumerable<Point> Counter(RunResult result, string metric, MachineRole role) =>
        from sample in result.Run.Samples
        where sample.Role == role && sample.Metric == metric && sample.AtMs < result.MeasuredUntilMs
        select new Point(sample.AtMs, result.Activity!.Load.At(sample.AtMs), sample.Value);

    public IEnumerable<(double Load, double Value)> AgainstLoad(int points = 40) =>
        LoadBands
            .Of([.. measured.Where(point => point.Load > 0)], point => point.Load, points)
            .Select(band => (band.Average(point => point.Load), typical(band.Select(point => point.Value))));

    public IEnumerable<(double Time, double Value)> OverTime(double unitMs, double bandMs) =>
        measured
            .GroupBy(point => Math.Floor(point.AtMs / Math.Max(1, bandMs)))
            .OrderBy(band => band.Key)
            .Select(band => (band.Average(point => point.AtMs) / unitMs, typical(band.Select(point => point.Value))));
}
