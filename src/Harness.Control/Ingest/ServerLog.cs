using System.Net;
using Harness.Logging;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Logging.Abstractions;

namespace Harness.Control.Ingest;

/// <summary>
/// Passes a server's warnings on to a log. Anyone on the network can cause them, so only the first are kept.
/// </summary>
/// <param name="key">The scenario's key for the server's endpoint.</param>
internal sealed class ServerLog(string key, ILogger log) : ILoggerFactory
{
    public const int MostLines = 50;

    private const string Kestrel = "Microsoft.AspNetCore.Server.Kestrel";

    private readonly AsyncLocal<EndPoint?> _peer = new();
    private int _lines;

    /// <summary>Names the other end in what is logged for this connection.</summary>
    public void EnterConnection(EndPoint? peer) => _peer.Value = peer;

    public void Warn(string text, Exception? cause)
    {
        var line = Interlocked.Increment(ref _lines);
        var from = _peer.Value is { } peer ? $", from {peer}" : "";
        if (line <= MostLines)
            log.Warn($"At {key}{from}: {text} {cause?.GetBaseException().Message}");
        if (line == MostLines)
            log.Warn($"Further warnings at {key} are not logged.");
    }

    /// <summary>Only Kestrel gets a logger. With one, the hosting layer would do work for each request.</summary>
    public ILogger CreateLogger(string categoryName)
    {
        if (!categoryName.StartsWith(Kestrel, StringComparison.Ordinal))
            return NullLogger.Instance;

        var isOfTls = categoryName.EndsWith("HttpsConnectionMiddleware", StringComparison.Ordinal);
        return new Category(this, isOfTls);
    }

    public void AddProvider(ILoggerProvider provider) => throw new NotSupportedException();

    public void Dispose() { }

    /// <param name="isOfTls">Kestrel logs a failed handshake only at the debug level.</param>
    private sealed class Category(ServerLog server, bool isOfTls) : ILogger
    {
        public IDisposable? BeginScope<TState>(TState state)
            where TState : notnull => null;

        public bool IsEnabled(LogLevel logLevel) => isOfTls || logLevel >= LogLevel.Warning;

        public void Log<TState>(
            LogLevel logLevel,
            EventId eventId,
            TState state,
            Exception? exception,
            Func<TState, Exception?, string> formatter
        )
        {
            if (logLevel >= LogLevel.Warning || eventId.Name is "AuthenticationFailed" or "AuthenticationTimedOut")
                server.Warn(formatter(state, exception), exception);
        }
    }
}
