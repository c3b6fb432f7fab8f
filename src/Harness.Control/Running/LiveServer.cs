using System.Diagnostics;
using System.Net;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Microsoft.AspNetCore.Http;

namespace Harness.Control.Running;

/// <summary>Serves the live page. It is drawn only when somebody looks, and takes no input.</summary>
public sealed class LiveServer : IAsyncDisposable
{
    /// <summary>However many look, it rests this many times as long as it drew.</summary>
    private const int Rest = 10;

    private readonly Func<RunStatus?, string> _draw;
    private readonly IPAddress _address;
    private readonly SemaphoreSlim _drawing = new(1);
    private readonly Stopwatch _clock = Stopwatch.StartNew();
    private WebServer? _server;
    private RunStatus? _status;
    private (RunStatus? Of, string Html, TimeSpan KeepUntil)? _page;

    private LiveServer(Func<RunStatus?, string> draw, IPAddress address) => (_draw, _address) = (draw, address);

    public string Url =>
        $"http://{(ControllerSettings.IsEveryInterface(new(_address, 0)) ? $"{Environment.MachineName}:{_server!.Port}" : new IPEndPoint(_address, _server!.Port))}/";

    /// <returns>Null when the scenario wants no page.</returns>
    public static async Task<LiveServer?> StartAsync(Scenario scenario, Func<RunStatus?, string> draw)
    {
        if (scenario.IsSimulated || scenario.Controller.LiveEndpoint() is not { } endpoint)
            return null;
        var live = new LiveServer(draw, endpoint.Address);
        Task<WebServer> ListenAsync(int port) =>
            WebServer.StartAsync(new(endpoint.Address, port), "controller.live", _ => { }, live.AnswerAsync);
        try
        {
            live._server = await ListenAsync(endpoint.Port);
        }
        catch (RunFailedException) when (scenario.Controller.Live is null)
        {
            live._server = await ListenAsync(0);
        }
        return live;
    }

    public void Show(RunStatus status) => _status = status;

    public async ValueTask DisposeAsync()
    {
        await _server!.DisposeAsync();
        _drawing.Dispose();
    }

    private async Task AnswerAsync(HttpContext http)
    {
        // On loopback, any other name is a web site that has pointed its own at this machine.
        var isOurs =
            !IPAddress.IsLoopback(_address)
            || (Uri.TryCreate($"http://{http.Request.Host}", UriKind.Absolute, out var asked) && asked.IsLoopback);
        http.Response.StatusCode =
            !isOurs ? StatusCodes.Status421MisdirectedRequest
            : !HttpMethods.IsGet(http.Request.Method) ? StatusCodes.Status405MethodNotAllowed
            : http.Request.Path != "/" ? StatusCodes.Status404NotFound
            : StatusCodes.Status200OK;
        if (http.Response.StatusCode != StatusCodes.Status200OK)
            return;
        (http.Response.ContentType, http.Response.Headers.CacheControl) = ("text/html; charset=utf-8", "no-store");
        await http.Response.WriteAsync(await PageAsync(http.RequestAborted));
    }

    private async Task<string> PageAsync(CancellationToken cancel)
    {
        await _drawing.WaitAsync(cancel);
        try
        {
            var (status, start) = (_status, _clock.Elapsed);
            if (
                _page is not { } page
                || (!ReferenceEquals(page.Of, status) && (page.Of is null || start >= page.KeepUntil))
            )
            {
                _page = (status, _draw(status), _clock.Elapsed + (Rest * (_clock.Elapsed - start)));
            }

            return _page.Value.Html;
        }
        finally
        {
            _drawing.Release();
        }
    }
}
