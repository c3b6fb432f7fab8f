using Harness.Analysis;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>
/// Refuses a dwell before its first logon, where a session host's monitor shows that its agent cannot pause.
/// </summary>
internal static class OldAgents
{
    /// <exception cref="RunFailedException">A host has such an agent.</exception>
    public static void RequireNone(Scenario scenario, IReadOnlyList<MonitoredHost> hosts)
    {
        var old = hosts.Where(host => !host.CanPause).Select(host => host.Name).ToList();
        if (old.Count == 0 || !AgentNeeds.NeedsPausing(scenario))
            return;

        throw new RunFailedException(
            $"The agent on {Say.List(old, most: 10)} is too old to pause its sessions, which a dwell needs. "
                + $"Install the agent of version {Product.Version} there and restart its monitor, or use 'test: ramp'."
        );
    }
}
