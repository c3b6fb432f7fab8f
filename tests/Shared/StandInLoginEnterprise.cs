using System.Text.Json;
using Microsoft.AspNetCore.Http;

namespace Harness.Testing;

/// <summary>Login Enterprise's API v7 with synthetic data. Its pages hold two items, whatever is asked for.</summary>
internal sealed class StandInLoginEnterprise(bool https = true) : StandInServer(https)
{
    public const string SystemToken = "synthetic-system-token";
    public const string ClientSecret = "synthetic client&secret";

    private const int PageSize = 2;
    private const string Api = "/publicApi/v7/";

    private static readonly Guid Monthly = IdOf(100);
    private static readonly Guid NeverRun = IdOf(101);
    private static readonly Guid Word = IdOf(200);
    private static readonly Guid Excel = IdOf(201);

    private int _usesLeft;

    public bool HasTests { get; set; } = true;

    public bool HasMeasurements { get; set; } = true;

    public bool IgnoresOffset { get; set; }

    public Uri? RedirectsTo { get; set; }

    /// <summary>An OAuth token expires after so many requests.</summary>
    public int UsesOfToken { get; set; } = int.MaxValue;

    public int TokensIssued { get; private set; }

    public int Requests { get; private set; }

    protected override async Task AnswerAsync(HttpContext http)
    {
        Requests++;
        var path = http.Request.Path.Value!;
        if (RedirectsTo is not null)
            http.Response.Redirect(RedirectsTo.ToString());
        else if (path == "/identityServer/connect/token")
            await IssueTokenAsync(http);
        else if (!TakeToken(http.Request.Headers.Authorization))
            http.Response.StatusCode = StatusCodes.Status401Unauthorized;
        else if (path.StartsWith(Api, StringComparison.Ordinal) && ListAt(path[Api.Length..], http) is { } items)
            await SendPageAsync(http, items);
        else
            http.Response.StatusCode = StatusCodes.Status404NotFound;
    }

    private static Guid IdOf(int number) => new(number, 0, 0, new byte[8]);

    private static object Run(int counter, string result, string state, int sessions) =>
        new
        {
            type = "LoadTest",
            id = IdOf(counter),
            testId = Monthly,
            counter,
            started = $"2026-0{counter}-14T09:00:00Z",
            state = "completed",
            result,
            euxScore = new { score = 7.5, state = "completed" },
            vsiMax = new { maxSessions = sessions, state },
        };

    private static object[] Measurements(string run)
    {
        object Timed(string measurementId, Guid? applicationId, int session, double duration) =>
            new
            {
                measurementId,
                applicationId,
                duration,
                testRunId = run,
                userSessionId = IdOf(300 + session),
            };

        return
        [
            Timed("total_login_time", null, 1, 4000),
            Timed("group_policies", null, 1, 500),
            Timed("latency", null, 1, 12),
            Timed("app_start_time", Word, 1, 900),
            Timed("app_start_time", Excel, 1, 1500),
            Timed("total_login_time", null, 2, 8000),
            Timed("app_start_time", Word, 2, 1100),
        ];
    }

    private object[]? ListAt(string route, HttpContext http) =>
        route.Split('/') switch
        {
            ["tests"] when !HasTests => [],
            ["tests"] => [new { id = Monthly, name = "Monthly" }, new { id = NeverRun, name = "Never run" }],
            ["applications"] =>
            [
                new
                {
                    id = Word,
                    name = "Word",
                    script = "synthetic-password",
                },
                new { id = Excel, name = "Excel 365" },
            ],
            ["tests", var test, "test-runs"] when test == $"{NeverRun}" => [],
            ["tests", _, "test-runs"] =>
            [
                Run(1, "completed", "completed", 140),
                Run(2, "aborted", "unavailable", 0),
                Run(3, "completed", "aboveThreshold", 150),
            ],
            ["test-runs", _, "measurements"] when !HasMeasurements || http.Request.Query["include"] != "all" => [],
            ["test-runs", var run, "measurements"] => Measurements(run),
            _ => null,
        };

    private bool TakeToken(string? header)
    {
        if (header == $"Bearer {SystemToken}")
            return true;
        _usesLeft--;
        return header == $"Bearer synthetic-oauth-{TokensIssued}" && _usesLeft >= 0;
    }

    private async Task IssueTokenAsync(HttpContext http)
    {
        var form = await http.Request.ReadFormAsync();
        var isGrant = form["grant_type"] == "client_credentials" && form["scope"] == "api";
        if (!isGrant || form["client_secret"] != ClientSecret)
        {
            http.Response.StatusCode = StatusCodes.Status400BadRequest;
            return;
        }
        TokensIssued++;
        _usesLeft = UsesOfToken;
        var reply = new { access_token = $"synthetic-oauth-{TokensIssued}" };
        await http.Response.WriteAsync(JsonSerializer.Serialize(reply));
    }

    private Task SendPageAsync(HttpContext http, object[] all)
    {
        var offset = IgnoresOffset ? 0 : int.Parse(http.Request.Query["offset"]!);
        int? totalCount = http.Request.Query["includeTotalCount"] == "true" ? all.Length : null;
        var items = all.Skip(offset).Take(PageSize);
        return http.Response.WriteAsync(
            JsonSerializer.Serialize(
                new
                {
                    items,
                    totalCount,
                    offset,
                }
            )
        );
    }
}
