using System.Diagnostics;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Agent;

/// <summary>Keeps each event until the controller has stored it, so that an outage loses nothing.</summary>
internal sealed class Uplink(ControllerLink controller, string? machine = null) : IJournal, IDisposable
{
    private readonly string _agent = Guid.NewGuid().ToString("N");
    private readonly long _origin = Stopwatch.GetTimestamp();
    private readonly List<AgentEvent> _unsent = [];
    private readonly AutoResetEvent _wake = new(false);
    private TimeSpan _patience = TimeSpan.FromSeconds(30);
    private long _first;
    private long? _failingSince;

    public double NowMs => Stopwatch.GetElapsedTime(_origin).TotalMilliseconds;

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

    public void Upload(string trace) =>
        controller.Upload($"{Wire.TraceRoute}?agent={_agent}", trace, TimeSpan.FromMinutes(5));

    public string Resolve(string route) => controller.Resolve(route);

    public string? Keep(string picture)
    {
        try
        {
            return controller.Upload($"{Wire.PictureRoute}?agent={_agent}", picture, TimeSpan.FromSeconds(15));
        }
        catch (IOException)
        {
            return null;
        }
    }

    public void Record(AgentEvent happened)
    {
        var longest = EventBatch.LongestDetail(happened.Kind);
        lock (_unsent)
        {
            _unsent.Add(
                happened.Detail?.Length > longest ? happened with { Detail = happened.Detail[..longest] } : happened
            );
        }
    }

    public void RecordFact(string name, string text) =>
        Record(new AgentEvent(EventKind.Fact, NowMs, name, Detail: text));

    public void SendSoon() => _wake.Set();

    public void WaitForTurn(TimeSpan heartbeat) => _wake.WaitOne(heartbeat);

    /// <returns>Null when the user is in no active run.</returns>
    public Assignment? CheckIn(AgentRole role, string user, CancellationToken stop, bool canTrace = false)
    {
        while (!stop.IsCancellationRequested)
        {
            try
            {
                var hello = new CheckIn(
                    _agent,
                    role,
                    user,
                    machine ?? Environment.MachineName,
                    NowMs,
                    canTrace ? DateTimeOffset.Now : DateTimeOffset.UtcNow,
                    canTrace
                )
                {
                    Version = Product.Version,
                    Features = OwnFeatures.All,
                };
                var assignment = controller.Post(
                    Wire.CheckInRoute,
                    hello,
                    Wire.Default.CheckIn,
                    Wire.Default.Assignment
                );
                (_patience, _failingSince) = (assignment?.Patience ?? _patience, null);
                return assignment;
            }
            catch (IOException error)
                when (error.InnerException
                        is not HttpRequestException
                        {
                            HttpRequestError: HttpRequestError.ConnectionError or HttpRequestError.NameResolutionError
                        }
                    && StillPatient()
                )
            {
                // Someone is there but slow, as is likely on a saturated host.
                stop.WaitHandle.WaitOne(1000);
            }
        }
        return null;
    }

    /// <summary>Sends what is waiting, or an empty heartbeat.</summary>
    /// <returns>Whether the controller wants this agent to finish.</returns>
    /// <exception cref="IOException">The run is over, or the controller has been out of reach for too long.</exception>
    public bool Send()
    {
        Receipt? receipt;
        try
        {
            bool full;
            do
            {
                AgentEvent[] events;
                var characters = 0;
                lock (_unsent)
                {
                    events = _unsent
                        .Take(EventBatch.MostEvents)
                        .TakeWhile(happened =>
                            (characters += happened.Detail?.Length ?? 0) <= EventBatch.MostCharacters
                        )
                        .ToArray();
                    full = events.Length < _unsent.Count;
                }
                receipt = controller.Post(
                    Wire.EventsRoute,
                    new EventBatch(_agent, NowMs, _first, events),
                    Wire.Default.EventBatch,
                    Wire.Default.Receipt
                );
                Forget(receipt?.Next ?? _first);
            } while (full && receipt is not null);
            (_failingSince, TraceOrder) = (null, receipt?.Trace);
        }
        catch (IOException) when (StillPatient())
        {
            return false;
        }
        return receipt?.LogOff ?? throw new IOException("The run that this agent belonged to is over.");
    }

    public void Dispose() => _wake.Dispose();

    private void Forget(long next)
    {
        lock (_unsent)
            _unsent.RemoveRange(0, (int)(next - _first));
        _first = next;
    }

    private bool StillPatient() => Stopwatch.GetElapsedTime(_failingSince ??= Stopwatch.GetTimestamp()) < _patience;
}
