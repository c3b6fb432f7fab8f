using Harness.Analysis.Results;

namespace Harness.Analysis.Findings;

/// <summary>
/// Local sessions share their machine with the controller, so what it takes can come out of their capacity.
/// </summary>
internal static class BusyController
{
    private const double ToleratedPercent = 5;

    public static Finding? Check(RunResult result)
    {
        var isLocal = result.Run.Setup.Settings.GetValueOrDefault("target.connector") == "local";
        var isBusy = result.ControllerCpuPercent > ToleratedPercent;
        if (!isLocal || !isBusy || !result.Capacity.Reached)
            return null;

        return Finding.Warning(
            "controller-busy",
            $"The controller used {Say.Number(result.ControllerCpuPercent)}% of a core on the sessions' own machine. "
                + "Unless a CPU was left free for it, that lowered the capacity.",
            "Lengthen controller.heartbeat, or leave a CPU out of target.cpus."
        ) with
        {
            Doubt = "the controller took CPU from the sessions",
        };
    }
}
