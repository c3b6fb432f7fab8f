using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Launching;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>
/// Waits for the stages of one logon in turn, each within its limit: the client's start, its connection, the agent's
/// check-in, the shell and the workload.
/// </summary>
/// <remarks>
/// Each wait returns null when its stage was reached, and otherwise what the controller and the client saw.
/// </remarks>
internal sealed class LogonStages(LiveSession session, Client client, RunParts run)
{
    /// <summary>A launcher asks a broker several times, each with the limit for connecting.</summary>
    public const int MostConnectsPerLaunch = 10;

    /// <summary>
    /// A launcher keeps deadlines of its own for starting a client. This much beyond them, it has hung.
    /// </summary>
    private static readonly TimeSpan StartMargin = TimeSpan.FromMinutes(5);

    private SessionSignals Signals => session.Signals;

    /// <param name="giveUp">The time for logging off is over.</param>
    /// <returns>Null when the workload is ready.</returns>
    public async Task<Cause?> WaitAsync(CancellationToken giveUp)
    {
        return await WaitForClientStartAsync(giveUp)
            ?? await WaitForConnectionAsync(giveUp)
            ?? await WaitForCheckInAsync(giveUp)
            ?? await WaitForShellAsync(giveUp)
            ?? await WaitForWorkloadAsync(giveUp);
    }

    /// <summary>
    /// A client that loses its connection before the logon is done counts as a failure of the launcher.
    /// </summary>
    private static Cause CauseOf(ClientExit exit)
    {
        var end = exit.Meaning == SessionEnd.Disconnected ? SessionEnd.LauncherFailed : exit.Meaning;
        return new Cause(end, exit.Detail);
    }

    private async Task<Cause?> WaitForClientStartAsync(CancellationToken giveUp)
    {
        var scenario = run.Scenario;
        var limit =
            StartMargin
            + (MostConnectsPerLaunch * scenario.Timeouts.Connect)
            + (scenario.Target.BrokerWait ?? TimeSpan.Zero)
            + (scenario.Launchers?.Patience ?? TimeSpan.Zero);
        var anySign = Task.WhenAny(client.Started, client.Exited, Signals.CheckedIn.Task);
        var hasStarted = await run.Clock.WaitAsync(anySign, limit, giveUp);
        if (hasStarted)
            return null;

        var problem = $"the launcher did not start a client within {Say.Time(limit.TotalMilliseconds)}";
        return await WhyMissedAsync(new Cause(SessionEnd.LauncherFailed, problem), giveUp);
    }

    private async Task<Cause?> WaitForConnectionAsync(CancellationToken giveUp)
    {
        // Not every client tells when it has connected.
        if (client.Connected is not { } connected)
            return null;

        var reached = Task.WhenAny(connected, Signals.CheckedIn.Task);
        var limit = run.Scenario.Timeouts.Connect;
        var failure = await WaitForStageAsync(reached, limit, "the client did not connect", "connect", giveUp);

        // Awaiting a task that has faulted throws its error.
        if (connected.IsFaulted)
            await connected;
        return failure;
    }

    private Task<Cause?> WaitForCheckInAsync(CancellationToken giveUp)
    {
        var timeouts = run.Scenario.Timeouts;
        var includesConnecting = client.Connected is null;
        var limit = includesConnecting ? timeouts.SessionStart + timeouts.Connect : timeouts.SessionStart;
        return WaitForStageAsync(Signals.CheckedIn.Task, limit, "no agent checked in", "session_start", giveUp);
    }

    private async Task<Cause?> WaitForShellAsync(CancellationToken giveUp)
    {
        if (session.ShellLimit is not { } shellLimit)
            return null;

        // The agent keeps this limit itself, and is given time to say what it saw.
        var limit = shellLimit + run.Scenario.Timeouts.WorkloadReady;
        return await WaitForStageAsync(Signals.ShellAnswered.Task, limit, "the shell did not respond", "shell", giveUp);
    }

    private Task<Cause?> WaitForWorkloadAsync(CancellationToken giveUp)
    {
        var limit = run.Scenario.Timeouts.WorkloadReady;
        return WaitForStageAsync(Signals.Ready.Task, limit, "the workload was not ready", "workload_ready", giveUp);
    }

    /// <param name="missed">What to say when the limit passes.</param>
    /// <param name="key">The limit's key under <c>timeouts</c>.</param>
    private async Task<Cause?> WaitForStageAsync(
        Task reached,
        TimeSpan limit,
        string missed,
        string key,
        CancellationToken giveUp
    )
    {
        var reachedOrEnded = Task.WhenAny(reached, client.Exited, Signals.LoggedOff.Task, Signals.Crashed.Task);
        await run.Clock.WaitAsync(reachedOrEnded, limit, giveUp);
        if (reached.IsCompleted)
            return null;

        var problem = $"{missed} within {Say.Time(limit.TotalMilliseconds)} (timeouts.{key})";
        return await WhyMissedAsync(new Cause(SessionEnd.TimedOut, problem), giveUp);
    }

    /// <param name="timeout">The cause to give when no better one is known.</param>
    private async Task<Cause> WhyMissedAsync(Cause timeout, CancellationToken giveUp)
    {
        if (client.Exited.IsCompleted)
            return CauseOf(await client.Exited);
        if (giveUp.IsCancellationRequested)
            return new Cause(SessionEnd.Cancelled, "the run ended during its logon");

        var excuse = client.Excuse();
        if (excuse is null && !Signals.CheckedIn.Task.IsCompleted)
            excuse = run.Agents.TakeStray(session.State.LaunchedMs);
        return excuse is null ? timeout : CauseOf(excuse);
    }
}
