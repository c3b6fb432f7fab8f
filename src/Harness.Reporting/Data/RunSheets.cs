using Harness.Analysis;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Reporting.Data;

/// <summary>The raw data of one run.</summary>
internal static class RunSheets
{
    private static readonly string[] SessionColumns =
    [
        "session",
        "user",
        "host",
        "launched",
        "active_sessions",
        "connect_ms",
        "session_start_ms",
        "workload_ready_ms",
        "logon_ms",
        "end",
        "detail",
        "launcher",
        "codec",
        "frames",
        "bytes",
        "workload",
    ];

    public static IEnumerable<Sheet> Of(RunResult result)
    {
        var run = result.Run;
        yield return Responses(result);

        // A run that was read from a responses CSV has nothing more.
        if (run.Timeline is null)
            yield break;

        yield return Steps(result);
        yield return new Sheet("sessions", SessionColumns, run.Sessions.Select(session => SessionRow(session, result)));
        if (run.Timeline.Dwell is { } course)
            yield return DwellSheet.Of(result, course);
        if (run.Sessions.Any(session => session.Breakdown is not null))
            yield return ImportSheets.Phases(run.Sessions.Select(session => session.Breakdown).OfType<Logon>());
        if (result.Trace is { } trace)
            yield return ImportSheets.Operations([trace]);
        yield return Counters(result);
        foreach (var sheet in UsageSheets.Of(result))
            yield return sheet;
    }

    private static Sheet Responses(RunResult result)
    {
        var hosts = result.Run.HostsBySession();
        string[] head = ["time", "session", "response_ms", "active_sessions", "phase", "outcome", "host"];
        var rows =
            from response in result.ByLoad
            orderby response.AtMs
            select new object?[]
            {
                TimeAt(response.AtMs, result),
                response.Session,
                response.Ms,
                response.Load,
                DwellSheet.PhaseOf(response, result.Dwell),
                Say.Word(response.Outcome),
                hosts.GetValueOrDefault(response.Session),
            };
        return new Sheet("responses", head, rows);
    }

    private static Sheet Steps(RunResult result)
    {
        string[] head = ["time", "session", "name", "duration_ms", "active_sessions", "outcome", "detail"];
        var rows =
            from step in result.Run.Steps
            orderby step.AtMs
            select new object?[]
            {
                TimeAt(step.AtMs, result),
                step.Session,
                step.Name,
                step.Ms,
                LoadAt(step.AtMs, result),
                Say.Word(step.Outcome),
                step.Detail,
            };
        return new Sheet("steps", head, rows);
    }

    private static object?[] SessionRow(Session session, RunResult result) =>
        [
            session.Number,
            session.User,
            session.Host,
            TimeAt(session.LaunchedMs, result),
            LoadAt(session.LaunchedMs, result),
            session.ConnectMs,
            session.SessionStartMs,
            session.WorkloadReadyMs,
            session.LogonMs,
            session.End is { } end ? Say.Word(end) : null,
            session.Detail,
            session.Launcher,
            session.Received?.Codec,
            session.Received?.Frames,
            session.Received?.Bytes,
            result.Run.Workloads.FirstOrDefault(workload => workload.Sessions.Contains(session.Number))?.Name,
        ];

    private static Sheet Counters(RunResult result)
    {
        string[] head = ["time", "machine", "role", "metric", "value", "active_sessions"];
        var rows =
            from sample in result.Run.Samples
            orderby sample.AtMs
            select new object?[]
            {
                TimeAt(sample.AtMs, result),
                sample.Machine,
                Say.Word(sample.Role),
                sample.Metric,
                sample.Value,
                LoadAt(sample.AtMs, result),
            };
        return new Sheet("counters", head, rows);
    }

    private static DateTimeOffset? TimeAt(double ms, RunResult result) => result.Run.Started?.AddMilliseconds(ms);

    private static int? LoadAt(double ms, RunResult result) => result.Activity?.Load.At(ms);
}
