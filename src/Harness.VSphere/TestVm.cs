using System.Xml.Linq;
using Harness.Analysis;

namespace Harness.Monitoring.VSphere;

/// <param name="CoresPerSocket">0 where vSphere chooses at each power-on, as it can from version 8 on.</param>
public sealed record VmHardware(int Vcpus, int CoresPerSocket, long MemoryMb)
{
    public override string ToString()
    {
        var sockets = CoresPerSocket > 1 ? $" ({CoresPerSocket} a socket)" : "";
        var memory = MemoryMb % 1024 == 0 ? $"{MemoryMb / 1024} GB" : $"{MemoryMb:#,0} MB";
        return $"{Say.Count(Vcpus, "vCPU")}{sockets} and {memory}";
    }
}

/// <summary>A VM that the scenario names, with all that a reset needs to know of it.</summary>
public sealed record TestVm(VmState State, VmHardware Hardware)
{
    private const string AutoCoresPath = "config.hardware.autoCoresPerSocket";

    private static readonly Version FirstWithAutoCores = new(8, 0, 0, 1);

    /// <summary>The whole of config.hardware would bring every device of every VM, at each poll.</summary>
    private static readonly string[] Paths =
    [
        "config.hardware.numCPU",
        "config.hardware.numCoresPerSocket",
        "config.hardware.memoryMB",
        "runtime.connectionState",
        "snapshot",
    ];

    public string Id => State.Id;

    public string Name => State.Name;

    public bool IsOn => State.IsOn;

    /// <summary>False while its datastore is away. Nothing else is known of it then.</summary>
    public bool IsAccessible { get; init; } = true;

    public bool IsSuspended { get; init; }

    public bool HasTools { get; init; } = true;

    public bool ToolsRun { get; init; }

    /// <summary>What the guest calls itself, if that is a valid host name.</summary>
    public string? GuestName { get; init; }

    internal IReadOnlyList<(string Name, ManagedObjectRef Snapshot)> Snapshots { get; init; } = [];

    /// <summary>An older server refuses a whole request that names a newer property.</summary>
    internal static string[] PathsFor(Version? api) => api >= FirstWithAutoCores ? [.. Paths, AutoCoresPath] : Paths;

    internal static TestVm Of(VmState state, ObjectProperties vm)
    {
        var guest = vm["summary.guest"];
        var guestName = guest.Text("hostName");
        var choosesCores = Soap.Flag(vm[AutoCoresPath]?.Value) == true;
        var coresPerSocket = choosesCores ? 0 : (int)(Soap.Whole(vm["config.hardware.numCoresPerSocket"]?.Value) ?? 1);
        var vcpus = (int)(Soap.Whole(vm["config.hardware.numCPU"]?.Value) ?? 0);
        var memoryMb = Soap.Whole(vm["config.hardware.memoryMB"]?.Value) ?? 0;
        return new TestVm(state, new VmHardware(vcpus, coresPerSocket, memoryMb))
        {
            IsAccessible = vm["runtime.connectionState"]?.Value == "connected" && vcpus > 0,
            IsSuspended = vm["runtime.powerState"]?.Value == "suspended",
            HasTools = guest.Text("toolsStatus") != "toolsNotInstalled",
            ToolsRun = state.IsOn && guest.Text("toolsRunningStatus") == "guestToolsRunning",
            GuestName = Uri.CheckHostName(guestName) == UriHostNameType.Dns ? guestName : null,
            Snapshots = [.. vm["snapshot"].All("rootSnapshotList").SelectMany(WithDescendants)],
        };
    }

    internal List<ManagedObjectRef> SnapshotsNamed(string name) =>
        [.. Snapshots.Where(each => each.Name == name).Select(each => each.Snapshot)];

    private static IEnumerable<(string Name, ManagedObjectRef Snapshot)> WithDescendants(XElement tree)
    {
        var descendants = tree.All("childSnapshotList").SelectMany(WithDescendants);
        if (ManagedObjectRef.Of(tree.At("snapshot")) is not { } snapshot)
            return descendants;
        return descendants.Prepend((Uri.UnescapeDataString(tree.Text("name") ?? ""), snapshot));
    }
}
