using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.Counters;

/// <summary>Chooses those of one ESXi host's many thousand columns that are read without being asked for.</summary>
internal sealed class EsxtopCounters
{
    private const string Cpu = "Physical Cpu";
    private const string Group = "Group Cpu";
    private const string World = "Vcpu";
    private const string Adapter = "Physical Disk Adapter";
    private const string VirtualDisk = "Virtual Disk";

    private static readonly (string Name, string Metric)[] CpuPercentages =
    [
        ("% Util Time", Metrics.Cpu),
        ("% Core Util Time", Metrics.CpuCores),
        ("% Processor Time", Metrics.CpuUsage),
    ];

    private static readonly (string Name, string Metric)[] DiskRates =
    [
        ("Commands/sec", Metrics.DiskCommands),
        ("Reads/sec", Metrics.DiskReads),
        ("Writes/sec", Metrics.DiskWrites),
        ("MBytes Read/sec", Metrics.DiskRead),
        ("MBytes Written/sec", Metrics.DiskWritten),
    ];

    private static readonly (string Name, string Metric)[] OfVirtualDisks =
    [
        .. DiskRates[1..3],
        ("Average MilliSec/Read", Metrics.DiskReadLatency),
        ("Average MilliSec/Write", Metrics.DiskWriteLatency),
    ];

    private static readonly (string Name, string Metric)[] MemorySizes =
    [
        ("Free MBytes", Metrics.MemoryAvailable),
        ("Memctl Current MBytes", Metrics.MemoryBallooned),
        ("Swap Used MBytes", Metrics.MemorySwapped),
    ];

    private static readonly (string Name, string PerVcpu, string PerVm)[] CpuWaits =
    [
        ("% Ready", Metrics.CpuReady, Metrics.CpuGroupReady),
        ("% CoStop", Metrics.CpuCoStop, Metrics.CpuGroupCoStop),
    ];

    private static readonly string[] GroupsOnlyOfEsxtop =
    [
        Cpu,
        Group,
        World,
        Adapter,
        VirtualDisk,
        "Group Memory",
        "Physical Cpu Load",
    ];

    private readonly string _host;
    private readonly ILookup<string, CounterPath> _byName;

    private EsxtopCounters(IReadOnlyList<CounterPath> columns)
    {
        _host = columns[0].Host;
        _byName = columns.ToLookup(column => $@"{column.Group}\{column.Name}", StringComparer.OrdinalIgnoreCase);
    }

    /// <summary>Whether these are esxtop's columns, and not Perfmon's.</summary>
    public static bool Fits(IEnumerable<CounterPath> columns) =>
        columns.Any(column =>
            GroupsOnlyOfEsxtop.Any(column.In)
            || column.Is("Memory", "Machine MBytes")
            || column.Is("Memory", "Kernel MBytes")
        );

    public static IEnumerable<ColumnMapping> Of(IReadOnlyList<CounterPath> columns, List<Finding> findings)
    {
        var host = new EsxtopCounters(columns);
        return [.. host.Processors(), .. host.Memory(), .. host.Disks(), .. host.VirtualMachines(findings)];
    }

    /// <summary>A group is named like "1234:vm1".</summary>
    private static string NameOf(string group) => group[(group.IndexOf(':') + 1)..];

    /// <summary>A vCPU is named like "1234:vm1:5678:vmx-vcpu-0:vm1".</summary>
    /// <returns>Null for a world that is no vCPU.</returns>
    private static string? GroupOfVcpu(CounterPath world)
    {
        var afterWorldId = world.Instance.IndexOf(":vmx-vcpu-", StringComparison.OrdinalIgnoreCase);
        if (afterWorldId <= 0)
            return null;

        var beforeWorldId = world.Instance.LastIndexOf(':', afterWorldId - 1);
        return beforeWorldId > 0 ? world.Instance[..beforeWorldId] : null;
    }

    private static Series OfVm(string name, string metric, string source) =>
        new(name, MachineRole.VirtualMachine, metric, source);

    private Series OfHost(string metric, string source, string? instance = null) =>
        new(_host, MachineRole.PhysicalHost, metric, source, instance);

    private List<CounterPath> Find(string group, string name) => [.. _byName[$@"{group}\{name}"]];

    private IEnumerable<ColumnMapping> Processors()
    {
        foreach (var (name, metric) in CpuPercentages)
        {
            var all = Find(Cpu, name);
            if (all.Find(column => column.IsOf("_Total")) is { } total)
            {
                yield return ColumnMapping.One(OfHost(metric, total.Source), total.Column);
                continue;
            }

            foreach (var column in all)
                yield return ColumnMapping.One(OfHost(metric, column.Source, column.Instance), column.Column);
            if (all.Count > 1)
                yield return ColumnMapping.Mean(
                    OfHost(metric, all[0].AnySource()),
                    all.Select(column => column.Column)
                );
        }
    }

