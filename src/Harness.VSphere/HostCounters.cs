using System.Xml.Linq;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.VSphere;

/// <summary>Polls the real-time counters of a host and its VMs. Each value is given once, also when it comes late.</summary>
public sealed class HostCounters(EsxiHost host)
{
    /// <summary>A window by time can come back empty when clocks differ, so the newest samples are asked for by their number.</summary>
    private const int LookBack = 15;

    private const int MostEntities = 50;
    private const int RealTime = 20;
    private const string Reads = "datastore.numberReadAveraged.average";
    private const string Writes = "datastore.numberWriteAveraged.average";

    private static readonly Wanted[] OfHosts =
    [
        new("cpu.utilization.average", Metrics.Cpu, 0.01),
        new("cpu.coreUtilization.average", Metrics.CpuCores, 0.01),
        new("cpu.usage.average", Metrics.CpuUsage, 0.01),
        new("mem.usage.average", Metrics.Memory, 0.01),
        new("mem.active.average", Metrics.MemoryActive, 1.0 / 1024),
        new("mem.vmmemctl.average", Metrics.MemoryBallooned, 1.0 / 1024),
        new(Reads, Metrics.DiskReads, 1),
        new(Writes, Metrics.DiskWrites, 1),
        new("datastore.totalReadLatency.average", Metrics.DiskReadLatency, 1, Reads),
        new("datastore.totalWriteLatency.average", Metrics.DiskWriteLatency, 1, Writes),
    ];

    private static readonly Wanted[] OfVms =
    [
        new("cpu.usage.average", Metrics.CpuUsage, 0.01),
        new("cpu.ready.summation", Metrics.CpuReady, 1),
        new("cpu.costop.summation", Metrics.CpuCoStop, 1),
        new("mem.active.average", Metrics.MemoryActive, 1.0 / 1024),
    ];

    private readonly HashSet<(string Entity, string Metric, DateTimeOffset At)> _given = [];
    private Dictionary<string, string>? _ids;

    /// <summary>What the server's clock reads.</summary>
    public async Task<DateTimeOffset?> NowAsync(CancellationToken cancel) =>
        Soap.Time(
            (await host.Session.CallAsync("CurrentTime", VSphereSession.Root, [], cancel)).FirstOrDefault()?.Value
        );

    /// <returns>Each at the middle of its interval, in milliseconds after <paramref name="origin"/> on the server's clock.</returns>
    public async Task<List<Sample>> PollAsync(
        string hostName,
        IEnumerable<VmState> vms,
        DateTimeOffset origin,
        CancellationToken cancel
    )
    {
        var manager = await host.Session.ManagerAsync("perfManager", cancel);
        // The ids differ from server to server.
        _ids ??= (
            (await Properties.OfAsync(host.Session, manager, ["perfCounter"], cancel))["perfCounter"]?.Elements() ?? []
        )
            .GroupBy(counter =>
                $"{counter.Text("groupInfo.key")}.{counter.Text("nameInfo.key")}.{counter.Text("rollupType")}"
            )
            .ToDictionary(alike => alike.Key, alike => alike.First().Text("key") ?? "");
        var entities = vms.Select(vm => new Entity(
                new("VirtualMachine", vm.Id),
                vm.Name,
                MachineRole.VirtualMachine,
                vm.Vcpus,
                OfVms
            ))
            .Prepend(
                new Entity(
                    await host.SelfAsync(cancel),
                    hostName,
                    MachineRole.PhysicalHost,
                    1,
                    [.. OfHosts.Where(counter => !(counter.IsPerDatastore && host.HasVsan))]
                )
            )
            .Where(entity => entity.Counters.Any(counter => _ids.ContainsKey(counter.Name)))
            .ToList();

        var replies = new List<XElement>();
        foreach (var some in entities.Chunk(MostEntities))
            replies.AddRange(await host.Session.CallAsync("QueryPerf", manager, [some.Select(Query)], cancel));
        return
        [
            .. from reply in replies
            join entity in entities on Managed.Of(reply.At("entity")) equals entity.Object
            from sample in Read(reply, entity, origin)
            orderby sample.AtMs
            select sample,
        ];
    }

    private XElement Query(Entity entity) =>
        Soap.Element(
            "querySpec",
            entity.Object.As("entity"),
            Soap.Element("maxSample", LookBack),
            entity
                .Counters.Where(counter => _ids!.ContainsKey(counter.Name))
                .Select(counter =>
                    Soap.Element(
                        "metricId",
                        Soap.Element("counterId", _ids![counter.Name]),
                        Soap.Element("instance", counter.IsPerDatastore ? "*" : "")
                    )
                ),
            Soap.Element("intervalId", RealTime)
        );

    private IEnumerable<Sample> Read(XElement reply, Entity entity, DateTimeOffset origin)
    {
        var series = reply
            .All("value")
            .ToLookup(
                each => each.Text("id.counterId"),
                each =>
                    (
                        Instance: each.Text("id.instance") ?? "",
                        Values: each.All("value").Select(value => Soap.Whole(value.Value)).ToList()
                    )
            );
        foreach (var (info, i) in reply.All("sampleInfo").Select((info, i) => (info, i)))
        {
            if (
                Soap.Time(info.Text("timestamp")) is not { } end
                || 1000.0 * Soap.Whole(info.Text("interval")) is not (> 0 and var intervalMs)
            )
            {
                continue;
            }
            // A negative value is one that is missing, or not there yet. A sum without it would be too low.
            Dictionary<string, long>? Values(string counter) =>
                series[_ids!.GetValueOrDefault(counter)].DistinctBy(each => each.Instance).ToList() is [_, ..] all
                && all.TrueForAll(each => each.Values.ElementAtOrDefault(i) >= 0)
                    ? all.ToDictionary(each => each.Instance, each => each.Values[i]!.Value)
                    : null;

            foreach (var counter in entity.Counters)
            {
                var value = (Values(counter.Name), counter.WeighedBy is null ? null : Values(counter.WeighedBy)) switch
                {
                    ({ } ms, { } rates) => ms.Sum(each => (double)each.Value * rates.GetValueOrDefault(each.Key))
                        / rates.Values.Sum(),
                    ({ } own, _) when counter.WeighedBy is null => own.Values.Sum()
                        * (
                            counter.Name.EndsWith("summation", StringComparison.Ordinal)
                                ? 100 / intervalMs / entity.Vcpus
                                : counter.Scale
                        ),
                    _ => double.NaN,
                };
                if (
                    double.IsFinite(value)
                    && end.AddMilliseconds(-intervalMs / 2) >= origin
                    && _given.Add((entity.Object.Id, counter.Metric, end))
                )
                {
                    yield return new Sample(
                        (end - origin).TotalMilliseconds - (intervalMs / 2),
                        entity.Name,
                        entity.Role,
                        counter.Metric,
                        value
                    );
                }
            }
        }
    }

    /// <param name="WeighedBy">For a latency, the rate that it belongs to.</param>
    private sealed record Wanted(string Name, string Metric, double Scale, string? WeighedBy = null)
    {
        public bool IsPerDatastore => Name.StartsWith("datastore.", StringComparison.Ordinal);
    }

    private sealed record Entity(Managed Object, string Name, MachineRole Role, int Vcpus, Wanted[] Counters);
}
