namespace Harness.Workloads;

/// <summary>
/// Whether the controller wants this session to pause. One thread sets it, and the workload's obeys it.
/// </summary>
public sealed class PauseOrder
{
    // Never disposed: it has no timer, and the workload's thread may still hold its token.
    private volatile CancellationTokenSource? _untilResumed;

    /// <summary>Is cancelled when the session is to resume. Null while it is to work.</summary>
    internal CancellationToken? UntilResumed => _untilResumed?.Token;

    public void Set(bool isToPause)
    {
        if (isToPause)
        {
            _untilResumed ??= new CancellationTokenSource();
            return;
        }

        var ended = _untilResumed;
        _untilResumed = null;
        ended?.Cancel();
    }
}
