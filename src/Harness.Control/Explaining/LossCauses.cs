using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Explaining;

/// <summary>Names the cause when an agent that had checked in ends or falls silent.</summary>
internal static class LossCauses
{
    /// <param name="ownFault">What to call the end if no load explains it.</param>
    public static Cause Explain(Cause seen, Evidence evidence, SessionEnd ownFault)
    {
        if (evidence.Hosts is not [var host, ..])
            return seen.And("its host has no monitor, so the cause is not known", CauseRemedies.InstallMonitor);
        if (!host.HasAnswered)
        {
            var remedy = host.CanAnswer
                ? "See whether the host was overloaded, restarted or cut off."
                : CauseRemedies.InstallMonitor;
            return seen.And(host.WhySilent() + LogonCauses.Strain(host), remedy);
        }

        const string LookOnHost =
            "Read agents.log, and look on the host for a lack of memory, a limit on idle or active time, "
            + "or a virus scanner.";
        if (evidence.FindObservation() is not { } observation)
            return seen.And($"its session on {host.Name} is gone{LogonCauses.Strain(host)}", LookOnHost);

        var isRunning = observation.Session is { HasAgent: true };
        var isStillTrying = isRunning && observation.LastEntry?.Kind == AgentLogKind.Unreachable;

        if (!isStillTrying && AgentFaults.Find(observation, ownFault) is { } fault)
            return observation.Session is null ? fault : fault with { OrphanOn = host.Name };

        var session = observation.Session is { } open ? $"the session is {open.State}" : "the session is gone";
        var found = $"{AgentFaults.Standing(observation)} ({session}){LogonCauses.Strain(host)}";
        var advice = isRunning ? "Read agents.log, and see what the host was short of at that time." : LookOnHost;
        return seen.And(found, advice);
    }
}
