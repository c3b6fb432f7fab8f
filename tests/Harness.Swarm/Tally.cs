using System.Text.Json;

namespace Harness.Swarm;

internal sealed class Tally
{
    private readonly List<double> _replyMs = [];
    private long _events;
    private long _resent;

    public void Add(int events, bool isResend, double replyMs)
    {
        lock (_replyMs)
        {
            _replyMs.Add(replyMs);
            if (isResend)
                _resent += events;
            else
                _events += events;
        }
    }

    public override string ToString() =>
        JsonSerializer.Serialize(
            new
            {
                requests = _replyMs.Count,
                events = _events,
                resent = _resent,
                reply_p99_ms = _replyMs.Order().ElementAtOrDefault(_replyMs.Count * 99 / 100),
            }
        );
}
