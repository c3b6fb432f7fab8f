using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>
/// One finding for each cause of failed logons, since only the host's own failures count as its capacity.
/// </summary>
internal static class FailedLogons
{
    public static Finding? OnTarget(RunResult result)
    {
        var sessions = DesktopPool.Admitted(result.Run);
        if (!result.Valid || Describe(sessions, SessionEnd.Refused, SessionEnd.TimedOut) is not { } evidence)
            return null;

        var isOverloaded = LogonLimit.Find(sessions, result.Activity!.Load) is not null;
        if (isOverloaded)
        {
            var message = $"{evidence} Logon time had at least doubled by then.";
            return Finding.Warning("logons-overloaded", message, RemedyForOverload(result.Test));
        }

        return Finding.Warning(
            "logons-failed",
            $"{evidence} Logons had not slowed down first, "
                + "or too few failed, so this is not taken as the host's capacity.",
            "Look for a session limit, a licence limit, or a host on which the agent does not start."
        );
    }

    public static Finding? OfAccounts(RunResult result)
    {
        if (Describe(result, SessionEnd.Rejected) is not { } evidence)
            return null;
        return Finding.Warning("accounts-rejected", evidence, "Reset or unlock those accounts. None was tried twice.");
    }

    public static Finding? OfBroker(RunResult result)
    {
        if (Describe(result, SessionEnd.BrokerRefused) is not { } evidence)
            return null;

        return Finding.Warning(
            "broker-refused",
            $"{evidence} The broker or its portal ended these, so they are not taken as the hosts' capacity.",
            "Look at the broker's load rules and its limit on sessions, and see that every machine is registered."
        );
    }

    public static Finding? OfUsers(RunResult result)
    {
        if (Describe(result, SessionEnd.WrongUser) is not { } evidence)
            return null;

        return Finding.Warning(
            "wrong-user",
            $"{evidence} These are not counted against the host.",
            "Remove saved credentials and single sign-on from the launcher's client."
        );
    }

    public static Finding? OfSetUp(RunResult result)
    {
        if (Describe(result, SessionEnd.Blocked) is not { } evidence)
            return null;

        return Finding.Warning(
            "logons-blocked",
            $"{evidence} Load was not the cause, so these are not taken as the host's capacity.",
            "Remove the cause that each of these sessions names, and run `vdi-harness check`."
        );
    }

    public static Finding? OfAgents(RunResult result)
    {
        if (Describe(result, SessionEnd.AgentFailed) is not { } evidence)
            return null;

        return Finding.Warning(
            "agent-failed",
            $"{evidence} These left the load, and are not counted against the host.",
            "Remove the cause that each of these sessions names. The run's agents.log has their last log lines."
        );
    }

    /// <returns>
    /// A sentence on the sessions that ended in these ways. Null when none did, or the run is invalid.
    /// </returns>
    internal static string? Describe(RunResult result, params SessionEnd[] ends) =>
        result.Valid ? Describe(result.Run.Sessions, ends) : null;

    private static string? Describe(IReadOnlyList<Session> sessions, params SessionEnd[] ends)
    {
        var failed = sessions.Where(session => session.End is { } end && ends.Contains(end)).ToList();
        if (failed.Count == 0)
            return null;

        var first = failed[0];
        var reason = first.Detail?.TrimEnd('.');
        return $"{failed.Count} of {Say.Count(sessions.Count, "session")} failed. "
            + $"The first was {first.User}: {reason}.";
    }

    private static string RemedyForOverload(TestKind test) =>
        test switch
        {
            TestKind.Ramp => "To tell the logon rush from the steady load, lengthen ramp.over.",
            TestKind.Dwell => "Lengthen dwell.logons. Slow logons do not lower a dwell's capacity.",
            _ => "See which phase of the logon grew, and which resource ran out on the hosts.",
        };
}
