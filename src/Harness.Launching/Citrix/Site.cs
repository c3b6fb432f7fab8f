using System.Net;
using System.Text.RegularExpressions;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <summary>
/// One user's requests to StoreFront or its gateway, with that user's cookies. Nothing is ever sent to another origin.
/// </summary>
internal sealed partial class Site : IDisposable
{
    private const int MostRedirects = 10;
    private const int LargestReplyBytes = 32 * 1024 * 1024;

    private const string CredentialTypes =
        "none, username, domain, password, newpassword, passcode, savecredentials, textcredential, "
        + "nsg-setclient, nsg-hidden";

    private const string LabelTypes =
        "none, plain, heading, information, warning, error, confirmation, image, "
        + "nsg-login-label, nsg-login-heading, nsg-l20n, nsg-l20n-error";

    private readonly CookieContainer _cookies = new() { PerDomainCapacity = 100 };
    private readonly HttpClient _http;
    private readonly Uri _origin;
    private readonly RequestLog _log;

    public Site(Target target, TimeSpan limit, RequestLog log)
    {
        _log = log;
        _origin = target.Endpoint()!;
        var handler = CertificatePin.Handler(target.Certificate, _ => { });
        handler.CookieContainer = _cookies;
        _http = new HttpClient(handler) { Timeout = limit, MaxResponseContentBufferSize = LargestReplyBytes };
        _http.DefaultRequestHeaders.UserAgent.ParseAdd($"Mozilla/5.0 (compatible; vdi-harness/{Product.Version})");
    }

    /// <summary>Yes or No, as StoreFront wants it in a header and in a query.</summary>
    public string IsHttps => _origin.Scheme == Uri.UriSchemeHttps ? "Yes" : "No";

    /// <returns>Null when the cookie is missing or empty.</returns>
    public string? Cookie(Uri address, string name)
    {
        var value = _cookies.GetCookies(address)[name]?.Value;
        return string.IsNullOrEmpty(value) ? null : value;
    }

    /// <summary>Loads a page as a browser does: it follows redirects, and refreshes in the HTML.</summary>
    public async Task<SiteReply> LoadAsync(Uri address, CancellationToken cancel)
    {
        for (var hops = 0; hops < MostRedirects; hops++)
        {
            var (reply, redirect) = await ExchangeAsync(new(HttpMethod.Get, address), cancel);
            var next = redirect ?? RefreshTarget(reply);
            if (next is null)
                return reply;

            address = Resolve(address, next);
        }
        throw new LaunchException(
            SessionEnd.Misconfigured,
            $"{_origin} redirected more than {MostRedirects} times, so it probably redirects in a circle"
        );
    }

    /// <summary>A redirect is not followed, so what is posted goes only where it was meant to.</summary>
    /// <param name="form">Null for a GET.</param>
    public async Task<SiteReply> CallAsync(
        Uri address,
        IEnumerable<(string Name, string Value)>? form,
        CancellationToken cancel,
        string? referer = null
    )
    {
        var request = new HttpRequestMessage(form is null ? HttpMethod.Get : HttpMethod.Post, address);
        if (form is not null)
        {
            var fields = form.Select(field => KeyValuePair.Create(field.Name, field.Value));
            request.Content = new FormUrlEncodedContent(fields);
        }

        var headers = request.Headers;
        if (referer is not null)
            headers.Referrer = new Uri(_origin, referer);
        // The server may issue another token at any time.
        if (Cookie(address, "CsrfToken") is { } token)
            headers.TryAddWithoutValidation("Csrf-Token", token);
        headers.TryAddWithoutValidation("X-Citrix-IsUsingHTTPS", IsHttps);
        headers.TryAddWithoutValidation("X-Requested-With", "XMLHttpRequest");
        headers.TryAddWithoutValidation("Accept", "*/*");
        headers.TryAddWithoutValidation("X-Citrix-AM-CredentialTypes", CredentialTypes);
        headers.TryAddWithoutValidation("X-Citrix-AM-LabelTypes", LabelTypes);
        // Without it, a current gateway answers as to a wrong password.
        if (form is not null)
            headers.TryAddWithoutValidation("Origin", _origin.GetLeftPart(UriPartial.Authority));

        var (reply, _) = await ExchangeAsync(request, cancel);
        return reply;
    }

    /// <summary>Turns a link into an address, and refuses one that leads to another origin.</summary>
    public Uri Resolve(Uri from, string? link)
    {
        if (link is null || !Uri.TryCreate(from, link, out var address))
        {
            throw new LaunchException(
                SessionEnd.BrokerRefused,
                "a reply of the store lacks an address that it should have"
            );
        }

        if (address.GetLeftPart(UriPartial.Authority) != _origin.GetLeftPart(UriPartial.Authority))
        {
            throw new LaunchException(
                SessionEnd.Misconfigured,
                $"the site points to {address.Scheme}://{address.Authority}, "
                    + "and nothing is sent anywhere but target.address. "
                    + "If that is the store, name it there; for SAML, use the browser connector"
            );
        }

        return address;
    }

    public void Dispose()
    {
        _log.Flush();
        _http.Dispose();
    }

    [GeneratedRegex(
        """<meta[^>]+http-equiv=["']?refresh[^>]+url=['"]?([^"'>]+)""",
        RegexOptions.IgnoreCase | RegexOptions.NonBacktracking
    )]
    private static partial Regex Refresh();

    [GeneratedRegex("location=\"([^\"]*)\"")]
    private static partial Regex Location();

    /// <returns>Where a meta refresh in the page leads; null without one.</returns>
    private static string? RefreshTarget(SiteReply page)
    {
        var refresh = Refresh().Match(page.Text);
        return refresh.Success ? WebUtility.HtmlDecode(refresh.Groups[1].Value) : null;
    }

    /// <returns>Where to log on; null when the response does not ask for a logon.</returns>
    private static string? ChallengeOf(HttpResponseMessage response)
    {
        if (!response.Headers.TryGetValues("CitrixWebReceiver-Authenticate", out var values))
            return null;
        return Location().Match(string.Concat(values)).Groups[1].Value;
    }

    private async Task<(SiteReply Reply, string? Redirect)> ExchangeAsync(
        HttpRequestMessage request,
        CancellationToken cancel
    )
    {
        using var sent = request;
        var start = TimeProvider.System.GetTimestamp();
        // A query can hold a token, so only the path is named.
        var path = request.RequestUri!.AbsolutePath.Split(';')[0];
        var isPolling = path.Contains("GetLaunchStatus", StringComparison.OrdinalIgnoreCase);
        void Log(string outcome, bool hasFailed) =>
            _log.Add($"{request.Method} {path}", outcome, start, hasFailed, isPolling);

        try
        {
            using var response = await _http.SendAsync(request, cancel);
            var challenge = ChallengeOf(response);
            var status = (int)response.StatusCode;
            var outcome = challenge is null ? $"status {status}" : $"status {status}, asking for a logon";
            Log(outcome, hasFailed: response.StatusCode >= HttpStatusCode.BadRequest);

            var bytes = await response.Content.ReadAsByteArrayAsync(cancel);
            var reply = new SiteReply(request.RequestUri!, response.StatusCode, bytes, challenge);
            return (reply, response.Headers.Location?.OriginalString);
        }
        catch (Exception error)
            when (error is HttpRequestException
                || (error is OperationCanceledException && !cancel.IsCancellationRequested)
            )
        {
            var cause = error.GetBaseException().Message.TrimEnd('.');
            Log($"no answer ({cause})", hasFailed: true);
            throw new LaunchException(SessionEnd.BrokerRefused, $"the store did not answer {path} ({cause})");
        }
    }
}
