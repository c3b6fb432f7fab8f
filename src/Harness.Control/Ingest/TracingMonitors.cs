using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>
/// The monitors that have Process Monitor. All of them record, since a broker decides where the logon lands. Only the
/// one on that host delivers its trace.
/// </summary>
/// <param name="file">Where the trace goes.</param>
internal sealed class TracingMonitors(string file)
{
    private readonly Dictionary<string, Tracer> _all = [];
    private string? _chosen;

    public bool IsDelivered { get; private set; }

    public IReadOnlyList<Tracer> All
    {
        get
        {
            lock (_all)
                return [.. _all.Values];
        }
    }

    public void Choose(Tracer tracer) => _chosen = tracer.Hello.Agent;

    /// <returns>What this monitor is to do next; null when it is to stop recording.</returns>
    public TraceOrder? Heard(CheckIn hello, IReadOnlyList<AgentEvent> events)
    {
        lock (_all)
        {
            _all.TryAdd(hello.Agent, new Tracer(hello));
            var latest = events.LastOrDefault(happened => happened.Kind == EventKind.Tracing);
            if (latest is not null)
            {
                var isRecording = latest.Outcome == Outcome.Ok;
                var failure = isRecording ? null : latest.Detail ?? "it failed";
                _all[hello.Agent] = new Tracer(hello, isRecording, failure);
            }
        }

        if (_chosen is null)
            return TraceOrder.Record;
        return _chosen == hello.Agent ? TraceOrder.Deliver : null;
    }

    public async Task<bool> ReceiveAsync(string agent, Stream gzipped)
    {
        if (agent != _chosen || IsDelivered)
            return false;

        await using (var stored = File.Create(file))
            await gzipped.CopyToAsync(stored);

        IsDelivered = true;
        return true;
    }

    public sealed record Tracer(CheckIn Hello, bool IsRecording = false, string? Failure = null);
}
