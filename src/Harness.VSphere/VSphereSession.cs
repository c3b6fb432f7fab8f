using System.Net;
using System.Text;
using System.Xml;
using System.Xml.Linq;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>
/// Calls to one ESXi host or vCenter, one at a time. It logs in again when its session has expired, and never after a
/// rejection.
/// </summary>
/// <param name="pin">The fingerprint of the server's certificate, unless this machine trusts it.</param>
public sealed class VSphereSession(Uri server, string user, string password, string? pin) : IAsyncDisposable
{
    /// <summary>Stands for HTTP status 503, with which the server's proxy refuses what it cannot pass on.</summary>
    private const string Unavailable = "ServiceUnavailable";
    private const string VersionsPath = "/sdk/vimServiceVersions.xml";

    internal static readonly ManagedObjectRef Root = new("ServiceInstance", "ServiceInstance");

    /// <summary>The faults that may go away by themselves.</summary>
    private static readonly string[] TransientFaults =
    [
        "HostNotConnected",
        "HostNotReachable",
        "HostCommunication",
        "SystemError",
        "RequestCanceled",
        "TaskInProgress",
        "ManagedObjectNotFound",
        "NotAuthenticated",
        Unavailable,
    ];

    /// <summary>The calls that only read, and are made so often that the log counts them.</summary>
    private static readonly string[] PollingMethods =
    [
        "RetrievePropertiesEx",
        "ContinueRetrievePropertiesEx",
        "QueryOptions",
        "QueryPerf",
        "CurrentTime",
    ];

    private HttpClient? _client;
    private XElement? _content;
    private string? _version;
    private string? _refusedCertificate;

    public Uri Server => server;

    public bool IsRejected { get; private set; }

    internal RequestLog Log { get; init; } = new(Logs.VSphere, server.Authority, TimeProvider.System);

    /// <summary>Known after the first call.</summary>
    internal bool IsVCenter => _content.Text("about.apiType") == "VirtualCenter";

    /// <summary>Known after the first call.</summary>
    internal Version? ApiVersion => _version is null ? null : new(_version);

    public async ValueTask DisposeAsync()
    {
        using var limit = new CancellationTokenSource(TimeSpan.FromSeconds(3));
        if (ManagedObjectRef.Of(_content.At("sessionManager")) is { } sessions)
        {
            Task logout = SendAsync("Logout", sessions, [], limit.Token);
            await logout.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }

        Log.Flush();
        _client?.Dispose();
    }

    /// <summary>One of the server's fixed objects, whose ids differ between ESXi and vCenter.</summary>
    internal async Task<ManagedObjectRef> ManagerAsync(string name, CancellationToken cancel)
    {
        var content = _content ?? await LogInAsync(cancel);
        return ManagedObjectRef.Of(content.At(name))
            ?? throw new RunFailedException($"{server.Authority} has no {name}.");
    }

    /// <param name="tolerated">A kind of fault that gives an empty answer.</param>
    /// <exception cref="RunFailedException">Any other fault, or no answer.</exception>
    internal async Task<List<XElement>> CallAsync(
        string method,
        ManagedObjectRef on,
        object?[] arguments,
        CancellationToken cancel,
        string? tolerated = null
    )
    {
        var (values, fault) = await TryCallAsync(method, on, arguments, cancel);
        return fault is null || fault.Kind == tolerated ? values : throw Failure(method, fault);
    }

    /// <summary>With a fault the server has refused the call. Without any answer it may have carried it out.</summary>
    /// <exception cref="RunFailedException">No answer.</exception>
    internal async Task<(List<XElement> Values, Fault? Fault)> TryCallAsync(
        string method,
        ManagedObjectRef on,
        object?[] arguments,
        CancellationToken cancel
    )
    {
        if (_content is null)
            await LogInAsync(cancel);
        var reply = await SendAsync(method, on, arguments, cancel);
        if (reply.Fault?.Kind != "NotAuthenticated")
            return reply;

        await LogInAsync(cancel);
        return await SendAsync(method, on, arguments, cancel);
    }

    internal RunFailedException Failure(string method, Fault fault) =>
        new(Explain(method, fault)) { MayPass = TransientFaults.Contains(fault.Kind) };

    private string Explain(string method, Fault fault)
    {
        if (fault.Kind is "RestrictedVersion" or "LicenseRestricted")
        {
            return $"The licence of {server.Authority} forbids changes through the API. "
                + "Switch the host by hand, or give it a paid licence.";
        }

        if (fault.Kind == "NoPermission")
            return $"{user} lacks the privilege for {method} on {server.Authority}.";

        var text = fault.Text.Replace(password, "***", StringComparison.Ordinal).TrimEnd('.');
        return $"{method} failed on {server.Authority}: {text} ({fault.Kind}).";
    }

