using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Tests.Workloads;

/// <summary>A journal on fake time, which passes only while someone sleeps.</summary>
internal sealed class FakeJournal : IJournal
{
    private readonly PriorityQueue<Action, double> _planned = new();

    public double NowMs { get; private set; }

    public List<AgentEvent> Events { get; } = [];

    public void After(double ms, Action happen) => _planned.Enqueue(happen, NowMs + ms);

    public void Record(AgentEvent happened) => Events.Add(happened);

    public void SendSoon() { }

    public string Keep(string picture) => Path.GetFileName(picture);

    public bool Sleep(TimeSpan length, CancellationToken cancel)
    {
        var endMs = NowMs + length.TotalMilliseconds;
        while (_planned.TryPeek(out _, out var dueMs) && dueMs <= endMs)
        {
            NowMs = dueMs;
            _planned.Dequeue()();
            if (cancel.IsCancellationRequested)
                return true;
        }
        NowMs = endMs;
        return cancel.IsCancellationRequested;
    }
}
