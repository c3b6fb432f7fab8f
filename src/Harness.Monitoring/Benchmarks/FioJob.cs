using System.Text.Json;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Benchmarks;

/// <summary>One entry of fio's list of jobs. With group_reporting it stands for all jobs of its group.</summary>
internal sealed class FioJob
{
    private readonly JsonElement _job;
    private readonly JsonElement _global;

    public FioJob(JsonElement job, JsonElement global)
    {
        _job = job;
        _global = global;
        // With unified_rw_reporting=both, "mixed" repeats the others.
        string[] directions = job.Field("read").IsObject() ? ["read", "write"] : ["mixed"];
        if (job.Field("trim").IsObject())
            directions = [.. directions, "trim"];
        var flows = directions.Select(direction => FlowOf(direction, job.Field(direction))).ToList();
        IsDamaged = flows.Contains(null);
        Flows = [.. flows.OfType<FioFlow>().Where(flow => flow.Count > 0)];
    }

    public bool IsDamaged { get; }

    /// <summary>The directions in which the job did any work.</summary>
    public List<FioFlow> Flows { get; }

    public string? Name => _job.Text("jobname");

    public double? Group => _job.Amount("groupid");

    public double? Error => _job.Amount("error");

    /// <summary>Summed over the threads that it stands for.</summary>
    public double? ThreadTimeMs => _job.Amount("job_runtime");

    /// <summary>It never had more than one I/O in flight.</summary>
    public bool StayedAtDepthOne => _job.Field("iodepth_level").Amount("1") >= 99.9;

    public bool HasOptions => _job.Field("job options").IsObject() || _global.IsObject();

    /// <param name="names">An option's name and its aliases.</param>
    public string? Option(params string[] names)
    {
        var own = names.Select(name => _job.Field("job options").Text(name));
        var global = names.Select(name => _global.Text(name));
        return own.Concat(global).FirstOrDefault(value => value is not null);
    }

    private static FioFlow? FlowOf(string direction, JsonElement flow)
    {
        var bytesPerSecond = flow.Amount("bw_bytes") ?? (1024 * flow.Amount("bw"));
        if (flow.Amount("iops") is not { } iops || flow.Amount("runtime") is not { } ms || bytesPerSecond is null)
            return null;

        // Before version 3, latencies were in microseconds.
        var percentileNs = Percentile95(flow.Field("clat_ns")) ?? Percentile95(flow.Field("lat_ns"));
        return new FioFlow(direction, iops, bytesPerSecond.Value, ms)
        {
            LatencyNs = flow.Field("lat_ns").Amount("mean") ?? (1000 * flow.Field("lat").Amount("mean")),
            Latency95Ns = percentileNs ?? (1000 * Percentile95(flow.Field("clat"))),
        };
    }

    private static double? Percentile95(JsonElement latency) => latency.Field("percentile").Amount("95.000000");
}

/// <summary>The reads, the writes or the trims of one job.</summary>
internal sealed record FioFlow(string Direction, double Iops, double BytesPerSecond, double RuntimeMs)
{
    public double? LatencyNs { get; init; }

    public double? Latency95Ns { get; init; }

    public double Count => Iops * RuntimeMs / 1000;
}
