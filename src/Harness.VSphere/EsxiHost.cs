using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>One host, reached directly or through vCenter.</summary>
/// <param name="name">Needed only when the server has several.</param>
public sealed class EsxiHost(VSphereSession session, string? name)
{
    private static readonly string[] HostPaths =
    [
        "name",
        "summary.hardware",
        "summary.rebootRequired",
        "summary.managementServerIp",
        "config.product",
        "config.hyperThread",
        "config.powerSystemInfo",
        "runtime.bootTime",
        "runtime.connectionState",
        "runtime.inMaintenanceMode",
        "configManager.advancedOption",
        "config.vsanHostConfig",
    ];

    private static readonly string[] VmPaths =
    [
        "name",
        "summary.config",
        "summary.guest",
        "summary.quickStats",
        "runtime.powerState",
        "runtime.bootTime",
    ];

    private Managed? _self;
    private Managed? _options;

    public VSphereSession Session => session;

    /// <summary>The counters of datastores leave vSAN out, so their sum would be too low.</summary>
    internal bool HasVsan { get; private set; }

    /// <summary>The last boot that a switch brought about.</summary>
    internal (DateTimeOffset? At, SchedulerOptions Options)? SeenBoot { get; set; }

    public async Task<HostState> ReadAsync(CancellationToken cancel)
    {
        var self = await SelfAsync(cancel);
        var host = await Properties.OfAsync(session, self, HostPaths, cancel);
        if (host["runtime.connectionState"]?.Value != "connected")
        {
            throw new RunFailedException(
                $"{host["name"]?.Value ?? name} is not connected to {session.Server.Authority}."
            )
            {
                MayPass = true,
            };
        }

        HasVsan = Soap.Flag(host["config.vsanHostConfig"].Text("enabled")) == true;
        _options = Managed.Of(host["configManager.advancedOption"]);
        var options = await ReadOptionsAsync(cancel);
        var booted = Soap.Time(host["runtime.bootTime"]?.Value);
        var hardware = host["summary.hardware"];
        var threading = host["config.hyperThread"];
        // An older server refuses a whole request that names this property.
        var policy = (await Properties.OfAsync(session, self, ["config.cpuScheduler"], cancel))["config.cpuScheduler"]
            .Text("policy");
        var usesThreads = Soap.Flag(threading.Text("active")) == true;
        var cores = (int)(Soap.Whole(hardware.Text("numCpuCores")) ?? 0);
        return new HostState
        {
            Name = host["name"]?.Value ?? session.Server.Host,
            Product = host["config.product"].Text("fullName"),
            Processor = hardware.Text("cpuModel")?.Trim(),
            Cores = cores,
            Threads = usesThreads ? (int)(Soap.Whole(hardware.Text("numCpuThreads")) ?? cores) : cores,
            MemoryMb = (Soap.Whole(hardware.Text("memorySize")) ?? 0) >> 20,
            PowerPolicy = host["config.powerSystemInfo"].Text("currentPolicy.shortName"),
            HasHyperThreading =
                usesThreads
                || (Soap.Flag(threading.Text("available")) == true && Soap.Flag(threading.Text("config")) == true),
            UsesHyperThreading = usesThreads,
            InMaintenance = Soap.Flag(host["runtime.inMaintenanceMode"]?.Value) == true,
            RebootPending = Soap.Flag(host["summary.rebootRequired"]?.Value) == true,
            Booted = booted,
            Options = options,
            Reported = policy switch
            {
                "systemDefault" => Scheduler.Default,
                "scav1" => Scheduler.Scav1,
                "scav2" => Scheduler.Scav2,
                _ => null,
            },
            BootedWithOptions =
                SeenBoot is { } seen && seen.Options == options && HostState.IsSameBoot(seen.At, booted),
            Manager = host["summary.managementServerIp"]?.Value,
            Vms =
            [
                .. (await Properties.UnderAsync(session, self, "vm", "VirtualMachine", VmPaths, cancel))
                    .Select(Vm)
                    .OrderBy(vm => vm.Name),
            ],
        };
    }

    /// <summary>The test VMs, in the order of their names. A template is none.</summary>
    public async Task<IReadOnlyList<TestVm>> ReadTestVmsAsync(VmLists lists, CancellationToken cancel)
    {
        var self = await SelfAsync(cancel);
        string[] paths = [.. VmPaths, .. TestVm.PathsFor(session.ApiVersion)];
        var all = await Properties.UnderAsync(session, self, "vm", "VirtualMachine", paths, cancel);
        return
        [
            .. all.Where(vm => lists.IsTest(Vm(vm)) && Soap.Flag(vm["summary.config"].Text("template")) != true)
                .Select(vm => TestVm.Of(Vm(vm), vm))
                .OrderBy(vm => vm.Name, StringComparer.OrdinalIgnoreCase),
        ];
    }

