using Harness.Analysis.Results;

namespace Harness.Analysis.Findings;

internal static class StuckSessions
{
    public static Finding? Check(RunResult result)
    {
        var stuck = result.Activity?.StuckSessions ?? [];
        if (stuck.Count == 0)
            return null;

        var started = Say.Count(result.Sessions.Started ?? 0, "session");
        var first = stuck[0];
        var reason = first.Detail is null ? "" : $" ({first.Detail.TrimEnd('.')})";
        return Finding.Warning(
            "stuck-sessions",
            $"{stuck.Count} of {started} stopped making progress for good, among them {first.User}{reason}. "
                + "They are not counted as load from then on.",
            "Look on the host for a hung or crashed program, and for sessions that are still logged on."
        );
    }
}
