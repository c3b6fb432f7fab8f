using System.Net;
using System.Net.Sockets;
using Harness.Protocol;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;

namespace Harness.Control.Ingest;

/// <summary>Kestrel on one endpoint, with no settings from the environment, and until it is disposed.</summary>
internal sealed class WebServer(WebApplication app) : IAsyncDisposable
{
    public int Port => new Uri(app.Urls.First()).Port;

    /// <param name="key">The scenario's key for the endpoint.</param>
    public static async Task<WebServer> StartAsync(
        IPEndPoint endpoint,
        string key,
        Action<ListenOptions> configure,
        RequestDelegate answer
    )
    {
        var builder = WebApplication.CreateEmptyBuilder(
            new WebApplicationOptions { ContentRootPath = AppContext.BaseDirectory }
        );
        builder.Services.AddSingleton<IHostLifetime, UntilDisposed>();
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel => kestrel.Listen(endpoint, configure));
        var app = builder.Build();
        app.Run(answer);
        try
        {
            await app.StartAsync();
            return new(app);
        }
        catch (Exception error) when (error is IOException or SocketException)
        {
            await app.DisposeAsync();
            throw new RunFailedException(
                $"The controller cannot listen on {endpoint} ({error.GetBaseException().Message.TrimEnd('.')}). End the run that uses it, or change {key}."
            );
        }
    }

    public async ValueTask DisposeAsync()
    {
        using var limit = new CancellationTokenSource(TimeSpan.FromSeconds(2));
        await app.StopAsync(limit.Token);
        await app.DisposeAsync();
    }

    /// <summary>The usual lifetime stops the server on Ctrl+C, just when sessions need it to log off.</summary>
    private sealed class UntilDisposed : IHostLifetime
    {
        public Task WaitForStartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

        public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;
    }
}
