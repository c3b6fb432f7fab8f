using Harness.Launching;
using Harness.Launching.Citrix;
using Harness.Launching.Connectors;
using Harness.Protocol;
using Harness.Protocol.Messages;
using static Harness.Testing.StandInStoreFront;

namespace Harness.Tests.Launching;

public sealed class StoreTests
{
    private const string Password = "p&ss+wörd 1";

    private readonly List<string> _stages = [];

    [Theory]
    [InlineData(null, "CitrixAuth ExplicitForms", "ExplicitForms")]
    [InlineData(null, "Unheard PostCredentials", "PostCredentials")]
    [InlineData("classic", "ExplicitForms", "CitrixAGBasic behind a gateway (classic)")]
    [InlineData("nFactor", "ExplicitForms", "CitrixAGBasic behind a gateway (nFactor)")]
    public async Task Each_way_in_gives_the_launch_file_and_a_wrong_password_is_sent_once(
        string? gateway,
        string methods,
        string way
    )
    {
        using var site = new StandInStoreFront(Password)
        {
            Gateway = gateway,
            Methods = methods,
            Broker = (_, polls) => polls < 2 ? Retry : Success,
        };
        using var store = Open(site);

        Assert.Equal((await Launch(store))[0], site.Tickets.Single());
        Assert.Equal(way, store.LogonMethod);
        Assert.Equal(
            $"open the site, {(gateway is null ? "" : "gateway, ")}configuration, authenticate, enumerate, wait for a machine, fetch the .ica file",
            string.Join(", ", _stages)
        );
        Assert.Null(await store.LeaveAsync(withSessions: true, TimeSpan.FromMinutes(1)));
        Assert.EndsWith(
            $"Resources/GetLaunchStatus/0 Resources/LaunchIca/0.ica Sessions/Logoff Authentication/Logoff{(gateway is null ? "" : " /cgi/logout")}",
            string.Join(' ', site.Requests)
        );
        Assert.Equal(gateway == "nFactor", site.Requests.Contains("/p/u/setClient.do"));

        site.Attempts.Clear();
        using var wrong = Open(site, password: "hunter2");
        var refusal = await Refusal(wrong);
        await Refusal(wrong);
        await wrong.LeaveAsync(withSessions: true, TimeSpan.FromMinutes(1));
        Assert.Equal((SessionEnd.Rejected, 1), (refusal.Meaning, site.Attempts.Count));
        Assert.DoesNotContain("hunter2", refusal.Detail);
    }

    [Fact]
    public async Task An_expired_password_an_unusable_method_and_a_second_factor_are_named()
    {
        using StandInStoreFront expired = new(Password) { IsPasswordExpired = true };
        using StandInStoreFront smartCard = new(Password) { Methods = "Certificate Unheard" };
        using StandInStoreFront twoFactors = new(Password);
        twoFactors.Intercept = (path, _) =>
            path == "ExplicitForms/Login"
                ? StandInForms.Form("ExplicitAuth/LoginAttempt", "username:username password:password code:passcode")
                : null;

        await AssertRefusal(expired, SessionEnd.Rejected, "it has expired");
        await AssertRefusal(smartCard, SessionEnd.Misconfigured, "offers only Certificate, Unheard");
        await AssertRefusal(twoFactors, SessionEnd.Misconfigured, "second factor");
        Assert.Equal((1, 0, 0), (expired.Attempts.Count, smartCard.Attempts.Count, twoFactors.Attempts.Count));
    }

    [Theory]
    [InlineData("notepad++", "Site.1")]
    [InlineData("Site.2", "Site.2")]
    [InlineData("Desktop", "more than once. Give one of its ids in target.resource: Site.0, Site.2")]
    [InlineData("Notepad", "offers no 'Notepad' (target.resource), but 'Desktop', 'Notepad++'")]
    public async Task A_resource_is_named_literally_and_never_guessed(string wanted, string expected)
    {
        using var site = new StandInStoreFront(Password) { Resources = ["Desktop", "Notepad++", "Desktop"] };
        using var store = Open(site, wanted);

        if (expected.Contains(' '))
            Assert.Contains(expected, (await Refusal(store)).Detail);
        else
            Assert.Equal(expected, (await store.FindAsync(Order(), default)).Id);
    }

    [Theory]
    [InlineData("UnavailableDesktop", SessionEnd.BrokerRefused, "no machine available (UnavailableDesktop)")]
    [InlineData("NewInNextVersion", SessionEnd.BrokerRefused, "NewInNextVersion")]
    [InlineData("NoMoreActiveSessions", SessionEnd.BrokerRefused, "left over")]
    [InlineData("WorkstationInMaintenance", SessionEnd.Misconfigured, "maintenance")]
    [InlineData("AppRemoved", SessionEnd.Misconfigured, "removed")]
    [InlineData("NotLicensed", SessionEnd.Unlicensed, "no licence")]
    [InlineData("""{"status":"failure"}""", SessionEnd.BrokerRefused, "it gave no reason")]
    [InlineData(Retry, SessionEnd.BrokerRefused, "within 3 s (target.broker_wait)")]
    public async Task What_the_broker_says_after_a_retry_is_classed(string answer, SessionEnd meaning, string detail)
    {
        using var site = new StandInStoreFront(Password)
        {
            Broker = (_, polls) =>
                polls == 0 ? Retry
                : answer.StartsWith('{') ? answer
                : Failure(answer),
        };

        await AssertRefusal(site, meaning, detail, answer == Retry ? 3 : 120);
        Assert.Empty(site.Tickets);
    }

