using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Steering;
using Harness.Control.Ingest;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Logging;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>Waits until the condition holds.</summary>
/// <returns>False when the run has to end first.</returns>
internal delegate Task<bool> WaitUntil(Func<bool> isDone);

/// <summary>
/// One extra logon under Process Monitor, which slows it too much for it to count. Only the trace's sums are stored,
/// since its rows may hold secrets.
/// </summary>
internal sealed class LogonTrace(RunParts run, Account account, string scratch, string folder)
{
    /// <summary>Time for the monitors to join the run. An idle one looks for a run every two seconds.</summary>
    private const double JoinLimitMs = 5_000;

    /// <summary>
    /// Time for Process Monitor to start, on top of the heartbeats that carry the order and the answer.
    /// </summary>
    private const double StartLimitMs = 40_000;
    private const int HeartbeatsToStart = 3;

    private const double DeliveryLimitMs = 600_000;

    private readonly string _file = Path.Combine(scratch, "trace.csv.gz");

    /// <param name="sessions">Gets the traced session, which the caller drains.</param>
    /// <returns>Why the run cannot go on. A trace that fails is only noted.</returns>
    public async Task<Finding?> RunAsync(WaitUntil waitUntil, OpenSessions sessions)
    {
        var tracers = new TracingMonitors(_file);
        run.Agents.Tracers = tracers;
        try
        {
            var runGoesOn = await WaitForTracersAsync(tracers, waitUntil);
            if (!runGoesOn)
                return null;
            if (tracers.All.Any(tracer => tracer.IsRecording))
                return await TraceLogonAsync(tracers, waitUntil, sessions);

            NoteNotTraced(WhyNoneRecords(tracers));
            return null;
        }
        finally
        {
            run.Agents.Tracers = null;
        }
    }

    private static string WhyNoneRecords(TracingMonitors tracers)
    {
        if (tracers.All is not [var first, ..])
            return "no session host's monitor has Process Monitor";

        var why = first.Failure ?? "its monitor did not answer";
        return $"{first.Hello.Machine}: {why}";
    }

    /// <summary>Waits until each monitor records or has failed to, or until the time for that is up.</summary>
    private Task<bool> WaitForTracersAsync(TracingMonitors tracers, WaitUntil waitUntil)
    {
        var heartbeatsMs = HeartbeatsToStart * run.Scenario.Controller.Heartbeat.TotalMilliseconds;
        var joinedByMs = run.Clock.NowMs + JoinLimitMs;
        var startedByMs = run.Clock.NowMs + StartLimitMs + heartbeatsMs;

        bool IsDone()
        {
            if (run.Clock.NowMs > startedByMs)
                return true;

            var haveAllJoined = run.Clock.NowMs > joinedByMs;
            return haveAllJoined && tracers.All.All(tracer => tracer.IsRecording || tracer.Failure is not null);
        }

        return waitUntil(IsDone);
    }

    /// <returns>Why the run cannot go on, when the logon has failed.</returns>
    private async Task<Finding?> TraceLogonAsync(TracingMonitors tracers, WaitUntil waitUntil, OpenSessions sessions)
    {
        var session = sessions.Launch(account, RunFormat.TracedSession, run.Clock.NowMs);
        var runGoesOn = await waitUntil(() => !session.IsLoggingOn);
        if (!runGoesOn)
            return null;
        if (session.State.ReadyMs is null)
            return StopRules.FirstSessionFailed(session.State);

        await FetchTraceAsync(session.State.Host, tracers, waitUntil);
        return null;
    }

    private async Task FetchTraceAsync(string? host, TracingMonitors tracers, WaitUntil waitUntil)
    {
        var chosen = tracers.All.LastOrDefault(tracer => tracer.IsRecording && tracer.Hello.Machine == host);
        if (chosen is null)
        {
            NoteNotTraced($"the logon went to {host}, where no monitor was tracing");
            return;
        }

        // A tracer is a snapshot, so its latest state has to be looked up each time.
        string? LatestFailure() => tracers.All.First(tracer => tracer.Hello.Agent == chosen.Hello.Agent).Failure;

        tracers.Choose(chosen);
        var deliveredByMs = run.Clock.NowMs + DeliveryLimitMs;
        var runGoesOn = await waitUntil(() =>
            tracers.IsDelivered || LatestFailure() is not null || run.Clock.NowMs > deliveredByMs
        );
        if (!runGoesOn)
            return;

        if (tracers.IsDelivered)
        {
            ImportTrace(chosen);
            return;
        }

        var why = LatestFailure() ?? $"the trace did not arrive within {Say.Time(DeliveryLimitMs)}";
        NoteNotTraced($"{host}: {why}");
    }

    private void ImportTrace(TracingMonitors.Tracer tracer)
    {
        var name = $"the trace of {tracer.Hello.Machine}";

        // The temporary file's path would mean nothing to the reader.
        string WithName(string message) => message.Replace(_file, name, StringComparison.Ordinal);

        try
        {
            var hostClock = tracer.Hello.WallClock;
            var options = new ImportOptions { Zone = ImportOptions.ZoneAt(hostClock.Offset), Around = hostClock };
            var storedEvents = RunReader.Read(folder).Imports.Imports.SelectMany(each => each.Events);
            var import = Importer.Read([_file], options, storedEvents)[0];
            if (import.Trace is null)
            {
                NoteNotTraced($"{name} is not Process Monitor's");
                return;
            }

            var findings = import.Findings.Select(finding => finding with { Message = WithName(finding.Message) });
            run.Store.Save(import with { Name = name, Findings = [.. findings] });
        }
        catch (BadInputException error)
        {
            NoteNotTraced(WithName(error.Message));
        }
        finally
        {
            DeleteTraceFile();
        }
    }

    private void DeleteTraceFile()
    {
        try
        {
            File.Delete(_file);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Logs.Controller.Warn($"The trace stays in {_file} until the run ends. {error.Message}");
        }
    }

    private void NoteNotTraced(string why)
    {
        var warning = Finding.Warning(
            "not-traced",
            $"No logon was traced: {why.TrimEnd('.')}.",
            "Start the monitor on each session host as an administrator, with --procmon and --procmon-config."
        );
        run.Store.Note(warning);
    }
}
