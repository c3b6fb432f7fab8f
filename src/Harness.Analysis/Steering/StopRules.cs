using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Steering;

/// <summary>When a ramp should not go on.</summary>
public static class StopRules
{
    /// <summary>A ramp goes on until its load is this many times the capacity.</summary>
    private const double Overshoot = 1.2;

    /// <summary>
    /// A small ramp goes at least this many sessions past the capacity, so that one stall cannot end it.
    /// </summary>
    private const int LeastExtraSessions = 2;

    /// <summary>
    /// Logons may be too slow for the load to follow.
    /// Then it is enough to have launched this many times the capacity, and a few more.
    /// </summary>
    private const double LaunchOvershoot = 1.5;
    private const int ExtraLaunches = 5;

    /// <summary>Above the capacity, slow responses must outnumber fast ones by this many.</summary>
    private const int LeastSlowResponses = 10;

    private const int MostRejections = 3;

    public static bool IsPastSaturation(RunResult soFar)
    {
        if (soFar.Capacity is not { Reached: true, Sessions: { } capacity })
            return false;
        if (soFar.Capacity.Limit != Limit.Response)
            return soFar.Sessions.Launched >= Overshoot * capacity;

        var isLoadFarEnough = soFar.ByLoad[^1].Load >= Math.Max(Overshoot * capacity, capacity + LeastExtraSessions);
        var hasLaunchedEnough = soFar.Sessions.Launched >= (LaunchOvershoot * capacity) + ExtraLaunches;
        if (!isLoadFarEnough && !hasLaunchedEnough)
            return false;

        var aboveCapacity = soFar.ByLoad.Where(response => response.Load > capacity);
        var slowMinusFast = aboveCapacity.Sum(response => response.IsSlowerThan(soFar.ThresholdMs!.Value) ? 1 : -1);
        return slowMinusFast >= LeastSlowResponses;
    }

    public static Finding? CannotGoOn(IEnumerable<Session> sessions) =>
        sessions.Select(FatalEnd).OfType<Finding>().FirstOrDefault() ?? TooManyRejections(sessions);

    public static Finding? TooManyRejections(IEnumerable<Session> sessions)
    {
        var rejected = sessions.Where(session => session.End == SessionEnd.Rejected).ToList();
        if (rejected.Count < MostRejections)
            return null;

        var first = rejected[0];
        var reason = first.Detail?.TrimEnd('.');
        return Finding.Error(
            "password-rejected",
            "The run was stopped so that no account gets locked: "
                + $"{rejected.Count} were rejected. The first was {first.User}: {reason}.",
            "Check the passwords, and that the accounts are enabled and may log on remotely."
        );
    }

    /// <summary>
    /// Nothing else is launched until the first session works, so a wrong password costs one attempt.
    /// </summary>
    public static Finding FirstSessionFailed(Session first)
    {
        if (FatalEnd(first) is { } finding)
            return finding;

        var cause = CauseOf(first);
        var id = first.End == SessionEnd.Rejected ? "password-rejected" : "first-session-failed";
        var message = $"The first session, of {first.User}, failed: {cause.Text}.";
        return Finding.Error(id, message, cause.Remedy ?? UsualRemedy(first));
    }

    public static Cause CauseOf(Session session) =>
        Cause.Parse(session.End ?? SessionEnd.Lost, session.Detail ?? "it stopped making progress");

    private static string UsualRemedy(Session first) =>
        first.End switch
        {
            SessionEnd.Rejected =>
                "Check the password, and that the account is enabled and may log on remotely. It was tried once.",
            SessionEnd.LauncherFailed => "Check the target's settings, and the client on the launcher.",
            SessionEnd.BrokerRefused => "See in the broker that a machine is registered, and free for this user.",
            SessionEnd.WrongUser => "Remove saved credentials and single sign-on from the launcher's client.",
            SessionEnd.TimedOut when first.StartedMs is not null =>
                "Log on by hand as that user, and see what keeps the desktop or the workload's setup from finishing. "
                    + "For sessions without a shell, set timeouts.shell to 0s.",
            SessionEnd.Refused or SessionEnd.TimedOut => "Log on by hand as that user. "
                + "See that the password works, that the agent starts, and that it can reach the controller.",
            _ => "Look on the session host for why its agent stopped.",
        };

    /// <returns>Null unless the session ended in a way that every further logon would too.</returns>
    private static Finding? FatalEnd(Session session)
    {
        Finding Stop(string id, string remedy) =>
            Finding.Error(
                id,
                $"The run was stopped at the logon of {session.User}, because {session.Detail?.TrimEnd('.')}.",
                remedy
            );

        return session.End switch
        {
            SessionEnd.Unlicensed => Stop("broker-licence", "Add licences for the whole ramp."),
            SessionEnd.Misconfigured => Stop("broker-configuration", "Fix that in the farm or in the scenario."),
            SessionEnd.AgentUnfit => Stop(
                "agent-unfit",
                $"Give every session host the agent of version {Product.Version} and what it needs, "
                    + "or take that out of the scenario."
            ),
            _ => null,
        };
    }
}
