using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>The monitors that have Process Monitor. All of them record, since a broker decides where the logon lands, and that one delivers.</summary>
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

    public TraceOrder? Heard(CheckIn hello, IReadOnlyList<AgentEvent> events)
    {
        lock (_all)
        {
            _all.TryAdd(hello.Agent, new Tracer(hello));
            if (events.LastOrDefault(happened => happened.Kind == EventKind.Tracing) is { } news)
            {
                _all[hello.Agent] = new Tracer(
                    hello,
                    news.Outcome == Outcome.Ok,
                    news.Outcome == Outcome.Ok ? null : news.Detail ?? "it failed"
                );
            }
        }
        return _chosen is null ? TraceOrder.Record
            : _chosen == hello.Agent ? TraceOrder.Deliver
            : null;
    }

    public async Task<bool> ReceiveAsync(string agent, Stream gzipped)
    {
        if (agent != _chosen || IsDelivered)
            return false;
        await using (var stored = File.Create(file))
            await gzipped.CopyToAsync(stored);
        return IsDelivered = true;
    }

    public sealed record Tracer(CheckIn Hello, bool IsRecording = false, string? Failure = null);
}
