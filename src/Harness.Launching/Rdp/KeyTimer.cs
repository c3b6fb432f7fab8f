using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Launching.Rdp;

/// <summary>
/// Times a key press until the picture shows that key's colours. It presses only while the marker is in sight.
/// </summary>
internal sealed class KeyTimer(KeyToFrame settings, int seed, TimeProvider time, Action<AgentEvent> measured)
{
    /// <summary>Codecs shift colours, so only the top two bits of red, green and blue are compared.</summary>
    private const int ComparedBits = 0xC0C0C0;

    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(10);

    private readonly object _gate = new();
    private readonly Random _random = new(seed);

    /// <summary>The key whose colours the marker has. Null while the marker is out of sight.</summary>
    private int? _shownKey;

    private int? _awaitedKey;
    private int? _lastKey;

    /// <summary>When the awaited key was pressed, or else when the pause before the next press began.</summary>
    private long _since;

    private TimeSpan _pause;

    public void PressIfDue(Action<int> press)
    {
        int key;
        lock (_gate)
        {
            var hasTimedOut = _awaitedKey is not null && time.GetElapsedTime(_since) >= Limit;
            if (hasTimedOut)
            {
                // A marker that is gone, as at a logoff, says nothing of the host's speed.
                Finish(_shownKey is null ? null : Outcome.TimedOut);
            }

            var isDue = _awaitedKey is null && _shownKey is not null && time.GetElapsedTime(_since) >= _pause;
            if (!isDue)
                return;

            // Never the last key again, whose answer may still come.
            key = Enumerable.Range(0, KeyToFrame.Keys).First(other => other != _shownKey && other != _lastKey);
            _awaitedKey = key;
            _lastKey = key;
            _since = time.GetTimestamp();
        }

        press(key);
    }

    /// <summary>Call it after each update of the picture, with the marker's two colours.</summary>
    public void Sees(int left, int right)
    {
        lock (_gate)
        {
            _shownKey = null;
            for (var key = 0; key < KeyToFrame.Keys; key++)
            {
                if (Resembles(left, KeyToFrame.Colour(key, 0)) && Resembles(right, KeyToFrame.Colour(key, 1)))
                    _shownKey = key;
            }

            if (_shownKey is not null && _shownKey == _awaitedKey)
                Finish(Outcome.Ok);
        }
    }

    private static bool Resembles(int seen, int colour) => (seen & ComparedBits) == (colour & ComparedBits);

    /// <param name="outcome">Null when the press is not to be reported.</param>
    private void Finish(Outcome? outcome)
    {
        var ms = time.GetElapsedTime(_since).TotalMilliseconds;
        if (outcome is { } known)
        {
            var detail = known == Outcome.Ok ? null : "no frame answered the key";
            measured(new AgentEvent(EventKind.ClientTimer, ms, KeyToFrame.Timer, ms, known, detail));
        }

        _awaitedKey = null;
        _since = time.GetTimestamp();
        // Uneven pauses keep the presses out of step with the host's frames.
        _pause = settings.Every * (0.5 + _random.NextDouble());
    }
}
