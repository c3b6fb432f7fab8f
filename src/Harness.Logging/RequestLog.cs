using Microsoft.Extensions.Logging;

namespace Harness.Logging;

/// <summary>
/// The requests of one client to a server. Polling is logged the first time, and then as a count now and then.
/// </summary>
/// <param name="who">Begins each line.</param>
public sealed class RequestLog(ILogger logger, string who, TimeProvider time)
{
    private static readonly TimeSpan CountEvery = TimeSpan.FromMinutes(5);
    private static readonly TimeSpan Slow = TimeSpan.FromSeconds(5);

    private readonly Dictionary<string, Repeats> _repeats = [];

    /// <param name="request">Its method and path. Never give its query or body, which may hold a secret.</param>
    /// <param name="start">The timestamp at which it was sent.</param>
    /// <param name="isPolling">It changes nothing, and may be sent again and again.</param>
    public void Add(string request, string outcome, long start, bool hasFailed, bool isPolling)
    {
        var took = time.GetElapsedTime(start);
        var line = $"{who}: {request}: {outcome}";
        lock (_repeats)
        {
            if (isPolling && took < Slow && _repeats.TryGetValue(line, out var repeats))
            {
                Count(line, repeats, took);
                return;
            }

            if (isPolling)
                _repeats.TryAdd(line, new(time.GetTimestamp(), hasFailed));
            Write($"{line}, in {took.TotalMilliseconds:0} ms", hasFailed);
        }
    }

    /// <summary>Logs the counts that are still open.</summary>
    public void Flush()
    {
        lock (_repeats)
        {
            foreach (var (line, repeats) in _repeats.Where(each => each.Value.Count > 0))
                WriteCount(line, repeats);
            _repeats.Clear();
        }
    }

    private void Count(string line, Repeats repeats, TimeSpan took)
    {
        repeats.Count++;
        repeats.SlowestMs = Math.Max(repeats.SlowestMs, took.TotalMilliseconds);
        if (time.GetElapsedTime(repeats.Since) < CountEvery)
            return;

        WriteCount(line, repeats);
        _repeats[line] = new(time.GetTimestamp(), repeats.HasFailed);
    }

    private void WriteCount(string line, Repeats repeats) =>
        Write($"{line}, {repeats.Count} more, the slowest in {repeats.SlowestMs:0} ms", repeats.HasFailed);

    private void Write(string text, bool hasFailed)
    {
        if (hasFailed)
            logger.Warn(text);
        else
            logger.Info(text);
    }

    private sealed record Repeats(long Since, bool HasFailed)
    {
        public int Count { get; set; }

        public double SlowestMs { get; set; }
    }
}
