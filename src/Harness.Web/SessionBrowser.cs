using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>
/// A session's browser. The agent makes it by name, so that only a workload that needs Playwright loads it.
/// </summary>
internal sealed class SessionBrowser : Workloads.IBrowser
{
    private const int MostScreenshotTries = 3;

    private static readonly ViewportSize Size = new() { Width = 1280, Height = 720 };

    private readonly BrowserProcess _process = new();
    private readonly Intranet? _intranet;
    private readonly WebPage _page;

    /// <param name="folder">The session's own folder.</param>
    /// <param name="msLeft">Gives the time left until the timeout of the step that is being done.</param>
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
            var context = Wait(StartAsync(options, profile));
            // Each step has a limit of its own.
            context.SetDefaultTimeout(0);
            // A browser with a profile opens a first tab by itself.
            var tab = context.Pages.Count > 0 ? context.Pages[0] : Wait(context.NewPageAsync().WaitAsync(cancel));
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
        // An address without a scheme is a page of the controller's intranet.
        if (action.Goto is { } page && !page.Contains("://"))
            action = action with { Goto = $"{_intranet?.Address}/{page.TrimStart('/')}" };
        _page.DoAsync(action, text => text, cancel).GetAwaiter().GetResult();
    }

    public bool IsSo(Condition condition, CancellationToken cancel) => Wait(_page.IsSoAsync(condition, cancel));

    public string Read(BrowserAction action, CancellationToken cancel) => Wait(_page.ReadAsync(action, cancel));

    public void SaveScreen(string png)
    {
        // Chromium refuses while it swaps in its error page, which is just after a failed navigation.
        for (var tries = 0; tries < MostScreenshotTries && !File.Exists(png); tries++)
            WaitWhateverComes(_page.SaveScreenAsync(png));
    }

    public void Dispose() => _process.DisposeAsync().AsTask().GetAwaiter().GetResult();

    private static T Wait<T>(Task<T> task) => task.GetAwaiter().GetResult();

    private static void WaitWhateverComes(Task task) =>
        task.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing).GetAwaiter().GetResult();

    private async Task<IBrowserContext> StartAsync(BrowserTypeLaunchOptions options, BrowserProfile? profile)
    {
        if (profile is not null)
            return await _process.StartWithProfileAsync(options, profile, Size);

        var browser = await _process.StartAsync(options);
        return await browser.NewContextAsync(new() { ViewportSize = Size });
    }
}
