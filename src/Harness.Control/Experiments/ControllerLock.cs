using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Launching;

namespace Harness.Control.Experiments;

/// <summary>
/// Hosts report to one port, which is free between two runs and while hooks work. Without this lock, a second
/// controller could change the hosts under the first one's run.
/// </summary>
internal static class ControllerLock
{
    /// <returns>Null when the plan needs no lock: it is simulated, or it listens on any free port.</returns>
    public static FileStream? Take(Plan plan)
    {
        var scenario = plan.Variants.Select(variant => variant.Scenario).FirstOrDefault(each => !each.IsSimulated);
        if (scenario is null)
            return null;

        var isLocal = scenario.Target.Connector == ConnectorKind.Local;
        var port = scenario.Controller.Endpoint(scenario.Target)!.Port;
        if (!isLocal && port == 0)
            return null;

        using var identity = ControllerIdentity.LoadOrCreate(scenario.Controller.Identity);
        if (isLocal)
        {
            return LockFile.Take(
                Path.Combine(identity.Folder, "local.lock"),
                "is running local sessions on this machine, and each run would slow the other. Wait until it has ended."
            );
        }

        return LockFile.Take(
            Path.Combine(identity.Folder, $"port-{port}.lock"),
            $"is running a test on port {port}. Wait until it has ended, or for other hosts change controller.listen."
        );
    }
}
