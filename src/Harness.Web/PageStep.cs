using System.Net;
using Harness.Protocol.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>One browser step, while it is being done.</summary>
/// <param name="expand">Fills placeholders into an address, a selector or a text.</param>
internal sealed class PageStep(
    WebPage site,
    BrowserAction action,
    Func<string, string> expand,
    CancellationToken cancel
)
{
    private const string Playing = """
        async video => {
          video.muted = true;
          await video.play();
          const from = video.currentTime;
          while (video.currentTime === from) await new Promise(done => setTimeout(done, 20));
        }
        """;

    private const string Drawn = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";

    private const float ErrorPageLimitMs = 2000;

    private const int MostKerberosTries = 4;

    private static readonly TimeSpan KerberosPause = TimeSpan.FromMilliseconds(250);
    private static readonly TimeSpan AssertLimit = TimeSpan.FromSeconds(10);

    /// <summary>What the step is waiting for now, in words that follow "Waited 60 s for".</summary>
    public string Awaited { get; private set; } = "the page";

    private IPage Page => site.Tabs.Current;

    private ElementFinder Finder => new(RequireSoundPage, action.Frame is { } frame ? expand(frame) : null, cancel);

    private string InFrame => action.Frame is null ? "" : $" in the frame '{action.Frame}'";

    public async Task DoAsync()
    {
        // These two are expected before the action that causes them.
        var answered = action.Dialog is { } answer
            ? site.Prompts.AnswerAsync(answer == DialogAnswer.Accept, cancel)
            : null;
        var opened = action.Tab == TabChange.New ? site.Tabs.ExpectNew() : null;

        site.EndActionsWithStep();
        await GoAsync();
        await EnterAsync();
        await ClickAsync();
        await PressAsync();
        await AwaitAsync(answered, "a confirm box");
        await AwaitAsync(opened, "a new tab");
        await ChangeTabAsync();
        await LookAsync();
        RequireSoundPage();
    }

    private static bool AsksForWindowsLogon(IResponse? response)
    {
        if (response is not { Status: (int)HttpStatusCode.Unauthorized })
            return false;

        var schemes = response.Headers.GetValueOrDefault("www-authenticate", "");
        return schemes.Contains("Negotiate", StringComparison.OrdinalIgnoreCase)
            || schemes.Contains("NTLM", StringComparison.OrdinalIgnoreCase);
    }

    /// <summary>Gives the tab in use, unless the step's time is up or the server has answered with an error.</summary>
    private IPage RequireSoundPage()
    {
        cancel.ThrowIfCancellationRequested();
        site.EndActionsWithStep();
        site.Errors?.ThrowIfAny(worksInFrame: action.Frame is not null);
        return Page;
    }

    private Task AwaitAsync(Task? task, string what)
    {
        if (task is null)
            return Task.CompletedTask;
        Awaited = what;
        return task.WaitAsync(cancel);
    }

    private Task<ILocator> FindAsync(string selector)
    {
        Awaited = $"'{selector}'{InFrame}";
        return Finder.FindAsync(expand(selector));
    }

    private async Task GoAsync()
    {
        if (action.Goto is not { } address)
            return;
        site.Errors?.Clear();
        var place = ServerErrors.PlaceOf(address);
        Awaited = $"{place} to load";
        try
        {
            var response = await LoadAsync(expand(address));
            if (response is { Ok: false })
            {
                var hint = AsksForWindowsLogon(response)
                    ? ". It wants a Windows logon: see browser.integrated_auth"
                    : "";
                throw new InvalidOperationException($"{place} answered with status {response.Status}{hint}");
            }
        }
        catch (PlaywrightException)
        {
            // The browser's error page follows a moment later, and would cut the next goto short.
            var errorPage = Page.WaitForURLAsync(_ => site.ShowsError, new() { Timeout = ErrorPageLimitMs });
            await errorPage.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            throw;
        }
    }

    /// <summary>
    /// Chromium on Linux leaves its first Kerberos challenge unanswered, and takes part a moment later.
    /// </summary>
    private async Task<IResponse?> LoadAsync(string address)
    {
        var response = await Page.GotoAsync(address);
        for (var tries = 1; tries < MostKerberosTries; tries++)
        {
            var isWorthRetrying = site.IsSlowToUseKerberos && AsksForWindowsLogon(response);
            if (!isWorthRetrying)
                break;

            await Task.Delay(tries * KerberosPause, cancel);
            response = await Page.GotoAsync(address);
        }
        return response;
    }

    private async Task EnterAsync()
    {
        if (action.Hover is { } menu)
        {
            var element = await FindAsync(menu);
            await element.HoverAsync();
        }

        if (action.Fill is { } field)
        {
            var element = await FindAsync(field);
            site.NoteFilled(field, element, action.Text!);
            await element.FillAsync(expand(action.Text!));
        }

        if (action.Select is { } list)
        {
            var element = await FindAsync(list);
            Awaited = $"the option '{action.Option}' of {Awaited}";
            await element.SelectOptionAsync(expand(action.Option!));
        }

        if (action.Check is { } ticked)
        {
            var element = await FindAsync(ticked);
            await element.CheckAsync();
        }

        if (action.Uncheck is { } unticked)
        {
            var element = await FindAsync(unticked);
            await element.UncheckAsync();
        }

        if (action.Upload is { } target)
            await UploadAsync(target);
    }

    private async Task UploadAsync(string target)
    {
        var file = Path.Combine(site.Folder, expand(action.File!));
        if (!File.Exists(file))
            throw new InvalidOperationException($"there is no file {file} to upload");
        Awaited = $"'{target}'{InFrame}";
        var element = await Finder.FindEvenHiddenAsync(expand(target));
        var isFileField = await element.EvaluateAsync<bool>("element => element.matches('input[type=file]')");
        if (isFileField)
        {
            await element.SetInputFilesAsync(file);
            return;
        }

        Awaited = $"{Awaited} to ask for a file";
        var chooser = await Page.RunAndWaitForFileChooserAsync(() => element.ClickAsync());
        await chooser.SetFilesAsync(file);
    }

    private async Task ClickAsync()
    {
        if (action.Click is { } target)
            await ActAndLoadAsync(await FindAsync(target), element => element.ClickAsync());
        if (action.DoubleClick is { } twice)
            await ActAndLoadAsync(await FindAsync(twice), element => element.DblClickAsync());
        if (action.Download is { } link)
            await DownloadAsync(link);
    }

    private async Task ActAndLoadAsync(ILocator element, Func<ILocator, Task> act)
    {
        try
        {
            Awaited = $"{Awaited} to take the input, and its page to come";
            using var frameLoad = action.Frame is null ? null : await FrameLoad.WatchAsync(Finder.All(":root"));
            await act(element);
            await Page.WaitForLoadStateAsync();
            if (frameLoad is not null)
                await frameLoad.WaitAsync(cancel);
        }
        catch (PlaywrightException) when (element.Page.IsClosed && !Page.IsClosed)
        {
            // It has closed its own tab.
        }
    }

    private async Task DownloadAsync(string link)
    {
        var element = await FindAsync(link);
        var begun = site.Prompts.ExpectDownload();
        await element.ClickAsync();
        Awaited = $"a download after {Awaited}";
        RequireSoundPage();
        var download = await begun.WaitAsync(cancel);
        Awaited = $"the rest of {download.SuggestedFilename}";
        var name = action.File is { } file ? expand(file) : Path.GetFileName(download.SuggestedFilename);
        File.Move(await download.PathAsync(), Path.Combine(site.Folder, name), overwrite: true);
    }

    private async Task PressAsync()
    {
        if (action.Press is not { } key)
            return;
        Awaited = "the element with the focus";
        // Only an element's key press waits for the navigation that it starts.
        var focused = Finder.All(":focus").Last;
        var hasFocus = await focused.CountAsync() > 0;
        await ActAndLoadAsync(focused, element => hasFocus ? element.PressAsync(key) : Page.Keyboard.PressAsync(key));
    }

    private Task ChangeTabAsync() =>
        action.Tab switch
        {
            null => Task.CompletedTask,
            TabChange.New => Page.WaitForLoadStateAsync(),
            TabChange.First => site.Tabs.UseFirstAsync(),
            TabChange.Last => site.Tabs.UseLastAsync(),
            TabChange.Close => site.Tabs.CloseCurrentAsync(),
            _ => throw new InvalidOperationException($"this agent does not know the tab {action.Tab}"),
        };

    private async Task LookAsync()
    {
        if (action.Scroll is { } pixels)
        {
            await Page.Mouse.WheelAsync(0, pixels);
            await Page.EvaluateAsync(Drawn);
        }

        if (action.Play is { } video)
        {
            var element = await FindAsync(video);
            await element.EvaluateAsync(Playing);
        }

        if (action.WaitFor is { } awaited)
            await FindAsync(awaited);
        if (action.Assert is not { } expected)
            return;

        Awaited = $"'{expected}'{InFrame}";
        var text = action.Text is null ? null : expand(action.Text);
        var isShown = await Finder.ShowsAsync(expand(expected), text, AssertLimit);
        if (!isShown)
        {
            var withText = action.Text is null ? "" : $" with '{action.Text}'";
            throw new InvalidOperationException($"the page has no {Awaited}{withText}");
        }
    }
}
