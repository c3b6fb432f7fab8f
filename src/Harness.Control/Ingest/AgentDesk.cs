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
internal sealed class AgentDesk(Scenario scenario, RunWriter store, RunClock clock) : IDesk
{
    private const int MostStrays = 1000;

    private readonly Dictionary<string, LiveSession> _expected = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<string, Agent> _agents = [];
    private readonly List<(double AtMs, CheckIn Hello)> _strays = [];
    private readonly WorkloadMix _mix = new(scenario);
    private bool _sawWrongKey;

    /// <summary>Sessions only log on, and wait.</summary>
    public bool IsIdle { get; init; }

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

    public Intranet? Intranet { get; init; }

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

            session?.CheckedIn(hello.Machine);
            var assignment = new Assignment(
                scenario.Controller.Heartbeat,
                scenario.Controller.PatienceWith(scenario.Target),
                session is { MustLeave: false } ? WorkFor(session.Number) : null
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

    private SessionWork WorkFor(int session)
    {
        var isIdle = IsIdle || session == RunFormat.TracedSession;
        var (workload, firstStep) = isIdle
            ? (new Workload { Steps = [new Step { Think = new Think { Min = TimeSpan.FromHours(1) } }] }, 0)
            : _mix.For(session);
        // Local sessions share one desktop, which is the tester's own.
        var onDesktop = scenario.Probe.Desktop
            ?? (
                scenario.Target.Connector != ConnectorKind.Local
                || scenario.Workloads.Any(each => each.AllSteps().Any(step => step.IsOnDesktop()))
            );
        return new(
            workload,
            scenario.Probe with
            {
                Every = isIdle ? TimeSpan.FromDays(7) : scenario.Probe.Every,
                Desktop = onDesktop,
            },
            session == 1 && !isIdle && scenario.Baseline.Probes > 0 ? scenario.Baseline : null,
            unchecked((scenario.Seed * 1_000_003) + (session * session * 7919)),
            scenario.Limits.SilentAfter / 3,
            Intranet,
            firstStep,
            !isIdle && scenario.Target.KeyToFrame?.Covers(session) == true ? scenario.Target.KeyToFrame : null
        );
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
