using System.Collections.Concurrent;
using System.Security.Cryptography;
using System.Text.Json;
using Microsoft.AspNetCore.Http;
using static Harness.Testing.StandInForms;

namespace Harness.Testing;

/// <summary>
/// StoreFront's website, written from its documented requests, and if asked a gateway before it. It is as strict as
/// real ones have been seen to be: it issues a new CSRF token with every reply, and takes only its own text of the
/// button.
/// </summary>
internal sealed class StandInStoreFront(string password, bool https = true) : StandInServer(https)
{
    public const string Success = """{"status":"success"}""";
    public const string Retry = """{"status":"retry","pollTimeout":0.2}""";

    private const string Base = "/Citrix/StoreWeb/";
    private const string Page = "<!DOCTYPE html><html><body>Log on</body></html>";
    private const string Fields = "username:username password:password saveCredentials:savecredentials";

    private readonly ConcurrentDictionary<string, Visit> _visits = [];
    private readonly ConcurrentDictionary<string, string> _gatewayUsers = [];
    private readonly ConcurrentDictionary<string, string> _tickets = [];

    /// <summary>classic or nFactor.</summary>
    public string? Gateway { get; init; }

    public string Methods { get; init; } = "CitrixAuth IntegratedWindows ExplicitForms";

    public string[] Resources { get; init; } = ["Desktop", "Notepad++"];

    public bool IsPasswordExpired { get; init; }

    /// <summary>
    /// A user can then launch nothing until a desktop is assigned, and is offered another after that.
    /// </summary>
    public bool AssignsOnFirstUse { get; init; }

    public ConcurrentBag<string> Assigned { get; } = [];

    /// <summary>Gets the user, and how often that user has asked before.</summary>
    public Func<string, int, string> Broker { get; init; } = (_, _) => Success;

    /// <summary>
    /// Gets each request's last part of the path. What it returns is sent in place of the usual reply.
    /// </summary>
    public Func<string, HttpContext, string?> Intercept { get; set; } = (_, _) => null;

    public ConcurrentBag<string> WithSession { get; } = [];

    /// <summary>The user of each password that was sent.</summary>
    public ConcurrentQueue<string> Attempts { get; } = [];

    public ConcurrentQueue<string> Requests { get; } = [];

    public ConcurrentQueue<string> Tickets { get; } = [];

    public string Url => Address.GetLeftPart(UriPartial.Authority) + (Gateway is null ? Base.TrimEnd('/') : "/");

    public static string Failure(string errorId) => $$"""{"status":"failure","errorId":"{{errorId}}"}""";

    /// <summary>csrf, token or gateway.</summary>
    public void Expire(string what)
    {
        if (what == "gateway")
            _gatewayUsers.Clear();
        foreach (var visit in _visits.Values)
        {
            if (what == "csrf")
                visit.Csrf = "other";
            if (what == "token")
                visit.User = null;
        }
    }

    protected override async Task AnswerAsync(HttpContext http)
    {
        var path = http.Request.Path.Value!;
        var form = http.Request.HasFormContentType ? await http.Request.ReadFormAsync() : FormCollection.Empty;
        Requests.Enqueue(path.Replace(Base, ""));
        var user = _gatewayUsers.GetValueOrDefault(http.Request.Cookies["NSC_AAAC"] ?? "");
        await http.Response.WriteAsync(
            Intercept(path.Replace(Base, ""), http)
                ?? path switch
                {
                    // What a session host does with a ticket, once.
                    "/redeem" => _tickets.TryRemove(form["ticket"].ToString(), out var owner) ? owner : With(http, 410),
                    _ when Gateway is not null && user is null => AtGateway(path, form, http),
                    "/p/u/setClient.do" when form["nsg-setclient"] == "wica" => Status("success"),
                    "/" => Redirect(http, "/cgi/setclient?wica"),
                    "/cgi/setclient" => "<html><head><META HTTP-EQUIV=\"REFRESH\" "
                        + $"CONTENT=\"0; URL={Base.TrimEnd('/')}\"></head></html>",
                    _ when path == Base.TrimEnd('/') => Redirect(http, Base),
                    _ when path.StartsWith(Base, StringComparison.Ordinal) => AtStore(
                        path[Base.Length..],
                        form,
                        http,
                        user
                    ),
                    _ => With(http, 404),
                }
        );
    }

