using Harness.Analysis.Runs;
using Harness.Control.Explaining;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>Gathers the evidence on a session that has failed. Each wait has a limit.</summary>
internal sealed class FailureExplainer(RunParts run)
{
    /// <summary>A local session is a process, whose exit says all that there is to say.</summary>
    private bool IsLocal => run.Scenario.Target.Connector == ConnectorKind.Local;

    public async Task<Cause> ExplainAsync(Session session, Cause seen, CancellationToken giveUp)
    {
        if (IsLocal)
            return seen;

        var monitors = run.Agents.Monitors;
        await monitors.GatherAsync(expected: null, giveUp);
        var hosts = await monitors.AskAsync(
            QuestionKind.Inspect,
            [session.User],
            session.Host,
            session.LaunchedMs,
            giveUp
        );
        if (giveUp.IsCancellationRequested)
            return seen;

        var evidence = run.Agents.Complete(new Evidence(session.LaunchedMs, hosts));
        if (evidence.FindObservation() is { } observation)
            Log(session, observation);
        if (session.StartedMs is null)
            return LogonCauses.Explain(seen, evidence);
        if (seen.End == SessionEnd.LauncherFailed)
            return seen;

        var ownFault = session.ReadyMs is null ? SessionEnd.Blocked : SessionEnd.AgentFailed;
        return LossCauses.Explain(seen, evidence, ownFault);
    }

    /// <returns>The picture's path in the run's folder; null when the client has no picture.</returns>
    public async Task<string?> SaveScreenAsync(Session session, Client client) =>
        await client.CaptureScreenAsync() is { } png ? run.Agents.SavePicture(session.Number, png) : null;

    /// <summary>Has the monitor log off a session that this run opened, and whose agent cannot end it.</summary>
    /// <returns>Why it may still be there; null when it is gone.</returns>
    public async Task<string?> LogOffAsync(Session session, string host, CancellationToken giveUp)
    {
        Logs.Controller.Info($"Asking the monitor on {host} to log {session.User} off.");
        var untilMs = run.Clock.NowMs + run.Scenario.Timeouts.Logoff.TotalMilliseconds;

        // The first question orders the logoff. The others only look whether the session is gone.
        for (var kind = QuestionKind.LogOff; ; kind = QuestionKind.List)
        {
            var hosts = await run.Agents.Monitors.AskAsync(kind, [session.User], host, loadSinceMs: 0, giveUp);
            var told = hosts[0];
            if (!told.HasAnswered)
                return told.WhySilent();
            if (told.Reports is not [var report, ..])
                return null;
            if (report.Refusal is { } refusal)
                return $"the monitor on {host} did not log it off, because {refusal}";
            if (run.Clock.NowMs >= untilMs)
                return $"its logoff from {host} did not end in time";
        }
    }

    private static void Log(Session session, HostObservation observation)
    {
        var who = $"{session.User} on {observation.Host.Name}";
        var hostSession = observation.Session?.ToString() ?? "no session";
        var logonTask = observation.LogonTask?.ToString() ?? "no word of a logon task";
        Logs.Agents.Info($"{who}: {hostSession}; {logonTask}");
        foreach (var entry in observation.Log)
            Logs.Agents.Info($"{who}: {entry}");
    }
}
