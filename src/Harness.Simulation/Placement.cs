using Harness.Analysis.Runs;

namespace Harness.Simulation;

/// <summary>
/// How a scheduler lays the vCPUs that want to run onto the cores. Each of those gets the same share.
/// </summary>
/// <param name="Threads">How many of them run at a time.</param>
/// <param name="Work">What they get done, in cores.</param>
internal readonly record struct Placement(double Cores, double Threads, double Work)
{
    /// <param name="runnable">How many vCPUs want to run.</param>
    /// <param name="pairs">How many pairs of them are of one VM.</param>
    public static Placement Of(ModelSettings model, Scheduler scheduler, int runnable, int pairs)
    {
        // A vCPU has a core to itself while there are enough.
        // When pairing all that may pair is too little, they take turns.
        var paired = Math.Clamp(runnable - model.Cores, 0, MostPairs(model, scheduler, runnable, pairs));
        var coresNeeded = runnable - paired;
        var shareOfTime = Math.Min(1, (double)model.Cores / Math.Max(1, coresNeeded));

        // SCAv2 keeps the hypervisor apart from guests too, so a thread waits while its sibling is in there.
        var together = scheduler == Scheduler.Scav2 ? Math.Pow(1 - model.HypervisorShare, 2) : 1;
        var gainOfPairs = paired * together * (model.SmtYield - 1);

        return new Placement(
            Cores: shareOfTime * coresNeeded,
            Threads: shareOfTime * runnable,
            Work: shareOfTime * (coresNeeded + gainOfPairs)
        );
    }

    /// <summary>How many pairs of vCPUs the scheduler lets share a core.</summary>
    private static int MostPairs(ModelSettings model, Scheduler scheduler, int runnable, int pairsInVms)
    {
        if (model.ThreadsPerCore == 1 || scheduler == Scheduler.Scav1)
            return 0;
        return scheduler == Scheduler.Scav2 ? pairsInVms : runnable / 2;
    }
}