    /// <returns>The server's ServiceContent, which names its fixed objects.</returns>
    private async Task<XElement> LogInAsync(CancellationToken cancel)
    {
        Secrets.Add(password);
        _content = null;
        if (IsRejected)
            throw Rejection();

        _version = await NewestVersionAsync(cancel);
        var reply = await SendAsync("RetrieveServiceContent", Root, [], cancel);
        var content = reply.Values.FirstOrDefault();
        if (ManagedObjectRef.Of(content.At("sessionManager")) is not { } sessions)
            throw new RunFailedException($"{server.Authority} does not offer the vSphere API.") { MayPass = true };

        object?[] credentials = [Soap.Element("userName", user), Soap.Element("password", password)];
        var (_, fault) = await SendAsync("Login", sessions, credentials, cancel);
        IsRejected = fault?.Kind == "InvalidLogin";
        if (IsRejected)
            throw Rejection();
        if (fault is not null)
            throw Failure("Login", fault);

        _content = content!;
        return _content;
    }

    private RunFailedException Rejection() =>
        new(
            $"{server.Authority} rejected the password of {user}. "
                + "It was tried once, since ESXi locks accounts. Check vsphere.user and vsphere.password."
        );

    private static bool IsNoAnswer(Exception error, CancellationToken cancel) =>
        error is HttpRequestException or XmlException
        || (error is OperationCanceledException && !cancel.IsCancellationRequested);

    private static async Task<(List<XElement> Values, Fault? Fault)> ReadAsync(
        HttpResponseMessage response,
        CancellationToken cancel
    )
    {
        if (response.StatusCode == HttpStatusCode.ServiceUnavailable)
            return ([], new(Unavailable, "HTTP status 503"));

        // A fault comes with status 500.
        if (response.StatusCode != HttpStatusCode.InternalServerError)
            response.EnsureSuccessStatusCode();
        return Soap.Reply(await response.Content.ReadAsStringAsync(cancel));
    }

    private async Task<string?> NewestVersionAsync(CancellationToken cancel)
    {
        const string Name = $"GET {VersionsPath}";
        var start = TimeProvider.System.GetTimestamp();
        try
        {
            var version = Soap.NewestVersion(await NextClient().GetStringAsync(VersionsPath, cancel));
            Log.Add(Name, $"status 200, API {version}", start, hasFailed: false, isPolling: true);
            return version;
        }
        catch (Exception error) when (IsNoAnswer(error, cancel))
        {
            throw NoAnswer(Name, start, error, isPolling: true);
        }
    }

    private async Task<(List<XElement> Values, Fault? Fault)> SendAsync(
        string method,
        ManagedObjectRef on,
        object?[] arguments,
        CancellationToken cancel
    )
    {
        using var request = new HttpRequestMessage(HttpMethod.Post, "/sdk")
        {
            Content = new StringContent(Soap.Request(method, on, arguments), Encoding.UTF8, "text/xml"),
            Headers = { { "SOAPAction", $"\"urn:vim25/{_version}\"" } },
        };
        var name = $"{method} on {on.Id}";
        var isPolling = PollingMethods.Contains(method);
        var start = TimeProvider.System.GetTimestamp();
        try
        {
            using var response = await NextClient().SendAsync(request, cancel);
            var reply = await ReadAsync(response, cancel);
            var fault = reply.Fault is null ? "" : $", {reply.Fault.Kind} ({reply.Fault.Text.TrimEnd('.')})";
            Log.Add(name, $"status {(int)response.StatusCode}{fault}", start, reply.Fault is not null, isPolling);
            return reply;
        }
        catch (Exception error) when (IsNoAnswer(error, cancel))
        {
            throw NoAnswer(name, start, error, isPolling);
        }
    }

    /// <summary>The client for one more request.</summary>
    private HttpClient NextClient()
    {
        _refusedCertificate = null;
        _client ??= new(CertificatePin.Handler(pin, seen => _refusedCertificate = seen))
        {
            BaseAddress = server,
            Timeout = TimeSpan.FromSeconds(60),
            MaxResponseContentBufferSize = 1 << 28,
        };
        return _client;
    }

    private RunFailedException NoAnswer(string request, long start, Exception error, bool isPolling)
    {
        var cause = error.GetBaseException().Message.TrimEnd('.');
        Log.Add(request, $"no answer ({cause})", start, hasFailed: true, isPolling);
        return _refusedCertificate is { } seen
            ? new(CertificatePin.Refusal(server, pin, seen, "vsphere.certificate"))
            : new($"{server.Authority} does not answer as vSphere ({cause}).") { MayPass = true };
    }
}
