using System.Text.Json;
using static Harness.Testing.StandInStoreFront;

namespace Harness.EndToEnd;

/// <summary>Sessions through the stand-in StoreFront, whose Workspace starts an agent on this machine.</summary>
public sealed class BrokerTests : CitrixTest
{
    [Fact]
    public async Task A_refusal_a_hung_client_an_expired_ticket_and_a_wrong_user_are_named_and_set_no_limit()
    {
        using var site = new StandInStoreFront(Password)
        {
            Broker = (user, _) => user == "u2" ? Failure("UnavailableDesktop") : Success,
        };
        // The stand-in learns its user only from the ticket, so it counts the files that it is given.
        var before = $"""
            n=1; until mkdir "{Scratch.Root}/$n" 2>/dev/null; do n=$((n + 1)); done
            case $n in
              2) exec sleep 600 ;;
              3) sed -n 's/^LogonTicket/ticket/p' "$1" | curl -sk -d @- {site.Address}redeem ;;
            esac
            """;
        var run = await Launch(
                "run",
                site,
                "[ $user = u6 ] && { AGENT --user mallory; exec sleep 600; }",
                before,
                "ramp={ sessions: 7, over: 21s, hold: 14s }",
                "timeouts={ connect: 5s, session_start: 5s }"
            )
            .ExitsWith(0);

        Assert.Equal(
            [
                "logged-off",
                "broker-refused",
                "launcher-failed",
                "launcher-failed",
                "logged-off",
                "wrong-user",
                "logged-off",
            ],
            Query("SELECT ending FROM sessions")
        );
        Assert.Equal(("false", 3), (run.Json.Text("capacity.reached"), run.Json.Number("capacity.sessions")));
        Assert.Superset(new HashSet<string> { "broker-refused", "wrong-user" }, Findings(run.Json).ToHashSet());
        Assert.DoesNotContain("logons-failed", Findings(run.Json));
        Assert.All(
            ["UnavailableDesktop", "the client hung", "The ticket *** has expired", "checked in as mallory"],
            text => Assert.Contains(text, string.Concat(Query("SELECT detail FROM sessions")))
        );
        Assert.All(site.Tickets.Append(Password), secret =>
            AssertNoTraceOf(secret[..Math.Min(14, secret.Length)], run)
        );
        Assert.Empty(Directory.GetFiles(Scratch["tmp"], "*.ica", SearchOption.AllDirectories));
    }

    [Theory]
    [InlineData("NotLicensed", "broker-licence")]
    [InlineData("WorkstationInMaintenance", "broker-configuration")]
    public async Task A_licence_or_a_configuration_error_stops_the_run(string error, string finding)
    {
        using var site = new StandInStoreFront(Password)
        {
            Broker = (user, _) => user == "u1" ? Success : Failure(error),
        };

        var result = (await Launch("run", site, "", "", "ramp={ sessions: 20, over: 100s }").ExitsWith(3)).Json;

        Assert.Contains(finding, Findings(result));
        Assert.Equal(JsonValueKind.Null, result.At("capacity.sessions").ValueKind);
        Assert.InRange(result.Number("sessions.launched"), 2, 3);
    }

    [Theory]
    [InlineData("run", "name=a")]
    [InlineData("run", "target.find_leftovers=false")]
    [InlineData("run", "repeats=3")]
    [InlineData("check", "name=a")]
    [InlineData("warm-up", "name=a")]
    public async Task A_wrong_password_costs_one_attempt(string command, string setting)
    {
        using var site = new StandInStoreFront("another") { Gateway = "classic" };

        var run = await Launch(command, site, "", "", setting, "experiment={ session_hosts: 0, settle: 0s }")
            .ExitsWith(3);

        Assert.Contains("was rejected", run.Output);
        Assert.Equal(["u1"], site.Attempts);
    }

    [Fact]
    public async Task Check_ends_with_a_session_and_warm_up_logs_each_account_on_and_a_leftover_stops_a_run()
    {
        using var site = new StandInStoreFront(Password);

        await Launch("check", site, "", "", "--no-logon").ExitsWith(0);
        Assert.Empty(site.Attempts);
        var check = (await Launch("check", site, "", "").ExitsWith(0)).Output;
        Assert.All(
            [
                "is offered",
                "by ExplicitForms; none of 3 accounts has a session",
                "u1 logged on to",
                "from the controller",
            ],
            text => Assert.Contains(text, check)
        );
        Assert.Equal(3, (await Launch("warm-up", site, "", "").ExitsWith(0)).Json.Number("warmed"));

        site.WithSession.Add("u3");
        Assert.Contains(@"still has a session of LAB\u3.", (await Launch("run", site, "", "").ExitsWith(3)).Errors);
        Assert.Equal(4, site.Tickets.Count);
    }

    private TestProcess Launch(
        string command,
        StandInStoreFront site,
        string script,
        string before,
        params string[] overrides
    )
    {
        string[] settings =
        [
            Through(
                site,
                $"{script}\nexec AGENT --user $user".Replace(
                    "AGENT",
                    $"'{Agent}' --settings '{Scratch["agent.json"]}'"
                ),
                before
            ),
            $"controller.agent_settings={Scratch["agent.json"]}",
            @"accounts={ pattern: 'LAB\u{n}', password: { env: VDI_PASSWORD } }",
            .. overrides,
        ];
        return Harness([
            command,
            LightScenario(),
            "--json",
            .. command == "run" ? ["--out", RunFolder] : Array.Empty<string>(),
            .. settings.SelectMany(setting => setting.StartsWith('-') ? [setting] : new[] { "--set", setting }),
        ]);
    }
}
