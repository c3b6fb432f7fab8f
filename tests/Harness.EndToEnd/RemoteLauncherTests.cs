namespace Harness.EndToEnd;

/// <summary>Launchers on loopback, whose client is the agent itself.</summary>
public sealed class RemoteLauncherTests : NatsTest
{
    private string AgentSettingsFile => Scratch["agent.json"];

    [Fact]
    public async Task Launchers_take_sessions_by_share_serve_the_next_run_and_the_server_sees_no_password()
    {
        var server = await Server();
        TestProcess[] launchers =
        [
            Launcher([], "--name", "small", "--capacity", "4", "--allow", Scenario()),
            Launcher([], "--name", "large", "--capacity", "8", "--allow", Scenario()),
        ];

        var run = await RunScenario(Scenario(), Launchers("min_count: 2")).ExitsWith(0);

        Assert.Equal(
            [("large", 4), ("small", 2)],
            run.Json.At("launchers")
                .EnumerateArray()
                .Select(launcher => (launcher.Text("name"), (int)launcher.Number("sessions")))
        );
        Assert.Equal(6, run.Json.Number("sessions.logged_off"));
        Assert.Contains("\"u6\"", server.Errors.Replace("\\", ""));
        Assert.DoesNotContain(Password, server.Errors);
        AssertNoTraceOf(ServerPassword, run);
        Assert.Contains(
            "on 2 launchers",
            (await Harness("check", Scenario(), "--set", Launchers("min_count: 2")).ExitsWith(0)).Output
        );
        foreach (var launcher in launchers)
        {
            Assert.Empty(launcher.Children());
            await TestProcess.Signal("INT", launcher.Id);
            await launcher.ExitsWith(130);
        }
        Assert.Empty(Directory.GetDirectories(Scratch["tmp"]));
    }

    [Fact]
    public async Task A_remote_client_s_last_words_reach_the_run_and_neither_side_logs_its_password()
    {
        await Server();
        var scenario = Scratch.Write(
            "talker.yaml",
            """
            target:
              connector: command
              client: [sh, -c, 'read -r secret; echo "tried $secret"; echo no licence server; exit 7']
              password_via: stdin
            controller: { listen: '127.0.0.1:0' }
            accounts: { pattern: 'u{n}', password: { env: VDI_PASSWORD } }
            ramp: { sessions: 1, over: 1s }
            workload: { steps: [think: 1s] }
            """
        );
        Launcher([], "--name", "far", "--allow", scenario);

        var run = await RunScenario(scenario, Launchers("min_count: 1")).ExitsWith(3);

        string Log(string name) => File.ReadAllText(Path.Combine(RunFolder, "logs", name));
        Assert.Matches(@"session 1 \(u1\) on far.*code 7.*\s+tried \*\*\*\s+no licence server", Log("clients.log"));
        Assert.Contains("Launcher far is released", Log("launchers.log"));
        AssertNoTraceOf(Password, run);
        var launcherLogs = Directory
            .GetDirectories(Path.Combine(Scratch["data"], "vdi-harness", "logs"), "*-launcher")
            .SelectMany(Directory.GetFiles);
        var onLauncher = string.Concat(launcherLogs.Select(File.ReadAllText));
        Assert.Contains("far opens session 1 (u1)", onLauncher);
        Assert.Contains("tried ***", onLauncher);
        Assert.DoesNotContain(Password, onLauncher);
    }

    [Fact]
    public async Task A_command_that_the_operator_did_not_allow_is_never_run()
    {
        await Server();
        Launcher([], "--allow", Scenario());

        var run = await RunScenario(Scenario(), Launchers("min_count: 1"), $"target.client=[touch, '{Scratch["ran"]}']")
            .ExitsWith(3);

        Assert.Contains("has not allowed", run.Errors);
        Assert.False(File.Exists(Scratch["ran"]));
    }

    [Fact]
    public async Task Too_little_room_a_wrong_password_an_unknown_certificate_and_plain_text_are_each_named()
    {
        await Server();
        await Launcher([], "--capacity", "5", "--allow", Scenario()).WaitForMessage("is ready");
        async Task<string> Refusal(int code, params string[] overrides) =>
            (await RunScenario(Scenario(), [Launchers("min_count: 1"), .. overrides]).ExitsWith(code)).Errors;

        Assert.Contains("take 5 sessions, and the ramp has 6", await Refusal(3));
        Assert.Contains("Authorization Violation", await Refusal(3, "launchers.password={ env: VDI_PASSWORD }"));
        Assert.Matches(@"\(.*certificate.*\)", await Refusal(3, "launchers.ca=null"));
        Assert.Contains("must start with tls://", await Refusal(2, "launchers.server=nats://nats.invalid:4222"));
    }

    private string Scenario() =>
        Scratch.Write(
            "remote.yaml",
            $$"""
            target:
              connector: command
              client: ['{{Agent}}', --user, '{user}', --settings, '{{AgentSettingsFile}}']
            controller: { listen: '127.0.0.1:0', heartbeat: 300ms, agent_settings: agent.json }
            accounts: { pattern: 'u{n}', password: { env: VDI_PASSWORD } }
            probe: { scale: 0.01, every: 1s }
            baseline: { probes: 0 }
            ramp: { sessions: 6, over: 3s, hold: 1s }
            limits: { threshold: { absolute: 1m } }
            workload: { steps: [think: 200ms] }
            """
        );
}
