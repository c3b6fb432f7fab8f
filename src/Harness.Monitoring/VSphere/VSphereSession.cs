using System.Net;
using System.Text;
using System.Xml;
using System.Xml.Linq;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>Calls to one ESXi host or vCenter, one at a time. It logs in again when its session has expired, and never after a rejection.</summary>
/// <param name="pin">The fingerprint of the server's certificate, unless this machine trusts it.</param>
public sealed class VSphereSession(Uri server, string user, string password, string? pin) : IAsyncDisposable
{
    internal static readonly Managed Root = new("ServiceInstance", "ServiceInstance");
    private static readonly string[] Passing =
    [
        "HostNotConnected",
        "HostNotReachable",
        "HostCommunication",
        "SystemError",
        "RequestCanceled",
        "TaskInProgress",
        "ManagedObjectNotFound",
        "NotAuthenticated",
    ];

    private HttpClient? _client;
    private XElement? _content;
    private string? _version,
        _refusedCertificate;

    public Uri Server => server;

    public bool IsRejected { get; private set; }

    /// <summary>Known after the first call.</summary>
    internal bool IsVCenter => _content.Text("about.apiType") == "VirtualCenter";

    public async ValueTask DisposeAsync()
    {
        using var limit = new CancellationTokenSource(TimeSpan.FromSeconds(3));
        if (Managed.Of(_content.At("sessionManager")) is { } sessions)
        {
            await ((Task)SendAsync("Logout", sessions, [], limit.Token)).ConfigureAwait(
                ConfigureAwaitOptions.SuppressThrowing
            );
        }

        _client?.Dispose();
    }

    /// <summary>One of the server's fixed objects, whose ids differ between ESXi and vCenter.</summary>
    internal async Task<Managed> ManagerAsync(string name, CancellationToken cancel) =>
        Managed.Of((_content ?? await LogInAsync(cancel)).At(name))
        ?? throw new RunFailedException($"{server.Authority} has no {name}.");

    /// <param name="tolerated">A kind of fault that gives an empty answer.</param>
    /// <exception cref="RunFailedException">Any other fault, or no answer.</exception>
    internal async Task<List<XElement>> CallAsync(
        string method,
        Managed on,
        object?[] arguments,
        CancellationToken cancel,
        string? tolerated = null
    )
    {
        _ = _content ?? await LogInAsync(cancel);
        var (values, fault) = await SendAsync(method, on, arguments, cancel);
        if (fault?.Kind == "NotAuthenticated")
        {
            await LogInAsync(cancel);
            (values, fault) = await SendAsync(method, on, arguments, cancel);
        }
        return fault is null || fault.Kind == tolerated ? values : throw Failure(method, fault);
    }

    internal RunFailedException Failure(string method, Fault fault) =>
        new(
            fault.Kind switch
            {
                "RestrictedVersion" or "LicenseRestricted" =>
                    $"The licence of {server.Authority} forbids changes through the API. Switch the host by hand, or give it a paid licence.",
                "NoPermission" => $"{user} lacks the privilege for {method} on {server.Authority}.",
                _ =>
                    $"{method} failed on {server.Authority}: {fault.Text.Replace(password, "***", StringComparison.Ordinal).TrimEnd('.')} ({fault.Kind}).",
            }
        )
        {
            MayPass = Passing.Contains(fault.Kind),
        };

    private async Task<XElement> LogInAsync(CancellationToken cancel)
    {
        _content = null;
        if (!IsRejected)
        {
            _version = await ExchangeAsync(
                new(HttpMethod.Get, "/sdk/vimServiceVersions.xml"),
                Soap.NewestVersion,
                cancel
            );
            var content = (await SendAsync("RetrieveServiceContent", Root, [], cancel)).Values.FirstOrDefault();
            var sessions = Managed.Of(content.At("sessionManager"))
                ?? throw new RunFailedException($"{server.Authority} does not offer the vSphere API.")
                {
                    MayPass = true,
                };
            var (_, fault) = await SendAsync(
                "Login",
                sessions,
                [Soap.Element("userName", user), Soap.Element("password", password)],
                cancel
            );
            if (fault?.Kind != "InvalidLogin")
                return fault is null ? _content = content! : throw Failure("Login", fault);
            IsRejected = true;
        }
        throw new RunFailedException(
            $"{server.Authority} rejected the password of {user}. It was tried once, since ESXi locks accounts. Check vsphere.user and vsphere.password."
        );
    }

    private Task<(List<XElement> Values, Fault? Fault)> SendAsync(
        string method,
        Managed on,
        object?[] arguments,
        CancellationToken cancel
    ) =>
        ExchangeAsync(
            new(HttpMethod.Post, "/sdk")
            {
                Content = new StringContent(Soap.Request(method, on, arguments), Encoding.UTF8, "text/xml"),
                Headers = { { "SOAPAction", $"\"urn:vim25/{_version}\"" } },
            },
            Soap.Reply,
            cancel
        );

    private async Task<T> ExchangeAsync<T>(HttpRequestMessage request, Func<string, T> read, CancellationToken cancel)
    {
        _client ??= new(CertificatePin.Handler(pin, seen => _refusedCertificate = seen))
        {
            BaseAddress = server,
            Timeout = TimeSpan.FromSeconds(60),
            MaxResponseContentBufferSize = 1 << 28,
        };
        _refusedCertificate = null;
        using var sent = request;
        try
        {
            using var response = await _client.SendAsync(request, cancel);
            // A fault comes with status 500.
            return read(
                await (
                    response.StatusCode == HttpStatusCode.InternalServerError
                        ? response
                        : response.EnsureSuccessStatusCode()
                ).Content.ReadAsStringAsync(cancel)
            );
        }
        catch (Exception error)
            when (error is HttpRequestException or XmlException
                || (error is OperationCanceledException && !cancel.IsCancellationRequested)
            )
        {
            throw _refusedCertificate is { } seen
                ? new RunFailedException(CertificatePin.Refusal(server, pin, seen, "vsphere.certificate"))
                : new RunFailedException(
                    $"{server.Authority} does not answer as vSphere ({error.GetBaseException().Message.TrimEnd('.')})."
                )
                {
                    MayPass = true,
                };
        }
    }
}
