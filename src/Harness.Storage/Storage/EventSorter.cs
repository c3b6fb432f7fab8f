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
        if (outcome != Outcome.Ok)
            return;
        if (!_progress.TryGetValue(session, out var progress))
            _progress[session] = progress = new ProgressLog(silentAfter.TotalMilliseconds);
        progress.Add(at + value);
    }

    public Session Complete(Session session) =>
        session with
        {
            ProgressMs = _progress.GetValueOrDefault(session.Number)?.Times() ?? [],
            Pauses = _pauses.GetValueOrDefault(session.Number, []),
            Stages =
            [
                .. (_stages.GetValueOrDefault(session.Number) ?? []).Select(stage =>
                    stage with
                    {
                        StartMs = Math.Max(0, stage.StartMs!.Value - session.LaunchedMs),
                    }
                ),
            ],
            Received = _received.GetValueOrDefault(session.Number),
            AgentCpuPercent = _latestUsage.TryGetValue((session.Number, Metrics.AgentCpu), out var cpu) ? cpu : null,
            AgentMemoryMb = _latestUsage.TryGetValue((session.Number, Metrics.AgentMemory), out var memory)
                ? memory
                : null,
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

    private void AddOfClient(int session, AgentEvent measured)
    {
        if (measured.Kind == EventKind.LogonStage)
        {
            (_stages.GetValueOrDefault(session) ?? (_stages[session] = [])).Add(
                new(measured.Name ?? "", measured.Value) { StartMs = measured.AtMs }
            );
        }
        else if (measured.Kind == EventKind.ClientTimer)
        {
            addStep(
                new StepTiming(
                    measured.AtMs,
                    session,
                    measured.Kind,
                    measured.Name ?? "",
                    measured.Value,
                    measured.Outcome,
                    measured.Detail
                )
            );
        }
        else if (measured.Name == Metrics.ClientBytes)
        {
            _received[session] = (_received.GetValueOrDefault(session) ?? new()) with { Bytes = measured.Value };
        }
        else if (measured.Name == Metrics.ClientFrames)
        {
            if (!_frames.TryGetValue(session, out var counts))
                _frames[session] = counts = new();
            counts.Add(measured.AtMs, measured.Value);
            _received[session] = (_received.GetValueOrDefault(session) ?? new()) with
            {
                AtMs = measured.AtMs,
                Frames = measured.Value,
                Codec = measured.Detail,
                Gaps = counts.Gaps,
            };
        }
    }

    private Phase PhaseOf(EventKind kind, double at) =>
        kind switch
        {
            EventKind.WarmUpResponse => Phase.WarmUp,
            EventKind.BaselineResponse => Phase.Baseline,
            _ => Timeline.PhaseAt(at) is var phase and not Phase.Baseline ? phase : Phase.Ramp,
        };

    /// <param name="ClockOffsetMs">Too low by the time that its check-in travelled, so a machine's highest is its best.</param>
    public sealed record Agent(int? Session, string Machine, MachineRole Role, double ClockOffsetMs);
}
