using Harness.Analysis.Runs;

namespace Harness.Analysis.Logons;

/// <summary>Gives each session of a run the breakdown of its logon.</summary>
internal static class SessionLogons
{
    /// <summary>A logon may seem to begin this long before its launch, since clocks differ.</summary>
    private const double EarlyMs = 5_000;

    /// <summary>A snapshot may be the first to tell of a logon.</summary>
    private const double LateMs = 60_000;

    /// <summary>How well a host's clock is known.</summary>
    private const double SlackMs = 1_000;

    public static IReadOnlyList<Session> Attach(Run run, IEnumerable<Logon> logons)
    {
        var byUser = logons.Where(logon => logon.Started is not null).ToLookup(logon => Names.BareUser(logon.User));
        var clock = new MachineClocks(run);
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
    public static Run WithBroker(Run run)
    {
        Session WithStages(Session session)
        {
            if (session.Stages.Count == 0 || session.LogonMs is null)
                return session;
            return session with { Breakdown = WithBroker(session, run) };
        }

        return run with
        {
            Sessions = [.. run.Sessions.Select(WithStages)],
        };
    }

    private static Logon WithBroker(Session session, Run run)
    {
        var broker = new LogonPhase(PhaseNames.Broker, session.Stages.Max(stage => stage.StartMs!.Value + stage.Ms))
        {
            StartMs = 0,
            Parts = session.Stages,
        };
        var logon = session.Breakdown ?? AsControllerSawIt(session, run);

        // Another tool's logon starts after the broker's part.
        var isOnRunClock = logon.Phases.Any(phase => phase.Name == PhaseNames.WorkloadReady);
        if (!isOnRunClock)
        {
            return logon with
            {
                TotalMs = logon.TotalMs + broker.Ms,
                Phases = [broker with { StartMs = null }, .. logon.Phases],
            };
        }

        var placed = logon.Phases.Where(phase => phase.StartMs is not null);
        return logon.WithPhases(placed.Select(phase => AfterBroker(phase, broker.Ms)).Append(broker));
    }

    private static Logon AsControllerSawIt(Session session, Run run)
    {
        var started = run.Started?.AddMilliseconds(session.LaunchedMs);
        var workloadReady = new LogonPhase(PhaseNames.WorkloadReady, session.WorkloadReadyMs!.Value)
        {
            StartMs = session.StartedMs - session.LaunchedMs,
        };
        return new Logon(session.User, session.Host, Session: null, started, session.LogonMs!.Value, [workloadReady]);
    }

    /// <summary>
    /// The connection counts from the launch, and so holds the broker's time until that is taken out.
    /// </summary>
    private static LogonPhase AfterBroker(LogonPhase phase, double brokerMs)
    {
        if (phase.Name != PhaseNames.Connection || phase.Ms <= brokerMs)
            return phase;
        return phase with { StartMs = brokerMs, Ms = phase.Ms - brokerMs };
    }

    /// <summary>Whether its phases know when they began, and not only how long they took.</summary>
    private static bool IsPlaced(Logon logon) => logon.Phases.Any(phase => phase.StartMs is not null);

    /// <summary>
    /// The run knows what the logs do not: when the client was started, and when the user could work.
    /// </summary>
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
            var index = phases.FindIndex(phase => phase.Name == PhaseNames.Connection);
            phases[index] = new LogonPhase(PhaseNames.Connection, connected) { StartMs = 0 };
        }
        else if (session.ConnectMs is { } connect)
        {
            phases.Add(new LogonPhase(PhaseNames.Connection, connect) { StartMs = 0 });
        }

        if (EndOf(PhaseNames.Shell) is null && EndOf(PhaseNames.PreShell) is { } shell && shell < checkedIn)
            phases.Add(new LogonPhase(PhaseNames.Shell, checkedIn - shell) { StartMs = shell });
        phases.Add(new LogonPhase(PhaseNames.WorkloadReady, session.WorkloadReadyMs!.Value) { StartMs = checkedIn });

        var extended = logon with
        {
            Started = logon.Started!.Value.AddMilliseconds(-lead),
            TotalMs = session.LogonMs!.Value,
            Unfinished = false,
        };
        return extended.WithPhases(phases);
    }
}
