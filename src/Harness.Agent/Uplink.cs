using Harness.Agent.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Agent;

/// <summary>Keeps each event until the controller has stored it, so that an outage loses nothing.</summary>
internal sealed class Uplink(ControllerLink controller, AgentLog log, TimeProvider time, string? machine = null)
    : IJournal,
        IDisposable
{
    private static readonly TimeSpan CheckInPause = TimeSpan.FromSeconds(1);

    /// <summary>
    /// In a logon storm, a starved agent can need minutes for its first request. Giving up would lose its session.
    /// </summary>
    private static readonly TimeSpan SessionCheckInPatience = TimeSpan.FromMinutes(10);

    private static readonly TimeSpan TraceUploadLimit = TimeSpan.FromMinutes(5);
    private static readonly TimeSpan PictureUploadLimit = TimeSpan.FromSeconds(15);

    private readonly string _agentId = Guid.NewGuid().ToString("N");
    private readonly long _origin = time.GetTimestamp();
    private readonly List<AgentEvent> _unsent = [];
    private readonly AutoResetEvent _wake = new(false);

    /// <summary>How long requests may go on failing before the agent gives up.</summary>
    private TimeSpan _patience = TimeSpan.FromSeconds(30);
    private long _firstUnsentNumber;
    private long? _failingSince;

    public double NowMs => time.GetElapsedTime(_origin).TotalMilliseconds;

    public bool IsEmpty
    {
        get
        {
            lock (_unsent)
                return _unsent.Count == 0;
        }
    }

    /// <summary>As of the latest receipt.</summary>
    public TraceOrder? TraceOrder { get; private set; }

    /// <summary>As of the latest receipt.</summary>
    public IReadOnlyList<HostQuestion> Questions { get; private set; } = [];

    /// <summary>As of the latest receipt.</summary>
    public PauseOrder PauseOrder { get; } = new();

    public void Answer(HostAnswer answer)
    {
        var signed = answer with { Agent = _agentId };
        controller.Post(Wire.AnswerRoute, signed, Wire.Default.HostAnswer, Wire.Default.Receipt);
    }

    public void Upload(string trace) =>
        controller.Upload($"{Wire.TraceRoute}?agent={_agentId}", trace, TraceUploadLimit);

    public string Resolve(string route) => controller.Resolve(route);

    public string? Keep(string picture)
    {
        try
        {
            return controller.Upload($"{Wire.PictureRoute}?agent={_agentId}", picture, PictureUploadLimit);
        }
        catch (IOException error)
        {
            log.Write(AgentLogKind.Note, error.Message);
            return null;
        }
    }

    public void Record(AgentEvent happened)
    {
        var longest = EventBatch.LongestDetail(happened.Kind);
        if (happened.Detail?.Length > longest)
            happened = happened with { Detail = happened.Detail[..longest] };

        lock (_unsent)
            _unsent.Add(happened);
    }

    public void RecordFact(string name, string text) =>
        Record(new AgentEvent(EventKind.Fact, NowMs, name, Detail: text));

    public void SendSoon() => _wake.Set();

    public void WaitForTurn(TimeSpan heartbeat) => _wake.WaitOne(heartbeat);

    /// <returns>Null when the user is in no active run.</returns>
    public Assignment? CheckIn(AgentRole role, string user, CancellationToken stop, bool canTrace = false)
    {
        if (role == AgentRole.Session)
            _patience = SessionCheckInPatience;

        while (!stop.IsCancellationRequested)
        {
            try
            {
                var hello = CheckInMessage(role, user, canTrace);
                var assignment = controller.Post(
                    Wire.CheckInRoute,
                    hello,
                    Wire.Default.CheckIn,
                    DeferredJson.Assignment
                );
                if (assignment is not null && assignment.Heartbeat <= TimeSpan.Zero)
                    throw controller.BadReply("answered the check-in without a valid assignment");

                _patience = assignment?.Patience ?? _patience;
                NoteAnswer();
                return assignment;
            }
            catch (ControllerException failure)
            {
                // Someone may be there but slow, as is likely on a saturated host. A closed port means no run.
                NoteFailure(failure);
                if (failure.Kind != AgentLogKind.NoAnswer || !HasPatienceLeft)
                    throw;

                Task.WaitAny(Task.Delay(CheckInPause, time, stop));
            }
        }

        return null;
    }

    /// <summary>Sends what is waiting, or an empty heartbeat.</summary>
    /// <returns>Whether the controller wants this agent to finish.</returns>
    /// <exception cref="ControllerException">
    /// The run is over, the controller refuses this agent, or it has been out of reach for too long.
    /// </exception>
    public bool Send()
    {
        try
        {
            var receipt = SendAll();
            NoteAnswer();
            TraceOrder = receipt.Trace;
            PauseOrder.Set(receipt.Pause);
            Questions = receipt.Questions ?? [];
            return receipt.LogOff;
        }
        catch (ControllerException failure)
        {
            NoteFailure(failure);

            // The controller may have stopped waiting for the answers.
            Questions = [];
            if (!failure.IsOutage || !HasPatienceLeft)
                throw;

            return false;
        }
    }

    public void Dispose() => _wake.Dispose();

    private bool HasPatienceLeft => _failingSince is not { } since || time.GetElapsedTime(since) < _patience;

    private CheckIn CheckInMessage(AgentRole role, string user, bool canTrace)
    {
        var wallClock = canTrace ? time.GetLocalNow() : time.GetUtcNow();
        return new CheckIn(_agentId, role, user, machine ?? Environment.MachineName, NowMs, wallClock, canTrace)
        {
            Version = Product.Version,
            Features = OwnFeatures.All,
        };
    }

    private Receipt SendAll()
    {
        while (true)
        {
            var (events, isLast) = NextBatch();
            var batch = new EventBatch(_agentId, NowMs, _firstUnsentNumber, events);
            var receipt = controller.Post(Wire.EventsRoute, batch, Wire.Default.EventBatch, Wire.Default.Receipt)
                ?? throw new ControllerException(AgentLogKind.RunOver, "The run that this agent belonged to is over.");
            if (receipt.Next != _firstUnsentNumber + events.Count)
                throw controller.BadReply("confirmed a different number of events than the agent sent");

            lock (_unsent)
                _unsent.RemoveRange(0, events.Count);
            _firstUnsentNumber = receipt.Next;
            if (isLast)
                return receipt;
        }
    }

    private (List<AgentEvent> Events, bool IsLast) NextBatch()
    {
        var events = new List<AgentEvent>();
        var characters = 0;
        lock (_unsent)
        {
            foreach (var happened in _unsent)
            {
                characters += happened.Detail?.Length ?? 0;
                if (events.Count == EventBatch.MostEvents || characters > EventBatch.MostCharacters)
                    return (events, false);

                events.Add(happened);
            }
        }

        return (events, true);
    }

    private void NoteFailure(ControllerException failure)
    {
        _failingSince ??= time.GetTimestamp();
        log.Write(failure.Kind, failure.Message);
    }

    private void NoteAnswer()
    {
        if (_failingSince is not { } since)
            return;

        var outage = time.GetElapsedTime(since);
        log.Write(AgentLogKind.Recovered, $"The controller answers again, after {outage.TotalSeconds:0} s.");
        _failingSince = null;
    }
}
