using Harness.Analysis.Logons;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

/// <summary>Sorts stored events into the parts of a run.</summary>
internal sealed class EventSorter(TimeSpan silentAfter, Action<Response> addResponse, Action<StepTiming> addStep)
{
    private readonly Dictionary<int, ProgressLog> _progress = [];
    private readonly Dictionary<(int Session, string Metric), double> _latestUsage = [];
    private readonly HashSet<(string Machine, MachineRole Role, string Name, string Text)> _facts = [];
    private readonly Dictionary<int, List<LogonPart>> _stages = [];
    private readonly Dictionary<int, IReadOnlyList<Pause>> _pauses = [];
    private readonly Dictionary<int, Received> _received = [];
    private readonly Dictionary<int, FrameCounts> _frames = [];

    /// <summary>It tells the phase of each response that is added.</summary>
    public Timeline Timeline { get; set; } = new();

    public List<Sample> Samples { get; } = [];

    public List<(string Process, Sample Sample)> ProcessSamples { get; } = [];

    public MonitoredLogs Logs { get; } = new();

    public MonitoredUsage Usage { get; } = new();

    public void Add(Agent agent, AgentEvent happened)
    {
        var (kind, at, name, value, outcome, detail) = happened;
        var session = agent.Session ?? 0;
        switch (kind)
        {
            case var _ when agent is { Role: MachineRole.Launcher, Session: not null }:
                AddOfClient(session, happened);
                return;
            case EventKind.Fact:
                _facts.Add((agent.Machine, agent.Role, name ?? "", detail ?? ""));
                return;
            case EventKind.LogEvent:
                Logs.Add(agent.Machine, happened);
                return;
            case var _ when agent.Session == RunFormat.TracedSession:
                return;
            case EventKind.Counter when agent.Session is null && MonitoredUsage.Takes(name):
                Usage.Add(agent.Machine, happened);
                return;
            case EventKind.Counter when agent.Session is null && detail is not null:
                ProcessSamples.Add((detail, new Sample(at, agent.Machine, agent.Role, name ?? "", value)));
                return;
            case EventKind.Counter when agent.Session is null:
                Samples.Add(new Sample(at, agent.Machine, agent.Role, name ?? "", value));
                return;
            case EventKind.Counter:
                _latestUsage[(session, name ?? "")] = value;
                return;
            case EventKind.Step or EventKind.Timer or EventKind.ProbePart:
                addStep(new StepTiming(at, session, kind, name ?? "", value, outcome, detail));
                break;
            case EventKind.GroupTimer:
                addStep(
                    new StepTiming(at, session, EventKind.Timer, name ?? "", value, outcome, detail) { IsGroup = true }
                );
                return;
            case EventKind.Paused or EventKind.Resumed:
                _pauses[session] = _pauses.GetValueOrDefault(session, []).After(happened);
                break;
            case EventKind.WarmUpResponse or EventKind.BaselineResponse or EventKind.Response:
                addResponse(new Response(at, session, value, PhaseOf(kind, at), outcome));
                // Its value is a weighted sum, so it does not say when the probe ended.
                value = 0;
                break;
        }

        // The cases that break, and the other kinds of event, show that the session makes progress.
        if (outcome != Outcome.Ok)
            return;
        if (!_progress.TryGetValue(session, out var progress))
        {
            progress = new ProgressLog(silentAfter.TotalMilliseconds);
            _progress[session] = progress;
        }
        progress.Add(at + value);
    }

    /// <summary>Adds to a session what its events say about it.</summary>
    public Session Complete(Session session) =>
        session with
        {
            ProgressMs = _progress.GetValueOrDefault(session.Number)?.Times() ?? [],
            Pauses = _pauses.GetValueOrDefault(session.Number, []),
            Stages = StagesSinceLaunch(session),
            Received = _received.GetValueOrDefault(session.Number),
            AgentCpuPercent = LatestUsage(session, Metrics.AgentCpu),
            AgentMemoryMb = LatestUsage(session, Metrics.AgentMemory),
        };

    /// <summary>Where the agents of one machine disagree on a fact, it shows every answer.</summary>
    public IReadOnlyList<Machine> Machines(IEnumerable<Agent> agents)
    {
        var facts = _facts.ToLookup(fact => (fact.Machine, fact.Role));
        return
        [
            .. from agent in agents
            where agent.Machine.Length > 0
            group agent by (agent.Machine, agent.Role) into machine
            orderby machine.Key.Role, machine.Key.Machine
            select new Machine(
                machine.Key.Machine,
                machine.Key.Role,
                machine.Max(agent => agent.ClockOffsetMs),
                facts[machine.Key]
                    .GroupBy(fact => fact.Name, fact => fact.Text)
                    .ToDictionary(fact => fact.Key, fact => string.Join(", ", fact.Order()))
            ),
        ];
    }

    private List<LogonPart> StagesSinceLaunch(Session session)
    {
        LogonPart SinceLaunch(LogonPart stage) =>
            stage with
            {
                StartMs = Math.Max(0, stage.StartMs!.Value - session.LaunchedMs),
            };

        return _stages.GetValueOrDefault(session.Number)?.ConvertAll(SinceLaunch) ?? [];
    }

    private double? LatestUsage(Session session, string metric) =>
        _latestUsage.TryGetValue((session.Number, metric), out var value) ? value : null;

    private void AddOfClient(int session, AgentEvent measured)
    {
        var (kind, at, name, value, outcome, detail) = measured;
        if (kind == EventKind.LogonStage)
            AddStage(session, new LogonPart(name ?? "", value) { StartMs = at });
        else if (kind == EventKind.ClientTimer)
            addStep(new StepTiming(at, session, kind, name ?? "", value, outcome, detail));
        else if (name == Metrics.ClientBytes)
            _received[session] = ReceivedSoFar(session) with { Bytes = value };
        else if (name == Metrics.ClientFrames)
            AddFrames(session, measured);
    }

    private void AddStage(int session, LogonPart stage)
    {
        if (!_stages.TryGetValue(session, out var stages))
        {
            stages = [];
            _stages[session] = stages;
        }
        stages.Add(stage);
    }

    private void AddFrames(int session, AgentEvent measured)
    {
        if (!_frames.TryGetValue(session, out var counts))
        {
            counts = new FrameCounts();
            _frames[session] = counts;
        }
        counts.Add(measured.AtMs, measured.Value);

        _received[session] = ReceivedSoFar(session) with
        {
            AtMs = measured.AtMs,
            Frames = measured.Value,
            Codec = measured.Detail,
            Gaps = counts.Gaps,
        };
    }

    private Received ReceivedSoFar(int session) => _received.GetValueOrDefault(session) ?? new();

    private Phase PhaseOf(EventKind kind, double at)
    {
        if (kind == EventKind.WarmUpResponse)
            return Phase.WarmUp;
        if (kind == EventKind.BaselineResponse)
            return Phase.Baseline;

        // Only its kind puts a response into the baseline, whatever its time says.
        var phase = Timeline.PhaseAt(at);
        return phase == Phase.Baseline ? Phase.Ramp : phase;
    }

    /// <param name="ClockOffsetMs">
    /// Too low by the time that its check-in travelled, so a machine's highest is its best.
    /// </param>
    public sealed record Agent(int? Session, string Machine, MachineRole Role, double ClockOffsetMs);
}
