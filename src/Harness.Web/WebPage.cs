using System.Diagnostics;
using Harness.Protocol.Workloads;
using Harness.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>One user's tabs, with cookies and storage of their own.</summary>
public sealed class WebPage : IAsyncDisposable
{
    private const float ScreenshotLimitMs = 5000;

    private const string TextOrValue = """
        element => element.matches('input, textarea, select') ? element.value : element.innerText ?? element.textContent
        """;

    private readonly TaskCompletionSource _closed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly IBrowserContext _context;
    private readonly Dictionary<string, ILocator> _secretFields = [];
    private readonly HashSet<string> _secretTexts = [];

    internal WebPage(IPage page)
    {
        _context = page.Context;
        Tabs = new Tabs(page);
        Prompts = new Prompts(Tabs);
        Tabs.Crashed += () => _closed.TrySetResult();
        _context.Close += (_, _) => _closed.TrySetResult();
        _context.RequestFailed += (_, request) =>
        {
            if (request.IsNavigationRequest && request.Failure?.Contains("PROXY") == true)
                Blocked ??= new Uri(request.Url).Authority;
        };
    }

    /// <summary>A page crashed, or the browser is gone.</summary>
    public Task Closed => _closed.Task;

    /// <summary>The first site that a page was kept from going to.</summary>
    public string? Blocked { get; private set; }

    public bool ShowsError => Page.Url.StartsWith("chrome-error:", StringComparison.Ordinal);

    /// <summary>The page's address without its query, which can hold a ticket.</summary>
    public string Place => ServerErrors.PlaceOf(Page.Url);

    internal IPage Page => Tabs.Current;

    internal Tabs Tabs { get; }

    internal Prompts Prompts { get; }

    /// <summary>Null for a web client's portal, whose steps are left to find what they need.</summary>
    internal ServerErrors? Errors { get; init; }

    /// <summary>Where uploads and downloads with a relative path are.</summary>
    internal string Folder { get; init; } = "";

    /// <summary>Gives the time left until the step's timeout. Null where a failed step ends the page.</summary>
    internal Func<double>? MsLeft { get; init; }

    /// <summary>A page that asks for a Windows logon is then loaded again, a few times.</summary>
    internal bool IsSlowToUseKerberos { get; init; }

    /// <summary>Whether a text that is typed has a secret in it.</summary>
    internal Func<string, bool> HoldsSecret { get; init; } = _ => false;

    public async ValueTask DisposeAsync() =>
        await _context
            .CloseAsync()
            .WaitAsync(BrowserProcess.CloseLimit)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

    /// <returns>A PNG.</returns>
    public Task<byte[]> CaptureAsync(TimeSpan limit) =>
        Page.ScreenshotAsync(new() { Timeout = (float)limit.TotalMilliseconds });

    /// <param name="expand">Fills placeholders into an address, a selector or a text.</param>
    /// <exception cref="InvalidOperationException">It failed.</exception>
    public async Task DoAsync(BrowserAction action, Func<string, string> expand, CancellationToken cancel)
    {
        var start = Stopwatch.GetTimestamp();
        var step = new PageStep(this, action, expand, cancel);
        try
        {
            await ExplainAsync(step.DoAsync(), cancel);
        }
        catch (OperationCanceledException)
        {
            var waited = Timing.Seconds(Stopwatch.GetElapsedTime(start).TotalMilliseconds);
            throw new WaitTimedOutException($"Waited {waited} for {step.Awaited}. {DescribeState()}");
        }
        finally
        {
            Prompts.ExpectNothing();
            Errors?.Clear();
        }
    }

    /// <summary>The rest of Playwright's message is a log of the call, which can hold what was typed.</summary>
    internal static string FirstLine(Exception error) => error.Message.Split('\n')[0].Trim();

    internal async Task<bool> IsSoAsync(Condition condition, CancellationToken cancel)
    {
        var finder = new ElementFinder(() => Page, condition.Frame, cancel);
        var looking = finder.ShowsAsync(condition.Element!, condition.Text, condition.Within, condition.Gone);
        await ExplainAsync(looking, cancel);
        return await looking;
    }

    internal async Task<string> ReadAsync(BrowserAction action, CancellationToken cancel)
    {
        var finder = new ElementFinder(() => Page, action.Frame, cancel);
        var element = action.Assert is { } asserted
            ? finder.Visible(asserted, action.Text)
            : finder.Visible(action.WaitFor!);
        EndActionsWithStep();
        var reading = element.EvaluateAsync<string>(TextOrValue);
        await ExplainAsync(reading, cancel);
        return await reading;
    }

    /// <summary>
    /// Playwright would go on trying a click that an optional step has given up, and land it in a later step.
    /// </summary>
    internal void EndActionsWithStep()
    {
        const double AfterOwnTimeoutMs = 100;
        if (MsLeft is not null)
            _context.SetDefaultTimeout((float)(Math.Max(0, MsLeft()) + AfterOwnTimeoutMs));
    }

    internal void NoteFilled(string selector, ILocator field, string text)
    {
        if (!HoldsSecret(text))
            return;
        _secretFields[selector] = field;
        _secretTexts.Add(text);
    }

    /// <summary>
    /// Fields that got a secret are painted over, and so is any element that repeats what was typed there.
    /// </summary>
    internal Task SaveScreenAsync(string png)
    {
        var echoes = Page.Frames.SelectMany(frame => _secretTexts.Select(text => frame.GetByText(text)));
        var masked = _secretFields.Values.Where(field => field.Page == Page).Concat(echoes);
        return Page.ScreenshotAsync(
            new()
            {
                Path = png,
                Timeout = ScreenshotLimitMs,
                Mask = masked,
            }
        );
    }

    /// <summary>Waits for the work, and turns Playwright's errors into those that a step reports.</summary>
    private static async Task ExplainAsync(Task work, CancellationToken cancel)
    {
        try
        {
            await work.WaitAsync(cancel);
        }
        catch (TimeoutException)
        {
            // On a busy host, Playwright's limit can be noticed before the step's own.
            throw new OperationCanceledException();
        }
        catch (PlaywrightException error)
        {
            throw new InvalidOperationException(FirstLine(error));
        }
    }

    private string DescribeState()
    {
        var state = $"The page was {Place}.";
        if (Errors?.Latest is { } error)
            state += $" Before that, {error}.";
        if (Prompts.Dismissed is { } question)
            state += $" The box \"{question}\" was dismissed; see the key dialog.";
        return state;
    }
}
