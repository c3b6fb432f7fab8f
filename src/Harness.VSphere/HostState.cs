using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.VSphere;

/// <summary>An ESXi host and its VMs at one moment.</summary>
public sealed record HostState
{
    /// <summary>A boot time is worked out from the uptime, so it wanders with the clock.</summary>
    private static readonly TimeSpan BootJitter = TimeSpan.FromSeconds(30);

    public required string Name { get; init; }

    public string? Product { get; init; }

    public string? Processor { get; init; }

    public int Cores { get; init; }

    /// <summary>The logical CPUs that the scheduler uses now.</summary>
    public int Threads { get; init; }

    public long MemoryMb { get; init; }

    public string? PowerPolicy { get; init; }

    public bool HasHyperThreading { get; init; }

    public bool UsesHyperThreading { get; init; }

    public bool InMaintenance { get; init; }

    public bool RebootPending { get; init; }

    public DateTimeOffset? Booted { get; init; }

    public SchedulerOptions Options { get; init; } = new(null, null, null);

    /// <summary>The active scheduler by the host's own word, which it gives from API 8.0.3 on.</summary>
    public Scheduler? Reported { get; init; }

    /// <summary>This controller saw it boot with the options that it has now.</summary>
    public bool BootedWithOptions { get; init; }

    public IReadOnlyList<VmState> Vms { get; init; } = [];

    /// <summary>The address of the vCenter that manages it.</summary>
    public string? Manager { get; init; }

    /// <summary>Forcing SCAv2 gives way to the options for SCAv1 only on a CPU on which those act.</summary>
    public Scheduler Configured => Options.Force == true && IgnoresMitigation ? Scheduler.Scav2 : Options.Configured;

    /// <summary>Null when the evidence allows more than one.</summary>
    public Scheduler? Effective => Possible() is [var only] ? only : null;

    /// <summary>When the CPU's name does not tell, threads in use with no reboot pending do.</summary>
    private bool IgnoresMitigation =>
        CpuModels.LeaksAcrossThreads(Processor) is { } leaks ? !leaks : UsesHyperThreading && !RebootPending;

    private bool IsForced => Options.Force == true && Configured == Scheduler.Scav2;

    /// <summary>Also true when either time is not known.</summary>
    public static bool IsSameBoot(DateTimeOffset? one, DateTimeOffset? other) =>
        one is null || other is null || (one.Value - other.Value).Duration() <= BootJitter;

    /// <summary>The schedulers that may be in effect.</summary>
    public IReadOnlyList<Scheduler> Possible()
    {
        if (Reported is { } reported)
            return [reported];
        if (!HasHyperThreading || Options.Mitigation is null)
            return [Scheduler.Default];

        // Only SCAv1 leaves hyper-threading on and inactive, unless it was just switched on.
        if (!UsesHyperThreading)
        {
            var isScav1 = Configured == Scheduler.Scav1 && !RebootPending;
            return isScav1 ? [Scheduler.Scav1] : [Scheduler.Default, Scheduler.Scav1];
        }

        // An ESXi without this option has no SCAv2.
        if (Options.IntraVm is null)
            return [Scheduler.Default];

        // The options may have been changed since the boot.
        if (!BootedWithOptions)
            return [Scheduler.Default, Scheduler.Scav2];
        if (Options.Force == true)
            return [Scheduler.Scav2];
        if (Configured != Scheduler.Scav2)
            return [Scheduler.Default];

        // Unless it is forced, SCAv2 acts only on an affected CPU.
        return CpuModels.LeaksAcrossThreads(Processor) switch
        {
            true => [Scheduler.Scav2],
            false => [Scheduler.Default],
            null => [Scheduler.Default, Scheduler.Scav2],
        };
    }

    /// <summary>The facts that a run stores about this host.</summary>
    public IEnumerable<(string Name, string Text)> Describe()
    {
        var running = Vms.Where(vm => vm.IsOn).ToList();
        (string Name, string? Text)[] facts =
        [
            (Facts.System, Product),
            (Facts.Processor, Processor),
            (Facts.Cores, $"{Cores}"),
            (Facts.Cpus, $"{Threads}"),
            (Facts.MemoryMb, $"{MemoryMb}"),
            (Facts.PowerPolicy, PowerPolicy),
            (Facts.ConfiguredScheduler, Say.Word(Configured) + (IsForced ? " (forced)" : "")),
            (Facts.EffectiveScheduler, Effective is { } known ? Say.Word(known) : "unknown"),
            (Facts.Vcpus, $"{running.Sum(vm => vm.Vcpus)}"),
            (Facts.VmLayout, LayoutOf(running)),
        ];
        return facts.Where(fact => !string.IsNullOrEmpty(fact.Text)).Select(fact => (fact.Name, fact.Text!));
    }

    private static string LayoutOf(List<VmState> vms)
    {
        var sizes = vms.GroupBy(vm => (vm.Vcpus, vm.MemoryMb))
            .OrderByDescending(alike => alike.Key)
            .Select(alike => $"{alike.Count()} x {alike.Key.Vcpus} vCPU with {alike.Key.MemoryMb / 1024.0:0.#} GB");
        return string.Join(", ", sizes);
    }
}

/// <param name="Addresses">The guest's host name and IP address, as far as VMware Tools tell them.</param>
public sealed record VmState(
    string Id,
    string Name,
    int Vcpus,
    long MemoryMb,
    bool IsOn,
    DateTimeOffset? Booted,
    long? UptimeSeconds,
    bool IsVCenter,
    IReadOnlyList<string> Addresses
);
