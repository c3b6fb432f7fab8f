using Harness.Analysis.Results;
using Harness.Protocol.Messages;

namespace Harness.Control.Live;

/// <summary>The last few responses of a run, from any thread.</summary>
internal sealed class RecentResponses
{
    private const int Least = 15;
    private const int Most = 500;

    /// <summary>All responses within this time count, if there are more of them than <see cref="Least"/>.</summary>
    private const double WindowMs = 15_000;

    private readonly Queue<(double CameMs, double Ms)> _latest = new();

    public long Count { get; private set; }

    public void Add(AgentEvent happened, double nowMs)
    {
        if (happened.Kind is not (EventKind.BaselineResponse or EventKind.Response))
            return;

        lock (_latest)
        {
            Count++;
            // A probe that failed has the time of only some of its parts.
            if (happened.Outcome != Outcome.Failed)
                _latest.Enqueue((nowMs, happened.Value));
            while (_latest.Count > Most || (_latest.Count > Least && _latest.Peek().CameMs < nowMs - WindowMs))
                _latest.Dequeue();
        }
    }

    /// <returns>Null when none has come since then.</returns>
    public double? Median(double sinceMs)
    {
        lock (_latest)
            return Spread.Of(_latest.Where(each => each.CameMs >= sinceMs).Select(each => each.Ms))?.Median;
    }
}