    private static string With(HttpContext http, int status)
    {
        http.Response.StatusCode = status;
        return "";
    }

    private static string Redirect(HttpContext http, string to)
    {
        http.Response.Redirect(to);
        return "";
    }

    private static string Issue(HttpContext http, string cookie, string path)
    {
        var value = Convert.ToHexString(RandomNumberGenerator.GetBytes(15));
        http.Response.Cookies.Append(cookie, value, new() { Path = path });
        return value;
    }

    private static bool IsWhole(IFormCollection form) =>
        form["loginBtn"] == Button && form["StateContext"] == "state+1";

    private bool Accepts(string? user, string? sent)
    {
        Attempts.Enqueue(user ?? "");
        return sent == password;
    }

    private string AtGateway(string path, IFormCollection form, HttpContext http)
    {
        const string Post = "/nf/auth/doAuthentication.do";
        const string Asked = "login:username passwd:password";
        switch (path)
        {
            case "/":
                return Redirect(http, Gateway == "classic" ? "/vpn/index.html" : "/logon/LogonPoint/index.html");
            case "/nf/auth/getAuthenticationRequirements.do":
                return Form(Post, Asked);
            case Post
            or "/cgi/login"
                when (
                    path == Post
                        ? IsWhole(form)
                        : $"{http.Request.Headers.Referer}".EndsWith("/vpn/index.html", StringComparison.Ordinal)
                )
                    && http.Request.Headers.Origin == Address.GetLeftPart(UriPartial.Authority)
                    && Accepts(form["login"], form["passwd"])
                    && !$"{form["login"]}".Contains('\\'):
                _gatewayUsers[Issue(http, "NSC_AAAC", "/")] = form["login"]!;
                return path == Post
                    ? Form("/p/u/setClient.do", "nsg-setclient:nsg-setclient")
                    : Redirect(http, "/cgi/setclient?wica");
            case Post:
                return Form(Post, Asked, error: "Try again.");
            case "/cgi/login":
                http.Response.Cookies.Append("NSC_VPNERR", "4001");
                return Redirect(http, "/vpn/index.html");
            default:
                return Page;
        }
    }

    private string AtStore(string path, IFormCollection form, HttpContext http, string? gatewayUser)
    {
        var request = http.Request;
        if (path.Length == 0)
        {
            _visits[Issue(http, "ASP.NET_SessionId", Base)] = new();
            return Page;
        }
        if (
            !_visits.TryGetValue(request.Cookies["ASP.NET_SessionId"] ?? "", out var visit)
            || request.Headers["X-Citrix-IsUsingHTTPS"] != (request.IsHttps ? "Yes" : "No")
            || (
                path != "Home/Configuration"
                && visit.Csrf != (request.Method == "GET" ? request.Query["CsrfToken"] : request.Headers["Csrf-Token"])
            )
        )
        {
            return With(http, 403);
        }

        visit.Csrf = Issue(http, "CsrfToken", Base);
        if ((request.Method == "GET") != path.EndsWith(".ica", StringComparison.Ordinal))
            return With(http, 404);
        if (AtLogon(path, form, visit, gatewayUser) is { } reply)
            return reply;
        if (visit.User is not { } user)
        {
            http.Response.Headers["CitrixWebReceiver-Authenticate"] =
                "reason=\"TokenRequired\", location=\"Authentication/GetAuthMethods\"";
            return "";
        }
        return path.Split('/') switch
        {
            ["Resources", "List"] => List(visit, user),
            // The Web Proxy knows only the resources that it has listed for this logon.
            ["Resources", _, _] when !visit.HasListed => With(http, 404),
            ["Resources", "AssignDesktop", _] => Assign(user),
            ["Resources", _, _] when AssignsOnFirstUse && !Assigned.Contains(user) => Failure("UnavailableDesktop"),
            ["Resources", "GetLaunchStatus", _] => Broker(user, visit.Polls++),
            ["Resources", "LaunchIca", var file] => Ica(user, Resources[file[0] - '0']),
            ["Sessions", "ListAvailable"] => WithSession.Contains(user) && form["resourceTypes"] == "Citrix.MPS.Desktop"
                ? """[{"initialapp":"Desktop"}]"""
                : "[]",
            ["Sessions" or "Authentication", "Logoff"] => Success,
            _ => With(http, 404),
        };
    }

