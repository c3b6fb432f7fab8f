namespace Harness.EndToEnd;

public sealed class CommandConnectorTests : ProductTest
{
    private const string StartAgent = """ "$2" --user "$1" --settings "$3" """;
    private const string Accounts = @"accounts={ pattern: 'LAB\a $(b);{n}', password: { env: VDI_PASSWORD } }";

    [Theory]
    [InlineData("stdin", "read -r password")]
    [InlineData("environment", "password=$VDI_HARNESS_PASSWORD")]
    [InlineData("command-line", "password=$4")]
    public async Task The_client_gets_the_password_by_the_chosen_route_and_it_is_recorded_nowhere(
        string route,
        string read
    )
    {
        // The second client prints the password as it fails, and none may see the variable that it came from.
        var script = $"""
            {read}
            [ "$password" = {Password} ] && [ -z "$VDI_PASSWORD" ] || exit 9
            case $1 in *2) echo "no licence for $password"; exit 1;; esac
            echo Connected; exec {StartAgent}
            """;
        var run = await RunClient(
                script,
                route == "command-line" ? ", '{password}'" : "",
                Accounts,
                $"target.password_via={route}",
                "target.connected_when=Connected",
                $"target.stop=[touch, '{Scratch.Root}/stopped {{user}}']"
            )
            .ExitsWith(0);

        Assert.Equal(["logged-off", "refused", "logged-off"], Query("SELECT ending FROM sessions"));
        Assert.Contains("no licence for ***", run.Errors);
        Assert.Equal(2, run.Json.Number("logons.connect_ms.count"));
        Assert.True(File.Exists(Scratch["stopped a $(b);3"]));
        AssertNoTraceOf(Password, run);
    }

    [Fact]
    public async Task Three_rejections_stop_the_run_and_no_account_is_tried_twice()
    {
        var script = $"""echo "$1" >> '{Scratch["tries"]}'; case $1 in *001) exec {StartAgent};; *) exit 5;; esac""";
        var result = (
            await RunClient(script, "", "target.rejected_codes=[5]", "ramp={ sessions: 30, over: 60s }").ExitsWith(3)
        ).Json;
        Assert.Contains("password-rejected", Findings(result));
        Assert.Equal(["user001", "user002", "user003", "user004"], File.ReadAllLines(Scratch["tries"]));
    }

    [Fact]
    public async Task A_session_cap_ends_the_launches_and_is_not_taken_for_capacity()
    {
        var result = (
            await RunClient(
                    $"case $1 in *00[12]) exec {StartAgent};; *) exit 1;; esac",
                    "",
                    "ramp={ sessions: 40, over: 40s, hold: 3s }"
                )
                .ExitsWith(0)
        ).Json;
        Assert.Equal(
            (2, "false", 5),
            (result.Number("capacity.sessions"), result.Text("capacity.reached"), result.Number("sessions.failed"))
        );
        Assert.Contains("logons-failed", Findings(result));
    }

    [Theory]
    [InlineData("", "connect", "the client did not connect within 1,000 ms (timeouts.connect)")]
    [InlineData("echo Connected", "session_start", "no agent checked in within 1,000 ms (timeouts.session_start)")]
    public async Task A_client_that_hangs_meets_the_deadline_of_its_stage_and_is_ended(
        string first,
        string stage,
        string expected
    )
    {
        var run = await RunClient(
                $"echo $$ > '{Scratch["pid"]}'; {first}\nexec sleep 600",
                "",
                "target.connected_when=Connected",
                $"timeouts.{stage}=1s"
            )
            .ExitsWith(3);
        Assert.Contains(expected, run.Json.Text("answer"));
        Assert.Equal(1, run.Json.Number("sessions.launched"));
        Assert.False(TestProcess.IsAlive(int.Parse(File.ReadAllText(Scratch["pid"]))));
    }

    [Fact]
    public async Task A_client_that_dies_is_the_launcher_s_fault_and_its_session_is_logged_off()
    {
        var run = RunClient($"{StartAgent} >/dev/null 2>&1 & wait", "", "ramp.hold=1h", "controller.heartbeat=2s");
        await run.WaitForMessage(" hold ");
        await TestProcess.Signal("KILL", run.Children("user002").Single());
        await Wait.Until(() => Query("SELECT ending FROM sessions WHERE number = 2") is not [""], () => run.Errors);
        await TestProcess.Signal("INT", run.Id);

        var result = (await run.ExitsWith(130)).Json;
        Assert.Equal((1, 0), (result.Number("sessions.disconnected"), result.Number("sessions.stuck")));
        Assert.Equal(["3"], Query("SELECT count(*) FROM events WHERE kind = 'logged-off'"));
    }

    private TestProcess RunClient(string script, string moreArguments, params string[] overrides)
    {
        var file = Scratch.Write("client.sh", script);
        var client = $"[sh, '{file}', '{{user}}', '{{agent}}', '{{settings}}'{moreArguments}]";
        return Run([$"target={{ connector: command, client: {client} }}", .. overrides]);
    }
}
