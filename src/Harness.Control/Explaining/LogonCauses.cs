using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Control.Ingest;
using Harness.Protocol.Messages;

namespace Harness.Control.Explaining;

/// <summary>
/// Names the cause of a logon whose agent never checked in. It becomes <see cref="SessionEnd.Blocked"/>, and so no sign
/// of capacity, only on evidence that a slow host cannot give. An idle CPU alone is none: storage may be the slow part.
/// </summary>
internal static class LogonCauses
{
    /// <summary>The logon task fires before the shell starts, so after this long it is not merely late.</summary>
    private const double ShellWithoutAgentMs = 60_000;

    /// <param name="seen">What the controller and the client saw.</param>
    public static Cause Explain(Cause seen, Evidence evidence)
    {
        var observation = evidence.FindObservation();
        if (seen.End == SessionEnd.LauncherFailed)
            return OfClient(seen, observation, evidence);
        if (observation is null)
            return WithoutSession(seen, evidence);

        var cause = WithSession(seen, observation, evidence);

        // After a fault in the set-up no agent will log this session off, so the host's monitor has to.
        var isSetUpFault = cause.End == SessionEnd.Blocked || evidence.IsFirstLogon;
        var hasAgentToCome = observation.Session is { HasAgent: true } && cause.End != SessionEnd.Blocked;
        var isOrphan = isSetUpFault && !hasAgentToCome && observation is { Session: not null, IsLeftover: false };
        return isOrphan ? cause with { OrphanOn = observation.Host.Name } : cause;
    }

    /// <summary>A clause on the host's load, to add to a cause. It is empty for a host that had room.</summary>
    public static string Strain(MonitoredHost host)
    {
        if (host.IsShortOfMemory)
            return $", with {Say.Percent(host.MemoryPercent)} of the host's memory in use";
        return host.IsStrained ? $", with the host's CPU at {Say.Percent(host.CpuPercent)}" : "";
    }

    private static Cause OfClient(Cause seen, HostObservation? observation, Evidence evidence)
    {
        if (observation is not { Session: { } session, IsLeftover: false })
            return seen with { Remedy = CauseRemedies.Client };

        var cause = seen.And(
            $"its session is still on {observation.Host.Name}, so the client left first",
            CauseRemedies.Client
        );
        return evidence.IsFirstLogon && !session.HasAgent ? cause with { OrphanOn = observation.Host.Name } : cause;
    }

    private static Cause WithSession(Cause seen, HostObservation observation, Evidence evidence)
    {
        var host = observation.Host;
        if (AgentFaults.Find(observation, SessionEnd.Blocked) is { } fault)
            return fault;
        if (observation.Log.Count > 0)
            return WithAgent(seen, observation, evidence);
        if (observation.IsLeftover)
        {
            var age = Say.Time(observation.AgeMs(observation.Session!.LoggedOn));
            return new(
                SessionEnd.Blocked,
                $"the account still had a session on {host.Name} from {age} ago, so the logon started no new agent",
                "Log that session off, or add --log-off-leftovers."
            );
        }

        if (observation.Session!.HasAgent)
            return WithAgent(seen, observation, evidence);
        if (observation.Session.Dialog is { } dialog)
        {
            return new(
                SessionEnd.Blocked,
                $"the screen of its session on {host.Name} waits for a click, in a dialog of {dialog}",
                "Turn that dialog off for the test accounts, or start the agent before it."
            );
        }

        return OfLogonPrompt(seen, [host], evidence) ?? WithoutAgent(seen, observation, evidence);
    }

    private static Cause WithAgent(Cause seen, HostObservation observation, Evidence evidence)
    {
        var host = observation.Host;
        var standing = AgentFaults.Standing(observation) + Strain(host);
        var isUnloaded = evidence.IsFirstLogon && !host.IsStrained;
        if (observation.LastEntry?.Kind == AgentLogKind.NoAnswer && isUnloaded)
            return new(SessionEnd.Blocked, $"{standing}, as when a firewall drops its packets", CauseRemedies.OpenPort);

        var isRunning = observation.Session is { HasAgent: true };
        var remedy =
            isRunning || host.IsStrained
                ? CauseRemedies.SlowHost
                : "Read agents.log, and see on the host what ends the agent, such as a virus scanner.";
        return seen.And(standing, remedy);
    }

