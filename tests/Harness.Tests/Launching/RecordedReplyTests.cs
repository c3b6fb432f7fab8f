using System.Net;
using CsCheck;
using Harness.Launching;
using Harness.Launching.Citrix;
using Harness.Protocol.Messages;

namespace Harness.Tests.Launching;

/// <summary>What real StoreFront servers have sent.</summary>
public sealed class RecordedReplyTests
{
    [Fact]
    public void The_logon_form_is_filled_in()
    {
        var form = Form("explicit-login-form.xml");

        Assert.Equal(("more-info", "ExplicitAuth/LoginAttempt", null), (form.Result, form.PostBack, form.Error));
        Assert.Equal(
            [
                ("username", @"LAB\ann"),
                ("password", "x"),
                ("saveCredentials", "false"),
                ("loginBtn", "Log On"),
                ("StateContext", ""),
            ],
            form.Fill(new(@"LAB\ann", "x"))
        );
    }

    [Theory]
    [InlineData("auth-status-success.xml", "success")]
    [InlineData("form-cancelled.xml", "cancelled")]
    [InlineData("password-expired-form.xml", "update-credentials")]
    public void A_result_is_not_confused_with_a_status(string file, string result) =>
        Assert.Equal(result, Form(file).Result);

    [Fact]
    public void The_configuration_the_methods_and_the_resources_give_their_addresses()
    {
        var configuration = StoreReplies.Xml(Recorded("home-configuration.xml"));

        Assert.Equal(
            ("Resources/List", "Sessions/ListAvailable", "Sessions/Logoff", "Authentication/Logoff"),
            (
                StoreReplies.Url(configuration, "resourcesProxy", "listURL"),
                StoreReplies.Url(configuration, "sessionsProxy", "listAvailableURL"),
                StoreReplies.Url(configuration, "sessionsProxy", "logoffURL"),
                StoreReplies.Url(configuration, "authManager", "logoffURL")
            )
        );
        Assert.Equal(
            "ExplicitAuth/Login",
            StoreReplies.Url(StoreReplies.Xml(Recorded("auth-methods.xml")), "method", "url")
        );
        Assert.EndsWith(
            "aA--.ica",
            StoreReplies.Choose(StoreReplies.Json(Recorded("resources-list.json")), "access 2010").LaunchUrl,
            StringComparison.Ordinal
        );
    }

    [Fact]
    public void The_launch_statuses_and_the_launch_file_are_told_apart()
    {
        static TimeSpan? Wait(string status) =>
            StoreReplies.Wait(StoreReplies.Json(Recorded($"launch-status-{status}.json")));
        var file = IcaFile.Of(Recorded("launch-direct-app.ica"))!;

        Assert.Equal((null, TimeSpan.FromSeconds(5)), (Wait("success"), Wait("retry")));
        Assert.Equal(SessionEnd.BrokerRefused, Assert.Throws<LaunchException>(() => Wait("failure")).Exit.Meaning);
        Assert.Null(IcaFile.Of(Recorded("launch-status-retry.json")));
        Assert.Equal((true, "REDACTED REDACTED"), (file.IsRemovedByClient, string.Join(' ', file.Secrets)));
    }

    [Theory]
    [InlineData("explicit-login-form.xml", 10)]
    [InlineData("resources-list.json", 50)]
    [InlineData("launch-status-retry.json", 10)]
    public void A_damaged_reply_ends_only_its_logon(string file, int leastRead)
    {
        const int Cases = 200;
        var whole = Recorded(file);
        SiteReply Damaged(int at, int removed, byte[] inserted) =>
            new(
                whole.Address,
                whole.Status,
                [.. whole.Bytes.Take(at), .. inserted, .. whole.Bytes.Skip(at + removed)],
                null
            );
        var replies = Gen.Select(Gen.Int[0, whole.Bytes.Length - 1], Gen.Int[0, 40], Gen.Byte.Array[0, 2], Damaged);

        var read = replies.Draw(Cases).Count(IsReadByAnyReader);

        Assert.InRange(read, leastRead, Cases - 1);
    }

    /// <summary>Fails the test if a reader throws anything but the end of one logon.</summary>
    private static bool IsReadByAnyReader(SiteReply reply)
    {
        Exception?[] errors =
        [
            Record.Exception(() => new LogonForm(StoreReplies.Xml(reply)).Fill(new("ann", "x"))),
            Record.Exception(() => StoreReplies.Choose(StoreReplies.Json(reply), "Access 2010")),
            Record.Exception(() => StoreReplies.Wait(StoreReplies.Json(reply))),
        ];
        Assert.All(errors, error => Assert.True(error is null or LaunchException, $"{error}"));
        return errors.Contains(null);
    }

    private static LogonForm Form(string file) => new(StoreReplies.Xml(Recorded(file)));

    private static SiteReply Recorded(string file) =>
        new(
            new("https://store.example/"),
            HttpStatusCode.OK,
            File.ReadAllBytes(Repository.Sample($"storefront/{file}")),
            null
        );
}
