using System.Net;
using System.Text.RegularExpressions;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <param name="Challenge">Where to log on, when the reply asks for that.</param>
internal sealed record Reply(Uri Address, HttpStatusCode Status, byte[] Bytes, string? Challenge)
{
    public string Text { get; } = new StreamReader(new MemoryStream(Bytes)).ReadToEnd();

    /// <summary>What a gateway answers, whatever was asked, once its session is over.</summary>
    public bool IsPage =>
        Text.TrimStart() is var start
        && (
            start.StartsWith("<!DOCTYPE html", StringComparison.OrdinalIgnoreCase)
            || start.StartsWith("<html", StringComparison.OrdinalIgnoreCase)
        );
}

/// <summary>One user's requests to StoreFront or its gateway, with that user's cookies. Nothing is ever sent to another origin.</summary>
internal sealed partial class Site : IDisposable
{
    private const int MostRedirects = 10;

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
        _http = new HttpClient(handler) { Timeout = limit, MaxResponseContentBufferSize = 32 << 20 };
        _http.DefaultRequestHeaders.UserAgent.ParseAdd($"Mozilla/5.0 (compatible; vdi-harness/{Product.Version})");
    }

    public string IsHttps => _origin.Scheme == Uri.UriSchemeHttps ? "Yes" : "No";

    public string? Cookie(Uri address, string name) =>
        _cookies.GetCookies(address)[name]?.Value is [_, ..] value ? value : null;

    /// <summary>As a browser loads a page: through redirects, and refreshes in the HTML.</summary>
    public async Task<Reply> LoadAsync(Uri address, CancellationToken cancel)
    {
        for (var hops = 0; hops < MostRedirects; hops++)
        {
            var (reply, next) = await ExchangeAsync(new(HttpMethod.Get, address), cancel);
            if (
                (
                    next
                    ?? (
                        Refresh().Match(reply.Text) is { Success: true } refresh
                            ? WebUtility.HtmlDecode(refresh.Groups[1].Value)
                            : null
                    )
                )
                is not { } onward
            )
            {
                return reply;
            }

            address = Resolve(address, onward);
        }
        throw new LaunchException(SessionEnd.Misconfigured, $"{_origin} redirects in a circle");
    }

    /// <summary>A redirect is not followed, so what is posted goes only where it was meant to.</summary>
    /// <param name="form">Null for a GET.</param>
    public async Task<Reply> CallAsync(
        Uri address,
        IEnumerable<(string Name, string Value)>? form,
        CancellationToken cancel,
        string? referer = null
    )
    {
        var request = new HttpRequestMessage(form is null ? HttpMethod.Get : HttpMethod.Post, address)
        {
            Content = form is null
                ? null
                : new FormUrlEncodedContent(form.Select(field => KeyValuePair.Create(field.Name, field.Value))),
            Headers = { Referrer = referer is null ? null : new Uri(_origin, referer) },
        };
        (string, string?)[] headers =
        [
            // The server may issue another token at any time.
            ("Csrf-Token", Cookie(address, "CsrfToken")),
            ("X-Citrix-IsUsingHTTPS", IsHttps),
            ("X-Requested-With", "XMLHttpRequest"),
            ("Accept", "*/*"),
            (
                "X-Citrix-AM-CredentialTypes",
                "none, username, domain, password, newpassword, passcode, savecredentials, textcredential, nsg-setclient, nsg-hidden"
            ),
            (
                "X-Citrix-AM-LabelTypes",
                "none, plain, heading, information, warning, error, confirmation, image, nsg-login-label, nsg-login-heading, nsg-l20n, nsg-l20n-error"
            ),
            // Without it, a current gateway answers as to a wrong password.
            ("Origin", form is null ? null : _origin.GetLeftPart(UriPartial.Authority)),
        ];
        foreach (var (name, value) in headers.Where(header => header.Item2 is not null))
            request.Headers.TryAddWithoutValidation(name, value);
        return (await ExchangeAsync(request, cancel)).Reply;
    }

    public Uri Resolve(Uri from, string? link) =>
        link is not null && Uri.TryCreate(from, link, out var address)
            ? address.GetLeftPart(UriPartial.Authority) == _origin.GetLeftPart(UriPartial.Authority)
                ? address
                : throw new LaunchException(
                    SessionEnd.Misconfigured,
                    $"the site points to {address.Scheme}://{address.Authority}, and nothing is sent anywhere but target.address. If that is the store, name it there; for SAML, use the browser connector"
                )
            : throw new LaunchException(
                SessionEnd.BrokerRefused,
                "a reply of the store lacks an address that it should have"
            );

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

    private async Task<(Reply Reply, string? Redirect)> ExchangeAsync(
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
            var challenge = response.Headers.TryGetValues("CitrixWebReceiver-Authenticate", out var values)
                ? Location().Match(string.Concat(values)).Groups[1].Value
                : null;
            var status = (int)response.StatusCode;
            Log(challenge is null ? $"status {status}" : $"status {status}, asking for a logon", status >= 400);
            return (
                new(
                    request.RequestUri!,
                    response.StatusCode,
                    await response.Content.ReadAsByteArrayAsync(cancel),
                    challenge
                ),
                response.Headers.Location?.OriginalString
            );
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
