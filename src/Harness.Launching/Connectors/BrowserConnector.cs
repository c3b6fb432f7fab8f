using System.Text.RegularExpressions;
using Harness.Launching.Citrix;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Web;

namespace Harness.Launching.Connectors;

/// <summary>
/// Sessions in a web client. One browser holds them all, each in a context of its own, and reaches only the sites that
/// the target names.
/// </summary>
internal sealed partial class BrowserConnector(LaunchSetup setup) : IConnector
{
    private static readonly TimeSpan OpenPageLimit = TimeSpan.FromMinutes(2);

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

        if (target.Browser?.IntegratedAuth is not null || target.Browser?.Authorities is not null)
            yield return ("browser", "integrated_auth and authorities are for a workload's browser only.");
        if (target.Sites is { } sites && !sites.All(site => Site().IsMatch(site)))
            yield return ("sites", "each of target.sites is HOST or HOST:PORT, where a host may start with '*.'.");

        foreach (var problem in CheckSteps("steps", target.Steps ?? []))
            yield return problem;
        foreach (var problem in CheckSteps("stop_steps", target.StopSteps ?? []))
            yield return problem;
    }

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        var pinnedKey = await WebAddress.RequireAsync(_target, cancel);
        var address = _target.Endpoint()!;
        var otherSites = (_target.Sites ?? []).Select(site => site.Contains(':') ? site : $"{site}:443");
        string[] onlySites = [$"{address.Host}:{address.Port}", .. otherSites];
        try
        {
            _browser ??= await InstalledBrowser.StartAsync(
                _target.Browser,
                pinnedKey,
                setup.SecretVariables,
                onlySites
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
        var page = OpenPageAsync(width: size[0], height: size[1]);
        var cancel = new CancellationTokenSource();
        var opened = OpenAsync(page, order, cancel.Token);

        async Task<string?> CloseAsync(TimeSpan limit)
        {
            await cancel.CancelAsync();
            cancel.Dispose();

            using var deadline = new CancellationTokenSource(limit);
            var stopping = Task.CompletedTask;
            var isSessionOpen = opened.IsCompletedSuccessfully && !page.Result.Closed.IsCompleted;
            if (isSessionOpen)
            {
                var untimed = order with { Measured = _ => { } };
                stopping = RunAsync(page.Result, _target.StopSteps ?? [], untimed, deadline.Token);
            }

            await Task.WhenAll(stopping, page).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            if (page.IsCompletedSuccessfully)
                await page.Result.DisposeAsync();

            if (stopping.IsCompletedSuccessfully)
                return null;
            var why = stopping.Exception?.InnerException?.Message ?? "they took too long";
            return $"target.stop_steps failed: {why}";
        }

        async Task<byte[]?> CaptureAsync()
        {
            var openPage = await page;
            return await openPage.CaptureAsync(Client.ScreenLimit);
        }

        return new Client(FollowAsync(opened, page), CloseAsync)
        {
            Started = opened,
            Screen = CaptureAsync,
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
            return LaunchException.ExitOf(error);
        }
    }

    private static IEnumerable<(string Key, string Message)> CheckSteps(string key, IReadOnlyList<Step> steps)
    {
        for (var index = 0; index < steps.Count; index++)
        {
            foreach (var problem in ProblemsOf(steps[index]))
                yield return ($"{key}.{index + 1}", problem);
        }
    }

    private static IEnumerable<string> ProblemsOf(Step step)
    {
        var kinds = step.Kinds().ToList();
        if (kinds is not (["browser"] or ["think"]))
            return ["only browser and think steps open a session."];

        var hasWorkloadKey =
            step.Optional
            || step.Every is not null
            || step.If is not null
            || step.Else is not null
            || step.Remember is not null
            || step.Include is not null
            || step.Browser?.Download is not null;
        if (hasWorkloadKey)
            return ["optional, every, if, else, remember, include and download are for workloads only."];

        if (step.Browser is not { } action)
            return [];

        // A record prints all of its values.
        var allButText = (action with { Text = null }).ToString();
        if (allButText.Contains("{password}", StringComparison.Ordinal))
            return ["{password} may stand only in the text of a fill."];
        return action.Problems();
    }

    private static LaunchException StepFailure(Step step, Exception error, WebPage page, Account account)
    {
        var meaning = SessionEnd.BrokerRefused;
        var why = error.Message.TrimEnd('.');
        if (page.Blocked is { } site)
        {
            meaning = SessionEnd.Misconfigured;
            why = $"the page went to {site}, which target.sites does not list";
        }

        var name = step.Name ?? step.Browser?.Fill ?? step.Browser?.Click ?? step.Browser?.WaitFor;
        return new LaunchException(meaning, $"on the site, the step '{name}' failed: {account.HidePassword(why)}");
    }

    private async Task<WebPage> OpenPageAsync(int width, int height)
    {
        try
        {
            return await _browser!.OpenAsync(width, height).WaitAsync(OpenPageLimit);
        }
        catch (TimeoutException)
        {
            throw new InvalidOperationException($"the browser opened no page within {OpenPageLimit.TotalSeconds} s");
        }
    }

    /// <summary>Does the target's steps, and meanwhile watches for the site's sign of a wrong password.</summary>
    private async Task OpenAsync(Task<WebPage> opening, SessionOrder order, CancellationToken cancel)
    {
        var page = await opening;
        var openSite = new Step
        {
            Name = "open the site",
            Browser = new() { Goto = "{address}" },
        };

        using var either = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        var script = RunAsync(page, [openSite, .. _target.Steps!], order, either.Token);
        var rejection = _target.RejectedWhen is { } shown
            ? page.DoAsync(new() { WaitFor = shown }, text => text, either.Token)
            : script;
        try
        {
            var first = await Task.WhenAny(script, rejection);
            var showsRejection = first != script && rejection.IsCompletedSuccessfully;
            // The browser's own error page has words such as "incorrect".
            if (showsRejection && !page.ShowsError)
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
        foreach (var step in steps)
        {
            using var limit = CancellationTokenSource.CreateLinkedTokenSource(cancel);
            limit.CancelAfter(step.Timeout);

            Task DoAsync() =>
                step.Browser is { } action
                    ? page.DoAsync(action, text => Expand(text, order.Account), limit.Token)
                    : Task.Delay(step.Think!.Min, cancel);

            try
            {
                if (step.Name is { } name)
                    await order.StageAsync(name, DoAsync);
                else
                    await DoAsync();
            }
            catch (Exception error)
                when (error is InvalidOperationException
                    || (error is OperationCanceledException && !cancel.IsCancellationRequested)
                )
            {
                throw StepFailure(step, error, page, order.Account);
            }
        }
    }

    /// <summary>Fills in the placeholders in one pass, so that a value which looks like one stays as it is.</summary>
    private string Expand(string text, Account account)
    {
        string ValueOf(Match placeholder) =>
            placeholder.Groups[1].Value switch
            {
                "account" => account.Name,
                "user" => account.User,
                "domain" => account.Domain,
                "password" => account.Password ?? "",
                _ => _target.Address!,
            };

        return Placeholder().Replace(text, ValueOf);
    }
}
