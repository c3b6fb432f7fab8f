using Harness.Protocol.Messages;

namespace Harness.Analysis.Runs;

/// <summary>Single-user desktops take one session each, so their number can end a test before the host does.</summary>
internal static class DesktopPool
{
    /// <summary>Fewer sessions on hosts of their own may be the first few on a farm of session hosts.</summary>
    private const int LeastToRecognise = 10;

    /// <summary>One refusal may be a desktop that was restarting.</summary>
    private const int LeastRefusals = 2;

    /// <summary>The last logons of a test, if they were refused because no desktop was left.</summary>
    public static IReadOnlyList<Session> TurnedAway(IReadOnlyList<Session> sessions, int? poolSize)
    {
        if (!IsPool(sessions, poolSize))
            return [];

        // A Remote Desktop broker that has no desktop ends the connection, as an overloaded host can.
        bool WasRefused(Session session) =>
            session.End == SessionEnd.BrokerRefused || (poolSize is not null && session.End == SessionEnd.Refused);
        var refused = sessions.Reverse().TakeWhile(WasRefused).Reverse().ToList();
        return refused.Count >= LeastRefusals ? refused : [];
    }

    /// <summary>The sessions whose logons say something of the host.</summary>
    public static IReadOnlyList<Session> Admitted(Run run) =>
        [.. run.Sessions.SkipLast(TurnedAway(run.Sessions, run.Setup.PoolSize).Count)];

    /// <param name="poolSize">Without it, a pool is known by each session having a machine of its own.</param>
    public static bool IsPool(IReadOnlyList<Session> sessions, int? poolSize)
    {
        if (poolSize is not null)
            return true;

        var hosts = sessions.Select(session => session.Host).OfType<string>().ToList();
        return hosts.Count >= LeastToRecognise && hosts.Distinct().Count() == hosts.Count;
    }
}
