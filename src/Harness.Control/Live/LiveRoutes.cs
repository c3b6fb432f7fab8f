using System.Diagnostics;
using Harness.Analysis.Live;
using Microsoft.AspNetCore.Http;

namespace Harness.Control.Live;

/// <summary>How a status is written for people and for programs.</summary>
/// <param name="Page">The page's HTML, which fetches the status by itself.</param>
public sealed record LiveFormats(string Page, Func<LiveStatus, string> Json, Func<LiveStatus, string> Metrics);

/// <summary>The page, its status, the metrics and the finished report.</summary>
public sealed class LiveRoutes(LiveBoard board, LiveFormats formats)
{
    internal const string Html = "text/html; charset=utf-8";

    /// <summary>
    /// Between runs nothing may change for long, and the page must still see that the controller lives.
    /// </summary>
    private static readonly TimeSpan LongestWait = TimeSpan.FromSeconds(2);

    /// <summary>Whoever asked within this time is taken to be watching.</summary>
    private static readonly TimeSpan WatchedWithin = TimeSpan.FromSeconds(20);

    private static readonly TimeSpan LingerFor = TimeSpan.FromSeconds(3);

    private long _lastAsked;

    /// <summary>Gives those who watch the time to fetch the end, and the report.</summary>
    internal Task LingerAsync()
    {
        var lastAsked = Interlocked.Read(ref _lastAsked);
        var isWatched = lastAsked != 0 && Stopwatch.GetElapsedTime(lastAsked) < WatchedWithin;
        return isWatched && board.Status.End is not null ? Task.Delay(LingerFor) : Task.CompletedTask;
    }

    /// <returns>Null for a path that is none of these.</returns>
    internal async Task<(string Type, string Text)?> AnswerAsync(HttpContext http)
    {
        Interlocked.Exchange(ref _lastAsked, Stopwatch.GetTimestamp());
        switch (http.Request.Path.Value)
        {
            case "/":
                return (Html, formats.Page);
            case "/status.json":
                await WaitForNewsAsync(http);
                return ("application/json; charset=utf-8", formats.Json(board.Status));
            case "/metrics":
                return ("text/plain; version=0.0.4; charset=utf-8", formats.Metrics(board.Status));
            case "/report.html" when board.Status.End?.Report is { } report:
                return (Html, await File.ReadAllTextAsync(report, http.RequestAborted));
            default:
                return null;
        }
    }

    /// <summary>
    /// Holds the request until the status changes. A browser slows the timers of a hidden tab, which would then miss
    /// the end, but it does not slow a request.
    /// </summary>
    private async Task WaitForNewsAsync(HttpContext http)
    {
        if (!long.TryParse(http.Request.Query["after"], out var sequence))
            return;

        await board
            .ChangeAfter(sequence)
            .WaitAsync(LongestWait, http.RequestAborted)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }
}
