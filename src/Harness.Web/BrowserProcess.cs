using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>Playwright's driver, and the one browser that it starts. Disposing this ends both.</summary>
internal sealed class BrowserProcess : IAsyncDisposable
{
    public static readonly TimeSpan CloseLimit = TimeSpan.FromSeconds(30);

    private IPlaywright? _playwright;
    private Func<Task> _close = () => Task.CompletedTask;

    /// <summary>Starts a browser whose pages are all private windows.</summary>
    /// <exception cref="InvalidOperationException">It did not start.</exception>
    public async Task<IBrowser> StartAsync(BrowserTypeLaunchOptions options)
    {
        var browser = await LaunchAsync(chromium => chromium.LaunchAsync(options));
        _close = () => browser.CloseAsync();
        return browser;
    }

    /// <summary>Starts a browser with a new profile on disk.</summary>
    /// <returns>Its only context.</returns>
    /// <exception cref="InvalidOperationException">It did not start.</exception>
    public async Task<IBrowserContext> StartWithProfileAsync(
        BrowserTypeLaunchOptions options,
        BrowserProfile profile,
        ViewportSize size
    )
    {
        profile.CreateAnew();
        var profileOptions = BrowserLaunch.ForProfile(options, size);
        var context = await LaunchAsync(chromium =>
            chromium.LaunchPersistentContextAsync(profile.Folder, profileOptions)
        );
        _close = () => context.CloseAsync();
        return context;
    }

    public async ValueTask DisposeAsync()
    {
        await _close().WaitAsync(CloseLimit).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        _playwright?.Dispose();
    }

    private async Task<T> LaunchAsync<T>(Func<IBrowserType, Task<T>> launch)
    {
        try
        {
            _playwright = await Playwright.CreateAsync();
            return await launch(_playwright.Chromium);
        }
        catch (Exception error) when (error is PlaywrightException or TimeoutException)
        {
            _playwright?.Dispose();
            _playwright = null;
            throw BrowserLaunch.Failure(error);
        }
    }
}
