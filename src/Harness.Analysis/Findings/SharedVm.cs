using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>
/// SCAv2 looks like the cheap way out, and on a session host it protects less than a reader will assume.
/// </summary>
public static class SharedVm
{
    public const string Id = "scav2-shared-vm";

    private static readonly Finding Note = Finding.Info(
        Id,
        "SCAv2 keeps VMs apart. It does not separate users inside one RDSH VM, whose threads still share cores.",
        "Have your security staff decide whether that is enough."
    );

    internal static Finding? Check(RunResult result) => RanUnderScav2(result) ? Note : null;

    internal static Finding? Check(Comparison comparison)
    {
        var hasScav2 = comparison.Study.Configurations.Any(each =>
            IsScav2(each.Name) || each.Results.Any(RanUnderScav2)
        );
        return hasScav2 ? Note : null;
    }

    private static bool RanUnderScav2(RunResult result)
    {
        var inEffect = result.Run.Machines.Select(machine => machine.Facts.GetValueOrDefault(Facts.EffectiveScheduler));
        var askedFor = result.Run.Setup.Settings.GetValueOrDefault("vsphere.scheduler");
        return inEffect.Any(IsScav2) || IsScav2(askedFor);
    }

    private static bool IsScav2(string? name) =>
        name?.Contains(Say.Word(Scheduler.Scav2), StringComparison.OrdinalIgnoreCase) == true;
}
