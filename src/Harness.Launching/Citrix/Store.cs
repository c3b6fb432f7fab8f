using System.Diagnostics;
using System.Net;
using System.Text.Json;
using System.Xml.Linq;
using Harness.Logging;
using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <summary>One user's visit to a StoreFront website, from the first page to the logoff.</summary>
internal sealed class Store : IDisposable
{
    private const int MostFileRequests = 5;

    private const string StickySessionAdvice =
        "Behind a load balancer, see that a session stays on one StoreFront server";

    private static readonly TimeSpan DefaultBrokerWait = TimeSpan.FromMinutes(2);
    private static readonly (string, string)[] ListQuery = [("format", "json"), ("resourceDetails", "Default")];

    private readonly Target _target;
    private readonly Site _site;
    private readonly StoreLogon _logon;
    private Uri _base;
    private XElement? _configuration;

    public Store(LaunchSetup setup, Account account)
        : this(setup, account, new RequestLog(Logs.StoreFront, account.Name, TimeProvider.System)) { }

    internal Store(LaunchSetup setup, Account account, RequestLog log)
    {
        _target = setup.Target;
        _base = _target.Endpoint()!;
        _site = new Site(_target, setup.ConnectLimit, log);
        _logon = new StoreLogon(_site, account);
    }

    /// <summary>How the user was logged on, in words.</summary>
    public string LogonMethod
    {
        get
        {
            var method = _logon.Method ?? "no logon";
            return _logon.Gateway is { } kind ? $"{method} behind a gateway ({kind})" : method;
        }
    }

    /// <summary>Logs on, and finds the target's desktop or application.</summary>
    /// <param name="timed">Gets the time of each stage.</param>
    public async Task<Resource> FindAsync(SessionOrder timed, CancellationToken cancel)
    {
        await EnterAsync(timed, cancel);
        await timed.StageAsync("authenticate", async () =>
        {
            var reply = await _site.CallAsync(Url("resourcesProxy", "listURL"), ListQuery, cancel);
            if (reply.Challenge is { } challenge)
                await LogOnAsync(challenge, cancel);
        });
        return await timed.StageAsync("enumerate", () => ListAsync(cancel));
    }

    public async Task<bool> HasSessionAsync(CancellationToken cancel) =>
        await HasSessionAsync("Citrix.MPS.Desktop", cancel) || await HasSessionAsync("Citrix.MPS.Application", cancel);

    /// <summary>Waits for a machine, and only then fetches the file, whose ticket soon expires.</summary>
    public async Task<IcaFile> LaunchAsync(Resource resource, SessionOrder timed, CancellationToken cancel)
    {
        var launch = new Launch(this, resource, cancel);
        if (resource.AssignUrl is not null)
            await timed.StageAsync("assign a desktop", launch.AssignDesktopAsync);
        await timed.StageAsync("wait for a machine", launch.WaitForMachineAsync);
        return await timed.StageAsync<IcaFile>("fetch the .ica file", launch.FetchFileAsync);
    }

    /// <param name="withSessions">Also logs off the sessions that were launched from here.</param>
    /// <returns>Why one of those sessions may be left; null when none is.</returns>
    public async Task<string?> LeaveAsync(bool withSessions, TimeSpan limit)
    {
        var hasEntered = _configuration is not null;
        if (!hasEntered)
            return null;

        using var deadline = new CancellationTokenSource(limit);
        // Only the logoff of the sessions decides the outcome. That of the web session is a courtesy.
        var status = withSessions ? null : "success";
        try
        {
            if (withSessions)
            {
                var reply = await CallAsync(() => Url("sessionsProxy", "logoffURL"), [], deadline.Token);
                status = StoreReplies.Json(reply).Text("status");
            }

            await _site.CallAsync(Url("authManager", "logoffURL"), [], deadline.Token);
            // A gateway's session may hold a licence.
            if (_logon.Gateway is not null)
                await _site.CallAsync(_site.Resolve(_base, "/cgi/logout"), null, deadline.Token);
        }
        catch (Exception error) when (error is LaunchException or OperationCanceledException)
        {
            status ??= error.Message;
        }

        return status == "success" ? null : $"the store did not confirm its logoff: {status}";
    }

