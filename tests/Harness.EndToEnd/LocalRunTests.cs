namespace Harness.EndToEnd;

public sealed class LocalRunTests : ProductTest
{
    [Fact]
    public async Task A_ramp_that_never_saturates_says_at_least_fails_its_gate_and_is_never_overwritten()
    {
        var result = (await Run("gates.min_capacity=4").ExitsWith(1)).Json;
        Assert.Equal((3, "false"), (result.Number("capacity.sessions"), result.Text("capacity.reached")));
        Assert.Contains("at least 3 sessions", result.Text("answer"));

        var stored = File.ReadAllBytes(Path.Combine(RunFolder, "run.db"));
        Assert.Contains("never overwritten", (await Run().ExitsWith(2)).Errors);
        Assert.Equal(stored, File.ReadAllBytes(Path.Combine(RunFolder, "run.db")));
    }

    [Fact]
    public async Task A_workload_that_fails_makes_the_run_invalid()
    {
        var result = (await Run("workload.steps.2={ name: broken, run: ['false'] }").ExitsWith(3)).Json;
        Assert.Equal(("false", "null"), (result.Text("valid"), result.Text("capacity.sessions")));
        Assert.Contains("'broken': false exited with code 1", result.Text("answer"));
    }

    [Fact]
    public async Task Frozen_and_crashed_sessions_set_the_limit_and_leave_no_process()
    {
        var run = Run(
            "ramp={ sessions: 4, over: 2s, hold: 1h, stop_early: false }",
            "limits.silent_after=10s",
            "timeouts.logoff=10s"
        );
        await run.WaitForMessage(" hold ");
        var agents = run.Children("agent session");
        await TestProcess.Signal("STOP", agents[0]);
        await TestProcess.Signal("KILL", agents[1]);
        await run.WaitForMessage("2 active");
        await Wait.Until(
            () => run.Errors.Contains("2 active, 1 silent, 1 stuck") || run.Errors.Contains("2 stuck"),
            () => run.Errors
        );
        await TestProcess.Signal("INT", run.Id);

        var result = (await run.ExitsWith(130)).Json;
        Assert.Equal(("silence", 2), (result.Text("capacity.limit"), result.Number("sessions.stuck")));
        Assert.InRange(result.Number("capacity.sessions"), 2, 4);
        Assert.Equal(
            ["abandoned", "logged-off", "logged-off", "lost"],
            Query("SELECT ending FROM sessions ORDER BY 1")
        );
        Assert.DoesNotContain(agents, TestProcess.IsAlive);
    }

    [Fact]
    public async Task Ctrl_C_logs_sessions_off_and_leaves_a_run_that_can_be_analysed()
    {
        var run = Run("ramp.hold=1h");
        await run.WaitForMessage(" hold ");
        var children = run.Children();
        await TestProcess.Signal("INT", -run.Id);
        await run.ExitsWith(130);

        var result = (await Harness("analyze", RunFolder, "--json").ExitsWith(0)).Json;
        Assert.Equal((3, 0), (result.Number("sessions.logged_off"), result.Number("sessions.stuck")));
        Assert.Contains("interrupted", Findings(result));
        Assert.Equal(4, children.Count);
        Assert.DoesNotContain(children, TestProcess.IsAlive);
    }

    [Fact]
    public async Task Agents_end_by_themselves_when_the_controller_is_killed()
    {
        var run = Run("ramp.hold=1h");
        await run.WaitForMessage(" hold ");
        var children = run.Children();
        Assert.NotEmpty(children);
        await TestProcess.Signal("KILL", run.Id);
        await Wait.Until(() => !children.Any(TestProcess.IsAlive), () => "An agent outlived its controller.");

        var result = (await Harness("analyze", RunFolder, "--json").ExitsWith(0)).Json;
        Assert.Equal((3, 0), (result.Number("sessions.started"), result.Number("sessions.stuck")));
        Assert.Contains("unfinished", Findings(result));
    }

    [Fact]
    public async Task An_outage_of_the_controller_loses_and_doubles_nothing()
    {
        var run = Run("ramp.hold=1h", "controller.patience=2m", "limits.silent_after=12s");
        await run.WaitForMessage(" hold ");
        await TestProcess.Signal("STOP", run.Id);
        // Longer than an agent waits for one answer, so that it has to send again.
        await Task.Delay(TimeSpan.FromSeconds(17));
        await TestProcess.Signal("CONT", run.Id);
        await TestProcess.Signal("INT", run.Id);

        var result = (await run.ExitsWith(130)).Json;
        Assert.Equal((0, 3), (result.Number("sessions.silent"), result.Number("sessions.logged_off")));
        Assert.Empty(Query("SELECT agent FROM events GROUP BY agent HAVING count(*) != max(sequence) + 1"));
    }

    [Fact]
    public async Task A_full_disk_ends_the_run_with_one_message_and_keeps_what_was_stored()
    {
        Repository.Require(Environment.IsPrivilegedProcess, "root, to mount a small disk");
        Directory.CreateDirectory(RunFolder);
        await TestProcess.OutputOf("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", RunFolder);
        try
        {
            Assert.Contains("could not be stored", (await Run("ramp.hold=1h").ExitsWith(3)).Json.Text("error"));
            await TestProcess.OutputOf("mount", "-o", "remount,size=8m", RunFolder);
            Assert.Contains("unfinished", Findings((await Harness("analyze", RunFolder, "--json").ExitsWith(0)).Json));
        }
        finally
        {
            await TestProcess.OutputOf("umount", "--lazy", RunFolder);
        }
    }
}
