using System.Diagnostics;
using System.Net;
using System.Runtime.ExceptionServices;
using Harness.Control.Ingest;
using Harness.Control.Live;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Protocol;
using Microsoft.AspNetCore.Http;

namespace Harness.Control.Running;

/// <summary>Serves the live page. It is drawn only when somebody looks, and takes no input.</summary>
public sealed class LiveServer : IAsyncDisposable
{
    /// <summary>However many people look, the page is kept this many times as long as it took to draw.</summary>
    private const int KeepFactor = 10;

    private readonly Func<RunStatus?, string> _draw;
    private readonly IPAddress _address;
    private readonly SemaphoreSlim _drawing = new(1);
    private readonly Stopwatch _clock = Stopwatch.StartNew();
    private WebServer? _server;
    private RunStatus? _status;
    private Page? _page;
    private Fault? _fault;

    private LiveServer(Func<RunStatus?, string> draw, IPAddress address)
    {
        _draw = draw;
        _address = address;
    }

    private LiveRoutes? Routes { get; init; }

    public string Url =>
        ControllerSettings.IsEveryInterface(new(_address, 0))
            ? $"http://{Environment.MachineName}:{_server!.Port}/"
            : $"http://{new IPEndPoint(_address, _server!.Port)}/";

    /// <returns>Null when the scenario wants no page.</returns>
    public static Task<LiveServer?> StartAsync(Scenario scenario, Func<RunStatus?, string> draw) =>
        StartAsync(scenario, draw, routes: null);

    /// <inheritdoc cref="StartAsync(Scenario, Func{RunStatus?, string})"/>
    /// <param name="routes">These routes are tried first, and the drawn page is then at /snapshot.</param>
    public static async Task<LiveServer?> StartAsync(
        Scenario scenario,
        Func<RunStatus?, string> draw,
        LiveRoutes? routes
    )
    {
        if (scenario.IsSimulated || scenario.Controller.LiveEndpoint() is not { } endpoint)
            return null;

        var live = new LiveServer(draw, endpoint.Address) { Routes = routes };
        Task<WebServer> ListenAsync(int port) =>
            WebServer.StartAsync(new(endpoint.Address, port), "controller.live", _ => { }, live.AnswerAsync);
        try
        {
            live._server = await ListenAsync(endpoint.Port);
        }
        catch (RunFailedException) when (scenario.Controller.Live is null)
        {
            // The default port is taken, and the scenario asked for none, so any free one will do.
            live._server = await ListenAsync(port: 0);
        }

        live._server.Failed = live.Remember;
        return live;
    }

    /// <summary>Throws what drawing this run's page has thrown, so that the run hears of it.</summary>
    public void Show(RunStatus status)
    {
        _status = status;
        if (_fault is { } fault && fault.RunStarted == status.Run.Started)
            ExceptionDispatchInfo.Throw(fault.Error);
    }

    /// <summary>Between runs, the last one must not stand as if it were under way.</summary>
    public void EndRun() => _status = null;

    /// <summary>Stops the server. What fails here is only logged.</summary>
    public async ValueTask DisposeAsync()
    {
        await (Routes?.LingerAsync() ?? Task.CompletedTask);
        await new CleanUp(TimeProvider.System).TryAsync("stopping the live page", () =>
            _server!.DisposeAsync().AsTask()
        );
        _drawing.Dispose();
    }

    private void Remember(Exception error)
    {
        Logs.Controller.Fault(error, "The live page could not be drawn.");
        _fault = new Fault(_status?.Run.Started, error);
    }

    private async Task AnswerAsync(HttpContext http)
    {
        http.Response.StatusCode = StatusFor(http.Request);
        if (http.Response.StatusCode != StatusCodes.Status200OK)
            return;

        var answer = Routes is null ? null : await Routes.AnswerAsync(http);
        if (answer is null && http.Request.Path.Value is "/" or "/snapshot")
            answer = (LiveRoutes.Html, await PageAsync(http.RequestAborted));
        if (answer is not var (type, text))
        {
            http.Response.StatusCode = StatusCodes.Status404NotFound;
            return;
        }

        http.Response.ContentType = type;
        http.Response.Headers.CacheControl = "no-store";
        http.Response.Headers.XContentTypeOptions = "nosniff";
        await http.Response.WriteAsync(text);
    }

    private int StatusFor(HttpRequest request)
    {
        // On loopback, any other name is a web site that has pointed its own at this machine.
        var isOurs = !IPAddress.IsLoopback(_address) || IsLoopbackName(request.Headers.Host.ToString());
        if (!isOurs)
            return StatusCodes.Status421MisdirectedRequest;
        return HttpMethods.IsGet(request.Method) ? StatusCodes.Status200OK : StatusCodes.Status405MethodNotAllowed;
    }

    private static bool IsLoopbackName(string host) =>
        Uri.TryCreate($"http://{host}", UriKind.Absolute, out var asked) && asked.IsLoopback;

    private async Task<string> PageAsync(CancellationToken cancel)
    {
        await _drawing.WaitAsync(cancel);
        try
        {
            var status = _status;
            var start = _clock.Elapsed;
            if (_page is null || _page.IsStale(status, start))
            {
                var html = _draw(status);
                var end = _clock.Elapsed;
                var keepFor = KeepFactor * (end - start);
                _page = new Page(status, html, KeepUntil: end + keepFor);
            }

            return _page.Html;
        }
        finally
        {
            _drawing.Release();
        }
    }

    private sealed record Page(RunStatus? Of, string Html, TimeSpan KeepUntil)
    {
        public bool IsStale(RunStatus? latest, TimeSpan now) =>
            !ReferenceEquals(Of, latest) && (Of is null || latest is null || now >= KeepUntil);
    }

    private sealed record Fault(DateTimeOffset? RunStarted, Exception Error);
}
