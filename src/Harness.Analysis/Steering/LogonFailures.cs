using Harness.Analysis.Runs;

namespace Harness.Analysis.Steering;

public static class LogonFailures
{
    private const int MostInARow = 5;

    /// <summary>
    /// The host takes no more sessions, or the password is wrong and the server cannot say so.
    /// Either way, further tries do only harm.
    /// </summary>
    public static bool KeepComing(IEnumerable<Session> sessions)
    {
        var ended = sessions.Where(session => session.FailedToLogOn || session.ReadyMs is not null);
        return ended.TakeLast(MostInARow).Count(session => session.FailedToLogOn) == MostInARow;
    }
}