    private string List(Visit visit, string user)
    {
        static object Entry(string name, int id, bool isUnassigned) =>
            new
            {
                id = $"Site.{id}",
                name,
                launchstatusurl = $"Resources/GetLaunchStatus/{id}",
                launchurl = $"Resources/LaunchIca/{id}.ica?v=1",
                assigndesktopurl = isUnassigned ? $"Resources/AssignDesktop/{id}" : null,
            };

        visit.HasListed = true;
        List<object> resources = AssignsOnFirstUse ? [Entry(Resources[0], 9, isUnassigned: true)] : [];
        if (!AssignsOnFirstUse || Assigned.Contains(user))
            resources.AddRange(Resources.Select((name, id) => Entry(name, id, isUnassigned: false)));
        return JsonSerializer.Serialize(new { resources });
    }

    private string Assign(string user)
    {
        Assigned.Add(user);
        return """{"status":"success","hostName":"vdi001"}""";
    }

    private string? AtLogon(string path, IFormCollection form, Visit visit, string? gatewayUser)
    {
        const string Attempt = "ExplicitAuth/LoginAttempt";
        string LogOn(string? user)
        {
            visit.User = user!.Split('\\')[^1];
            visit.HasListed = false;
            return Status("success");
        }

        var methods = Gateway is null ? Methods : $"{Methods} CitrixAGBasic";
        return path switch
        {
            "Home/Configuration" => """
                <clientSettings xmlns="http://citrix.com/delivery-services/webAPI/2-6/clientConfig">
                <authManager logoffURL="Authentication/Logoff"/><storeProxy>
                <resourcesProxy listURL="Resources/List"/>
                <sessionsProxy listAvailableURL="Sessions/ListAvailable" logoffURL="Sessions/Logoff"/>
                </storeProxy></clientSettings>
                """,
            "Authentication/GetAuthMethods" =>
                "<authMethods xmlns='http://citrix.com/delivery-services/webAPI/2-6/authMethods'>"
                    + string.Concat(
                        methods.Split(' ').Select(method => $"<method name='{method}' url='{method}/Login'/>")
                    )
                    + "</authMethods>",
            "CitrixAGBasic/Login" => LogOn(gatewayUser),
            "PostCredentials/Login" => Accepts(form["username"], form["password"])
                ? LogOn(form["username"])
                : Status("failure", "loginfailed"),
            "ExplicitForms/Login" => Form(Attempt, Fields),
            Attempt when !IsWhole(form) || !Accepts(form["username"], form["password"]) => Form(
                Attempt,
                Fields,
                error: $"Nesprávné heslo {form["password"]}"
            ),
            Attempt => IsPasswordExpired
                ? Form("ExplicitAuth/SendForm", "old:password new:newpassword", "update-credentials")
                : LogOn(form["username"]),
            _ => null,
        };
    }

    private string Ica(string user, string resource)
    {
        var ticket = Convert.ToHexString(RandomNumberGenerator.GetBytes(15));
        _tickets[ticket] = user;
        Tickets.Enqueue(ticket);
        return $"[WFClient]\r\nRemoveICAFile=yes\r\n[ApplicationServers]\r\n{resource}=\r\n[{resource}]\r\n"
            + $"Address=127.0.0.1:33891\r\nInitialProgram=#{resource}\r\n"
            + $"LogonTicket={ticket}\r\nClearPassword={ticket[..14]}\r\nDomain=\\{ticket[14..]}\r\n";
    }

    private sealed class Visit
    {
        public string? Csrf { get; set; }

        public string? User { get; set; }

        public bool HasListed { get; set; }

        public int Polls { get; set; }
    }
}
