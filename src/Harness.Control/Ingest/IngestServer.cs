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

    private const string HasAsked = "has made a request";

    private readonly byte[] _authorization;
    private WebServer? _server;

    private IngestServer(ControllerIdentity identity) =>
        _authorization = Encoding.UTF8.GetBytes($"Bearer {identity.Key}");

    public int Port => _server!.Port;

    public WebServer Web => _server!;

    /// <summary>Without one, every agent is told that there is no run for it.</summary>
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
            if (
                await JsonSerializer.DeserializeAsync(http.Request.Body, requestType) is not { } request
                || !isValid(request)
            )
            {
                return StatusCodes.Status400BadRequest;
            }

            if (answer(request) is not { } reply)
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
        return
            Handler is { } handler
            && await handler.ReceiveTraceAsync(http.Request.Query["agent"].ToString(), http.Request.Body)
            ? StatusCodes.Status204NoContent
            : StatusCodes.Status410Gone;
    }

    private async Task<int> ReceivePictureAsync(HttpContext http)
    {
        http.Features.GetRequiredFeature<IHttpMaxRequestBodySizeFeature>().MaxRequestBodySize = MostPictureBytes;
        using var png = new MemoryStream();
        await http.Request.Body.CopyToAsync(png);
        if (Handler?.ReceivePicture(http.Request.Query["agent"].ToString(), png.ToArray()) is not { } place)
            return StatusCodes.Status410Gone;
        await http.Response.WriteAsync(place);
        return StatusCodes.Status200OK;
    }

    private async Task AnswerAsync(HttpContext http)
    {
        var connection = http.Features.GetRequiredFeature<IConnectionItemsFeature>().Items;
        lock (connection)
            connection[HasAsked] = true;
        var isPage =
            http.Request.Path.StartsWithSegments(Wire.IntranetRoute, out var page) && http.Request.Method == "GET";
        var hasKey = CryptographicOperations.FixedTimeEquals(
            Encoding.UTF8.GetBytes(http.Request.Headers.Authorization.ToString()),
            _authorization
        );
        if (!hasKey && http.Request.Headers.Authorization.Count > 0)
            Handler?.NoteWrongKey(http.Connection.RemoteIpAddress);
        var status = (http.Request.Method, http.Request.Path.Value) switch
        {
            _ when isPage => await IntranetSite.ServeAsync(http, page.Value ?? ""),
            _ when !hasKey => StatusCodes.Status401Unauthorized,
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
        if (!http.Response.HasStarted)
            http.Response.StatusCode = status;
    }
}
