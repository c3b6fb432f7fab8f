namespace Harness.EndToEnd;

[Collection(TestQueues.Lab)]
public sealed class LabTests(Lab lab) : CitrixTest, IClassFixture<Lab>
{
    [Fact]
    public async Task Version_2_logs_on_too_and_Ctrl_C_logs_its_sessions_off()
    {
        await lab.Up();
        var run = RunScenario(
            Lab.Scenario,
            "target.connector=freerdp",
            "target.client=[xfreerdp]",
            "baseline.probes=0",
            "ramp={ sessions: 2, over: 1s, hold: 1h }"
        );
        await run.WaitForMessage(" hold ");
        await TestProcess.Signal("INT", -run.Id);
        Assert.Equal(2, (await run.ExitsWith(130)).Json.Number("sessions.logged_off"));
        Assert.StartsWith("\"FreeRDP 2.", Query("SELECT json FROM run WHERE key = 'client'").Single());
        await Lab.NoSessionIsLeft();
    }

    [Fact]
    public async Task One_worker_holds_20_sessions_that_get_frames_and_a_key_s_delay_is_in_its_timer()
    {
        await lab.Up();
        var run = RunScenario(
            Lab.Scenario,
            "baseline.probes=0",
            "ramp={ sessions: 20, over: 15s, hold: 5s }",
            "workload={ steps: [think: 1s] }",
            "probe.every=10s",
            "limits.threshold={ absolute: 1m }",
            "target.key_to_frame={ sessions: 2, every: 300ms, delay: 100ms }",
            // Twenty agents start at once on one CPU, which other tests use too.
            "timeouts={ connect: 3m, session_start: 3m, workload_ready: 3m }",
            "controller.patience=3m",
            "limits.silent_after=3m"
        );
        await run.WaitForMessage(" ramp ");
        Assert.Single(run.Children("rdp-worker"));
        Assert.Empty(run.Children("Xvfb"));

        var result = (await run.ExitsWith(0)).Json;

        Assert.Equal((20, "RemoteFX"), (result.Number("sessions.logged_off"), result.Text("launchers.0.codecs.0")));
        Assert.Equal(20, Query("SELECT DISTINCT agent FROM events WHERE name = 'client.frames' AND value > 0").Count);
        // A timer that any frame could stop would have some below the delay.
        Assert.InRange(Query("SELECT 1 FROM events WHERE name = 'key-to-frame' AND outcome = 'ok'").Count, 10, 1000);
        Assert.Empty(Query("SELECT value FROM events WHERE name = 'key-to-frame' AND value < 100"));
        Assert.Contains("Key to frame", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
        AssertNoTraceOf(File.ReadAllText("/var/lib/vdi-harness-lab/password").Trim(), run);
        await Lab.NoSessionIsLeft();
    }

    [Fact]
    public async Task A_worker_that_crashes_costs_its_own_sessions_and_the_host_is_not_blamed()
    {
        await lab.Up();
        var run = RunScenario(
            Lab.Scenario,
            "baseline.probes=0",
            "ramp={ sessions: 2, over: 16s, hold: 2s }",
            "limits.threshold={ absolute: 1m }"
        );
        await run.WaitForMessage(" ramp ");
        await TestProcess.Signal("KILL", run.Children("rdp-worker").Single());

        var result = (await run.ExitsWith(0)).Json;

        Assert.Equal(["disconnected", "logged-off"], Query("SELECT ending FROM sessions ORDER BY number"));
        Assert.Equal("false", result.Text("capacity.reached"));
        Assert.Contains("launcher-failed", Findings(result));
        await Lab.NoSessionIsLeft();
    }

    [Theory]
    [InlineData("freerdp", "Xvfb")]
    [InlineData("rdp", "rdp-worker")]
    public async Task A_killed_controller_leaves_no_session_client_or_display(string connector, string child)
    {
        await lab.Up();
        var run = RunScenario(
            Lab.Scenario,
            $"target.connector={connector}",
            "baseline.probes=0",
            "ramp={ sessions: 1, over: 1s, hold: 1h }",
            "controller.patience=2s"
        );
        await run.WaitForMessage(" hold ");
        var children = run.Children();
        Assert.Contains(children, id => TestProcess.CommandLine(id).Contains(child));
        await TestProcess.Signal("KILL", run.Id);
        await Wait.Until(
            () => !children.Any(TestProcess.IsAlive),
            () => string.Join('\n', children.Select(TestProcess.CommandLine))
        );
        await Lab.NoSessionIsLeft();
    }

    [Fact]
    public async Task An_experiment_does_not_start_while_a_test_account_is_still_logged_on()
    {
        await lab.Up();
        using (
            var leftover = new TestProcess([
                "setpriv",
                "--reuid=vdilab001",
                "--regid=vdilab",
                "--clear-groups",
                "sleep",
                "600",
            ])
        )
        {
            var run = await RunScenario(
                    Lab.Scenario,
                    "repeats=2",
                    "experiment={ session_hosts: 1, settle: 0s, ready_timeout: 15s, retries: 0 }"
                )
                .ExitsWith(3);
            Assert.Contains("vdilab001 is still logged on", run.Json.Text("configurations.0.runs.0.left_out"));
        }
        await Lab.NoSessionIsLeft();
    }

    [Fact]
    public async Task A_ramp_through_a_gateway_and_StoreFront_opens_real_sessions_and_reports_the_broker_s_stages()
    {
        await lab.Up();
        const string PasswordFile = "/var/lib/vdi-harness-lab/password";
        using var site = new StandInStoreFront(File.ReadAllText(PasswordFile).Trim())
        {
            Gateway = "nFactor",
            Broker = (_, polls) => polls < 2 ? StandInStoreFront.Retry : StandInStoreFront.Success,
        };
        var target = Through(
            site,
            $"""exec xfreerdp /v:$address /u:$user /d: /cert:ignore /size:800x600 /from-stdin:force <{PasswordFile}"""
        );

        var run = await RunScenario(
                Lab.Scenario,
                target,
                "baseline.probes=3",
                "limits.threshold={ absolute: 1m }",
                "ramp={ sessions: 3, over: 3s, hold: 6s }"
            )
            .ExitsWith(0);

        var broker = run.Json.At("logons.phases.0");
        Assert.Equal(
            (3, "broker", 3),
            (run.Json.Number("sessions.logged_off"), broker.Text("name"), broker.Number("ms.count"))
        );
        Assert.Equal(7, broker.At("parts").GetArrayLength());
        Assert.InRange(
            broker
                .At("parts")
                .EnumerateArray()
                .Single(part => part.Text("name") == "wait for a machine")
                .Number("ms.median"),
            390,
            broker.Number("ms.max")
        );
        Assert.Contains("fetch the .ica file", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
        Assert.Equal(3, site.Requests.Count(path => path == "Sessions/Logoff"));
        Assert.NotEmpty(site.Tickets);
        Assert.All(site.Tickets, ticket => AssertNoTraceOf(ticket[..14], run));
        await Lab.NoSessionIsLeft();
    }

    [Fact]
    public async Task Check_opens_a_real_session_and_finds_a_session_limit_below_the_ramp()
    {
        await lab.Up();

        var check = await Harness("check", Lab.Scenario, "--set", "ramp.sessions=1000").ExitsWith(3);

        Assert.Matches("ok +session +vdilab001 logged on to .*, and off", check.Output);
        Assert.Matches("FAILED limit .*and the ramp has 1000", check.Output);
        await Lab.NoSessionIsLeft();
    }
}
