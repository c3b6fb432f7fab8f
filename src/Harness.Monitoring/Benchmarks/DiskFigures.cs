using Harness.Analysis.Comparisons;

namespace Harness.Monitoring.Benchmarks;

/// <summary>What a disk test measured. Each figure has its tool in its name, so two tools share none.</summary>
/// <param name="Throughput">In MiB/s, as DiskSpd's is.</param>
internal sealed record DiskFigures(double Iops, double? ReadIops, double? WriteIops, double? Throughput)
{
    public double? LatencyMs { get; init; }

    public double? Latency95Ms { get; init; }

    public List<Reading> Readings(string format)
    {
        Reading? Read(string metric, string label, string unit, Direction better, double? value) =>
            value > 0 ? new Reading(new Figure($"{format}.{metric}", label, unit, better), value.Value) : null;

        Reading?[] readings =
        [
            Read("iops", "IOPS", "per second", Direction.Higher, Iops),
            Read("throughput", "Throughput", "MB/s", Direction.Higher, Throughput),
            Read("read_iops", "Read IOPS", "per second", Direction.Higher, ReadIops),
            Read("write_iops", "Write IOPS", "per second", Direction.Higher, WriteIops),
            Read("latency", "Latency", "ms", Direction.Lower, LatencyMs),
            Read("latency_p95", "Latency, 95th percentile", "ms", Direction.Lower, Latency95Ms),
        ];
        return [.. readings.OfType<Reading>()];
    }
}
