using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Gating;

internal static class LogonGates
{
    private const double Percentile = 0.95;

    public static IEnumerable<GateResult> Of(RunResult result)
    {
        var gates = result.Run.Setup.Gates;
        if (gates.MaxLogonP95?.TotalMilliseconds is { } slowestMs)
            yield return result.Test == TestKind.Ramp ? UpToCapacity(result, slowestMs) : OfAll(result, slowestMs);
        if (gates.AllReadyWithin?.TotalMilliseconds is { } longestMs)
        {
            var gate = GateResult.AtMost("all_ready_within", longestMs, result.AllReadyMs, GateResult.Milliseconds);
            yield return gate.Value is null ? gate with { Note = NotReady(result) } : gate;
        }
    }

    private static GateResult UpToCapacity(RunResult result, double limitMs)
    {
        static double? TimeOf(Session session) =>
            session.End == SessionEnd.TimedOut ? session.EndedMs - session.LaunchedMs : session.LogonMs;

        var saturatedAtMs = result.WhenLoadPassed(result.Capacity);
        var early = result.Run.Sessions.Where(session => session.LaunchedMs < saturatedAtMs).ToList();
        var times = Spread.Of(early.Select(TimeOf));
        var late = result.Run.Sessions.Count - early.Count;
        var untimed = early.Count - (times?.Count ?? 0);
        List<string> notes = [];
        if (late > 0)
            notes.Add(
                $"it leaves out the {Say.Count(late, "logon")} past the capacity, which `test: storm` would judge"
            );
        if (untimed > 0)
            notes.Add($"it leaves out {Say.Count(untimed, "logon")} that failed or did not finish");
        return GateResult.AtMost(GateResult.MaxLogonP95, limitMs, times?.P95, GateResult.Milliseconds) with
        {
            Note = notes.Count == 0 ? null : string.Join("; ", notes),
        };
    }

    /// <summary>
    /// A logon that never finished is slower than any that did. Leaving it out would reward the host for it.
    /// </summary>
    private static GateResult OfAll(RunResult result, double limitMs)
    {
        var times = result.Run.Sessions.Select(session => session.LogonMs).OfType<double>().Order().ToList();
        var planned = result.PlannedSessions;
        var place = Percentile * (planned - 1);

        // The percentile lies between two logons. It has a value only if both of them finished.
        double? p95 = null;
        if (planned > 0 && Math.Ceiling(place) < times.Count)
            p95 = double.Lerp(times[(int)place], times[(int)Math.Ceiling(place)], place % 1);
        return GateResult.AtMost(GateResult.MaxLogonP95, limitMs, p95, GateResult.Milliseconds) with
        {
            Note = times.Count < planned ? $"{NotReady(result)}, and the others count as the slowest" : null,
        };
    }

    private static string NotReady(RunResult result) =>
        $"{result.ReadySessions} of {Say.Count(result.PlannedSessions, "session")} became ready";
}
