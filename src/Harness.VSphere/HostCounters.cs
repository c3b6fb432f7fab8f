using System.Xml.Linq;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.VSphere;

/// <summary>
/// Polls the real-time counters of a host and its VMs. Each value is given once, also when it comes late.
/// </summary>
public sealed class HostCounters(EsxiHost host)
{
    /// <summary>
    /// A window by time can come back empty when clocks differ, so the newest samples are asked for by their number.
    /// </summary>
    private const int LookBack = 15;

    private const int MostEntities = 50;
    private const int RealTimeIntervalSeconds = 20;
    private const double HundredthsToPercent = 0.01;
    private const double KilobytesToMegabytes = 1.0 / 1024;
    private const string Reads = "datastore.numberReadAveraged.average";
    private const string Writes = "datastore.numberWriteAveraged.average";

    private static readonly PerfCounter[] OfHosts =
    [
        new("cpu.utilization.average", Metrics.Cpu, HundredthsToPercent),
        new("cpu.coreUtilization.average", Metrics.CpuCores, HundredthsToPercent),
        new("cpu.usage.average", Metrics.CpuUsage, HundredthsToPercent),
        new("mem.usage.average", Metrics.Memory, HundredthsToPercent),
        new("mem.active.average", Metrics.MemoryActive, KilobytesToMegabytes),
        new("mem.vmmemctl.average", Metrics.MemoryBallooned, KilobytesToMegabytes),
        new(Reads, Metrics.DiskReads, 1),
        new(Writes, Metrics.DiskWrites, 1),
        new("datastore.totalReadLatency.average", Metrics.DiskReadLatency, 1, Reads),
        new("datastore.totalWriteLatency.average", Metrics.DiskWriteLatency, 1, Writes),
    ];

    private static readonly PerfCounter[] OfVms =
    [
        new("cpu.usage.average", Metrics.CpuUsage, HundredthsToPercent),
        new("cpu.ready.summation", Metrics.CpuReady, 1),
        new("cpu.costop.summation", Metrics.CpuCoStop, 1),
        new("mem.active.average", Metrics.MemoryActive, KilobytesToMegabytes),
    ];

    private readonly HashSet<(string Entity, string Metric, DateTimeOffset At)> _reported = [];

    /// <summary>The id of each counter by its name. Ids differ from server to server.</summary>
    private Dictionary<string, string>? _ids;

    /// <summary>What the server's clock reads.</summary>
    public async Task<DateTimeOffset?> NowAsync(CancellationToken cancel)
    {
        var reply = await host.Session.CallAsync("CurrentTime", VSphereSession.Root, [], cancel);
        return Soap.Time(reply.FirstOrDefault()?.Value);
    }

    /// <returns>
    /// Each at the middle of its interval, in milliseconds after <paramref name="origin"/> on the server's clock.
    /// </returns>
    public async Task<List<Sample>> PollAsync(
        string hostName,
        IEnumerable<VmState> vms,
        DateTimeOffset origin,
        CancellationToken cancel
    )
    {
        var manager = await host.Session.ManagerAsync("perfManager", cancel);
        _ids ??= await ReadCounterIdsAsync(manager, cancel);

        var ofHost = OfHosts.Where(counter => !(counter.IsPerDatastore && host.HasVsan)).ToArray();
        var physical = new Entity(
            await host.ReferenceAsync(cancel),
            hostName,
            MachineRole.PhysicalHost,
            Vcpus: 1,
            ofHost
        );
        var entities = vms.Select(vm => new Entity(
                ManagedObjectRef.OfVm(vm.Id),
                vm.Name,
                MachineRole.VirtualMachine,
                vm.Vcpus,
                OfVms
            ))
            .Prepend(physical)
            .Where(entity => entity.Counters.Any(counter => _ids.ContainsKey(counter.Name)))
            .ToList();

        var replies = new List<XElement>();
        foreach (var some in entities.Chunk(MostEntities))
            replies.AddRange(await host.Session.CallAsync("QueryPerf", manager, [some.Select(Query)], cancel));

        return
        [
            .. from reply in replies
            join entity in entities on ManagedObjectRef.Of(reply.At("entity")) equals entity.Object
            from sample in Read(reply, entity, origin)
            orderby sample.AtMs
            select sample,
        ];
    }

