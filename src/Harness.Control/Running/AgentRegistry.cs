using System.Net;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Explaining;
using Harness.Control.Ingest;
using Harness.Control.Inputs;
using Harness.Control.Live;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Running;

/// <summary>
/// Matches agents to sessions, puts their events on the controller's timeline, and stores them before it answers.
/// </summary>
/// <remarks>Every heartbeat takes the lock on the agents, so nothing is written to the disk under it.</remarks>
internal sealed class AgentRegistry(
    Scenario scenario,
    RunWriter store,
    RunClock clock,
    LogonPurpose purpose = LogonPurpose.Run,
    Intranet? intranet = null,
    InputAllocator? inputs = null
) : IAgentHandler
{
    private const int MostStrays = 1000;

    private readonly Dictionary<string, LiveSession> _expected = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<string, Agent> _agents = [];
    private readonly List<(double AtMs, CheckIn Hello)> _strays = [];
    private readonly WorkPlanner _planner = new(scenario, purpose, intranet, inputs);
    private readonly HashSet<string> _workingHosts = [];
    private readonly object _pictureGate = new();
    private string? _wrongKeyFrom;
    private string? _hangUpFrom;

    public LogonPurpose Purpose => purpose;

    public MonitorRegistry Monitors { get; } = new(scenario, clock);

    public LatestCounters Counters { get; } = new();

    public IReadOnlyList<string> MonitoredHosts => Monitors.Names;

    /// <summary>Set for the time of a traced logon.</summary>
    public TracingMonitors? Tracers { get; set; }

    public Task<bool> ReceiveTraceAsync(string agent, Stream gzipped) =>
        Tracers?.ReceiveAsync(agent, gzipped) ?? Task.FromResult(false);

    public string? ReceivePicture(string agent, byte[] png) =>
        Find(agent)?.Session is { } session ? SavePicture(session.Number, png) : null;

    /// <returns>The picture's path in the run's folder; null when it is not kept.</returns>
    public string? SavePicture(int session, byte[] png)
    {
        lock (_pictureGate)
            return store.SavePicture(session, png);
    }

    /// <summary>Adds what this registry has seen to the evidence.</summary>
    public Evidence Complete(Evidence evidence)
    {
        lock (_agents)
        {
            return evidence with
            {
                WorkingHosts = [.. _workingHosts],
                WrongKeyFrom = _wrongKeyFrom,
                HangUpFrom = _hangUpFrom,
            };
        }
    }

    /// <summary>
    /// An agent that came as a user whom nobody was waiting for explains one logon whose own never came.
    /// </summary>
    public ClientExit? TakeStray(double sinceMs)
    {
        lock (_agents)
        {
            var index = _strays.FindIndex(each => each.AtMs >= sinceMs);
            if (index < 0)
                return null;

            var hello = _strays[index].Hello;
            _strays.RemoveAt(index);
            return new ClientExit(
                SessionEnd.WrongUser,
                $"a session checked in as {hello.User} on {hello.Machine} in its place"
            );
        }
    }

    public void Expect(Account account, LiveSession session)
    {
        lock (_agents)
            _expected[account.User] = session;
    }

    /// <returns>Null when no session waits for this user.</returns>
    public Assignment? CheckIn(CheckIn hello)
    {
        var now = clock.NowMs;
        var agent = Register(hello, now);
        if (agent is null)
        {
            Logs.Controller.Info(
                $"An agent of {hello.User} on {hello.Machine} was turned away, because no session waits for that user."
            );
            return null;
        }

        var assignment = agent.Assignment.Value;
        var isStored = SynchronizeClock(agent, now - hello.ClockMs);
        return isStored ? assignment : null;
    }

    /// <returns>
    /// Null when the agent is not of this run, or the run cannot be stored any more. The agent then ends.
    /// </returns>
    public Receipt? Receive(EventBatch batch)
    {
        var now = clock.NowMs;
        if (Find(batch.Agent) is not { } agent)
            return null;

        var isAgentStored = SynchronizeClock(agent, now - batch.ClockMs);
        if (!isAgentStored)
            return null;

        var events = batch.Events.Select(happened => ToRunEvent(happened, agent.OffsetMs)).ToList();
        if (events.Count > 0)
        {
            var areStored = store.Append(agent.Id, batch.First, events);
            if (!areStored)
                return null;
        }

        agent.Session?.Reported(batch.First, events, sentMs: batch.ClockMs + agent.OffsetMs);
        if (agent.Session is null)
            NoteCounters(agent.Hello, events, now);

        var trace = agent.Hello is { Role: AgentRole.Monitor, CanTrace: true }
            ? Tracers?.Heard(agent.Hello, events)
            : null;
        return new Receipt(batch.First + events.Count, agent.Session?.MustLeave ?? false, trace)
        {
            Pause = agent.Session?.MustPause ?? false,
            Questions = agent.Hello.Role == AgentRole.Monitor ? Monitors.Heard(batch) : null,
        };
    }

    public void NoteWrongKey(IPAddress? from)
    {
        // Only the first is reported.
        var earlier = Interlocked.Exchange(ref _wrongKeyFrom, $"{from}");
        if (earlier is not null)
            return;

        var message = $"A request from {from} was refused, because its key is not this controller's.";
        Logs.Controller.Warn(message);
        store.Note(
            Finding.Warning(
                "wrong-key",
                message,
                "If it came from a session host, "
                    + "replace the agent's settings file there with the one that `vdi-harness check` writes."
            )
        );
    }

    public void NoteHangUp(IPAddress? from)
    {
        var earlier = Interlocked.Exchange(ref _hangUpFrom, $"{from}");
        if (earlier is null)
        {
            Logs.Controller.Warn(
                $"{from} connected and left without a request, as an agent does that pins another certificate."
            );
        }
    }

    /// <summary>Puts an event on the controller's timeline, and hides the secrets in it.</summary>
    private static AgentEvent ToRunEvent(AgentEvent happened, double offsetMs)
    {
        // The text of a failure may quote anything that a program printed.
        var isFailure = happened.Outcome != Outcome.Ok || happened.Kind == EventKind.Skipped;
        var detail = isFailure && happened.Detail is { } why ? Secrets.Hide(why) : happened.Detail;
        return happened with { AtMs = happened.AtMs + offsetMs, Detail = detail };
    }

    private void NoteCounters(CheckIn monitor, List<AgentEvent> events, double nowMs)
    {
        var role = monitor.Role == AgentRole.LauncherMonitor ? MachineRole.Launcher : MachineRole.SessionHost;
        foreach (var counter in events.Where(happened => happened is { Kind: EventKind.Counter, Detail: null }))
        {
            var sample = new Sample(counter.AtMs, monitor.Machine, role, counter.Name ?? "", counter.Value);
            Counters.Add(sample, scenario.Controller.Heartbeat, nowMs);
        }
    }

    private Agent? Find(string agent)
    {
        lock (_agents)
            return _agents.GetValueOrDefault(agent);
    }

    /// <summary>A repeated request gets the same agent.</summary>
    private Agent? Register(CheckIn hello, double atMs)
    {
        lock (_agents)
        {
            if (_agents.TryGetValue(hello.Agent, out var known))
                return known;

            LiveSession? session = null;
            if (hello.Role == AgentRole.Session)
            {
                _expected.Remove(Account.UserOf(hello.User), out session);
                if (session is null)
                {
                    _strays.Add((atMs, hello));
                    _strays.RemoveRange(0, Math.Max(0, _strays.Count - MostStrays));
                    return null;
                }

                _workingHosts.Add(hello.Machine);
            }

            // The assignment writes to the disk, so it is made later, outside this lock, and only once.
            var assignment = new Lazy<Assignment>(() => Assign(hello, session, atMs));
            var agent = new Agent(_agents.Count + 1, hello, session, assignment);
            _agents[hello.Agent] = agent;
            return agent;
        }
    }

    private Assignment Assign(CheckIn hello, LiveSession? session, double atMs)
    {
        if (hello.Role == AgentRole.Monitor)
            Monitors.Add(hello);
        var work = session is null ? null : Admit(session, hello, atMs);
        return new Assignment(scenario.Controller.Heartbeat, scenario.Controller.PatienceWith(scenario.Target), work);
    }

    /// <returns>Null when the session is only to log off.</returns>
    private SessionWork? Admit(LiveSession session, CheckIn hello, double atMs)
    {
        var work = _planner.For(session.Number, hello) with { StartsPaused = session.MustPause };
        session.CheckedIn(hello.Machine, atMs, work.ShellLimit);
        if (_planner.WhyUnfit(hello) is { } why)
            session.Refuse(why);
        return session.MustLeave ? null : work;
    }

    /// <summary>
    /// Delay on the way only ever adds to the gap between the two clocks, so the smallest gap seen is the truest.
    /// </summary>
    /// <returns>False when the run cannot be stored any more.</returns>
    private bool SynchronizeClock(Agent agent, double gapMs)
    {
        lock (agent)
        {
            if (gapMs >= agent.OffsetMs)
                return true;

            agent.OffsetMs = gapMs;
            var hello = agent.Hello;
            var ahead = hello.WallClock - clock.Started.AddMilliseconds(hello.ClockMs + gapMs);
            return store.SaveAgent(agent.Id, hello.Role, agent.Session?.Number, hello.Machine, ahead.TotalMilliseconds);
        }
    }

    private sealed record Agent(int Id, CheckIn Hello, LiveSession? Session, Lazy<Assignment> Assignment)
    {
        /// <summary>Added to a time on the agent's clock, it gives the time on the controller's.</summary>
        public double OffsetMs { get; set; } = double.PositiveInfinity;
    }
}
