using Harness.Analysis.Runs;

namespace Harness.Monitoring.VSphere;

/// <summary>
/// The boot options that choose a scheduler. They are intent: they act after a reboot, and only on some CPUs. One that
/// this ESXi lacks is null.
/// </summary>
public sealed record SchedulerOptions(bool? Mitigation, bool? IntraVm, bool? Force)
{
    internal const string MitigationKey = "VMkernel.Boot.hyperthreadingMitigation";
    internal const string IntraVmKey = "VMkernel.Boot.hyperthreadingMitigationIntraVM";
    internal const string ForceKey = "VMkernel.Boot.forceHyperthreadingMitigation";

    public Scheduler Configured
    {
        get
        {
            if (Mitigation == true && IntraVm != false)
                return Scheduler.Scav1;
            return Mitigation == true || Force == true ? Scheduler.Scav2 : Scheduler.Default;
        }
    }

    /// <summary>These options, changed as little as the scheduler needs.</summary>
    public SchedulerOptions For(Scheduler scheduler, bool force) =>
        new(
            Mitigation: Mitigation is null ? null : scheduler != Scheduler.Default,
            IntraVm: IntraVm is null || scheduler == Scheduler.Default ? IntraVm : scheduler == Scheduler.Scav1,
            Force: Force is null ? null : force && scheduler == Scheduler.Scav2
        );

    public override string ToString() => string.Join(", ", Values().Select(Spell));

    /// <summary>The options that this ESXi has.</summary>
    internal IEnumerable<(string Key, bool Value)> Values()
    {
        if (Mitigation is { } mitigation)
            yield return (MitigationKey, mitigation);
        if (IntraVm is { } intraVm)
            yield return (IntraVmKey, intraVm);
        if (Force is { } force)
            yield return (ForceKey, force);
    }

    private static string Spell((string Key, bool Value) option)
    {
        var name = option.Key.Split('.')[^1];
        var value = option.Value ? "true" : "false";
        return $"{name}={value}";
    }
}
