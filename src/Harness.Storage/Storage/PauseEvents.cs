using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

internal static class PauseEvents
{
    /// <summary>A session's pauses, once it has reported that it paused or resumed.</summary>
    public static IReadOnlyList<Pause> After(this IReadOnlyList<Pause> pauses, AgentEvent happened)
    {
        var isPaused = pauses is [.., { ToMs: null }];
        // An agent's clock is placed more exactly as the run goes on, so a later event can get an earlier time.
        var lastChangeMs = pauses is [.., var last] ? last.ToMs ?? last.FromMs : double.NegativeInfinity;
        var atMs = Math.Max(happened.AtMs, lastChangeMs);
        if (happened.Kind == EventKind.Paused && !isPaused)
            return [.. pauses, new Pause(atMs)];
        if (happened.Kind == EventKind.Resumed && isPaused)
            return [.. pauses.SkipLast(1), pauses[^1] with { ToMs = atMs }];
        return pauses;
    }
}
