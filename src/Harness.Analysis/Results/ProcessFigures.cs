using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <summary>What all processes with one name used on the average session host, in percent of one core.</summary>
public sealed record ProcessFigures(string Name, double CpuPercent, double PrivilegedPercent)
{
    private const int Most = 12;

    internal static IReadOnlyList<ProcessFigures> Of(RunResult result)
    {
        var samples = result.Run.ProcessSamples.Where(each => each.Sample.AtMs < result.MeasuredUntilMs).ToList();

        // A process that was idle sent nothing, and counts as zero at that moment.
        var moments = samples.DistinctBy(each => (each.Sample.Machine, each.Sample.AtMs)).Count();
        double Mean(IEnumerable<Runs.Sample> own, string metric) =>
            own.Where(sample => sample.Metric == metric).Sum(sample => sample.Value) / moments;

        var processes = samples
            .GroupBy(each => each.Process, each => each.Sample)
            .Select(own => new ProcessFigures(
                own.Key,
                Mean(own, Metrics.ProcessCpu),
                Mean(own, Metrics.ProcessPrivileged)
            ));
        return [.. processes.OrderByDescending(process => process.CpuPercent).Take(Most)];
    }
}
