using Harness.Protocol.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>The Edge, Chrome or Chromium of this machine, under Playwright. Nothing is downloaded.</summary>
public sealed class InstalledBrowser : IAsyncDisposable
{
    private readonly BrowserProcess _process;
    private readonly IBrowser _browser;

    private InstalledBrowser(BrowserProcess process, IBrowser browser)
    {
        _process = process;
        _browser = browser;
    }

    public string Version => _browser.Version;

    /// <param name="trustedKey">
    /// The hash of a public key whose certificate is taken although nobody vouches for it.
    /// </param>
    /// <param name="hidden">Environment variables that the browser must not inherit.</param>
    /// <param name="onlySites">
    /// Each as HOST:PORT. Every other request, also after a redirect, goes to a proxy that is not there.
    /// </param>
    /// <exception cref="InvalidOperationException">It did not start.</exception>
    public static async Task<InstalledBrowser> StartAsync(
        BrowserSettings? settings,
        string? trustedKey,
        IReadOnlyList<string> hidden,
        IReadOnlyList<string>? onlySites = null
    )
    {
        var options = BrowserLaunch.Options(settings, trustedKey, hidden, onlySites);
        var process = new BrowserProcess();
        var browser = await process.StartAsync(options);
        return new InstalledBrowser(process, browser);
    }

    /// <summary>A page with cookies and storage of its own.</summary>
    public async Task<WebPage> OpenAsync(int width, int height)
    {
        try
        {
            var context = await _browser.NewContextAsync(
                new()
                {
                    ViewportSize = new() { Width = width, Height = height },
                    AcceptDownloads = false,
                }
            );
            // Each step has a limit of its own.
            context.SetDefaultTimeout(0);
            return new WebPage(await context.NewPageAsync());
        }
        catch (PlaywrightException error)
        {
            throw new InvalidOperationException($"the browser opened no page: {WebPage.FirstLine(error)}");
        }
    }

    internal Task<IBrowserContext> NewContextAsync(BrowserNewContextOptions options) =>
        _browser.NewContextAsync(options);

    public ValueTask DisposeAsync() => _process.DisposeAsync();
}
