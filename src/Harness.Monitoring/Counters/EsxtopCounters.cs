using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.Counters;

/// <summary>Which of one ESXi host's many thousand columns are read without being asked for.</summary>
internal static class EsxtopCounters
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

    public static bool Fits(IEnumerable<CounterPath> columns) =>
        columns.Any(column =>
            new[] { Cpu, Group, World, Adapter, VirtualDisk, "Group Memory", "Physical Cpu Load" }.Any(column.In)
            || column.Is("Memory", "Machine MBytes")
            || column.Is("Memory", "Kernel MBytes")
        );

    public static IEnumerable<Pick> Of(IReadOnlyList<CounterPath> columns, List<Finding> findings)
    {
        var byName = columns.ToLookup(column => $@"{column.Group}\{column.Name}", StringComparer.OrdinalIgnoreCase);
        List<CounterPath> Find(string group, string name) => [.. byName[$@"{group}\{name}"]];
        Series Host(string metric, string source, string? instance = null) =>
            new(columns[0].Host, MachineRole.PhysicalHost, metric, source, instance);
        return [.. Processors(Find, Host), .. Memory(Find, Host), .. Disks(Find, Host), .. Machines(Find, findings)];
    }

    private static IEnumerable<Pick> Processors(
        Func<string, string, List<CounterPath>> find,
        Func<string, string, string?, Series> host
    )
    {
        foreach (var (name, metric) in CpuPercentages)
        {
            var all = find(Cpu, name);
            if (all.Find(column => column.IsOf("_Total")) is { } total)
            {
                yield return Pick.One(host(metric, total.Source, null), total.Column);
                continue;
            }
            foreach (var column in all)
                yield return Pick.One(host(metric, column.Source, column.Instance), column.Column);
            if (all.Count > 1)
                yield return Pick.Mean(host(metric, all[0].AnySource(), null), all.Select(column => column.Column));
        }
    }

    private static IEnumerable<Pick> Memory(
        Func<string, string, List<CounterPath>> find,
        Func<string, string, string?, Series> host
    )
    {
        if (find("Memory", "Machine MBytes") is [var all] && find("Memory", "Free MBytes") is [var free])
        {
            yield return new Pick(host(Metrics.Memory, @"Memory\* MBytes", null), [all.Column, free.Column], values =>
                100 * (1 - (values[1] / values[0]))
            );
        }

        foreach (
            var (name, metric) in new[]
            {
                ("Free MBytes", Metrics.MemoryAvailable),
                ("Memctl Current MBytes", Metrics.MemoryBallooned),
                ("Swap Used MBytes", Metrics.MemorySwapped),
            }
        )
        {
            if (find("Memory", name) is [var column])
                yield return Pick.One(host(metric, column.Source, null), column.Column);
        }
    }

    /// <summary>The same I/O shows under adapter, path, device and virtual disk, so only the adapters are summed.</summary>
    private static IEnumerable<Pick> Disks(
        Func<string, string, List<CounterPath>> find,
        Func<string, string, string?, Series> host
    )
    {
        foreach (
            var (adapters, metric) in DiskRates
                .Select(rate => (find(Adapter, rate.Name), rate.Metric))
                .Where(rate => rate.Item1.Count > 0)
        )
        {
            yield return Pick.Sum(
                host(metric, adapters.Count == 1 ? adapters[0].Source : adapters[0].AnySource(), null),
                adapters.Select(column => column.Column)
            );
            foreach (var column in adapters.Where(_ => adapters.Count > 1 && metric == Metrics.DiskCommands))
                yield return Pick.One(host(metric, column.Source, column.Instance), column.Column);
        }
        var pairs = find(Adapter, "Average Guest MilliSec/Command")
            .Join(
                find(Adapter, DiskRates[0].Name),
                ms => ms.Instance,
                rate => rate.Instance,
                (ms, rate) => (Ms: ms, Rate: rate)
            )
            .ToList();
        if (pairs.Count > 0)
        {
            yield return new Pick(
                host(Metrics.DiskLatency, pairs[0].Ms.AnySource(), null),
                [.. pairs.SelectMany(pair => new[] { pair.Ms.Column, pair.Rate.Column })],
                values => values.Chunk(2).Sum(pair => pair[0] * pair[1]) / values.Chunk(2).Sum(pair => pair[1])
            );
        }
    }

    /// <summary>Most groups are the hypervisor's own, and wait a lot on an idle host. A VM's group also adds up its helper threads, so its vCPUs are read.</summary>
    private static IEnumerable<Pick> Machines(Func<string, string, List<CounterPath>> find, List<Finding> findings)
    {
        static string NameOf(string group) => group[(group.IndexOf(':') + 1)..];
        static string? GroupOfVcpu(CounterPath world) =>
            world.Instance.IndexOf(":vmx-vcpu-", StringComparison.OrdinalIgnoreCase) is > 0 and var at
            && world.Instance.LastIndexOf(':', at - 1) is > 0 and var end
                ? world.Instance[..end]
                : null;

        var disks = OfVirtualDisks
            .SelectMany(counter => find(VirtualDisk, counter.Name).Select(column => (Column: column, counter.Metric)))
            .Where(each => !each.Column.Instance.Contains(':'))
            .ToList();
        var known = find(World, "% Ready")
            .Concat(find(World, "% CoStop"))
            .Select(GroupOfVcpu)
            .OfType<string>()
            .Select(NameOf)
            .ToHashSet();
        if (known.Count == 0 && find(Group, "% Ready").Count > 0)
        {
            known =
            [
                .. find(Group, "% VmWait").Select(column => NameOf(column.Instance)),
                .. disks.Select(each => each.Column.Instance),
            ];
            findings.Add(
                Finding.Info(
                    "no-vcpus",
                    "The capture has no Vcpu columns, so ready time is known only for whole VMs, and only where a VM can be told from other groups.",
                    "Capture with `esxtop -b -a`."
                )
            );
        }
        foreach (
            var (name, each, whole) in new[]
            {
                ("% Ready", Metrics.CpuReady, Metrics.CpuGroupReady),
                ("% CoStop", Metrics.CpuCoStop, Metrics.CpuGroupCoStop),
            }
        )
        {
            foreach (var vcpus in find(World, name).GroupBy(GroupOfVcpu).Where(vcpus => vcpus.Key is not null))
            {
                yield return Pick.Mean(
                    new Series(
                        NameOf(vcpus.Key!),
                        MachineRole.VirtualMachine,
                        each,
                        vcpus.First().AnySource($"{vcpus.Key}:*:vmx-vcpu-*")
                    ),
                    vcpus.Select(column => column.Column)
                );
            }

            foreach (var column in find(Group, name).Where(column => known.Contains(NameOf(column.Instance))))
            {
                yield return Pick.One(
                    new Series(NameOf(column.Instance), MachineRole.VirtualMachine, whole, column.Source),
                    column.Column
                );
            }
        }
        foreach (var (column, metric) in disks)
        {
            yield return Pick.One(
                new Series(column.Instance, MachineRole.VirtualMachine, metric, column.Source),
                column.Column
            );
        }
    }
}