    [Fact]
    public async Task A_status_in_place_of_the_launch_file_is_obeyed()
    {
        using var site = new StandInStoreFront(Password);
        var answers = new Queue<string?>([Retry, null, Failure("NotLicensed")]);
        site.Intercept = (path, _) => path.EndsWith(".ica", StringComparison.Ordinal) ? answers.Dequeue() : null;
        using var store = Open(site);

        Assert.NotEmpty(await Launch(store));
        await AssertRefusal(site, SessionEnd.Unlicensed, "NotLicensed");
    }

    [Theory]
    [InlineData("csrf", null)]
    [InlineData("token", null)]
    [InlineData("gateway", "classic")]
    [InlineData("gateway", "nFactor")]
    public async Task A_403_a_challenge_or_the_gateway_s_page_in_mid_flow_leads_to_a_new_logon(
        string expired,
        string? gateway
    )
    {
        using var site = new StandInStoreFront(Password) { Gateway = gateway };
        using var store = Open(site);
        var resource = await store.FindAsync(Order(), default);
        site.Expire(expired);

        Assert.Contains((await store.LaunchAsync(resource, Order(), default)).Secrets[0], site.Tickets);
        Assert.Equal(2, site.Attempts.Count);
    }

    [Theory]
    [InlineData("loginfailed", SessionEnd.Rejected, 1)]
    [InlineData(null, SessionEnd.Rejected, 1)]
    [InlineData("fatalerror", SessionEnd.BrokerRefused, 1)]
    [InlineData("sessiontimeout", SessionEnd.BrokerRefused, 2)]
    public async Task A_store_s_own_failure_is_no_rejected_password(string? logMessage, SessionEnd meaning, int posts)
    {
        using var site = new StandInStoreFront(Password) { Methods = "PostCredentials" };
        site.Intercept = (path, _) =>
            path == "PostCredentials/Login" ? StandInForms.Status("failure", logMessage) : null;

        await AssertRefusal(site, meaning, logMessage ?? "rejected");
        Assert.Equal(posts, site.Requests.Count(path => path == "PostCredentials/Login"));
    }

    [Fact]
    public async Task A_web_session_that_times_out_during_the_logon_is_begun_again()
    {
        using var site = new StandInStoreFront(Password);
        var answers = new Queue<string?>([StandInForms.Status("failure", "sessiontimeout"), null]);
        site.Intercept = (path, _) => path == "ExplicitAuth/LoginAttempt" ? answers.Dequeue() : null;
        using var store = Open(site);

        Assert.Equal((await Launch(store))[0], site.Tickets.Single());
        Assert.Equal(2, site.Requests.Count(path => path == "Home/Configuration"));
    }

    [Fact]
    public async Task A_desktop_that_is_assigned_on_first_use_is_assigned_once_and_never_by_a_look()
    {
        using var site = new StandInStoreFront(Password) { AssignsOnFirstUse = true };
        using var look = Open(site);
        await look.FindAsync(Order(), default);
        Assert.Empty(site.Assigned);

        using var first = Open(site);
        await Launch(first);
        using var second = Open(site);
        await Launch(second);

        Assert.Equal(["ann"], site.Assigned);
        Assert.Equal(2, site.Tickets.Count);
        Assert.Single(_stages, "assign a desktop");
    }

    [Fact]
    public async Task Each_request_is_logged_without_its_query_and_polling_as_a_count()
    {
        using var site = new StandInStoreFront(Password) { Broker = (_, polls) => polls < 3 ? Retry : Success };
        var log = new CollectedLog();
        using (var store = new Store(Setup(site), new("ann", Password), new(log, "ann", TimeProvider.System)))
            await Launch(store);

        Assert.Contains("ann: POST /Citrix/StoreWeb/Resources/List: status 200, asking for a logon, in ", log.Text);
        Assert.Matches(@"ann: GET /Citrix/StoreWeb/Resources/LaunchIca/0\.ica: status 200, in \d+ ms", log.Text);
        Assert.Matches(@"GetLaunchStatus/0: status 200, \d more", log.Text);
        Assert.DoesNotMatch($"Csrf|wörd|{site.Tickets.Single()}", log.Text);
    }

