using System.Text.RegularExpressions;
using Harness.Launching.Citrix;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Web;

namespace Harness.Launching.Connectors;

/// <summary>Sessions in a web client. One browser holds them all, each in a context of its own, and reaches only the sites that the target names.</summary>
internal sealed partial class BrowserConnector(LaunchSetup setup) : IConnector
{
    private static readonly TimeSpan ToOpenPage = TimeSpan.FromMinutes(2);

    private readonly Target _target = setup.Target;
    private InstalledBrowser? _browser;

    public static IEnumerable<(string Key, string Message)> Check(Target target)
    {
        foreach (var problem in WebAddress.Check(target))
            yield return problem;
        if (target.Steps is null)
        {
            yield return (
                "steps",
                "the browser connector needs target.steps: what a user does on the site until the session opens."
            );
        }

        if ((target.Browser?.IntegratedAuth ?? target.Browser?.Authorities) is not null)
            yield return ("browser", "integrated_auth and authorities are for a workload's browser only.");
        if (target.Sites?.All(site => Site().IsMatch(site)) == false)
            yield return ("sites", "each of target.sites is HOST or HOST:PORT, where a host may start with '*.'.");
        foreach (var (key, steps) in new[] { ("steps", target.Steps), ("stop_steps", target.StopSteps) })
        {
            foreach (var (step, i) in (steps ?? []).Select((step, i) => (step, i)))
            {
                foreach (var problem in ProblemsOf(step))
                    yield return ($"{key}.{i + 1}", problem);
            }
        }
    }

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        var key = await WebAddress.RequireAsync(_target, cancel);
        var address = _target.Endpoint()!;
        try
        {
            _browser ??= await InstalledBrowser.StartAsync(
                _target.Browser,
                key,
                setup.SecretVariables,
                [
                    $"{address.Host}:{address.Port}",
                    .. (_target.Sites ?? []).Select(site => site.Contains(':') ? site : $"{site}:443"),
                ]
            );
            return $"a browser ({_browser.Version})";
        }
        catch (InvalidOperationException error)
        {
            throw new RunFailedException($"On the launcher, {error.Message.TrimEnd('.')}.");
        }
    }

    public Client Open(SessionOrder order)
    {
        var size = Array.ConvertAll(_target.ResolutionOrDefault().Split('x'), int.Parse);
        var page = OpenPageAsync(size[0], size[1]);
        var cancel = new CancellationTokenSource();
        var opened = OpenAsync(page, order, cancel.Token);
        async Task<string?> CloseAsync(TimeSpan limit)
        {
            await cancel.CancelAsync();
            cancel.Dispose();
            using var deadline = new CancellationTokenSource(limit);
            var stopped =
                opened.IsCompletedSuccessfully && !page.Result.Closed.IsCompleted
                    ? RunAsync(page.Result, _target.StopSteps ?? [], order with { Measured = _ => { } }, deadline.Token)
                    : Task.CompletedTask;
            await Task.WhenAll(stopped, page).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            await (page.IsCompletedSuccessfully ? page.Result.DisposeAsync() : default);
            return stopped.IsCompletedSuccessfully
                ? null
                : $"target.stop_steps failed: {stopped.Exception?.InnerException?.Message ?? "they took too long"}";
        }

        return new Client(FollowAsync(opened, page), CloseAsync)
        {
            Started = opened,
            Screen = async () => await (await page).CaptureAsync(Client.ScreenLimit),
            LastWords = () => page.IsCompletedSuccessfully ? $"Its page was at {page.Result.Place}" : "",
        };
    }

    public ValueTask DisposeAsync() => _browser?.DisposeAsync() ?? default;

    [GeneratedRegex(@"\A(\*\.)?[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?\z")]
    private static partial Regex Site();

    [GeneratedRegex(@"\{(account|user|domain|password|address)\}")]
    private static partial Regex Placeholder();

    private static async Task<ClientExit> FollowAsync(Task opened, Task<WebPage> page)
    {
        try
        {
            await opened;
            await page.Result.Closed;
            return new(SessionEnd.LauncherFailed, "its page was closed, or crashed");
        }
        catch (Exception error)
            when (error is LaunchException or InvalidOperationException or OperationCanceledException)
        {
            return (error as LaunchException)?.Exit ?? new(SessionEnd.LauncherFailed, error.Message);
        }
    }

    private static IEnumerable<string> ProblemsOf(Step step)
    {
        if (step.Kinds().ToList() is not (["browser"] or ["think"]))
            return ["only browser and think steps open a session."];
        if (
            step
            is not {
                Optional: false,
                Every: null,
                If: null,
                Else: null,
                Remember: null,
                Include: null,
                Browser: null or { Download: null }
            }
        )
            return ["optional, every, if, else, remember, include and download are for workloads only."];
        var withoutText = step.Browser is { } action ? $"{action with { Text = null }}" : "";
        if (withoutText.Contains("{password}", StringComparison.Ordinal))
            return ["{password} may stand only in the text of a fill."];
        return step.Browser?.Problems() ?? [];
    }

    private async Task<WebPage> OpenPageAsync(int width, int height)
    {
        try
        {
            return await _browser!.OpenAsync(width, height).WaitAsync(ToOpenPage);
        }
        catch (TimeoutException)
        {
            throw new InvalidOperationException($"the browser opened no page within {ToOpenPage.TotalSeconds} s");
        }
    }

    private async Task OpenAsync(Task<WebPage> opening, SessionOrder order, CancellationToken cancel)
    {
        var page = await opening;
        using var either = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        var script = RunAsync(
            page,
            [
                new()
                {
                    Name = "open the site",
                    Browser = new() { Goto = "{address}" },
                },
                .. _target.Steps!,
            ],
            order,
            either.Token
        );
        var rejection = _target.RejectedWhen is { } shown
            ? page.DoAsync(new() { WaitFor = shown }, text => text, either.Token)
            : script;
        try
        {
            var first = await Task.WhenAny(script, rejection);
            // The browser's own error page has words such as "incorrect".
            if (first != script && rejection.IsCompletedSuccessfully && !page.ShowsError)
            {
                throw new LaunchException(
                    SessionEnd.Rejected,
                    "the site rejected the password or the account (target.rejected_when)"
                );
            }
            await script;
        }
        finally
        {
            await either.CancelAsync();
            await Task.WhenAll(script, rejection).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    private async Task RunAsync(WebPage page, IReadOnlyList<Step> steps, SessionOrder order, CancellationToken cancel)
    {
        var account = order.Account;
        // In one pass, so that a value which looks like a placeholder stays as it is.
        string Expand(string text) =>
            Placeholder()
                .Replace(text, match => match.Groups[1].Value switch
                    {
                        "account" => account.Name,
                        "user" => account.User,
                        "domain" => account.Domain,
                        "password" => account.Password ?? "",
                        _ => _target.Address!,
                    });

        foreach (var step in steps)
        {
            using var limit = CancellationTokenSource.CreateLinkedTokenSource(cancel);
            limit.CancelAfter(step.Timeout);
            Task Do() =>
                step.Browser is { } action
                    ? page.DoAsync(action, Expand, limit.Token)
                    : Task.Delay(step.Think!.Min, cancel);
            try
            {
                await (step.Name is { } name ? order.StageAsync(name, Do) : Do());
            }
            catch (Exception error)
                when (error is InvalidOperationException
                    || (error is OperationCanceledException && !cancel.IsCancellationRequested)
                )
            {
                var why =
                    page.Blocked is { } site ? $"the page went to {site}, which target.sites does not list"
                    : error is OperationCanceledException ? "it passed its time limit"
                    : error.Message;
                throw new LaunchException(
                    page.Blocked is null ? SessionEnd.BrokerRefused : SessionEnd.Misconfigured,
                    $"on the site, the step '{step.Name ?? step.Browser?.Fill ?? step.Browser?.Click ?? step.Browser?.WaitFor}' failed: {why.Replace(account.Password ?? "\0", "***", StringComparison.Ordinal)}"
                );
            }
        }
    }
}
