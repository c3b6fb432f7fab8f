using System.Xml.Linq;
using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>One host, reached directly or through vCenter.</summary>
/// <param name="name">Needed only when the server has several.</param>
public sealed class EsxiHost(VSphereSession session, string? name)
{
    private const string SchedulerPath = "config.cpuScheduler";
    private const int MostHostsListed = 20;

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

    private ManagedObjectRef? _reference;
    private ManagedObjectRef? _optionManager;

    public VSphereSession Session => session;

    /// <summary>The counters of datastores leave vSAN out, so their sum would be too low.</summary>
    internal bool HasVsan { get; private set; }

    /// <summary>
    /// The last boot that a switch of scheduler caused, with the options that the host came back with.
    /// </summary>
    internal (DateTimeOffset? At, SchedulerOptions Options)? LastSwitchBoot { get; set; }

    public async Task<HostState> ReadAsync(CancellationToken cancel)
    {
        var hostRef = await ReferenceAsync(cancel);
        var host = await ObjectProperties.OfAsync(session, hostRef, HostPaths, cancel);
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
        _optionManager = ManagedObjectRef.Of(host["configManager.advancedOption"]);
        var options = await ReadOptionsAsync(cancel);
        var reported = await ReadSchedulerAsync(hostRef, cancel);
        var vms = await ObjectProperties.UnderAsync(session, hostRef, "vm", "VirtualMachine", VmPaths, cancel);

        var booted = Soap.Time(host["runtime.bootTime"]?.Value);
        var hardware = host["summary.hardware"];
        var threading = host["config.hyperThread"];
        var usesThreads = Soap.Flag(threading.Text("active")) == true;
        var cpuHasThreads = Soap.Flag(threading.Text("available")) == true;
        var threadsAreEnabled = Soap.Flag(threading.Text("config")) == true;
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
            HasHyperThreading = usesThreads || (cpuHasThreads && threadsAreEnabled),
            UsesHyperThreading = usesThreads,
            InMaintenance = Soap.Flag(host["runtime.inMaintenanceMode"]?.Value) == true,
            RebootPending = Soap.Flag(host["summary.rebootRequired"]?.Value) == true,
            Booted = booted,
            Options = options,
            Reported = reported,
            BootedWithOptions =
                LastSwitchBoot is { } seen && seen.Options == options && HostState.IsSameBoot(seen.At, booted),
            Manager = host["summary.managementServerIp"]?.Value,
            Vms = [.. vms.Select(StateOf).OrderBy(vm => vm.Name)],
        };
    }

    /// <summary>The test VMs, in the order of their names. Templates are left out.</summary>
    public async Task<IReadOnlyList<TestVm>> ReadTestVmsAsync(VmLists lists, CancellationToken cancel)
    {
        var hostRef = await ReferenceAsync(cancel);
        string[] paths = [.. VmPaths, .. TestVm.PathsFor(session.ApiVersion)];
        var all = await ObjectProperties.UnderAsync(session, hostRef, "vm", "VirtualMachine", paths, cancel);

        bool IsTemplate(ObjectProperties vm) => Soap.Flag(vm["summary.config"].Text("template")) == true;
        var testVms = all.Where(vm => lists.IsTest(StateOf(vm)) && !IsTemplate(vm))
            .Select(vm => TestVm.Of(StateOf(vm), vm));
        return [.. testVms.OrderBy(vm => vm.Name, StringComparer.OrdinalIgnoreCase)];
    }

    /// <summary>The free edition reads through the API, and refuses to write. vCenter manages no such host.</summary>
    internal async Task<bool> HasFreeLicenceAsync(CancellationToken cancel)
    {
        if (session.IsVCenter)
            return false;

        var manager = await session.ManagerAsync("licenseManager", cancel);
        var properties = await ObjectProperties.OfAsync(session, manager, ["licenses"], cancel);
        var licences = properties.IfReadable("licenses")?.Elements().ToList() ?? [];
        return licences.Count > 0 && licences.TrueForAll(IsFreeLicence);
    }

    internal Task WriteAsync(SchedulerOptions options, CancellationToken cancel)
    {
        static XElement Change((string Key, bool Value) option) =>
            Soap.Element(
                "changedValue",
                Soap.Element("key", option.Key),
                Soap.Typed("value", "xsd:boolean", option.Value)
            );

        return session.CallAsync("UpdateOptions", _optionManager!, [options.Values().Select(Change)], cancel);
    }

    /// <summary>The host's HostSystem object, which is looked up once.</summary>
    internal async Task<ManagedObjectRef> ReferenceAsync(CancellationToken cancel)
    {
        _reference ??= await FindAsync(cancel);
        return _reference;
    }

    private static bool IsFreeLicence(XElement licence)
    {
        var edition = licence.Text("editionKey") ?? "";
        return edition == "esxBasic" || edition.StartsWith("esx.hypervisor", StringComparison.Ordinal);
    }

    private static VmState StateOf(ObjectProperties vm)
    {
        var config = vm["summary.config"];
        var guest = vm["summary.guest"];
        var description = $"{config.Text("product.name")} {config.Text("annotation")}";
        string?[] addresses = [guest.Text("hostName"), guest.Text("ipAddress")];
        return new VmState(
            Id: vm.Object.Id,
            Name: Uri.UnescapeDataString(vm["name"]?.Value ?? vm.Object.Id),
            Vcpus: (int)(Soap.Whole(config.Text("numCpu")) ?? 1),
            MemoryMb: Soap.Whole(config.Text("memorySizeMB")) ?? 0,
            IsOn: vm["runtime.powerState"]?.Value == "poweredOn",
            Booted: Soap.Time(vm["runtime.bootTime"]?.Value),
            UptimeSeconds: Soap.Whole(vm["summary.quickStats"].Text("uptimeSeconds")),
            IsVCenter: description.Contains("vCenter Server Appliance", StringComparison.OrdinalIgnoreCase),
            Addresses: [.. addresses.OfType<string>().Where(address => address.Length > 0)]
        );
    }

    /// <summary>It is asked for alone, because an older server refuses a whole request that names it.</summary>
    private async Task<Scheduler?> ReadSchedulerAsync(ManagedObjectRef hostRef, CancellationToken cancel)
    {
        var host = await ObjectProperties.OfAsync(session, hostRef, [SchedulerPath], cancel);
        return host[SchedulerPath].Text("policy") switch
        {
            "systemDefault" => Scheduler.Default,
            "scav1" => Scheduler.Scav1,
            "scav2" => Scheduler.Scav2,
            _ => null,
        };
    }

    private async Task<SchedulerOptions> ReadOptionsAsync(CancellationToken cancel)
    {
        var mitigation = await ReadOptionAsync(SchedulerOptions.MitigationKey, cancel);
        var intraVm = await ReadOptionAsync(SchedulerOptions.IntraVmKey, cancel);
        var force = await ReadOptionAsync(SchedulerOptions.ForceKey, cancel);
        return new SchedulerOptions(mitigation, intraVm, force);
    }

    /// <returns>Null when this ESXi has no such option.</returns>
    private async Task<bool?> ReadOptionAsync(string key, CancellationToken cancel)
    {
        if (_optionManager is null)
            return null;

        var query = Soap.Element("name", key);
        var options = await session.CallAsync(
            "QueryOptions",
            _optionManager,
            [query],
            cancel,
            tolerated: "InvalidName"
        );

        // A name may also match as the start of another.
        var exact = options.Find(option => option.Text("key") == key);
        return Soap.Flag(exact.Text("value"));
    }

    private async Task<ManagedObjectRef> FindAsync(CancellationToken cancel)
    {
        // Of esx01.a and esx01.b, a short name must never pick one at random.
        bool IsMeant(string own) =>
            name is null
            || own.Equals(name, StringComparison.OrdinalIgnoreCase)
            || (!name.Contains('.') && Names.BareMachine(own) == Names.BareMachine(name));

        var hosts = await ListHostsAsync(cancel);
        var meant = hosts.FindAll(host => IsMeant(host["name"]?.Value ?? ""));
        if (meant.Count == 1)
            return meant[0].Object;

        var names = string.Join(", ", hosts.Select(host => host["name"]?.Value).Order().Take(MostHostsListed));
        throw new RunFailedException($"Set vsphere.host to one of the hosts of {session.Server.Authority}: {names}.");
    }

    private async Task<List<ObjectProperties>> ListHostsAsync(CancellationToken cancel)
    {
        var viewManager = await session.ManagerAsync("viewManager", cancel);
        var root = await session.ManagerAsync("rootFolder", cancel);
        object?[] arguments =
        [
            root.As("container"),
            Soap.Element("type", "HostSystem"),
            Soap.Element("recursive", true),
        ];
        var created = await session.CallAsync("CreateContainerView", viewManager, arguments, cancel);
        if (ManagedObjectRef.Of(created.FirstOrDefault()) is not { } view)
            return [];

        var hosts = await ObjectProperties.UnderAsync(session, view, "view", "HostSystem", ["name"], cancel);
        await session.CallAsync("DestroyView", view, [], cancel);
        return hosts;
    }
}