    public void Dispose() => _site.Dispose();

    /// <summary>The store lists only the sessions of other devices, which to a new cookie jar is all of them.</summary>
    private async Task<bool> HasSessionAsync(string type, CancellationToken cancel)
    {
        var reply = await CallAsync(() => Url("sessionsProxy", "listAvailableURL"), [("resourceTypes", type)], cancel);
        var sessions = StoreReplies.Json(reply);

        // The list comes either bare, or inside an object.
        if (sessions.ValueKind == JsonValueKind.Object && sessions.TryGetProperty("sessions", out var inner))
            sessions = inner;
        return sessions.ValueKind == JsonValueKind.Array && sessions.GetArrayLength() > 0;
    }

    private Uri Url(string element, string attribute) =>
        _site.Resolve(_base, StoreReplies.Url(_configuration!, element, attribute));

    private string? FileLink(Resource resource)
    {
        if (resource.LaunchUrl is not { } url)
            return null;
        var token = Uri.EscapeDataString(_site.Cookie(_base, "CsrfToken") ?? "");
        var title = Uri.EscapeDataString(resource.Name);
        var separator = url.Contains('?') ? '&' : '?';
        return $"{url}{separator}CsrfToken={token}&IsUsingHttps={_site.IsHttps}"
            + $"&displayNameDesktopTitle={title}&launchId={Stopwatch.GetTimestamp()}";
    }

    private async Task<Resource> ListAsync(CancellationToken cancel)
    {
        var reply = await CallAsync(() => Url("resourcesProxy", "listURL"), ListQuery, cancel);
        return StoreReplies.Choose(StoreReplies.Json(reply), _target.Resource!);
    }

    private async Task LogOnAsync(string challenge, CancellationToken cancel)
    {
        var isLoggedOn = await _logon.ToStoreAsync(_base, challenge, cancel);
        if (isLoggedOn)
            return;

        // The web session had timed out, so a new one is begun.
        await EnterAsync(null, cancel);
        isLoggedOn = await _logon.ToStoreAsync(_base, challenge, cancel);
        if (isLoggedOn)
            return;

        throw new LaunchException(
            SessionEnd.BrokerRefused,
            $"the store's web session timed out twice during the logon (sessiontimeout). {StickySessionAdvice}"
        );
    }

    /// <summary>Opens the site, passes a gateway if there is one, and reads the store's configuration.</summary>
    /// <param name="timed">Null when the stages are not to be timed.</param>
    private async Task EnterAsync(SessionOrder? timed, CancellationToken cancel)
    {
        Task Stage(string name, Func<Task> stage) => timed?.StageAsync(name, stage) ?? stage();

        SiteReply page = null!;
        await Stage("open the site", async () => page = await _site.LoadAsync(_target.Endpoint()!, cancel));
        if (StoreLogon.IsGatewayPage(page))
        {
            await Stage("gateway", async () =>
            {
                await _logon.ToGatewayAsync(page, cancel);
                page = await _site.LoadAsync(_target.Endpoint()!, cancel);
            });
        }
        if (StoreLogon.IsGatewayPage(page))
        {
            throw new LaunchException(
                SessionEnd.Misconfigured,
                "the gateway took the logon and shows its own page again. "
                    + "Put the store's path behind it into target.address"
            );
        }

        var path = page.Address.AbsolutePath;
        var folder = Path.HasExtension(path) ? "." : path.TrimEnd('/') + "/";
        _base = new Uri(page.Address, folder);

        await Stage("configuration", async () =>
        {
            var reply = await _site.CallAsync(new Uri(_base, "Home/Configuration"), [], cancel);
            _configuration = StoreReplies.Xml(reply);
        });
    }

