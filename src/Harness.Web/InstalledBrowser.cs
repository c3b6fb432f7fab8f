using Harness.Protocol;
using Harness.Protocol.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>The Edge, Chrome or Chromium of this machine, under Playwright. Nothing is downloaded.</summary>
public sealed class InstalledBrowser : IAsyncDisposable
{
    private static readonly string[] WindowsPrograms =
    [
        @"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
        @"%ProgramFiles%\Microsoft\Edge\Application\msedge.exe",
        @"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
        @"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    ];

    private static readonly string[] OtherPrograms =
    [
        "microsoft-edge",
        "google-chrome",
        "chromium",
        "chromium-browser",
    ];

    private readonly IPlaywright _playwright;
    private readonly Microsoft.Playwright.IBrowser _browser;

    private InstalledBrowser(IPlaywright playwright, Microsoft.Playwright.IBrowser browser) =>
        (_playwright, _browser) = (playwright, browser);

    public string Version => _browser.Version;

    /// <param name="trustedKey">The hash of a public key whose certificate is taken although nobody vouches for it.</param>
    /// <param name="hidden">Environment variables that the browser must not inherit.</param>
    /// <param name="onlySites">Each as HOST:PORT. Every other request, also after a redirect, goes to a proxy that is not there.</param>
    /// <exception cref="InvalidOperationException">It did not start.</exception>
    public static async Task<InstalledBrowser> StartAsync(
        BrowserSettings? settings,
        string? trustedKey,
        IReadOnlyList<string> hidden,
        IReadOnlyList<string>? onlySites = null
    )
    {
        string[] choices =
            settings?.Program is { } named ? [named]
            : OperatingSystem.IsWindows() ? WindowsPrograms
            : OtherPrograms;
        var program = choices
            .Select(choice => Programs.Find(Environment.ExpandEnvironmentVariables(choice)))
            .FirstOrDefault(found => found is not null)
            ?? throw new InvalidOperationException(
                $"{settings?.Program ?? "Edge, Chrome or Chromium"} was not found. Install it, or give its path in browser.program."
            );
        if (BrowserPolicies.Obstacle(program, limitsSites: onlySites is not null) is { } obstacle)
            throw new InvalidOperationException(obstacle);
        IPlaywright? playwright = null;
        try
        {
            playwright = await Playwright.CreateAsync();
            return new(
                playwright,
                await playwright.Chromium.LaunchAsync(
                    new()
                    {
                        ExecutablePath = program,
                        Headless = settings?.Headless
                            ?? (
                                !OperatingSystem.IsWindows()
                                && Environment.GetEnvironmentVariable("DISPLAY") is null or ""
                            ),
                        ChromiumSandbox = settings?.Sandbox
                            ?? (OperatingSystem.IsWindows() || !Environment.IsPrivilegedProcess),
                        Args =
                        [
                            .. trustedKey is null
                                ? Array.Empty<string>()
                                : [$"--ignore-certificate-errors-spki-list={trustedKey}"],
                            .. onlySites is null
                                ? Array.Empty<string>()
                                :
                                [
                                    "--proxy-server=127.0.0.1:1",
                                    $"--proxy-bypass-list=<-loopback>;{string.Join(';', onlySites)}",
                                ],
                        ],
                        Env = Environment
                            .GetEnvironmentVariables()
                            .Keys.Cast<string>()
                            .Except(hidden)
                            .ToDictionary(name => name, name => Environment.GetEnvironmentVariable(name) ?? ""),
                        // Ctrl+C is the controller's, which logs sessions off in order.
                        HandleSIGINT = false,
                    }
                )
            );
        }
        catch (Exception error) when (error is PlaywrightException or TimeoutException)
        {
            playwright?.Dispose();
            throw new InvalidOperationException(
                $"the browser did not start: {(error.Message.Contains("sandboxing failed") ? "its sandbox does not work here; see browser.sandbox" : WebPage.FirstLine(error))}"
            );
        }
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

    public async ValueTask DisposeAsync()
    {
        await _browser
            .CloseAsync()
            .WaitAsync(TimeSpan.FromSeconds(30))
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        _playwright.Dispose();
    }
}
