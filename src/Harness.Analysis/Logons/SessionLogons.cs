using Harness.Analysis.Runs;

namespace Harness.Analysis.Logons;

/// <summary>Gives each session of a run the breakdown of its logon.</summary>
internal static class SessionLogons
{
    private const double EarlyMs = 5_000;

    /// <summary>A snapshot may be the first to tell of a logon.</summary>
    private const double LateMs = 60_000;

    /// <summary>How well a host's clock is known.</summary>
    private const double SlackMs = 1_000;

    public static IReadOnlyList<Session> Attach(Run run, IEnumerable<Logon> logons)
    {
        var byUser = logons.Where(logon => logon.Started is not null).ToLookup(logon => Names.BareUser(logon.User));
        var clock = new RunTime(run);
        Session With(Session session)
        {
            var matches =
                from logon in byUser[Names.BareUser(session.User)]
                where logon.Host is null || session.Host is null || Names.SameMachine(logon.Host, session.Host)
                let atMs = clock.MsAt(logon.Started!.Value, IsPlaced(logon) ? logon.Host : null)
                where atMs >= session.LaunchedMs - EarlyMs && atMs <= (session.EndedMs ?? run.Timeline!.EndMs) + LateMs
                orderby IsPlaced(logon) descending, Math.Abs(atMs - session.LaunchedMs)
                select Extend(logon, atMs, session);
            return session.LogonMs is null ? session : session with { Breakdown = matches.FirstOrDefault() };
        }
        return byUser.Count == 0 ? run.Sessions : [.. run.Sessions.Select(With)];
    }

    /// <summary>The launcher's stages are a phase of their own, also where the host told of none.</summary>
    public static Run WithBroker(Run run) =>
        run with
        {
            Sessions =
            [
                .. run.Sessions.Select(session =>
                    session is { Stages: [_, ..], LogonMs: not null }
                        ? session with
                        {
                            Breakdown = WithBroker(session, run),
                        }
                        : session
                ),
            ],
        };

    private static Logon WithBroker(Session session, Run run)
    {
        var broker = new LogonPhase(PhaseNames.Broker, session.Stages.Max(stage => stage.StartMs!.Value + stage.Ms))
        {
            StartMs = 0,
            Parts = session.Stages,
        };
        var logon = session.Breakdown
            ?? new Logon(
                session.User,
                session.Host,
                null,
                run.Started?.AddMilliseconds(session.LaunchedMs),
                session.LogonMs!.Value,
                [
                    new(PhaseNames.WorkloadReady, session.WorkloadReadyMs!.Value)
                    {
                        StartMs = session.StartedMs - session.LaunchedMs,
                    },
                ]
            );
        LogonPhase AfterBroker(LogonPhase phase) =>
            phase.Name == PhaseNames.Connection && phase.Ms > broker.Ms
                ? phase with
                {
                    StartMs = broker.Ms,
                    Ms = phase.Ms - broker.Ms,
                }
                : phase;
        // Another tool's logon starts after the broker's part.
        return logon.Phases.Any(phase => phase.Name == PhaseNames.WorkloadReady)
            ? logon.WithPhases(
                logon.Phases.Where(phase => phase.StartMs is not null).Select(AfterBroker).Append(broker)
            )
            : logon with
            {
                TotalMs = logon.TotalMs + broker.Ms,
                Phases = [broker with { StartMs = null }, .. logon.Phases],
            };
    }

    private static bool IsPlaced(Logon logon) => logon.Phases.Any(phase => phase.StartMs is not null);

    /// <summary>The run knows what the logs do not: when the client was started, and when the user could work.</summary>
    private static Logon Extend(Logon logon, double atMs, Session session)
    {
        if (!IsPlaced(logon) || atMs < session.LaunchedMs - SlackMs || atMs > session.StartedMs)
            return logon;
        var lead = Math.Max(0, atMs - session.LaunchedMs);
        var checkedIn = session.StartedMs!.Value - session.LaunchedMs;
        // The agent checked in, so the logon did end. A phase whose end was not recorded is then only missing.
        var phases = logon
            .Phases.Where(phase => phase is { StartMs: not null, Unfinished: false })
            .Select(phase => phase.Later(lead))
            .ToList();
        double? EndOf(string name) =>
            phases.Find(phase => phase.Name == name) is { } found ? found.StartMs + found.Ms : null;

        // Without the arbitration, the first event that was recorded may be far into the logon.
        if (EndOf(PhaseNames.Connection) is { } connected)
        {
            phases[phases.FindIndex(phase => phase.Name == PhaseNames.Connection)] = new LogonPhase(
                PhaseNames.Connection,
                connected
            )
            {
                StartMs = 0,
            };
        }
        else if (session.ConnectMs is { } connect)
        {
            phases.Add(new LogonPhase(PhaseNames.Connection, connect) { StartMs = 0 });
        }

        if (EndOf(PhaseNames.Shell) is null && EndOf(PhaseNames.PreShell) is { } shell && shell < checkedIn)
            phases.Add(new LogonPhase(PhaseNames.Shell, checkedIn - shell) { StartMs = shell });
        phases.Add(new LogonPhase(PhaseNames.WorkloadReady, session.WorkloadReadyMs!.Value) { StartMs = checkedIn });
        return (
            logon with
            {
                Started = logon.Started!.Value.AddMilliseconds(-lead),
                TotalMs = session.LogonMs!.Value,
                Unfinished = false,
            }
        ).WithPhases(phases);
    }
}
