namespace Harness.EndToEnd;

/// <summary>The agent of 0.1.0, as a golden image still has it, against this controller.</summary>
public sealed class ReleasedAgentTests : ProductTest
{
    private static readonly string Released = Repository.PathOf("artifacts/test-tools/agent-0.1.0/vdi-harness-agent");

    private static string Target
    {
        get
        {
            Repository.Require(File.Exists(Released), "the released agent (tests/compatibility/build-agent.sh)");
            var client = $"['{Released}', --user, '{{user}}', --settings, '{{settings}}']";
            return $"target={{ connector: command, client: {client} }}";
        }
    }

    [Fact]
    public async Task It_passes_check_and_runs_a_ramp_with_the_first_probe()
    {
        var check = await Harness("check", LightScenario(), "--set", Target).ExitsWith(0);
        var run = await Run(Target).ExitsWith(0);

        Assert.Matches("ok +probe ", check.Output);
        Assert.Equal(3, run.Json.Number("sessions.logged_off"));
        Assert.Equal(["0.1.0"], Query("SELECT DISTINCT detail FROM events WHERE name = 'agent version'"));
    }

    [Fact]
    public async Task As_a_monitor_it_is_asked_nothing_and_check_says_what_it_cannot_do()
    {
        var target = Target;
        var settings = Scratch["agent.json"];
        Start([Released, "monitor", "--settings", settings]);

        var check = await Harness(
                "check",
                LightScenario(),
                "--set",
                target,
                "--set",
                $"controller.agent_settings={settings}",
                "--set",
                "experiment.session_hosts=1"
            )
            .ExitsWith(0);

        Assert.Matches("ok +leftovers .*is too old to list sessions", check.Output);
    }

    [Fact]
    public async Task A_dwell_is_refused_before_the_first_logon_when_it_is_a_hosts_monitor()
    {
        var target = Target;
        var settings = Scratch["agent.json"];
        Start([Released, "monitor", "--settings", settings]);

        var run = await Run(
                target,
                "test=dwell",
                "dwell.guess=2",
                $"controller.agent_settings={settings}",
                "experiment.session_hosts=1"
            )
            .ExitsWith(3);

        Assert.Contains("is too old to pause its sessions", run.Errors);
        Assert.False(File.Exists(Path.Combine(RunFolder, "run.db")));
    }

    [Fact]
    public async Task A_step_that_it_does_not_know_stops_the_run_by_its_name_and_does_not_crash_it()
    {
        var run = await Run(Target, "workload={ steps: [start: [a], mouse: click, think: 1s] }").ExitsWith(3);

        Assert.Contains("agent-unfit", Findings(run.Json));
        Assert.Contains("(version 0.1.0) does not support 'mouse'", run.Json.Text("answer"));
        Assert.Equal(["agent-unfit"], Query("SELECT ending FROM sessions"));
    }
}
