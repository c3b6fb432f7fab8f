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

/// <summary>One extra logon under Process Monitor, which slows it too much for it to count. Only the trace's sums are stored, since its rows may hold secrets.</summary>
internal sealed class LogonTrace(RunParts run, Account account, string scratch, string folder)
{
    /// <summary>An idle monitor looks for a run every two seconds.</summary>
    private const double ToJoinMs = 5_000;

    private const double ToStartMs = 40_000;
    private const double ToDeliverMs = 600_000;

    private readonly string _file = Path.Combine(scratch, "trace.csv.gz");

    /// <param name="wait">Waits for a condition, and gives false if the run has to end first.</param>
    /// <param name="sessions">Gets the traced session, which the caller drains.</param>
    /// <returns>Why the run cannot go on. A trace that fails is only noted.</returns>
    public async Task<Finding?> RunAsync(Func<Func<bool>, Task<bool>> wait, OpenSessions sessions)
    {
        var tracers = new TracingMonitors(_file);
        run.Agents.Tracers = tracers;
        try
        {
            if (!await WaitForTracersAsync(tracers, wait))
                return null;
            if (tracers.All.Any(tracer => tracer.IsRecording))
                return await LogOnAsync(tracers, wait, sessions);
            if (tracers.All is [var first, ..])
                return NotTraced($"{first.Hello.Machine}: {first.Failure ?? "its monitor did not answer"}");
            return NotTraced("no session host's monitor has Process Monitor");
        }
        finally
        {
            run.Agents.Tracers = null;
        }
    }

    private Task<bool> WaitForTracersAsync(TracingMonitors tracers, Func<Func<bool>, Task<bool>> wait)
    {
        var joinedBy = run.Clock.NowMs + ToJoinMs;
        var startedBy = run.Clock.NowMs + ToStartMs + (3 * run.Scenario.Controller.Heartbeat.TotalMilliseconds);
        bool HaveAllAnswered() => tracers.All.All(tracer => tracer.IsRecording || tracer.Failure is not null);
        return wait(() => run.Clock.NowMs > startedBy || (run.Clock.NowMs > joinedBy && HaveAllAnswered()));
    }

    private async Task<Finding?> LogOnAsync(
        TracingMonitors tracers,
        Func<Func<bool>, Task<bool>> wait,
        OpenSessions sessions
    )
    {
        var session = sessions.Launch(account, RunFormat.TracedSession, run.Clock.NowMs);
        if (!await wait(() => !session.IsLoggingOn))
            return null;
        if (session.State.ReadyMs is null)
            return StopRules.FirstSessionFailed(session.State);
        var host = session.State.Host;
        if (tracers.All.LastOrDefault(tracer => tracer.IsRecording && tracer.Hello.Machine == host) is not { } chosen)
            return NotTraced($"the logon went to {host}, where no monitor was tracing");

        tracers.Choose(chosen);
        string? Failure() => tracers.All.First(tracer => tracer.Hello.Agent == chosen.Hello.Agent).Failure;
        var deliveredBy = run.Clock.NowMs + ToDeliverMs;
        if (!await wait(() => tracers.IsDelivered || Failure() is not null || run.Clock.NowMs > deliveredBy))
            return null;
        if (tracers.IsDelivered)
            return Store(chosen);
        return NotTraced($"{host}: {Failure() ?? $"the trace did not arrive within {Say.Time(ToDeliverMs)}"}");
    }

    private Finding? Store(TracingMonitors.Tracer tracer)
    {
        var name = $"the trace of {tracer.Hello.Machine}";
        try
        {
            var options = new ImportOptions
            {
                Zone = ImportOptions.ZoneAt(tracer.Hello.WallClock.Offset),
                Around = tracer.Hello.WallClock,
            };
            var import = Importer.Read(
                [_file],
                options,
                RunReader.Read(folder).Imports.Imports.SelectMany(each => each.Events)
            )[0];
            if (import.Trace is null)
                return NotTraced($"{name} is not Process Monitor's");
            run.Store.Save(
                import with
                {
                    Name = name,
                    Findings =
                    [
                        .. import.Findings.Select(finding =>
                            finding with
                            {
                                Message = finding.Message.Replace(_file, name, StringComparison.Ordinal),
                            }
                        ),
                    ],
                }
            );
            return null;
        }
        catch (BadInputException error)
        {
            return NotTraced(error.Message.Replace(_file, name, StringComparison.Ordinal));
        }
        finally
        {
            DeleteRows();
        }
    }

    private void DeleteRows()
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

    private Finding? NotTraced(string why)
    {
        run.Store.Note(
            Finding.Warning(
                "not-traced",
                $"No logon was traced: {why.TrimEnd('.')}.",
                "Start the monitor on each session host as an administrator, with --procmon and --procmon-config."
            )
        );
        return null;
    }
}