    private async Task<Dictionary<string, string>> ReadCounterIdsAsync(
        ManagedObjectRef manager,
        CancellationToken cancel
    )
    {
        var properties = await ObjectProperties.OfAsync(host.Session, manager, ["perfCounter"], cancel);
        var ids = new Dictionary<string, string>();
        foreach (var counter in properties["perfCounter"]?.Elements() ?? [])
        {
            var name = $"{counter.Text("groupInfo.key")}.{counter.Text("nameInfo.key")}.{counter.Text("rollupType")}";
            ids.TryAdd(name, counter.Text("key") ?? "");
        }

        return ids;
    }

    private XElement Query(Entity entity)
    {
        XElement MetricId(PerfCounter counter) =>
            Soap.Element(
                "metricId",
                Soap.Element("counterId", _ids![counter.Name]),
                Soap.Element("instance", counter.IsPerDatastore ? "*" : "")
            );

        var offered = entity.Counters.Where(counter => _ids!.ContainsKey(counter.Name));
        return Soap.Element(
            "querySpec",
            entity.Object.As("entity"),
            Soap.Element("maxSample", LookBack),
            offered.Select(MetricId),
            Soap.Element("intervalId", RealTimeIntervalSeconds)
        );
    }

    private IEnumerable<Sample> Read(XElement reply, Entity entity, DateTimeOffset origin)
    {
        var byCounterId = reply.All("value").ToLookup(each => each.Text("id.counterId"), InstanceValues.Of);
        var intervals = reply.All("sampleInfo").ToList();
        for (var i = 0; i < intervals.Count; i++)
        {
            var intervalMs = 1000.0 * (Soap.Whole(intervals[i].Text("interval")) ?? 0);
            if (Soap.Time(intervals[i].Text("timestamp")) is not { } end || intervalMs <= 0)
                continue;

            var middleMs = (end - origin).TotalMilliseconds - (intervalMs / 2);
            if (middleMs < 0)
                continue;

            foreach (var counter in entity.Counters)
            {
                var value = ValueOf(counter, byCounterId, i);
                if (counter.IsMsPerInterval)
                    value *= 100 / intervalMs / entity.Vcpus;
                if (!double.IsFinite(value))
                    continue;

                var isNew = _reported.Add((entity.Object.Id, counter.Metric, end));
                if (isNew)
                    yield return new Sample(middleMs, entity.Name, entity.Role, counter.Metric, value);
            }
        }
    }

    /// <summary>The sum over a counter's instances, or for a latency their weighted mean.</summary>
    /// <returns>NaN when it is missing.</returns>
    private double ValueOf(PerfCounter counter, ILookup<string?, InstanceValues> byCounterId, int sample)
    {
        if (ByInstance(counter.Name, byCounterId, sample) is not { } values)
            return double.NaN;
        if (counter.WeighedBy is null)
            return values.Values.Sum() * counter.Scale;
        if (ByInstance(counter.WeighedBy, byCounterId, sample) is not { } rates)
            return double.NaN;

        var weighted = values.Sum(each => (double)each.Value * rates.GetValueOrDefault(each.Key));
        return weighted / rates.Values.Sum();
    }

    /// <returns>Null unless every instance has a value, since a sum without one would be too low.</returns>
    private Dictionary<string, long>? ByInstance(
        string counter,
        ILookup<string?, InstanceValues> byCounterId,
        int sample
    )
    {
        var instances = byCounterId[_ids!.GetValueOrDefault(counter)].DistinctBy(each => each.Instance).ToList();

        // A negative value is one that is missing, or not there yet.
        var isComplete =
            instances.Count > 0 && instances.TrueForAll(each => each.Values.ElementAtOrDefault(sample) >= 0);
        return isComplete ? instances.ToDictionary(each => each.Instance, each => each.Values[sample]!.Value) : null;
    }

    /// <param name="WeighedBy">For a latency, the rate that it belongs to.</param>
    private sealed record PerfCounter(string Name, string Metric, double Scale, string? WeighedBy = null)
    {
        public bool IsPerDatastore => Name.StartsWith("datastore.", StringComparison.Ordinal);

        /// <summary>Such as ready time, which is summed over a VM's vCPUs.</summary>
        public bool IsMsPerInterval => Name.EndsWith("summation", StringComparison.Ordinal);
    }

    /// <summary>The host, or one of its VMs.</summary>
    private sealed record Entity(
        ManagedObjectRef Object,
        string Name,
        MachineRole Role,
        int Vcpus,
        PerfCounter[] Counters
    );

    /// <summary>One counter's values for one instance, such as a datastore: one for each sample.</summary>
    private sealed record InstanceValues(string Instance, List<long?> Values)
    {
        public static InstanceValues Of(XElement series) =>
            new(series.Text("id.instance") ?? "", [.. series.All("value").Select(value => Soap.Whole(value.Value))]);
    }
}
