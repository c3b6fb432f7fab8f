using Harness.Analysis.Runs;

namespace Harness.Monitoring.VSphere;

/// <summary>The boot options that choose a scheduler. They are intent: they act after a reboot, and only on some CPUs. One that this ESXi lacks is null.</summary>
public sealed record SchedulerOptions(bool? Mitigation, bool? IntraVm, bool? Force)
{
    internal static readonly string[] Keys =
    [
        "VMkernel.Boot.hyperthreadingMitigation",
        "VMkernel.Boot.hyperthreadingMitigationIntraVM",
        "VMkernel.Boot.forceHyperthreadingMitigation",
    ];

    public Scheduler Configured =>
        Mitigation == true && IntraVm != false ? Scheduler.Scav1
        : Mitigation == true || Force == true ? Scheduler.Scav2
        : Scheduler.Default;

    /// <summary>These options, changed as little as the scheduler needs.</summary>
    public SchedulerOptions For(Scheduler scheduler, bool force) =>
        new(
            Mitigation is null ? null : scheduler != Scheduler.Default,
            IntraVm is null || scheduler == Scheduler.Default ? IntraVm : scheduler == Scheduler.Scav1,
            Force is null ? null : force && scheduler == Scheduler.Scav2
        );

    public override string ToString() =>
        string.Join(
            ", ",
            Values().Select(option => $"{option.Key.Split('.')[^1]}={(option.Value ? "true" : "false")}")
        );

    internal IEnumerable<(string Key, bool Value)> Values() =>
        Keys.Zip([Mitigation, IntraVm, Force])
            .Where(each => each.Second is not null)
            .Select(each => (each.First, each.Second!.Value));
}
