using System.Collections.Concurrent;
using Microsoft.AspNetCore.Http;

namespace Harness.EndToEnd;

/// <summary>
/// The browser connector in real Chromium, against a portal whose sessions are agents on this machine.
/// </summary>
public sealed class WebClientTests : ProductTest
{
    [Fact]
    public async Task A_ramp_signs_in_with_a_context_for_each_user_and_leaves_no_browser()
    {
        using var portal = new Portal(Password, user =>
            Start([Agent, "--user", user, "--settings", Scratch["agent.json"]])
        );
        var run = Through(portal);
        await Wait.Until(() => !portal.Attempts.IsEmpty, () => run.Errors);
        Assert.DoesNotContain(Password, await TestProcess.OutputOf("ps", "-eww", "-o", "args"));

        var result = (await run.ExitsWith(0)).Json;

        Assert.Equal(3, result.Number("sessions.logged_off"));
        Assert.Equal(["u1", "u2", "u3"], portal.SignedOut.Order());
        Assert.Equal(
            ["launch", "open the site", "sign in"],
            result.At("logons.phases.0.parts").EnumerateArray().Select(part => part.Text("name")).Order()
        );
        AssertNoTraceOf(Password, run);
        Assert.DoesNotContain(Scratch["tmp"], await TestProcess.OutputOf("ps", "-eww", "-o", "args"));
    }

    [Fact]
    public async Task A_wrong_password_is_sent_once()
    {
        using var portal = new Portal("another", _ => { });

        Assert.Contains("password-rejected", Findings((await Through(portal).ExitsWith(3)).Json));
        Assert.Equal(["u1"], portal.Attempts);
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task A_form_or_a_redirect_cannot_send_the_password_to_a_site_that_is_not_listed(bool byRedirect)
    {
        using var other = new Portal(Password, _ => { }, https: false);
        using var portal = new Portal(Password, _ => { }, https: false)
        {
            PostsTo = byRedirect ? "/onward" : $"{other.Address}login",
            Onward = $"{other.Address}login",
        };

        var result = (await Through(portal).ExitsWith(3)).Json;

        Assert.Contains($"went to {other.Address.Authority}, which target.sites does not list", result.Text("answer"));
        Assert.Empty(other.Attempts);
    }

    private TestProcess Through(Portal portal)
    {
        Needs("chromium");
        var signInSeconds = portal.Onward is null ? 60 : 5;
        return Run(
            $$"""
            target={ connector: browser, address: '{{portal.Address}}', certificate: '{{portal.Pin}}',
              resolution: 800x600, rejected_when: text=Incorrect,
              stop_steps: [browser: { click: text=Leave, wait_for: text=Bye }],
              steps: [
                browser: { fill: '#user', text: '{user}' },
                browser: { fill: '#password', text: '{password}' },
                { name: sign in, timeout: {{signInSeconds}}s, browser: { click: button, wait_for: text=Desktop } },
                { name: launch, browser: { click: text=Desktop } },
                browser: { wait_for: canvas }] }
            """,
            $"controller.agent_settings={Scratch["agent.json"]}",
            "accounts={ pattern: 'u{n}', password: { env: VDI_PASSWORD } }"
        );
    }

    private sealed class Portal(string password, Action<string> startSession, bool https = true) : StandInServer(https)
    {
        public string PostsTo { get; init; } = "/login";

        public string? Onward { get; init; }

        public ConcurrentQueue<string> Attempts { get; } = [];

        public ConcurrentQueue<string> SignedOut { get; } = [];

        protected override async Task AnswerAsync(HttpContext http)
        {
            var user = http.Request.Cookies["user"];
            http.Response.ContentType = "text/html";
            switch (http.Request.Path.Value)
            {
                case "/" when user is null:
                    await http.Response.WriteAsync(
                        $"<form method=post action='{PostsTo}'><input id=user name=user>"
                            + "<input id=password name=password type=password><button>Go</button></form>"
                    );
                    break;
                case "/onward":
                    http.Response.Redirect(Onward!, permanent: false, preserveMethod: true);
                    break;
                case "/login":
                    var form = await http.Request.ReadFormAsync();
                    Attempts.Enqueue(form["user"]!);
                    http.Response.Cookies.Append("user", form["user"]!);
                    await http.Response.WriteAsync(
                        form["password"] == password ? "<a href=/session target=_blank>Desktop</a>" : "Incorrect"
                    );
                    break;
                case "/session":
                    lock (Attempts)
                        startSession(user!);
                    await http.Response.WriteAsync("<canvas></canvas><a href=/leave>Leave</a>");
                    break;
                case "/leave":
                    SignedOut.Enqueue(user!);
                    await http.Response.WriteAsync("Bye");
                    break;
            }
        }
    }
}
