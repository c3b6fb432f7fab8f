using Harness.Analysis.Runs;
using Harness.Control.Explaining;
using Harness.Control.Ingest;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>
/// Takes one session from launch to logoff. It opens and closes the client, and decides how the session ended when its
/// agent does not say.
/// </summary>
internal sealed class SessionSupervisor(LiveSession session, RunParts run)
{
    /// <summary>
    /// After its client has exited, an agent that is still alive reports within this many heartbeats.
    /// </summary>
    private const int HeartbeatsAfterExit = 3;

    private static readonly TimeSpan CloseMargin = TimeSpan.FromSeconds(30);

    private readonly FailureExplainer _explainer = new(run);

    /// <summary>The host on which the session is left with no agent to log it off, if there is one.</summary>
    private string? _orphanOn;

    private SessionRecord Record => session.Record;

    private SessionSignals Signals => session.Signals;

    private Session State => session.State;

    /// <summary>Ends when the session and its client have.</summary>
    /// <param name="giveUp">The time for logging off is over.</param>
    public async Task RunAsync(Account account, CancellationToken giveUp)
    {
        Client? client = null;
        try
        {
            client = run.Launcher.Open(OrderFor(account));
            await FollowAsync(client, giveUp);
        }
        catch (RunFailedException error)
        {
            EndByOurFault(error.Message);
        }
        catch (Exception error)
        {
            EndByOurFault($"the controller failed while it followed this session ({error.Message})");
            throw;
        }
        finally
        {
            if (client is not null)
                await CloseAsync(client);
        }
    }

    private static async Task<ClientExit?> FindExitAsync(Client client)
    {
        if (client.Exited.IsCompleted)
            return await client.Exited;

        var excuse = client.Excuse();
        return excuse is { Meaning: SessionEnd.Disconnected } ? excuse : null;
    }

    private SessionOrder OrderFor(Account account)
    {
        var log = new ClientLog(session.Number, run.Store);

        // A launcher has another clock, so it tells how long ago something happened.
        void Store(AgentEvent measured) => log.Add(measured with { AtMs = run.Clock.NowMs - measured.AtMs });

        return new SessionOrder(account, session.Number, Store)
        {
            Taken = (launcher, agoMs) => Record.Taken(launcher, run.Clock.NowMs - agoMs),
            KeepsScreen = run.Agents.Purpose == LogonPurpose.Check,
        };
    }

    private void EndByOurFault(string detail)
    {
        var end = State.ReadyMs is null ? SessionEnd.LauncherFailed : SessionEnd.Disconnected;
        Record.Conclude(end, detail);
    }

    private async Task FollowAsync(Client client, CancellationToken giveUp)
    {
        // The news that the client connected comes at its own time: from a remote launcher, even after the agent.
        var over = SessionSignals.NewSignal();
        var noting = NoteConnectedAsync(client, over.Task);
        try
        {
            await FollowToLogoffAsync(client, giveUp);
        }
        finally
        {
            over.SetResult();
            await noting;
        }
    }

    private async Task NoteConnectedAsync(Client client, Task over)
    {
        await Task.WhenAny(client.Started, over);
        if (client.Connected is not { } connected)
            return;

        await Task.WhenAny(connected, over);
        if (connected.IsCompletedSuccessfully)
            Record.Connected(run.Clock.NowMs - client.ConnectedAgoMs);
    }

    private async Task FollowToLogoffAsync(Client client, CancellationToken giveUp)
    {
        var failure = await new LogonStages(session, client, run).WaitAsync(giveUp);
        if (failure is null)
        {
            client.NoteLoggedOn();
            await FollowWorkAsync(client, giveUp);
        }
        else
        {
            await FailLogonAsync(failure, client, giveUp);
        }

        if (_orphanOn is { } host)
        {
            var whyStillThere = await _explainer.LogOffAsync(State, host, giveUp);
            if (whyStillThere is not null)
                session.NoteLeftover(whyStillThere);
        }

        if (Signals.LoggedOff.Task.IsCompleted)
            await ConfirmLogoffAsync(client, giveUp);
    }

    private async Task ConfirmLogoffAsync(Client client, CancellationToken giveUp)
    {
        client.NoteLoggedOff();
        if (!client.EndsWithSession)
            return;

        var hasExited = await run.Clock.WaitAsync(client.Exited, run.Scenario.Timeouts.Logoff, giveUp);
        if (!hasExited)
            session.NoteLeftover("its agent ended, but the session stayed open");
    }

    /// <param name="seen">What the controller and the client saw.</param>
    private async Task FailLogonAsync(Cause seen, Client client, CancellationToken giveUp)
    {
        var clientLeft = seen.End == SessionEnd.LauncherFailed && client.Connected is { IsCompleted: true };
        var mayHaveReachedHost = clientLeft || seen.End is SessionEnd.TimedOut or SessionEnd.Refused;
        if (!mayHaveReachedHost)
        {
            Record.End(seen);
            return;
        }

        var wasOpen = Record.Stop();
        if (wasOpen)
            Conclude(await ExplainLogonAsync(seen, client, giveUp));
    }

