using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

/// <summary>
/// Each way in which a real logon to the lab can lose its agent is named, with a remedy. Each test has an account of
/// its own.
/// </summary>
[Collection(TestQueues.Lab)]
public sealed class MissingAgentTests(Lab lab) : ProductTest, IClassFixture<Lab>
{
    private const int Accounts = 8;
    private const string Folder = "/var/lib/vdi-harness-lab";
    private const string Settings = $"{Folder}/settings/agent-settings.json";
    private const string LabAgent = $"{Folder}/agent/vdi-harness-agent";

    /// <summary>These cases end only when the controller stops waiting.</summary>
    private const string ShortWait = "timeouts.session_start=10s";

    private int _account;

    private string User => $"vdilab{_account:000}";

    [Fact]
    public async Task No_agent_installed()
    {
        await LogOnRuns(1, "exec sleep 600");

        var (cause, remedy) = await FailedRun(ShortWait);

        Assert.Matches("its session on .* is open, but no agent was started in it", cause);
        Assert.StartsWith("Install the agent", remedy);
        // The controller opened that session, and does not leave it in the way of the next logon.
        Assert.Empty(await Lab.Tool("sessions"));
    }

    [Fact]
    public async Task A_wrong_certificate()
    {
        await LogOnRuns(2, AgentWithSettings("""s/"pin":"./"pin":"x/"""));

        var (cause, remedy) = await FailedRun();

        Assert.Contains("refused the controller's certificate", cause);
        Assert.Contains("agent-settings.json", remedy);
        Assert.Equal(["blocked"], Query("SELECT ending FROM sessions"));
    }

    [Fact]
    public async Task A_closed_controller_port()
    {
        await LogOnRuns(3, AgentWithSettings($"s/127.0.0.1:[0-9]*/127.0.0.1:{FreePort()}/"));

        var (cause, remedy) = await FailedRun();

        Assert.Contains("could not connect to the controller's port: Connection refused", cause);
        Assert.StartsWith("Open the controller's port", remedy);
        Assert.Matches($"{User} on .* Unreachable ", AgentsLog());
    }

    [Fact]
    public async Task An_agent_that_crashes()
    {
        await LogOnRuns(
            4,
            $"""
            mkdir ~/damaged; cp {Folder}/agent/*.* {LabAgent} ~/damaged; echo damaged > ~/damaged/Harness.Workloads.dll
            exec ~/damaged/vdi-harness-agent --settings {Settings}
            """
        );

        var (cause, remedy) = await FailedRun();

        Assert.Matches("its agent on .* crashed with \\w+Exception: .*Harness.Workloads", cause);
        Assert.StartsWith("Install the agent again", remedy);
        Assert.Contains("at Harness.Agent.", AgentsLog());
    }

    [Fact]
    public async Task A_client_that_exits()
    {
        await LogOnRuns(5, "touch ~/began; exec sleep 600");
        var run = Start([Cli, "run", .. Arguments(), "--out", RunFolder]);
        await Wait.Until(() => File.Exists($"{Folder}/home/{User}/began"), () => run.Errors);

        await TestProcess.Signal("KILL", run.Children("rdp-worker").Single());

        var (cause, remedy) = await FindingOf(run);
        Assert.Matches("ended with code 137.*, and its session is still on .*, so the client left first", cause);
        Assert.Contains("clients.log", remedy);
        Assert.Equal(["launcher-failed"], Query("SELECT ending FROM sessions"));
    }

    [Fact]
    public async Task A_screen_that_waits_for_a_click()
    {
        Needs("xmessage");
        await LogOnRuns(6, $"xmessage -center 'Authorised use only.'; exec {LabAgent} --settings {Settings}");

        var check = await Harness(["check", .. Arguments(ShortWait)]).ExitsWith(3);

        var failed = check.Json.At("checks").EnumerateArray().Single(each => each.Text("passed") == "false");
        var said = Regex.Match(
            failed.Text("detail"),
            @"waits for a click, in a dialog of xmessage \(see (.*)\)\. Turn that dialog off"
        );
        Assert.True(said.Success, failed.Text("detail"));
        var picture = File.ReadAllBytes(said.Groups[1].Value);
        File.Delete(said.Groups[1].Value);
        Assert.Equal("PNG"u8, picture.AsSpan(1, 3));
        Assert.Equal(
            picture,
            File.ReadAllBytes(Directory.GetFiles(Scratch["data"], "*.png", SearchOption.AllDirectories).Single())
        );
    }

    [Fact]
    public async Task A_leftover_session_stops_a_run_until_the_flag_logs_it_off_and_nobody_else()
    {
        await lab.UpWithAccounts(Accounts);
        _account = 7;
        var leftover = await SessionOf(User);
        var bystander = await SessionOf("vdilab008");

        var run = await Harness(["run", .. Arguments(), "--out", RunFolder]).ExitsWith(3);
        Assert.Matches($"leftover session of {User} on .*\\. Log it off, or add --log-off-leftovers", run.Errors);
        Assert.True(TestProcess.IsAlive(leftover.Id));

        var warmUp = await Harness(["warm-up", .. Arguments(), "--log-off-leftovers"]).ExitsWith(0);
        Assert.Contains($"logged off {User} on ", warmUp.Errors);
        Assert.Equal("vdilab008\n", await Lab.Tool("sessions"));
        Assert.True(TestProcess.IsAlive(bystander.Id));
    }

    private static string AgentWithSettings(string change) =>
        $"sed '{change}' {Settings} > ~/changed.json; exec {LabAgent} --settings ~/changed.json";

    private async Task<TestProcess> SessionOf(string user)
    {
        var session = Start([
            "setpriv",
            $"--reuid={user}",
            "--regid=vdilab",
            "--clear-groups",
            "sh",
            "-c",
            "echo on >&2; exec sleep 600",
        ]);
        await session.WaitForMessage("on");
        return session;
    }

    private async Task LogOnRuns(int account, string script)
    {
        await lab.UpWithAccounts(Accounts);
        _account = account;
        File.WriteAllText($"{Folder}/home/{User}/instead.sh", script);
    }

    private string[] Arguments(params string[] overrides)
    {
        string[] settings =
        [
            $"accounts.first={_account}",
            "ramp.sessions=1",
            "experiment.session_hosts=1",
            "controller.heartbeat=500ms",
            .. overrides,
        ];
        return [Lab.Scenario, "--json", .. settings.SelectMany(setting => new[] { "--set", setting })];
    }

    private Task<(string Cause, string Remedy)> FailedRun(params string[] overrides) =>
        FindingOf(Harness(["run", .. Arguments(overrides), "--out", RunFolder]));

    private async Task<(string Cause, string Remedy)> FindingOf(TestProcess run)
    {
        var findings = (await run.ExitsWith(3)).Json.At("findings").EnumerateArray();
        var finding = findings.Single(each => each.Text("id") == "first-session-failed");
        var cause = finding.Text("message");
        TestContext.Current.TestOutputHelper!.WriteLine($"{cause}\n{finding.Text("remedy")}");
        Assert.DoesNotContain(". ", cause);
        Assert.EndsWith(finding.Text("remedy"), Query("SELECT detail FROM sessions").Single());
        AssertNoTraceOf(Regex.Match(File.ReadAllText(Settings), "\"key\":\"(\\w+)\"").Groups[1].Value, run);
        await Lab.NoSessionIsLeft();
        return (cause, finding.Text("remedy"));
    }

    private string AgentsLog() => File.ReadAllText(Path.Combine(RunFolder, "logs", "agents.log"));
}
