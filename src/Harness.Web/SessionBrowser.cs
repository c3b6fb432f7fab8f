using Harness.Protocol.Workloads;
using Harness.Workloads;

namespace Harness.Web;

/// <summary>A session's browser. The agent makes it by name, so that only a workload that needs Playwright loads it.</summary>
internal sealed class SessionBrowser : IBrowser
{
    private readonly InstalledBrowser _browser;
    private readonly WebPage _page;
    private readonly Func<string, string> _expand;

    public SessionBrowser(
        BrowserSettings? settings,
        Intranet? intranet,
        Func<string, string> expand,
        CancellationToken cancel
    )
    {
        // A start that is given up halfway would leave a browser behind, so it is seen through.
        _browser = InstalledBrowser.StartAsync(settings, intranet?.Key, []).GetAwaiter().GetResult();
        try
        {
            (_page, _expand) = (_browser.OpenAsync(1280, 720).WaitAsync(cancel).GetAwaiter().GetResult(), expand);
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    public void Do(BrowserAction action, CancellationToken cancel) =>
        _page
            .DoAsync(
                action.Goto is { } page && !_expand(page).Contains("://")
                    ? action with
                    {
                        Goto = $"{{intranet}}/{page.TrimStart('/')}",
                    }
                    : action,
                _expand,
                cancel
            )
            .GetAwaiter()
            .GetResult();

    public void SaveScreen(string png)
    {
        // Chromium refuses while it swaps in its error page, which is just after a failed navigation.
        for (var tries = 0; tries < 3 && !File.Exists(png); tries++)
        {
            ((Task)_page.Page.ScreenshotAsync(new() { Path = png, Timeout = 5000 }))
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing)
                .GetAwaiter()
                .GetResult();
        }
    }

    public void Dispose() => _browser.DisposeAsync().AsTask().GetAwaiter().GetResult();
}
