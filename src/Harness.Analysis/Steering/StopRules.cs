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
    private const double Overshoot = 1.2;
    private const int LeastSlowResponses = 10;
    private const int MostRejections = 3;

    public static bool IsPastSaturation(RunResult soFar)
    {
        if (soFar.Capacity is not { Reached: true, Sessions: { } capacity })
            return false;
        if (soFar.Capacity.Limit != Limit.Response)
            return soFar.Sessions.Launched >= Overshoot * capacity;

        // Logons may be too slow for the load to follow the launches. The extra sessions guard small ramps against a stall.
        var farEnough =
            soFar.ByLoad[^1].Load >= Math.Max(Overshoot * capacity, capacity + 2)
            || soFar.Sessions.Launched >= (1.5 * capacity) + 5;
        return farEnough
            && soFar
                .ByLoad.Where(response => response.Load > capacity)
                .Sum(response => response.IsSlowerThan(soFar.ThresholdMs!.Value) ? 1 : -1) >= LeastSlowResponses;
    }

    public static Finding? CannotGoOn(IEnumerable<Session> sessions) =>
        sessions.Select(Doomed).OfType<Finding>().FirstOrDefault() ?? TooManyRejections(sessions);

    public static Finding? TooManyRejections(IEnumerable<Session> sessions) =>
        sessions.Where(session => session.End == SessionEnd.Rejected).ToList() is { Count: >= MostRejections } rejected
            ? Finding.Error(
                "password-rejected",
                $"The run was stopped so that no account gets locked: {rejected.Count} were rejected, first {rejected[0].User}: {rejected[0].Detail?.TrimEnd('.')}.",
                "Check the passwords, and that the accounts are enabled and may log on remotely."
            )
            : null;

    /// <summary>Nothing else is launched until the first session works, so a wrong password costs one attempt.</summary>
    public static Finding FirstSessionFailed(Session first)
    {
        var cause = CauseOf(first);
        return Doomed(first)
            ?? Finding.Error(
                first.End == SessionEnd.Rejected ? "password-rejected" : "first-session-failed",
                $"The first session, of {first.User}, failed: {cause.Text}.",
                cause.Remedy ?? UsualRemedy(first)
            );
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
                "Log on by hand as that user, and see what keeps the desktop or the workload's setup from finishing. For sessions without a shell, set timeouts.shell to 0s.",
            SessionEnd.Refused or SessionEnd.TimedOut =>
                "Log on by hand as that user. See that the password works, that the agent starts, and that it can reach the controller.",
            _ => "Look on the session host for why its agent stopped.",
        };

    /// <returns>Null unless the session ended in a way that every further logon would too.</returns>
    private static Finding? Doomed(Session session)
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
            SessionEnd.Misconfigured => Stop("broker-configuration", "Mend that in the farm or in the scenario."),
            SessionEnd.AgentUnfit => Stop(
                "agent-unfit",
                $"Give every session host the agent of version {Product.Version} and what it needs, or take that out of the scenario."
            ),
            _ => null,
        };
    }
}
