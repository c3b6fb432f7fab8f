using Harness.Logging;
using Harness.Monitoring.LoginVsi;
using Harness.Protocol;

namespace Harness.Tests.Monitoring;

public sealed class LoginEnterpriseClientTests : ToolTest
{
    private const string Token = StandInLoginEnterprise.SystemToken;

    private string Folder => Scratch["saved"];

    [Fact]
    public async Task Every_page_is_saved_and_read_back_and_a_VSImax_not_reached_is_a_lower_bound()
    {
        using var server = new StandInLoginEnterprise();

        var saved = await SaveAsync(server);

        Assert.Equal(3, saved.Files.Count);
        var runs = RunsOf(Folder);
        Assert.False(ReadingOf(runs[0], "vsimax").LowerBound);
        Assert.Contains("aborted", runs[1].LeftOut);
        Assert.True(ReadingOf(runs[2], "vsimax").LowerBound);
        Assert.Equal(150, ValueOf(runs[2], "vsimax"));
        Assert.Equal(6000, ValueOf(runs[0], "logon"));
        Assert.Equal(500, ValueOf(runs[0], "logon.group-policy"));
        Assert.Equal(1000, ValueOf(runs[0], "timer.word.app_start_time"));
        Assert.Equal(1500, ValueOf(runs[0], "timer.excel_365.app_start_time"));
        Assert.Contains("latency", Message(Read(Folder), "measurements-left-out"));
        Assert.NotEmpty(saved.Files);
        Assert.All(saved.Files, file => Assert.DoesNotContain("synthetic", File.ReadAllText(file)));
    }

    [Fact]
    public async Task An_OAuth_token_that_expires_between_pages_is_renewed_and_kept_out_of_logs()
    {
        using var server = new StandInLoginEnterprise { UsesOfToken = 3 };

        await SaveAsync(server, StandInLoginEnterprise.ClientSecret, clientId: "harness");

        Assert.InRange(server.TokensIssued, 4, 6);
        Assert.Equal(6000, ValueOf(RunsOf(Folder)[2], "logon"));
        Assert.Equal("*** ***", Secrets.Hide($"synthetic-oauth-2 {StandInLoginEnterprise.ClientSecret}"));
    }

    [Theory]
    [InlineData("synthetic-expired-token", null, "may have expired")]
    [InlineData("synthetic-wrong-secret", "harness", "id or secret")]
    [InlineData(StandInLoginEnterprise.ClientSecret, "harness", "refused the token")]
    public async Task A_refusal_is_explained_and_not_tried_for_ever(string secret, string? clientId, string words)
    {
        using var server = new StandInLoginEnterprise { UsesOfToken = 0 };

        var error = await Assert.ThrowsAsync<RunFailedException>(() => SaveAsync(server, secret, clientId));

        Assert.Contains(words, error.Message);
        Assert.InRange(server.Requests, 1, 4);
    }

    [Fact]
    public async Task An_empty_list_saves_nothing()
    {
        using var server = new StandInLoginEnterprise();
        Assert.Empty((await SaveAsync(server, test: "never run")).Files);

        server.HasTests = false;
        Assert.Empty((await SaveAsync(server)).Tests);
        Assert.False(Directory.Exists(Folder));
    }

    [Fact]
    public async Task An_unknown_test_is_refused_with_the_known_ones()
    {
        using var server = new StandInLoginEnterprise();

        var error = await Assert.ThrowsAsync<BadInputException>(() => SaveAsync(server, test: "Weekly"));

        Assert.Contains("Monthly", error.Message);
    }

    [Fact]
    public async Task Measurements_that_the_appliance_has_deleted_stay_in_the_folder()
    {
        using var server = new StandInLoginEnterprise();
        await SaveAsync(server);
        server.HasMeasurements = false;

        await SaveAsync(server);

        Assert.Equal(1000, ValueOf(RunsOf(Folder)[0], "timer.word.app_start_time"));
    }

    [Fact]
    public async Task A_server_that_sends_one_page_again_is_an_error()
    {
        using var server = new StandInLoginEnterprise { IgnoresOffset = true };

        var error = await Assert.ThrowsAsync<RunFailedException>(() => SaveAsync(server));

        Assert.Contains("another page", error.Message);
    }

    [Fact]
    public async Task A_redirect_is_not_followed()
    {
        using var other = new StandInLoginEnterprise(https: false);
        using var server = new StandInLoginEnterprise(https: false) { RedirectsTo = other.Address };

        var error = await Assert.ThrowsAsync<RunFailedException>(() => SaveAsync(server));

        Assert.Contains("redirects", error.Message);
        Assert.Equal(0, other.Requests);
    }

    [Fact]
    public async Task A_certificate_that_nobody_vouched_for_gets_no_token()
    {
        using var server = new StandInLoginEnterprise();
        var access = new EnterpriseAccess(server.Address.ToString(), Token);

        var error = await Assert.ThrowsAsync<RunFailedException>(() => SaveAsync(access, test: null));

        Assert.Contains(server.Pin, error.Message);
        Assert.Equal(0, server.Requests);
    }

    /// <summary>Only the text is checked, and nothing is contacted.</summary>
    [Theory]
    [InlineData("http://le.invalid", "Use https")]
    [InlineData("https://user:word@le.invalid", "no password")]
    [InlineData("le.invalid", "Write the appliance's address")]
    public void An_unsafe_address_is_refused(string url, string words) =>
        Assert.Contains(words, Assert.Throws<BadInputException>(() => new EnterpriseAccess(url, Token)).Message);

    private Task<EnterpriseDownload> SaveAsync(
        StandInLoginEnterprise server,
        string secret = Token,
        string? clientId = null,
        string? test = null
    ) => SaveAsync(new EnterpriseAccess(server.Address.ToString(), secret, clientId, server.Pin), test);

    private Task<EnterpriseDownload> SaveAsync(EnterpriseAccess access, string? test) =>
        EnterpriseDownload.SaveAsync(access, Folder, test, _ => { }, TestContext.Current.CancellationToken);
}