    /// <summary>The free edition reads through the API, and refuses to write. vCenter manages no such host.</summary>
    internal async Task<bool> HasFreeLicenceAsync(CancellationToken cancel) =>
        !session.IsVCenter
        && (
            await Properties.OfAsync(
                session,
                await session.ManagerAsync("licenseManager", cancel),
                ["licenses"],
                cancel
            )
        )
            .IfReadable("licenses")
            ?.Elements()
            .ToList()
            is [_, ..] licences
        && licences.TrueForAll(licence =>
            licence.Text("editionKey") is { } edition
            && (edition == "esxBasic" || edition.StartsWith("esx.hypervisor", StringComparison.Ordinal))
        );

    internal Task WriteAsync(SchedulerOptions options, CancellationToken cancel) =>
        session.CallAsync(
            "UpdateOptions",
            _options!,
            [
                options
                    .Values()
                    .Select(option =>
                        Soap.Element(
                            "changedValue",
                            Soap.Element("key", option.Key),
                            Soap.Typed("value", "xsd:boolean", option.Value)
                        )
                    ),
            ],
            cancel
        );

    internal async Task<Managed> SelfAsync(CancellationToken cancel) => _self ??= await FindAsync(cancel);

    private static VmState Vm(Properties vm) =>
        new(
            vm.Object.Id,
            Uri.UnescapeDataString(vm["name"]?.Value ?? vm.Object.Id),
            (int)(Soap.Whole(vm["summary.config"].Text("numCpu")) ?? 1),
            Soap.Whole(vm["summary.config"].Text("memorySizeMB")) ?? 0,
            vm["runtime.powerState"]?.Value == "poweredOn",
            Soap.Time(vm["runtime.bootTime"]?.Value),
            Soap.Whole(vm["summary.quickStats"].Text("uptimeSeconds")),
            $"{vm["summary.config"].Text("product.name")} {vm["summary.config"].Text("annotation")}".Contains(
                "vCenter Server Appliance",
                StringComparison.OrdinalIgnoreCase
            ),
            [
                .. new[] { vm["summary.guest"].Text("hostName"), vm["summary.guest"].Text("ipAddress") }
                    .OfType<string>()
                    .Where(address => address.Length > 0),
            ]
        );

    private async Task<SchedulerOptions> ReadOptionsAsync(CancellationToken cancel)
    {
        // A name may also match as the start of another.
        async Task<bool?> Read(string key) =>
            _options is null
                ? null
                : Soap.Flag(
                    (
                        await session.CallAsync(
                            "QueryOptions",
                            _options,
                            [Soap.Element("name", key)],
                            cancel,
                            tolerated: "InvalidName"
                        )
                    )
                        .Find(option => option.Text("key") == key)
                        .Text("value")
                );
        return new(
            await Read(SchedulerOptions.Keys[0]),
            await Read(SchedulerOptions.Keys[1]),
            await Read(SchedulerOptions.Keys[2])
        );
    }

    private async Task<Managed> FindAsync(CancellationToken cancel)
    {
        var views = await session.ManagerAsync("viewManager", cancel);
        var root = await session.ManagerAsync("rootFolder", cancel);
        var view = Managed.Of(
            (
                await session.CallAsync(
                    "CreateContainerView",
                    views,
                    [root.As("container"), Soap.Element("type", "HostSystem"), Soap.Element("recursive", true)],
                    cancel
                )
            ).FirstOrDefault()
        );
        var hosts = view is null
            ? []
            : await Properties.UnderAsync(session, view, "view", "HostSystem", ["name"], cancel);
        if (view is not null)
            await session.CallAsync("DestroyView", view, [], cancel);

        // Of esx01.a and esx01.b, a short name must never pick one at random.
        bool IsMeant(string own) =>
            name is null
            || own.Equals(name, StringComparison.OrdinalIgnoreCase)
            || (!name.Contains('.') && Names.BareMachine(own) == Names.BareMachine(name));
        return hosts.FindAll(host => IsMeant(host["name"]?.Value ?? "")) is [var only]
            ? only.Object
            : throw new RunFailedException(
                $"Set vsphere.host to one of the hosts of {session.Server.Authority}: {string.Join(", ", hosts.Select(host => host["name"]?.Value).Order().Take(20))}."
            );
    }
}
