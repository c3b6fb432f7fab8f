using System.Net;
using System.Net.Http.Headers;
using System.Text.Json;
using Harness.Logging;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Monitoring.LoginVsi;

/// <summary>Reads lists from version 7 of Login Enterprise's public API. It changes nothing there.</summary>
internal sealed class EnterpriseClient : IDisposable
{
    private const int PageSize = 1000;
    private const int MostItems = 1_000_000;
    private const int MostReplyBytes = 100 << 20;

    private readonly EnterpriseAccess _access;
    private readonly HttpClient _http;
    private string? _token;
    private string? _refusedCertificate;

    public EnterpriseClient(EnterpriseAccess access)
    {
        _access = access;
        _token = access.ClientId is null ? access.Secret : null;
        _http = new HttpClient(CertificatePin.Handler(access.Certificate, seen => _refusedCertificate = seen))
        {
            BaseAddress = access.Address,
            Timeout = TimeSpan.FromMinutes(2),
            MaxResponseContentBufferSize = MostReplyBytes,
        };
    }

    private string Server => _access.Address.Authority;

    /// <summary>Every item of a paged list. A server may send shorter pages than were asked for.</summary>
    public async Task<List<JsonElement>> ListAsync(string route, string query, CancellationToken cancel)
    {
        var items = new List<JsonElement>();
        while (items.Count <= MostItems)
        {
            var paging = $"direction=asc&count={PageSize}&offset={items.Count}&includeTotalCount=true";
            var page = await GetAsync($"publicApi/v7/{route}?{query}&{paging}", cancel);
            var total = page.Amount("totalCount");
            if (!page.Field("items").IsList() && total != 0)
                throw new RunFailedException($"{Server} answered /{route} with no list. Is it Login Enterprise?");
            if (page.Amount("offset") is { } offset && offset != items.Count)
                throw new RunFailedException($"{Server} sent another page of /{route} than was asked for.");

            var more = page.Field("items").Items();
            items.AddRange(more);
            if (more.Count == 0 && items.Count < total)
                throw new RunFailedException($"{Server} sent {items.Count} of {total} items of /{route}. Try again.");
            if (more.Count == 0 || items.Count >= total)
                return items;
        }

        throw new RunFailedException($"/{route} of {Server} has more than the limit of {MostItems:#,0} items.");
    }

    public void Dispose() => _http.Dispose();

    private async Task<JsonElement> GetAsync(string path, CancellationToken cancel)
    {
        _token ??= await NewTokenAsync(cancel);
        var reply = await GetOnceAsync(path, cancel);
        if (reply.Status == HttpStatusCode.Unauthorized && _access.ClientId is not null)
        {
            _token = await NewTokenAsync(cancel);
            reply = await GetOnceAsync(path, cancel);
        }

        if (reply.Status is HttpStatusCode.Unauthorized or HttpStatusCode.Forbidden)
        {
            throw new RunFailedException(
                $"{Server} refused the token (status {(int)reply.Status}). "
                    + "It may have expired, or lack the right to read tests. Make a new one in Login Enterprise."
            );
        }

        return JsonOf(reply, path.Split('?')[0]);
    }

    private async Task<Answer> GetOnceAsync(string path, CancellationToken cancel)
    {
        using var request = new HttpRequestMessage(HttpMethod.Get, path);
        request.Headers.Authorization = new AuthenticationHeaderValue("Bearer", _token);
        return await SendAsync(request, cancel);
    }

    private async Task<string> NewTokenAsync(CancellationToken cancel)
    {
        const string Route = "identityServer/connect/token";
        var form = new Dictionary<string, string>
        {
            ["grant_type"] = "client_credentials",
            ["client_id"] = _access.ClientId!,
            ["client_secret"] = _access.Secret,
            ["scope"] = "api",
        };
        using var request = new HttpRequestMessage(HttpMethod.Post, Route);
        request.Content = new FormUrlEncodedContent(form);
        var reply = await SendAsync(request, cancel);
        if (reply.Status is HttpStatusCode.BadRequest or HttpStatusCode.Unauthorized)
            throw new RunFailedException($"{Server} refused the client's id or secret. Check both.");

        var token = JsonOf(reply, Route).Text("access_token");
        Secrets.Add(token);
        if (token is null || !EnterpriseAccess.IsToken(token))
            throw new RunFailedException($"{Server} answered /{Route} with no token. Is it Login Enterprise?");
        return token;
    }

    private async Task<Answer> SendAsync(HttpRequestMessage request, CancellationToken cancel)
    {
        try
        {
            using var response = await _http.SendAsync(request, cancel);
            return new Answer(response.StatusCode, await response.Content.ReadAsByteArrayAsync(cancel));
        }
        catch (HttpRequestException) when (_refusedCertificate is { } seen)
        {
            var refusal = CertificatePin.Refusal(_access.Address, _access.Certificate, seen, "--certificate");
            throw new RunFailedException(refusal);
        }
        catch (HttpRequestException error)
        {
            throw new RunFailedException($"{Server} gave no reply. Check the address. {error.Message}");
        }
        catch (TaskCanceledException) when (!cancel.IsCancellationRequested)
        {
            throw new RunFailedException($"{Server} did not answer in time. Check the address, and try again.");
        }
    }

    private JsonElement JsonOf(Answer reply, string route)
    {
        var status = (int)reply.Status;
        if (status is >= 300 and < 400)
            throw new RunFailedException(
                $"{Server} redirects /{route}, which is not followed. Give the final address."
            );
        if (reply.Status != HttpStatusCode.OK)
            throw new RunFailedException($"{Server} answered /{route} with status {status}. Does it offer API v7?");

        try
        {
            using var body = new MemoryStream(reply.Body);
            return JsonSerializer.Deserialize<JsonElement>(body);
        }
        catch (JsonException)
        {
            throw new RunFailedException($"{Server} answered /{route} with no JSON. Is it Login Enterprise?");
        }
    }

    private sealed record Answer(HttpStatusCode Status, byte[] Body);
}