    /// <summary>
    /// The gateway's session, the web session and its token can each end at any time. The call is then made once more.
    /// </summary>
    private async Task<SiteReply> CallAsync(Func<Uri> address, (string, string)[]? form, CancellationToken cancel)
    {
        var reply = await _site.CallAsync(address(), form, cancel);
        if (reply.IsPage || reply.Status is HttpStatusCode.Forbidden or HttpStatusCode.Redirect)
        {
            await EnterAsync(null, cancel);
            reply = await _site.CallAsync(address(), form, cancel);
        }

        if (reply.Challenge is not { } challenge)
            return reply;

        await LogOnAsync(challenge, cancel);
        reply = await _site.CallAsync(address(), form, cancel);
        if (reply.Challenge is not null)
            throw new LaunchException(SessionEnd.BrokerRefused, "the store asks for a logon again after each one");
        return reply;
    }

    /// <summary>The stages of one launch. All of their waiting counts against one limit, target.broker_wait.</summary>
    private sealed class Launch(Store store, Resource found, CancellationToken cancel)
    {
        private readonly TimeSpan _limit = store._target.BrokerWait ?? DefaultBrokerWait;
        private readonly long _start = Stopwatch.GetTimestamp();

        /// <summary>As the store listed it last. Its links can change from one listing to the next.</summary>
        private Resource _resource = found;

        public async Task AssignDesktopAsync()
        {
            var status = await AskToAssignAsync();
            await WaitAsync(status, AskToAssignAsync);
            _resource = await store.ListAsync(cancel);
        }

        public async Task WaitForMachineAsync()
        {
            var status = await AskForStatusAsync();
            await WaitAsync(status, AskForStatusAsync);
        }

        public async Task<IcaFile> FetchFileAsync()
        {
            for (var tries = 0; tries < MostFileRequests; tries++)
            {
                var reply = await CallResourceAsync(store.FileLink, form: null);
                if (IcaFile.Of(reply) is { } file)
                    return file;
                await WaitAsync(reply, AskForStatusAsync);
            }

            throw new LaunchException(
                SessionEnd.BrokerRefused,
                "the store keeps answering with a status in place of the .ica file"
            );
        }

        private Task<SiteReply> AskToAssignAsync() => CallResourceAsync(listed => listed.AssignUrl, []);

        private Task<SiteReply> AskForStatusAsync() =>
            CallResourceAsync(
                listed => listed.StatusUrl,
                [("displayNameDesktopTitle", _resource.Name), ("createFileFetchTicket", "false")]
            );

        /// <summary>Asks again for as long as the broker says to retry.</summary>
        private async Task WaitAsync(SiteReply status, Func<Task<SiteReply>> askAgain)
        {
            while (StoreReplies.Wait(StoreReplies.Json(status)) is { } pause)
            {
                if (Stopwatch.GetElapsedTime(_start) + pause > _limit)
                {
                    throw new LaunchException(
                        SessionEnd.BrokerRefused,
                        $"the broker had no machine available within {_limit.TotalSeconds:0.#} s (target.broker_wait)"
                    );
                }

                await Task.Delay(pause, cancel);
                status = await askAgain();
            }
        }

        /// <summary>A new web session knows no resource until it has listed them, and says so with a 404.</summary>
        private async Task<SiteReply> CallResourceAsync(Func<Resource, string?> link, (string, string)[]? form)
        {
            Uri Address() => store._site.Resolve(store._base, link(_resource));

            var reply = await store.CallAsync(Address, form, cancel);
            if (reply.Status != HttpStatusCode.NotFound)
                return reply;

            _resource = await store.ListAsync(cancel);
            reply = await store.CallAsync(Address, form, cancel);
            if (reply.Status != HttpStatusCode.NotFound)
                return reply;

            throw new LaunchException(
                SessionEnd.BrokerRefused,
                $"the store lists '{_resource.Name}', but does not know it when it is launched (status 404). "
                    + StickySessionAdvice
            );
        }
    }
}
