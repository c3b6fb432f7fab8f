using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Launching.Rdp;

/// <summary>Times a key press until the picture shows that key's colours. It presses only while the marker is in sight.</summary>
internal sealed class KeyTimer(KeyToFrame settings, int seed, TimeProvider time, Action<AgentEvent> measured)
{
    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(10);

    private readonly Random _random = new(seed);
    private int? _shown;
    private int? _awaited;
    private int? _last;
    private long _since;
    private TimeSpan _pause;

    public void PressIfDue(Action<int> press)
    {
        int key;
        lock (_random)
        {
            if (_awaited is not null && time.GetElapsedTime(_since) >= Limit)
            {
                // A marker that is gone, as at a logoff, says nothing of the host's speed.
                Finish(_shown is null ? null : Outcome.TimedOut);
            }
            if (_awaited is not null || _shown is not { } shown || time.GetElapsedTime(_since) < _pause)
                return;
            // Never the last key again, whose answer may still come.
            key = Enumerable.Range(0, KeyToFrame.Keys).First(other => other != shown && other != _last);
            (_awaited, _last, _since) = (key, key, time.GetTimestamp());
        }
        press(key);
    }

    /// <summary>After each update of the picture, with the marker's two colours.</summary>
    public void Sees(int left, int right)
    {
        lock (_random)
        {
            _shown = null;
            for (var key = 0; key < KeyToFrame.Keys; key++)
            {
                _shown =
                    Resembles(left, KeyToFrame.Colour(key, 0)) && Resembles(right, KeyToFrame.Colour(key, 1))
                        ? key
                        : _shown;
            }

            if (_shown is not null && _shown == _awaited)
                Finish(Outcome.Ok);
        }
    }

    /// <summary>Codecs shift colours.</summary>
    private static bool Resembles(int seen, int colour) => ((seen ^ colour) & 0xC0C0C0) == 0;

    private void Finish(Outcome? outcome)
    {
        var ms = time.GetElapsedTime(_since).TotalMilliseconds;
        if (outcome is { } known)
        {
            measured(
                new(
                    EventKind.ClientTimer,
                    ms,
                    KeyToFrame.Timer,
                    ms,
                    known,
                    known == Outcome.Ok ? null : "no frame answered the key"
                )
            );
        }
        // Uneven pauses keep the presses out of step with the host's frames.
        (_awaited, _since, _pause) = (null, time.GetTimestamp(), settings.Every * (0.5 + _random.NextDouble()));
    }
}
