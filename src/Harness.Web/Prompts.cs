using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>Confirm boxes and downloads. One that no step expects is turned down.</summary>
internal sealed class Prompts
{
    private TaskCompletionSource<IDialog>? _dialog;
    private TaskCompletionSource<IDownload>? _download;

    public Prompts(Tabs tabs)
    {
        tabs.Current.Context.Dialog += (_, dialog) => Take(dialog);
        tabs.Downloading += Take;
    }

    /// <summary>The text of the last box that was turned down.</summary>
    public string? Dismissed { get; private set; }

    /// <summary>Call it before the click, and await it after: the click does not end while the box is open.</summary>
    public async Task AnswerAsync(bool accepts, CancellationToken cancel)
    {
        _dialog = new(TaskCreationOptions.RunContinuationsAsynchronously);
        var dialog = await _dialog.Task.WaitAsync(cancel);
        await (accepts ? dialog.AcceptAsync() : dialog.DismissAsync());
    }

    public Task<IDownload> ExpectDownload()
    {
        _download = new(TaskCreationOptions.RunContinuationsAsynchronously);
        return _download.Task;
    }

    public void ExpectNothing()
    {
        _dialog = null;
        _download = null;
        Dismissed = null;
    }

    private void Take(IDialog dialog)
    {
        var wasExpected = _dialog?.TrySetResult(dialog) ?? false;
        if (wasExpected)
            return;

        if (dialog.Type == DialogType.BeforeUnload)
        {
            _ = dialog.AcceptAsync();
            return;
        }
        Dismissed = dialog.Message;
        _ = dialog.DismissAsync();
    }

    private void Take(IDownload download)
    {
        var wasExpected = _download?.TrySetResult(download) ?? false;
        if (!wasExpected)
            _ = download.CancelAsync();
    }
}
