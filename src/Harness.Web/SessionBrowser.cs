using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>
/// A session's browser. The agent makes it by name, so that only a workload that needs Playwright loads it.
/// </summary>
internal sealed class SessionBrowser : Workloads.IBrowser
{
    private static readonly ViewportSize Size = new() { Width = 1280, Height = 720 };
    private static readonly TimeSpan ToClose = TimeSpan.FromSeconds(30);

    private readonly Intranet? _intranet;
    private readonly IPlaywright? _playwright;
    private readonly WebPage _page;
    private Func<Task> _close = () => Task.CompletedTask;

    /// <param name="folder">The session's own.</param>
    /// <param name="msLeft">Until the timeout of the step that is being done.</param>
    public SessionBrowser(
        SessionWork work,
        string folder,
        Func<string, bool> holdsSecret,
        Func<double> msLeft,
        CancellationToken cancel
    )
    {
        _intranet = work.Intranet;
        var settings = work.Workload.Browser;
        var options = BrowserLaunch.Options(settings, _intranet?.Key, hidden: [], onlySites: null);
        var needsProfile = (settings?.IntegratedAuth ?? settings?.Authorities) is not null;
        var profile = needsProfile
            ? new BrowserProfile(Path.Combine(folder, "browser-profile"), work.Inputs?.Authorities ?? [])
            : null;
        try
        {
            // A start that is given up halfway would leave a browser behind, so it is seen through.
            _playwright = Wait(Playwright.CreateAsync());
            var context = Wait(StartAsync(_playwright.Chromium, options, profile));
            // Each step has a limit of its own.
            context.SetDefaultTimeout(0);
            var tab = context.Pages is [var first, ..] ? first : Wait(context.NewPageAsync().WaitAsync(cancel));
            _page = new WebPage(tab)
            {
                Errors = new ServerErrors(context),
                Folder = folder,
                MsLeft = msLeft,
                IsSlowToUseKerberos = OperatingSystem.IsLinux() && settings?.IntegratedAuth is not null,
                HoldsSecret = holdsSecret,
            };
        }
        catch (Exception error)
        {
            Dispose();
            if (error is PlaywrightException or TimeoutException)
                throw BrowserLaunch.Failure(error);
            throw;
        }
    }

    public void Do(BrowserAction action, CancellationToken cancel)
    {
        if (action.Goto is { } page && !page.Contains("://"))
            action = action with { Goto = $"{_intranet?.Address}/{page.TrimStart('/')}" };
        _page.DoAsync(action, text => text, cancel).GetAwaiter().GetResult();
    }

    public bool IsSo(Condition condition, CancellationToken cancel) => Wait(_page.IsSoAsync(condition, cancel));

    public string Read(BrowserAction action, CancellationToken cancel) => Wait(_page.ReadAsync(action, cancel));

    public void SaveScreen(string png)
    {
        // Chromium refuses while it swaps in its error page, which is just after a failed navigation.
        for (var tries = 0; tries < 3 && !File.Exists(png); tries++)
            WaitWhateverComes(_page.SaveScreenAsync(png));
    }

    public void Dispose()
    {
        WaitWhateverComes(_close().WaitAsync(ToClose));
        _playwright?.Dispose();
    }

    private static T Wait<T>(Task<T> task) => task.GetAwaiter().GetResult();

    private static void WaitWhateverComes(Task task) =>
        task.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing).GetAwaiter().GetResult();

    private async Task<IBrowserContext> StartAsync(
        IBrowserType chromium,
        BrowserTypeLaunchOptions options,
        BrowserProfile? profile
    )
    {
        if (profile is null)
        {
            var browser = await chromium.LaunchAsync(options);
            _close = () => browser.CloseAsync();
            return await browser.NewContextAsync(new() { ViewportSize = Size });
        }
        profile.CreateAnew();
        var context = await chromium.LaunchPersistentContextAsync(
            profile.Folder,
            BrowserLaunch.ForProfile(options, Size)
        );
        _close = () => context.CloseAsync();
        return context;
    }
}
