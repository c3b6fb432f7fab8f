using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Control.Ingest;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>One extra logon under Process Monitor, which slows it too much for it to count. Only the trace's sums are stored, since its rows may hold secrets.</summary>
internal sealed class LogonTrace(RunParts run, Account account, string scratch, string folder)
{
    /// <summary>An idle monitor looks for a run every two seconds.</summary>
    private const double ToJoinMs = 5_000;

    private const double ToStartMs = 40_000,
        ToDeliverMs = 600_000;

    private readonly string _file = Path.Combine(scratch, "trace.csv.gz");

    /// <param name="wait">Waits for a condition, and gives false if the run has to end first.</param>
    /// <returns>Why the run cannot go on. A trace that fails is only noted.</returns>
    public async Task<Finding?> RunAsync(Func<Func<bool>, Task<bool>> wait, CancellationToken abandon)
    {
        var tracers = run.Desk.Tracers = new Tracers(_file);
        try
        {
            var (joinedBy, startedBy) = (
                run.Clock.NowMs + ToJoinMs,
                run.Clock.NowMs + ToStartMs + (3 * run.Scenario.Controller.Heartbeat.TotalMilliseconds)
            );
            if (
                !await wait(() =>
                    run.Clock.NowMs > startedBy
                    || (
                        run.Clock.NowMs > joinedBy
                        && tracers.All.All(tracer => tracer.IsRecording || tracer.Failure is not null)
                    )
                )
            )
            {
                return null;
            }

            return tracers.All.Any(tracer => tracer.IsRecording)
                ? await LogOnAsync(tracers, wait, abandon)
                : NotTraced(
                    tracers.All is [var first, ..]
                        ? $"{first.Hello.Machine}: {first.Failure ?? "its monitor did not answer"}"
                        : "no session host's monitor has Process Monitor"
                );
        }
        finally
        {
            run.Desk.Tracers = null;
        }
    }

    private async Task<Finding?> LogOnAsync(
        Tracers tracers,
        Func<Func<bool>, Task<bool>> wait,
        CancellationToken abandon
    )
    {
        using var giveUp = CancellationTokenSource.CreateLinkedTokenSource(abandon);
        var (session, life) = LiveSession.Launch(account, RunFormat.TracedSession, run.Clock.NowMs, run, giveUp.Token);
        try
        {
            if (!await wait(() => !session.IsLoggingOn))
                return null;
            if (session.State.ReadyMs is null)
                return StopRules.FirstSessionFailed(session.State);
            if (
                tracers.All.LastOrDefault(tracer => tracer.IsRecording && tracer.Hello.Machine == session.State.Host)
                is not { } chosen
            )
            {
                return NotTraced($"the logon went to {session.State.Host}, where no monitor was tracing");
            }

            tracers.Choose(chosen);
            string? Failure() => tracers.All.First(tracer => tracer.Hello.Agent == chosen.Hello.Agent).Failure;
            var deliveredBy = run.Clock.NowMs + ToDeliverMs;
            return !await wait(() => tracers.IsDelivered || Failure() is not null || run.Clock.NowMs > deliveredBy)
                    ? null
                : tracers.IsDelivered ? Store(chosen)
                : NotTraced(
                    $"{chosen.Hello.Machine}: {Failure() ?? $"the trace did not arrive within {Say.Time(ToDeliverMs)}"}"
                );
        }
        finally
        {
            session.AskToLeave();
            giveUp.CancelAfter(run.Scenario.Timeouts.Logoff);
            await life;
        }
    }

    private Finding? Store(Tracers.Tracer tracer)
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
            File.Delete(_file);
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
