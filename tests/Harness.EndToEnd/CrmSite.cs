using System.Collections.Concurrent;
using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Microsoft.AspNetCore.Http;

namespace Harness.EndToEnd;

/// <summary>A web application with a login, and with each thing that browser steps must cope with.</summary>
internal sealed class CrmSite(X509Certificate2? certificate = null)
    : StandInServer(certificate is not null, certificate)
{
    /// <summary>Each user's password is this, followed by the user's name.</summary>
    public const string PasswordStart = "pl4nted-s3cret-";

    private const string Login = """
        <form method=post><input id=user name=user placeholder=User>
        <input id=password name=password type=password placeholder=Password>
        <button id=go>Log in</button></form>
        """;

    private const string Home = """
        <style>#more a { display: none } #more:hover a { display: inline }</style>
        <h1 id=home>Welcome</h1><p>Order number: <b id=number>A-4711</b></p>
        <div id=more>More <a href=/help target=_blank>Help</a></div>
        <a href=/help target=_blank>Guide</a> <a href=/report>Report</a> <a href=/broken>Broken</a>
        <p title="O'Neil &quot;Jr&quot; >> \, Inc.">O'Neil "Jr" >> \, Inc.</p>
        <form method=post action=/attach enctype=multipart/form-data>
          <input type=file name=file hidden><button type=button onclick="file.click()">Choose</button>
          <label><input type=checkbox name=urgent>Urgent</label><button id=attach>Attach</button>
        </form>
        <button id=late disabled onclick="location='/broken'">Late</button>
        <button id=enable onclick="late.disabled=false">Enable</button>
        <iframe id=orders src=/orders></iframe>
        """;

    private const string Orders = """
        <form method=post onsubmit="return confirm('Send it?')">
        <select id=region name=region><option value=s>South<option value=n>North</select>
        <button id=send>Send</button></form>
        """;

    private int _ordersToRefuse;

    /// <summary>Each as "user: what".</summary>
    public ConcurrentQueue<string> Done { get; } = [];

    /// <summary>A certificate for loopback, and as PEM the authority that signed it.</summary>
    public static (X509Certificate2 Certificate, string Authority) Certify()
    {
        var from = DateTimeOffset.UtcNow.AddDays(-1);
        var until = from.AddDays(2);
        using var authorityKey = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var ofAuthority = new CertificateRequest("CN=Test authority", authorityKey, HashAlgorithmName.SHA256);
        ofAuthority.CertificateExtensions.Add(new X509BasicConstraintsExtension(true, false, 0, critical: true));
        using var authority = ofAuthority.CreateSelfSigned(from, until);

        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var ofSite = new CertificateRequest("CN=crm", key, HashAlgorithmName.SHA256);
        var names = new SubjectAlternativeNameBuilder();
        names.AddIpAddress(IPAddress.Loopback);
        ofSite.CertificateExtensions.Add(names.Build());
        using var signed = ofSite.Create(authority, from, until, serialNumber: [1]);
        return (signed.CopyWithPrivateKey(key), authority.ExportCertificatePem());
    }

    public void RefuseNextOrder() => Interlocked.Increment(ref _ordersToRefuse);

    protected override async Task AnswerAsync(HttpContext http)
    {
        var form = http.Request.HasFormContentType ? await http.Request.ReadFormAsync() : null;
        var user = http.Request.Cookies["user"];
        // Longer than a click takes, so that a step which does not wait for its frame misses the answer.
        if (form is not null && http.Request.Path == "/orders")
            await Task.Delay(500);
        http.Response.ContentType = "text/html";
        var page = (http.Request.Path.Value, form) switch
        {
            ("/login", not null) => LogIn(http, $"{form["user"]}", $"{form["password"]}"),
            _ when user is null => Login,
            ("/home", _) => Home,
            ("/help", _) => "<p id=help>Help</p>",
            ("/orders", not null) when Interlocked.Exchange(ref _ordersToRefuse, 0) > 0 => Fail(http, 503),
            ("/orders", not null) => Note(user, $"order {form["region"]}", Orders),
            ("/orders", _) => Orders,
            ("/attach", not null) => Note(user, $"attach {form.Files[0].Length} {form["urgent"]}", Home),
            ("/report", _) => Attachment(http),
            ("/broken", _) => Fail(http, 500),
            _ => Fail(http, 404),
        };
        await http.Response.WriteAsync(page);
    }

    private static string Fail(HttpContext http, int status)
    {
        http.Response.StatusCode = status;
        return "<h1 id=home>Sorry</h1>";
    }

    private static string Attachment(HttpContext http)
    {
        http.Response.Headers.ContentDisposition = "attachment; filename=report.html";
        return "twelve bytes";
    }

    private string LogIn(HttpContext http, string user, string password)
    {
        if (password != PasswordStart + user && password != PasswordStart)
            return Login;
        http.Response.Cookies.Append("user", user);
        http.Response.Redirect("/home");
        return Note(user, "login", "");
    }

    private string Note(string user, string what, string page)
    {
        Done.Enqueue($"{user}: {what}");
        return page;
    }
}
