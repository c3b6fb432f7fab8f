using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Sizing;

/// <summary>
/// A dwell shows a counter at two loads only, on the idle host and during the count.
/// Between them it is taken to rise in a straight line: CPU with the sessions that work, and memory with all that are
/// logged on.
/// </summary>
internal sealed record CounterLine(double Idle, double Counted, double Sessions)
{
    /// <returns>Null when the run is no dwell, or its count has no sample.</returns>
    public static CounterLine? Of(RunWithLoad run, MachineRole role, string metric)
    {
        if (run.Result.Dwell is not { CountFromMs: { } fromMs, CountToMs: { } toMs, Mean: { } working } dwell)
            return null;

        var samples = run.Samples(role, metric);
        var inCount = samples.FindAll(sample => dwell.IsInCount(sample.AtMs));
        if (inCount.Count == 0)
            return null;

        var counted = inCount.Average(sample => sample.Value);

        var baselineEndMs = run.Result.Run.Timeline!.RampMs;
        var idle = run
            .Result.Run.Samples.Where(sample =>
                sample.Role == role && sample.Metric == metric && sample.AtMs < baselineEndMs
            )
            .DefaultIfEmpty(samples[0])
            .Select(sample => sample.Value)
            .Median();
        var sessions = metric == Metrics.Memory ? run.LoggedOn.MeanBetween(fromMs, toMs) : working;
        return sessions > 0 ? new CounterLine(idle, counted, sessions) : null;
    }

    public double ValueAt(double sessions) => Idle + ((Counted - Idle) * sessions / Sessions);

    /// <summary>The sessions at which the counter passes a value; all of them if it never did.</summary>
    public double SessionsUpTo(double value)
    {
        if (Counted <= value)
            return Sessions;
        return Idle >= value ? 0 : Sessions * (value - Idle) / (Counted - Idle);
    }
}
