using System.Collections.Concurrent;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>The responses that steer a dwell, each once, in order of arrival.</summary>
internal sealed class LiveResponses
{
    private readonly ConcurrentQueue<Response> _arriving = new();
    private readonly List<Response> _arrived = [];

    /// <summary>May be called from any thread.</summary>
    public void Add(int session, AgentEvent probe) =>
        _arriving.Enqueue(new Response(probe.AtMs, session, probe.Value, Outcome: probe.Outcome));

    /// <summary>For the one thread that steers. The list changes only in this call.</summary>
    public IReadOnlyList<Response> SoFar()
    {
        while (_arriving.TryDequeue(out var response))
            _arrived.Add(response);
        return _arrived;
    }
}
