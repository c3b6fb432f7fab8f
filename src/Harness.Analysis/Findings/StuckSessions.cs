using Harness.Analysis.Results;

namespace Harness.Analysis.Findings;

internal static class StuckSessions
{
    public static Finding? Check(RunResult result) =>
        result.Activity?.StuckSessions is [var first, ..] stuck
            ? Finding.Warning(
                "stuck-sessions",
                $"{stuck.Count} of {Say.Count(result.Sessions.Started ?? 0, "session")} stopped making progress for good, among them that of {first.User}"
                    + $"{(first.Detail is null ? "" : $" ({first.Detail.TrimEnd('.')})")}. They are not counted as load from then on.",
                "Look on the host for a hung or crashed program, and for sessions that are still logged on."
            )
            : null;
}