    private static Cause WithoutAgent(Cause seen, HostObservation observation, Evidence evidence)
    {
        var host = observation.Host;
        var session = observation.Session!;
        var task = observation.LogonTask;
        var found = $"its session on {host.Name} is {session.State}, but no agent was started in it{TaskClause(task)}";
        var hasWorked = evidence.WorkingHosts.Contains(host.Name);
        var isTaskOff = task?.State == LogonTaskState.Disabled && !hasWorked;
        var hasHadTime =
            evidence.IsFirstLogon
            || task?.State == LogonTaskState.Failed
            || observation.AgeMs(session.ShellStarted) >= ShellWithoutAgentMs;
        if (isTaskOff || (hasHadTime && !host.IsStrained))
            return new(SessionEnd.Blocked, found, CauseRemedies.InstallAgent);

        return seen.And(
            found + Strain(host),
            hasWorked ? CauseRemedies.SlowHost : $"{CauseRemedies.InstallAgent} {CauseRemedies.SlowHost}"
        );
    }

    private static string TaskClause(LogonTask? task) =>
        task?.State switch
        {
            LogonTaskState.Missing => " (the host has no logon task)",
            LogonTaskState.Disabled => " (the logon task is disabled)",
            LogonTaskState.NotFired => " (the logon task did not fire)",
            LogonTaskState.Fired => " (the logon task did fire)",
            LogonTaskState.Failed => $" (the logon task failed to start it, with error 0x{task.Error:X8})",
            LogonTaskState.NoHistory => " (the logon task is there, and its history is off)",
            _ => "",
        };

    private static Cause WithoutSession(Cause seen, Evidence evidence)
    {
        if (evidence.Hosts.Count == 0)
            return WithoutMonitor(seen, evidence);
        if (OfLogonPrompt(seen, evidence.Hosts, evidence) is { } prompt)
            return prompt;
        if (evidence.Hosts.FirstOrDefault(host => !host.HasAnswered) is { } silent)
        {
            return seen.And(
                silent.WhySilent(),
                silent.CanAnswer ? CauseRemedies.SlowHost : CauseRemedies.InstallMonitor
            );
        }

        var names = Say.List(evidence.Hosts.Select(host => host.Name), most: 3);
        var strain = evidence.Hosts is [var only] ? Strain(only) : "";
        var remedy =
            seen.End == SessionEnd.TimedOut
                ? "Log on by hand as that user, and see whether the screen waits for a password or a click. "
                    + CauseRemedies.SlowHost
                : "Log on by hand as that user. "
                    + "See that the password works, that no limit on sessions is met, "
                    + "and that the agent is installed.";
        return seen.And($"the account has no session on {names}{strain}", remedy);
    }

    /// <summary>
    /// Looks for a legal notice or a password prompt. These stop every logon, so a host where one has worked does not
    /// have them in effect.
    /// </summary>
    private static Cause? OfLogonPrompt(Cause seen, IReadOnlyList<MonitoredHost> hosts, Evidence evidence)
    {
        var host = hosts.FirstOrDefault(host =>
            (host.HasLegalNotice || host.AsksForPassword) && !evidence.WorkingHosts.Contains(host.Name)
        );
        if (host is null)
            return null;

        var what = host.HasLegalNotice ? "shows a legal notice that waits for a click" : "asks for the password again";
        var remedy = host.HasLegalNotice ? CauseRemedies.LegalNotice : CauseRemedies.PasswordPrompt;

        // Among several hosts, the logon may as well have gone to one that is slow.
        var isCertain = seen.End == SessionEnd.TimedOut && (hosts.Count == 1 || evidence.IsFirstLogon);
        var found = $"{host.Name} {what} at each logon";
        return isCertain ? new(SessionEnd.Blocked, found, remedy) : seen.And(found, remedy);
    }

    private static Cause WithoutMonitor(Cause seen, Evidence evidence)
    {
        if (!evidence.IsFirstLogon)
        {
            return seen.End == SessionEnd.TimedOut
                ? seen.And("no monitor reports, so the cause is not known", CauseRemedies.InstallMonitor)
                : seen;
        }

        if (evidence.WrongKeyFrom is { } sender)
        {
            return new(
                SessionEnd.Blocked,
                $"no agent or monitor checked in, and {sender} sent a key that is not this controller's",
                CauseRemedies.NewSettings
            );
        }

        if (evidence.HangUpFrom is { } caller)
        {
            return seen.And(
                $"no monitor reports either, though {caller} connected and hung up, "
                    + "as an agent does that pins another certificate",
                CauseRemedies.NewSettings
            );
        }

        if (seen.End == SessionEnd.TimedOut)
        {
            return seen.And(
                "no monitor reports either, which suggests that the controller's port is closed to the host, "
                    + "or that neither is installed",
                $"{CauseRemedies.OpenPort} See that the agent and the monitor are installed, "
                    + "and read monitor.log in their folder."
            );
        }

        return seen.And(
            "no agent or monitor has reached the controller",
            "Log on by hand as that user, and see that the password works and the agent starts. "
                + CauseRemedies.OpenPort
        );
    }
}