    [Theory]
    [InlineData("Resources/GetLaunchStatus/0", 404, SessionEnd.BrokerRefused, "does not know it when it is launched")]
    [InlineData("Resources/LaunchIca/0.ica", 404, SessionEnd.BrokerRefused, "does not know it when it is launched")]
    [InlineData("Resources/GetLaunchStatus/0", 403, SessionEnd.BrokerRefused, "with status 403")]
    [InlineData("Resources/List", 500, SessionEnd.BrokerRefused, "with status 500")]
    [InlineData("Home/Configuration", 404, SessionEnd.Misconfigured, "that of its website")]
    public async Task An_error_that_lasts_is_named(string at, int status, SessionEnd meaning, string detail)
    {
        using var site = new StandInStoreFront(Password);
        site.Intercept = (path, http) => path == at ? $"{http.Response.StatusCode = status}" : null;

        await AssertRefusal(site, meaning, detail);
    }

    [Theory]
    [InlineData("/Citrix/StoreWeb", 302, "")]
    [InlineData("/Citrix/StoreWeb", 200, "<meta http-equiv='refresh' content='0;url=OTHER'>")]
    [InlineData(
        "Authentication/GetAuthMethods",
        200,
        "<authMethods><method name='PostCredentials' url='OTHER'/></authMethods>"
    )]
    [InlineData("ExplicitForms/Login", 200, "form")]
    [InlineData("ExplicitAuth/LoginAttempt", 307, "")]
    public async Task Nothing_goes_to_another_origin_whatever_a_redirect_or_a_form_says(
        string at,
        int status,
        string body
    )
    {
        using StandInStoreFront site = new(Password, https: false);
        using StandInStoreFront other = new(Password, https: false);
        site.Intercept = (path, http) =>
        {
            if (path != at)
                return null;
            http.Response.StatusCode = status;
            http.Response.Headers.Location = status == 200 ? null : other.Url;
            return body == "form"
                ? StandInForms.Form(other.Url, "username:username password:password")
                : body.Replace("OTHER", other.Url);
        };
        using var store = Open(site);

        Assert.Contains(
            status == 307 ? "status 307" : $"points to http://{other.Address.Authority}",
            (await Refusal(store)).Detail
        );
        Assert.Empty(other.Requests);
    }

    [Theory]
    [InlineData(null, "is not trusted")]
    [InlineData("0000000000000000000000000000000000000000000000000000000000000000", "is not the pinned one")]
    public async Task A_certificate_that_is_neither_trusted_nor_pinned_gets_no_request(string? pin, string message)
    {
        using var site = new StandInStoreFront(Password);
        var target = new Target
        {
            Connector = ConnectorKind.Citrix,
            Address = site.Url,
            Certificate = pin,
        };
        using var store = new Store(new(target, "", "", []), new("ann", Password));

        Assert.Contains(
            $"{message}. If {site.Pin}",
            (await Assert.ThrowsAsync<RunFailedException>(() => WebAddress.RequireAsync(target, default))).Message,
            StringComparison.OrdinalIgnoreCase
        );
        await Refusal(store);
        Assert.Empty(site.Requests);
    }

    [Theory]
    [InlineData("http://store.example/", null, false)]
    [InlineData("http://127.0.0.1.example/", null, false)]
    [InlineData("http://store.example/", true, true)]
    [InlineData("http://localhost/", null, true)]
    [InlineData("store.example", null, false)]
    public void Plain_HTTP_needs_loopback_or_consent(string address, bool? allowed, bool passes) =>
        Assert.Equal(passes, !WebAddress.Check(new() { Address = address, AllowHttp = allowed }).Any());

    [Fact]
    public async Task A_partial_logoff_is_not_taken_for_one()
    {
        using var site = new StandInStoreFront(Password)
        {
            Intercept = (path, _) => path == "Sessions/Logoff" ? """{"status":"partial"}""" : null,
        };
        using var store = Open(site);
        await Launch(store);

        Assert.Equal(
            "the store did not confirm its logoff: partial",
            await store.LeaveAsync(withSessions: true, TimeSpan.FromMinutes(1))
        );
    }

    private static Store Open(
        StandInStoreFront site,
        string resource = "Desktop",
        string password = Password,
        int waitSeconds = 120
    ) => new(Setup(site, resource, waitSeconds), new(@"LAB\ann", password));

    private static LaunchSetup Setup(StandInStoreFront site, string resource = "Desktop", int waitSeconds = 120)
    {
        var target = new Target
        {
            Connector = ConnectorKind.Citrix,
            Address = site.Url,
            Certificate = site.Pin,
            Resource = resource,
            BrokerWait = TimeSpan.FromSeconds(waitSeconds),
        };
        return new(target, "", "", []);
    }

    private SessionOrder Order() => new(new("ann", null), 1, stage => _stages.Add(stage.Name!));

    private async Task<IReadOnlyList<string>> Launch(Store store) =>
        (await store.LaunchAsync(await store.FindAsync(Order(), default), Order(), default)).Secrets;

    private async Task<ClientExit> Refusal(Store store) =>
        (await Assert.ThrowsAsync<LaunchException>(() => Launch(store))).Exit;

    private async Task AssertRefusal(StandInStoreFront site, SessionEnd meaning, string detail, int waitSeconds = 120)
    {
        using var store = Open(site, waitSeconds: waitSeconds);
        var refusal = await Refusal(store);
        Assert.Contains(detail, refusal.Detail);
        Assert.Equal(meaning, refusal.Meaning);
    }
}
