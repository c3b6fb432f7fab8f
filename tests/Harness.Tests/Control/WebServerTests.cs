using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading.Channels;
using Harness.Control.Ingest;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Microsoft.AspNetCore.Server.Kestrel.Https;
using Microsoft.Extensions.Logging;

namespace Harness.Tests.Control;

public sealed class WebServerTests
{
    private readonly Lines _log = new();

    [Fact]
    public async Task What_a_handler_throws_is_logged()
    {
        await using var server = await StartAsync(_ => throw new FormatException("A planted fault."));
        using var client = new HttpClient();

        using var reply = await client.GetAsync($"http://127.0.0.1:{server.Port}/");

        Assert.Equal(HttpStatusCode.InternalServerError, reply.StatusCode);
        Assert.Equal("A request to controller.listen failed. A planted fault.", await _log.NextAsync());
    }

    [Theory]
    [InlineData("Content-Length: 100\r\n\r\nhalf")]
    [InlineData("Content-Length: 100000000\r\n\r\n")]
    [InlineData("Transfer-Encoding: chunked\r\n\r\nno size\r\n")]
    public async Task A_request_that_is_cut_off_or_malformed_is_only_a_warning(string rest)
    {
        var arrived = new TaskCompletionSource();
        await using var server = await StartAsync(http =>
        {
            arrived.SetResult();
            return http.Request.Body.CopyToAsync(Stream.Null);
        });

        using (await SendAsync(server, $"POST /v1/events HTTP/1.1\r\nHost: a\r\n{rest}"))
            await arrived.Task.WaitAsync(TimeSpan.FromMinutes(1));

        Assert.Contains("A request for /v1/events was not completed.", await _log.NextAsync());
    }

    [Fact]
    public async Task A_failed_handshake_is_logged_with_its_sender()
    {
        using var scratch = new Scratch();
        using var identity = ControllerIdentity.LoadOrCreate(scratch.Root);
        var https = new HttpsConnectionAdapterOptions { ServerCertificate = identity.Certificate };
        await using var server = await StartAsync(_ => Task.CompletedTask, listen => listen.UseHttps(https));

        using var client = await SendAsync(server, "GET / HTTP/1.1\r\nHost: a\r\n\r\n");

        Assert.Matches(@"^At controller.listen, from 127.0.0.1:\d+: .*HTTPS", await _log.NextAsync());
    }

    [Fact]
    public void Warnings_are_bounded()
    {
        using var warnings = new ServerLog("controller.listen", _log);

        for (var i = 0; i < 1000; i++)
            warnings.Warn("Again.", null);

        Assert.Equal(ServerLog.MostLines + 1, _log.Count);
    }

    private static async Task<TcpClient> SendAsync(WebServer server, string text)
    {
        var client = new TcpClient();
        await client.ConnectAsync(IPAddress.Loopback, server.Port);
        await client.GetStream().WriteAsync(Encoding.ASCII.GetBytes(text));
        return client;
    }

    private Task<WebServer> StartAsync(RequestDelegate answer, Action<ListenOptions>? configure = null) =>
        WebServer.StartAsync(new(IPAddress.Loopback, 0), "controller.listen", configure ?? (_ => { }), answer, _log);

    private sealed class Lines : ILogger
    {
        private readonly Channel<string> _lines = Channel.CreateUnbounded<string>();

        public int Count => _lines.Reader.Count;

        public Task<string> NextAsync() => _lines.Reader.ReadAsync().AsTask().WaitAsync(TimeSpan.FromMinutes(1));

        public IDisposable? BeginScope<TState>(TState state)
            where TState : notnull => null;

        public bool IsEnabled(LogLevel logLevel) => true;

        public void Log<TState>(
            LogLevel logLevel,
            EventId eventId,
            TState state,
            Exception? exception,
            Func<TState, Exception?, string> formatter
        ) => _lines.Writer.TryWrite($"{formatter(state, exception)} {exception?.Message}");
    }
}