    /// <summary>Asks the monitors and saves the screen, both at once.</summary>
    private async Task<Cause> ExplainLogonAsync(Cause seen, Client client, CancellationToken giveUp)
    {
        var explaining = _explainer.ExplainAsync(State, seen, giveUp);

        // Once the agent has checked in, its setup may have typed a secret into a field that shows it.
        var mayShowSecret =
            State.StartedMs is not null && run.Scenario.Workloads.Any(workload => workload.Secrets is not null);
        var saving = mayShowSecret ? Task.FromResult<string?>(null) : _explainer.SaveScreenAsync(State, client);
        await Task.WhenAll(explaining, saving);

        var cause = await explaining;
        var cameLate = State.StartedMs is null && Signals.CheckedIn.Task.IsCompleted;
        if (cameLate)
        {
            var remedy = seen.End == SessionEnd.TimedOut ? CauseRemedies.SlowHost : CauseRemedies.Client;
            cause = seen.And("its agent checked in just after that", remedy);
        }

        var picture = await saving;
        if (picture is null)
            return cause;
        return cause with { Text = $"{cause.Text.TrimEnd('.')} (see {picture})" };
    }

    /// <summary>Follows a session that is ready until it ends.</summary>
    private async Task FollowWorkAsync(Client client, CancellationToken giveUp)
    {
        var ended = Task.WhenAny(Signals.LoggedOff.Task, Signals.Crashed.Task, client.Exited, Signals.GivenUp.Task);
        await WatchForSilenceAsync(ended, giveUp);
        if (Record.IsOver)
            return;

        var exit = await FindExitAsync(client);
        if (exit is not null)
        {
            await EndAfterClientExitAsync(exit, giveUp);
            return;
        }

        var why = Signals.GivenUp.Task.IsCompleted
            ? "its agent stopped answering"
            : "it did not confirm its logoff in time";
        await EndAsLostAsync(new Cause(SessionEnd.Abandoned, why), run.Clock.NowMs, giveUp);
    }

    private async Task EndAfterClientExitAsync(ClientExit exit, CancellationToken giveUp)
    {
        session.ClientExitMs = Math.Max(State.ReadyMs ?? 0, run.Clock.NowMs - exit.AgoMs);
        if (exit.Meaning != SessionEnd.Disconnected)
        {
            // Whether the agent speaks again tells a dead client, which is not the host's fault, from a dead session.
            var agentSpeaks = Task.WhenAny(Signals.OutlivedClient.Task, Signals.LoggedOff.Task);
            await run.Clock.WaitAsync(agentSpeaks, HeartbeatsAfterExit * run.Scenario.Controller.Heartbeat, giveUp);
            if (!Signals.OutlivedClient.Task.IsCompleted)
            {
                await EndAsLostAsync(new Cause(SessionEnd.Lost, exit.Detail), session.ClientExitMs, giveUp);
                return;
            }
        }

        Record.End(SessionEnd.Disconnected, exit.Detail, session.ClientExitMs);
        await run.Clock.WaitAsync(Signals.LoggedOff.Task, run.Scenario.Timeouts.Logoff, giveUp);
    }

    /// <summary>
    /// A session outlives an agent that crashes, whose silence would then read as an overloaded host. So each silence
    /// is looked into, once.
    /// </summary>
    private async Task WatchForSilenceAsync(Task ended, CancellationToken giveUp)
    {
        double? explainedMs = null;
        while (!ended.IsCompleted && !giveUp.IsCancellationRequested)
        {
            await run.Clock.WaitAsync(ended, session.QuietLimit / 2, giveUp);
            var heardMs = session.LastHeardMs;
            var isOver = ended.IsCompleted || Record.IsOver;
            var isNewSilence = session.IsQuiet && heardMs != explainedMs;
            if (isOver || !isNewSilence)
                continue;

            explainedMs = heardMs;
            var seen = new Cause(SessionEnd.Lost, "its agent fell silent");
            var cause = await _explainer.ExplainAsync(State, seen, giveUp);
            if (cause.End == SessionEnd.AgentFailed)
            {
                Record.End(cause, heardMs);
                _orphanOn = cause.OrphanOn;
                return;
            }

            Logs.Controller.Warn(Record.Line(cause.Text));
        }
    }

    private async Task EndAsLostAsync(Cause seen, double atMs, CancellationToken giveUp)
    {
        var wasOpen = Record.Stop(atMs);
        if (wasOpen)
            Conclude(await _explainer.ExplainAsync(State, seen, giveUp));
    }

    private void Conclude(Cause cause)
    {
        Record.Conclude(cause.End, cause.Detail);
        _orphanOn = cause.OrphanOn;
    }

    private async Task CloseAsync(Client client)
    {
        var limit = run.Scenario.Timeouts.Logoff;
        try
        {
            var closing = client.CloseAsync(limit);
            var hasClosed = await run.Clock.WaitAsync(closing, (2 * limit) + CloseMargin, CancellationToken.None);
            var problem = hasClosed ? await closing : "its client did not close";
            if (problem is not null)
                session.NoteLeftover(problem);
        }
        catch (RunFailedException error)
        {
            session.NoteLeftover(error.Message);
        }
    }
}