    private IEnumerable<ColumnMapping> Memory()
    {
        static double PercentInUse(double[] allAndFree) => 100 * (1 - (allAndFree[1] / allAndFree[0]));

        if (Find("Memory", "Machine MBytes") is [var all] && Find("Memory", "Free MBytes") is [var free])
        {
            var series = OfHost(Metrics.Memory, @"Memory\* MBytes");
            yield return new ColumnMapping(series, [all.Column, free.Column], PercentInUse);
        }

        foreach (var (name, metric) in MemorySizes)
        {
            if (Find("Memory", name) is [var column])
                yield return ColumnMapping.One(OfHost(metric, column.Source), column.Column);
        }
    }

    /// <summary>
    /// The same I/O shows under adapter, path, device and virtual disk, so only the adapters are summed.
    /// </summary>
    private IEnumerable<ColumnMapping> Disks()
    {
        foreach (var (name, metric) in DiskRates)
        {
            var adapters = Find(Adapter, name);
            if (adapters.Count == 0)
                continue;

            var source = adapters.Count == 1 ? adapters[0].Source : adapters[0].AnySource();
            yield return ColumnMapping.Sum(OfHost(metric, source), adapters.Select(column => column.Column));

            if (adapters.Count > 1 && metric == Metrics.DiskCommands)
            {
                foreach (var column in adapters)
                    yield return ColumnMapping.One(OfHost(metric, column.Source, column.Instance), column.Column);
            }
        }

        if (DiskLatency() is { } latency)
            yield return latency;
    }

    /// <summary>The mean of the adapters' latencies, each weighted by its rate of commands.</summary>
    private ColumnMapping? DiskLatency()
    {
        static double WeightedMean(double[] msAndRates)
        {
            var adapters = msAndRates.Chunk(2).ToList();
            return adapters.Sum(pair => pair[0] * pair[1]) / adapters.Sum(pair => pair[1]);
        }

        var pairs = (
            from ms in Find(Adapter, "Average Guest MilliSec/Command")
            join rate in Find(Adapter, "Commands/sec") on ms.Instance equals rate.Instance
            select (Ms: ms, Rate: rate)
        ).ToList();
        if (pairs.Count == 0)
            return null;

        var columns = pairs.SelectMany(pair => new[] { pair.Ms.Column, pair.Rate.Column });
        return new ColumnMapping(OfHost(Metrics.DiskLatency, pairs[0].Ms.AnySource()), [.. columns], WeightedMean);
    }

    /// <summary>A VM's group also adds up its helper threads, so its vCPUs are read as well.</summary>
    private IEnumerable<ColumnMapping> VirtualMachines(List<Finding> findings)
    {
        // An instance with a colon is one disk of a VM, and the others are whole VMs.
        var disks = OfVirtualDisks
            .SelectMany(counter => Find(VirtualDisk, counter.Name).Select(column => (Column: column, counter.Metric)))
            .Where(each => !each.Column.Instance.Contains(':'))
            .ToList();
        var vmNames = VmNames(disks.Select(each => each.Column.Instance), findings);

        foreach (var (name, perVcpu, perVm) in CpuWaits)
        {
            foreach (var vcpus in Find(World, name).GroupBy(GroupOfVcpu).Where(vcpus => vcpus.Key is not null))
            {
                var source = vcpus.First().AnySource($"{vcpus.Key}:*:vmx-vcpu-*");
                var series = OfVm(NameOf(vcpus.Key!), perVcpu, source);
                yield return ColumnMapping.Mean(series, vcpus.Select(column => column.Column));
            }

            foreach (var column in Find(Group, name).Where(column => vmNames.Contains(NameOf(column.Instance))))
                yield return ColumnMapping.One(OfVm(NameOf(column.Instance), perVm, column.Source), column.Column);
        }

        foreach (var (column, metric) in disks)
            yield return ColumnMapping.One(OfVm(column.Instance, metric, column.Source), column.Column);
    }

    /// <summary>Most groups are no VMs but the hypervisor's own, and those wait a lot on an idle host.</summary>
    private HashSet<string> VmNames(IEnumerable<string> withVirtualDisks, List<Finding> findings)
    {
        var worlds = Find(World, "% Ready").Concat(Find(World, "% CoStop"));
        var withVcpus = worlds.Select(GroupOfVcpu).OfType<string>().Select(NameOf).ToHashSet();
        if (withVcpus.Count > 0 || Find(Group, "% Ready").Count == 0)
            return withVcpus;

        findings.Add(
            Finding.Info(
                "no-vcpus",
                "The capture has no Vcpu columns, so ready time is known only for whole VMs, "
                    + "and only where a VM can be told from other groups.",
                "Capture with `esxtop -b -a`."
            )
        );
        var withVmWait = Find(Group, "% VmWait").Select(column => NameOf(column.Instance));
        return [.. withVmWait, .. withVirtualDisks];
    }
}
