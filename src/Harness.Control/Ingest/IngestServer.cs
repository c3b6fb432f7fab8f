using System.Net;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Harness.Protocol.Messages;
using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Connections.Features;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Features;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Microsoft.AspNetCore.Server.Kestrel.Https;

namespace Harness.Control.Ingest;

/// <summary>The HTTPS endpoint that agents dial.</summary>
internal sealed class IngestServer : IAsyncDisposable
{
    private const int MostRequestBytes = 4 << 20;
    private const int MostPictureBytes = 32 << 20;
    private const int MostTraceBytes = 1 << 30;

    /// <summary>The key under which a connection is marked once it has carried a request.</summary>
    private const string HasAsked = "has made a request";

    private readonly byte[] _authorization;
    private WebServer? _server;

    private IngestServer(ControllerIdentity identity) =>
        _authorization = Encoding.UTF8.GetBytes($"Bearer {identity.Key}");

    public int Port => _server!.Port;

    public WebServer Web => _server!;

    /// <summary>
    /// Who answers the agents now. Without a handler, every agent is told that there is no run for it.
    /// </summary>
    public IAgentHandler? Handler { get; set; }

    public static async Task<IngestServer> StartAsync(IPEndPoint endpoint, ControllerIdentity identity)
    {
        var ingest = new IngestServer(identity);
        void Configure(ListenOptions listen)
        {
            var limits = listen.KestrelServerOptions.Limits;
            limits.MaxRequestBodySize = MostRequestBytes;

            // An agent on a saturated host is slow, and a new handshake would cost it more than anything it sends.
            limits.MinRequestBodyDataRate = null;
            limits.KeepAliveTimeout = TimeSpan.FromMinutes(10);
            listen.Use(next => connection => ingest.ServeAsync(connection, next));
            listen.UseHttps(
                new HttpsConnectionAdapterOptions
                {
                    ServerCertificate = identity.Certificate,
                    HandshakeTimeout = TimeSpan.FromMinutes(1),
                }
            );
        }

        TlsBuffers.ReleaseWhenIdle();
        ingest._server = await WebServer.StartAsync(endpoint, "controller.listen", Configure, ingest.AnswerAsync);
        return ingest;
    }

    public ValueTask DisposeAsync() => _server!.DisposeAsync();

    private static async Task<int> ExchangeAsync<TRequest, TReply>(
        HttpContext http,
        JsonTypeInfo<TRequest> requestType,
        JsonTypeInfo<TReply> replyType,
        Func<TRequest, bool> isValid,
        Func<TRequest, TReply?> answer
    )
    {
        try
        {
            var request = await JsonSerializer.DeserializeAsync(http.Request.Body, requestType);
            if (request is null || !isValid(request))
                return StatusCodes.Status400BadRequest;

            var reply = answer(request);
            if (reply is null)
                return StatusCodes.Status410Gone;

            var body = JsonSerializer.SerializeToUtf8Bytes(reply, replyType);
            http.Response.ContentType = "application/json";
            http.Response.ContentLength = body.Length;
            await http.Response.Body.WriteAsync(body);
            return StatusCodes.Status200OK;
        }
        catch (JsonException)
        {
            return StatusCodes.Status400BadRequest;
        }
    }

    private static string AgentOf(HttpContext http) => http.Request.Query["agent"].ToString();

    private async Task ServeAsync(ConnectionContext connection, ConnectionDelegate next)
    {
        var from = (connection.RemoteEndPoint as IPEndPoint)?.Address;
        await next(connection);
        if (!connection.Items.ContainsKey(HasAsked))
            Handler?.NoteHangUp(from);
    }

    private Receipt? Receive(HostAnswer answer)
    {
        if (Handler?.Monitors is not { } monitors)
            return null;

        monitors.Receive(answer);
        return new Receipt(Next: 0, LogOff: false);
    }

    private async Task<int> ReceiveTraceAsync(HttpContext http)
    {
        http.Features.GetRequiredFeature<IHttpMaxRequestBodySizeFeature>().MaxRequestBodySize = MostTraceBytes;
        if (Handler is not { } handler)
            return StatusCodes.Status410Gone;

        var wasAskedFor = await handler.ReceiveTraceAsync(AgentOf(http), http.Request.Body);
        return wasAskedFor ? StatusCodes.Status204NoContent : StatusCodes.Status410Gone;
    }

    private async Task<int> ReceivePictureAsync(HttpContext http)
    {
        http.Features.GetRequiredFeature<IHttpMaxRequestBodySizeFeature>().MaxRequestBodySize = MostPictureBytes;
        using var png = new MemoryStream();
        await http.Request.Body.CopyToAsync(png);

        var picturePath = Handler?.ReceivePicture(AgentOf(http), png.ToArray());
        if (picturePath is null)
            return StatusCodes.Status410Gone;

        await http.Response.WriteAsync(picturePath);
        return StatusCodes.Status200OK;
    }

    private async Task AnswerAsync(HttpContext http)
    {
        var connection = http.Features.GetRequiredFeature<IConnectionItemsFeature>().Items;
        lock (connection)
            connection[HasAsked] = true;

        var status = await RouteAsync(http);
        if (!http.Response.HasStarted)
            http.Response.StatusCode = status;
    }

    /// <returns>The status code of the answer.</returns>
    private async Task<int> RouteAsync(HttpContext http)
    {
        var authorization = http.Request.Headers.Authorization;
        var hasKey = CryptographicOperations.FixedTimeEquals(
            Encoding.UTF8.GetBytes(authorization.ToString()),
            _authorization
        );
        if (!hasKey && authorization.Count > 0)
            Handler?.NoteWrongKey(http.Connection.RemoteIpAddress);

        // Only the intranet's pages are served without the key.
        var isIntranet = http.Request.Path.StartsWithSegments(Wire.IntranetRoute, out var page);
        if (isIntranet && http.Request.Method == "GET")
            return await IntranetSite.ServeAsync(http, page.Value ?? "");
        if (!hasKey)
            return StatusCodes.Status401Unauthorized;

        return (http.Request.Method, http.Request.Path.Value) switch
        {
            ("GET", Wire.PingRoute) => StatusCodes.Status204NoContent,
            ("POST", Wire.CheckInRoute) => await ExchangeAsync(
                http,
                Wire.Default.CheckIn,
                Wire.Default.Assignment,
                MessageValidation.IsValid,
                hello => Handler?.CheckIn(hello)
            ),
            ("POST", Wire.EventsRoute) => await ExchangeAsync(
                http,
                Wire.Default.EventBatch,
                Wire.Default.Receipt,
                MessageValidation.IsValid,
                batch => Handler?.Receive(batch)
            ),
            ("POST", Wire.AnswerRoute) => await ExchangeAsync(
                http,
                Wire.Default.HostAnswer,
                Wire.Default.Receipt,
                MessageValidation.IsValid,
                Receive
            ),
            ("POST", Wire.PictureRoute) => await ReceivePictureAsync(http),
            ("POST", Wire.TraceRoute) => await ReceiveTraceAsync(http),
            _ => StatusCodes.Status404NotFound,
        };
    }
}
