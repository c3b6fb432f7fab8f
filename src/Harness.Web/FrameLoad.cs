using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>
/// Waits for a page that a click loads into a frame. Playwright does so only for a tab. Make this before the click.
/// </summary>
internal sealed class FrameLoad : IDisposable
{
    /// <summary>A form is sent a moment after its click.</summary>
    private const string Settled = "() => new Promise(done => setTimeout(() => requestAnimationFrame(done), 20))";

    private readonly TaskCompletionSource _ended = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly IFrame _frame;
    private bool _hasBegun;

    private FrameLoad(IFrame frame)
    {
        _frame = frame;
        frame.Page.Request += NoteBegun;
        frame.Page.RequestFailed += NoteFailed;
        frame.Page.FrameNavigated += NoteEnded;
        frame.Page.FrameDetached += NoteEnded;
    }

    public static async Task<FrameLoad> WatchAsync(ILocator inFrame)
    {
        await using var element = await inFrame.ElementHandleAsync();
        return new FrameLoad((await element.OwnerFrameAsync())!);
    }

    public async Task WaitAsync(CancellationToken cancel)
    {
        // It fails when the whole page is replaced, which Playwright does wait for.
        await ((Task)_frame.Page.EvaluateAsync(Settled)).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        if (!_hasBegun)
            return;
        await _ended.Task.WaitAsync(cancel);
        if (!_frame.IsDetached)
            await _frame.WaitForLoadStateAsync();
    }

    public void Dispose()
    {
        _frame.Page.Request -= NoteBegun;
        _frame.Page.RequestFailed -= NoteFailed;
        _frame.Page.FrameNavigated -= NoteEnded;
        _frame.Page.FrameDetached -= NoteEnded;
    }

    private bool IsOwn(IRequest request) => request.IsNavigationRequest && ServerErrors.FrameOf(request) == _frame;

    private void NoteBegun(object? sender, IRequest request) => _hasBegun |= IsOwn(request);

    private void NoteFailed(object? sender, IRequest request)
    {
        if (IsOwn(request))
            _ended.TrySetResult();
    }

    private void NoteEnded(object? sender, IFrame frame)
    {
        if (frame == _frame)
            _ended.TrySetResult();
    }
}
