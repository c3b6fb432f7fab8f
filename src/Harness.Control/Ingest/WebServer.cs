using System.Net;
using System.Net.Sockets;
using Harness.Logging;
using Harness.Protocol;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;
using BadHttpRequestException = Microsoft.AspNetCore.Http.BadHttpRequestException;

namespace Harness.Control.Ingest;

/// <summary>Kestrel on one endpoint, with no settings from the environment, and until it is disposed.</summary>
internal sealed class WebServer : IAsyncDisposable
{
    private static readonly TimeSpan StopLimit = TimeSpan.FromSeconds(2);

    private readonly WebApplication _app;
    private readonly ServerLog _warnings;

    private WebServer(WebApplication app, ServerLog warnings, Action<Exception> failed)
    {
        _app = app;
        _warnings = warnings;
        Failed = failed;
    }

    public int Port => new Uri(_app.Urls.First()).Port;

    /// <summary>
    /// Gets what a handler throws, unless the request or its connection was at fault. At first it only logs.
    /// </summary>
    public Action<Exception> Failed { get; set; }

    /// <param name="key">The scenario's key for the endpoint.</param>
    /// <param name="log">Where its warnings go. That is the controller's log, unless one is given.</param>
    public static async Task<WebServer> StartAsync(
        IPEndPoint endpoint,
        string key,
        Action<ListenOptions> configure,
        RequestDelegate answer,
        ILogger? log = null
    )
    {
        log ??= Logs.Controller;
        var warnings = new ServerLog(key, log);
        var app = Build(endpoint, configure, warnings);
        var server = new WebServer(app, warnings, error => log.Fault(error, $"A request to {key} failed."));
        app.Run(http => server.AnswerAsync(http, answer));
        try
        {
            await app.StartAsync();
            return server;
        }
        catch (Exception error) when (error is IOException or SocketException)
        {
            await app.DisposeAsync();
            var cause = error.GetBaseException().Message.TrimEnd('.');
            throw new RunFailedException(
                $"The controller cannot listen on {endpoint} ({cause}). End the run that uses it, or change {key}."
            );
        }
    }

    public async ValueTask DisposeAsync()
    {
        await using var app = _app;
        using var limit = new CancellationTokenSource(StopLimit);
        await app.StopAsync(limit.Token);
    }

    private static WebApplication Build(IPEndPoint endpoint, Action<ListenOptions> configure, ServerLog warnings)
    {
        void Configure(ListenOptions listen)
        {
            listen.Use(next =>
                async connection =>
                {
                    warnings.EnterConnection(connection.RemoteEndPoint);
                    await next(connection);
                }
            );
            configure(listen);
        }

        var builder = WebApplication.CreateEmptyBuilder(
            new WebApplicationOptions { ContentRootPath = AppContext.BaseDirectory }
        );
        builder.Services.AddSingleton<IHostLifetime, UntilDisposed>();
        builder.Services.AddSingleton<ILoggerFactory>(warnings);
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel => kestrel.Listen(endpoint, Configure));
        return builder.Build();
    }

    private static void Refuse(HttpContext http, int status)
    {
        if (http.Response.HasStarted)
        {
            http.Abort();
            return;
        }

        http.Response.Clear();
        http.Response.StatusCode = status;
    }

    private async Task AnswerAsync(HttpContext http, RequestDelegate answer)
    {
        try
        {
            await answer(http);
        }
        catch (Exception error) when (IsOfConnection(error, http))
        {
            _warnings.Warn($"A request for {http.Request.Path} was not completed.", error);
            Refuse(http, (error as BadHttpRequestException)?.StatusCode ?? StatusCodes.Status500InternalServerError);
        }
        catch (Exception error)
        {
            Failed(error);
            Refuse(http, StatusCodes.Status500InternalServerError);
        }
    }

    /// <summary>
    /// Whether the client or its connection was at fault. A request that is too large or malformed is an IOException
    /// too.
    /// </summary>
    private static bool IsOfConnection(Exception error, HttpContext http) =>
        error is IOException or ConnectionAbortedException
        || error.InnerException is ConnectionAbortedException
        || (error is OperationCanceledException && http.RequestAborted.IsCancellationRequested);

    /// <summary>The usual lifetime stops the server on Ctrl+C, just when sessions need it to log off.</summary>
    private sealed class UntilDisposed : IHostLifetime
    {
        public Task WaitForStartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

        public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;
    }
}
