using Microsoft.Data.Sqlite;

namespace Harness.EndToEnd;

/// <summary>An agent or a controller that freezes or fails is never read as what the host can carry.</summary>
public sealed class OwnFaultTests : ProductTest
{
    [Fact]
    public async Task A_session_that_freezes_in_the_hold_was_not_carried_and_is_not_waited_for()
    {
        // A drain that waited for the frozen session would outlast the test's patience.
        var run = Run(
            "ramp={ sessions: 4, over: 2s, hold: 15s }",
            "limits.silent_after=10s",
            "timeouts.logoff=1h",
            "gates.min_capacity=4"
        );
        await run.WaitForMessage(" hold ");
        await TestProcess.Signal("STOP", run.Children("agent session")[0]);

        var result = (await run.ExitsWith(1)).Json;

        Assert.Equal((3, "false"), (result.Number("capacity.sessions"), result.Text("capacity.reached")));
        Assert.Equal(["its agent stopped answering"], Query("SELECT detail FROM sessions WHERE ending = 'abandoned'"));
    }

    [Fact]
    public async Task A_fault_in_the_controller_logs_the_sessions_off_and_is_reported_and_logged()
    {
        const string RefuseTimeline = """
            CREATE TRIGGER fault BEFORE INSERT ON run WHEN new.json NOT LIKE '%drain_ms%'
            BEGIN SELECT RAISE(ABORT, 'planted'); END
            """;
        var run = Run("ramp={ sessions: 2, over: 1s, hold: 1h }");
        await run.WaitForMessage(" hold ");
        using (var db = new SqliteConnection($"Data Source={Path.Combine(RunFolder, "run.db")};Pooling=False"))
        {
            db.Open();
            using var plant = new SqliteCommand(RefuseTimeline, db);
            plant.ExecuteNonQuery();
        }

        var result = (await run.ExitsWith(4)).Json;

        Assert.Equal(("false", 2), (result.Text("valid"), result.Number("sessions.logged_off")));
        Assert.Contains("The controller failed while storing the run", result.Text("answer"));
        Assert.Contains("planted", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
        Assert.Matches(
            "(?s)The command: run .*Launching session 2.*The hold begins.*"
                + "SqliteException.*Noted controller-failed.*The drain is over",
            File.ReadAllText(Path.Combine(RunFolder, "logs", "controller.log"))
        );
    }

    [Fact]
    public async Task A_controller_that_stood_still_makes_the_run_invalid()
    {
        var run = Run("ramp={ sessions: 4, over: 2s, hold: 1h }", "limits.silent_after=10s");
        await run.WaitForMessage(" hold ");
        await TestProcess.Signal("STOP", run.Id);
        await Task.Delay(TimeSpan.FromSeconds(35));
        await TestProcess.Signal("CONT", run.Id);

        var result = (await run.ExitsWith(3)).Json;

        Assert.Equal(("false", "null"), (result.Text("valid"), result.Text("capacity.sessions")));
        Assert.Contains("The controller stood still for ", result.Text("answer"));
    }
}
