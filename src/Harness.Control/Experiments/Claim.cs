using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>A lock file that keeps a second controller out. The system lets go of it when its holder dies.</summary>
internal static class Claim
{
    public static FileStream Of(string file, string whenTaken)
    {
        try
        {
            return new FileStream(
                file,
                FileMode.OpenOrCreate,
                FileAccess.Write,
                FileShare.None,
                1,
                FileOptions.DeleteOnClose
            );
        }
        catch (IOException) when (File.Exists(file))
        {
            throw new RunFailedException($"Another controller {whenTaken}");
        }
    }

    /// <summary>
    /// Hosts report to one port, which is free between two runs and while hooks work. Without this, a second
    /// controller could change the hosts under the first one's run.
    /// </summary>
    public static FileStream? OfHosts(Plan plan)
    {
        var scenario = plan.Variants.Select(variant => variant.Scenario).FirstOrDefault(each => !each.IsSimulated);
        var isLocal = scenario?.Target.Connector == ConnectorKind.Local;
        var port = scenario?.Controller.Endpoint(scenario.Target)!.Port;
        if (scenario is null || (!isLocal && port == 0))
            return null;
        using var identity = ControllerIdentity.LoadOrCreate(scenario.Controller.Identity);
        return isLocal
            ? Of(
                Path.Combine(identity.Folder, "local.lock"),
                "is running local sessions on this machine, and each run would slow the other. Wait until it has ended."
            )
            : Of(
                Path.Combine(identity.Folder, $"port-{port}.lock"),
                $"is running a test on port {port}. Wait until it has ended, or for other hosts change controller.listen."
            );
    }
}
