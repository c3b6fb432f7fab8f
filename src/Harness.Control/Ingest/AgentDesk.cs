using System.Net;
using Harness.Analysis.Findings;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Ingest;

/// <summary>Matches agents to sessions, puts their events on the controller's timeline, and stores them before it answers.</summary>
internal sealed class AgentDesk(
    Scenario scenario,
    RunWriter store,
    RunClock clock,
    LogonPurpose purpose = LogonPurpose.Run,
    Intranet? intranet = null
) : IDesk
{
    private const int MostStrays = 1000;

    private readonly Dictionary<string, LiveSession> _expected = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<string, Agent> _agents = [];
    private readonly List<(double AtMs, CheckIn Hello)> _strays = [];
    private readonly WorkPlanner _planner = new(scenario, purpose, intranet);
    private bool _sawWrongKey;

    public IReadOnlyList<string> MonitoredHosts
    {
        get
        {
            lock (_agents)
            {
                return
                [
                    .. _agents
                        .Values.Where(agent => agent.Hello.Role == AgentRole.Monitor)
                        .Select(agent => agent.Hello.Machine)
                        .Distinct(),
                ];
            }
        }
    }

    /// <summary>Set for the time of a traced logon.</summary>
    public Tracers? Tracers { get; set; }

    public Task<bool> ReceiveTraceAsync(string agent, Stream gzipped) =>
        Tracers?.ReceiveAsync(agent, gzipped) ?? Task.FromResult(false);

    public string? ReceivePicture(string agent, byte[] png)
    {
        lock (_agents)
        {
            return _agents.GetValueOrDefault(agent)?.Session is { } session
                ? store.SavePicture(session.Number, png)
                : null;
        }
    }

    /// <summary>An agent that came as a user whom nobody was waiting for explains one logon whose own never came.</summary>
    public ClientExit? TakeStray(double sinceMs)
    {
        lock (_agents)
        {
            var stray = _strays.Find(each => each.AtMs >= sinceMs);
            return _strays.Remove(stray)
                ? new(
                    SessionEnd.WrongUser,
                    $"a session checked in as {stray.Hello.User} on {stray.Hello.Machine} in its place"
                )
                : null;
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
        lock (_agents)
        {
            if (_agents.TryGetValue(hello.Agent, out var known))
                return known.Assignment;
            LiveSession? session = null;
            if (hello.Role == AgentRole.Session && !_expected.Remove(Account.UserOf(hello.User), out session))
            {
                _strays.Add((now, hello));
                _strays.RemoveRange(0, Math.Max(0, _strays.Count - MostStrays));
                return null;
            }

            var assignment = new Assignment(
                scenario.Controller.Heartbeat,
                scenario.Controller.PatienceWith(scenario.Target),
                session is null ? null : Admit(session, hello)
            );
            var agent = _agents[hello.Agent] = new Agent(_agents.Count + 1, hello, session, assignment);
            return Synchronize(agent, now - hello.ClockMs) ? assignment : null;
        }
    }

    /// <returns>Null when the agent is not of this run, or the run cannot be stored any more. The agent then ends.</returns>
    public Receipt? Receive(EventBatch batch)
    {
        var now = clock.NowMs;
        Agent? agent;
        lock (_agents)
        {
            if (!_agents.TryGetValue(batch.Agent, out agent) || !Synchronize(agent, now - batch.ClockMs))
                return null;
        }
        var events = batch.Events.Select(happened => happened with { AtMs = happened.AtMs + agent.OffsetMs }).ToList();
        if (events.Count > 0 && !store.Append(agent.Id, batch.First, events))
            return null;
        agent.Session?.Reported(batch.First, events, sentMs: batch.ClockMs + agent.OffsetMs);
        return new Receipt(
            batch.First + events.Count,
            agent.Session?.MustLeave ?? false,
            agent.Hello is { Role: AgentRole.Monitor, CanTrace: true } ? Tracers?.Heard(agent.Hello, events) : null
        );
    }

    public void NoteWrongKey(IPAddress? from)
    {
        if (_sawWrongKey)
            return;
        _sawWrongKey = true;
        store.Note(
            Finding.Warning(
                "wrong-key",
                $"A request from {from} was refused, because its key is not this controller's.",
                "If it came from a session host, replace the agent's settings file there with the one that `vdi-harness check` writes."
            )
        );
    }

    /// <returns>Null when the session is only to log off.</returns>
    private SessionWork? Admit(LiveSession session, CheckIn hello)
    {
        var work = _planner.For(session.Number, hello);
        session.CheckedIn(hello.Machine, work.ShellLimit);
        if (_planner.WhyUnfit(hello) is { } why)
            session.Refuse(why);
        return session.MustLeave ? null : work;
    }

    /// <summary>Delay on the way only ever adds to the gap between the two clocks, so the smallest gap seen is the truest.</summary>
    private bool Synchronize(Agent agent, double gapMs)
    {
        if (gapMs >= agent.OffsetMs)
            return true;
        agent.OffsetMs = gapMs;
        var ahead = agent.Hello.WallClock - clock.Started.AddMilliseconds(agent.Hello.ClockMs + gapMs);
        return store.SaveAgent(
            agent.Id,
            agent.Hello.Role,
            agent.Session?.Number,
            agent.Hello.Machine,
            ahead.TotalMilliseconds
        );
    }

    private sealed record Agent(int Id, CheckIn Hello, LiveSession? Session, Assignment Assignment)
    {
        /// <summary>Added to a time on the agent's clock, it gives the time on the controller's.</summary>
        public double OffsetMs { get; set; } = double.PositiveInfinity;
    }
}
