using Harness.Analysis;
using Harness.Analysis.Dwells;
using Harness.Analysis.Load;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Reporting.Data;

/// <summary>A dwell's load at each adjustment.</summary>
internal static class DwellSheet
{
    public static Sheet Of(RunResult result, DwellCourse course)
    {
        var loggedOn = LoggedOnSessions.Of(result.Run);
        var countToMs = course.CountToMs ?? result.MeasuredUntilMs;
        string[] head = ["time", "target", "active_sessions", "paused_sessions", "logged_on_sessions", "counted"];
        object?[] Row(DwellTarget target) =>
            [
                result.Started?.AddMilliseconds(target.AtMs),
                target.Sessions,
                result.Activity?.Load.At(target.AtMs),
                result.Activity?.Paused.At(target.AtMs),
                loggedOn.At(target.AtMs),
                target.AtMs >= course.CountFromMs && target.AtMs < countToMs,
            ];

        return new Sheet("dwell", head, course.Targets.Select(Row));
    }

    /// <summary>
    /// A dwell's phases have names of their own, so that its responses are never read back as a ramp's.
    /// </summary>
    public static string PhaseOf(Response response, DwellResult? dwell)
    {
        if (dwell is null || response.Phase == Phase.Baseline)
            return Say.Word(response.Phase);
        if (response.Phase == Phase.Ramp)
            return "dwell-logons";
        return response.AtMs >= dwell.CountFromMs ? "dwell-count" : "dwell-settle";
    }
}
