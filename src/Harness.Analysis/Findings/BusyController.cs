using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Findings;

/// <summary>
/// Local sessions share their machine with the controller, so what it takes can come out of their capacity.
/// </summary>
internal static class BusyController
{
    private const double ToleratedPercent = 5;
    private const double PercentOfOneCpu = 100;

    public static Finding? Check(RunResult result)
    {
        var isLocal = result.Run.Setup.Settings.GetValueOrDefault("target.connector") == "local";
        var takenFromSessions = result.ControllerCpuPercent - (PercentOfOneCpu * FreeCpus(result.Run));
        var isBusy = takenFromSessions > ToleratedPercent;
        if (!isLocal || !isBusy || !result.Capacity.Reached)
            return null;

        return Finding.Warning(
            "controller-busy",
            $"The controller used {Say.Number(result.ControllerCpuPercent)}% of a core on the sessions' own machine. "
                + "Unless enough CPUs were left free for it, that lowered the capacity.",
            "Lengthen controller.heartbeat, or leave a CPU out of target.cpus."
        ) with
        {
            Doubt = "the controller took CPU from the sessions",
        };
    }

    /// <summary>The CPUs that the controller could use and the sessions could not. If not known, none.</summary>
    private static int FreeCpus(Run run)
    {
        var isConfined = int.TryParse(run.Setup.Settings.GetValueOrDefault("target.cpus"), out var sessionCpus);
        if (!isConfined || run.Timeline?.ControllerCpus is not { } controllerCpus)
            return 0;

        // Under a CPU quota, the controller counts fewer CPUs than the sessions were given.
        return Math.Max(0, controllerCpus - sessionCpus);
    }
}
