namespace Harness.EndToEnd;

public sealed class DwellTests : ProductTest
{
    private const string PausesOfThirdSession = """
        SELECT kind FROM events JOIN agents ON agents.id = events.agent
        WHERE session = 3 AND kind IN ('paused', 'resumed') ORDER BY sequence
        """;

    /// <summary>
    /// No response is under this threshold, so the load falls to one session whatever the machine's speed.
    /// </summary>
    [Fact]
    public async Task Real_sessions_wait_resume_and_pause_and_a_dwell_that_found_no_knee_says_why()
    {
        var run = Run(
            "test=dwell",
            "dwell={ guess: 3, logons: 4s, settle: 6s, count: 10s }",
            "ramp={ sessions: 4 }",
            "probe.every=200ms",
            "limits.threshold.absolute=1ms"
        );

        var result = (await run.ExitsWith(3)).Json;

        Assert.Equal(4, result.Number("sessions.logged_off"));
        Assert.Contains("above the capacity", result.Text("answer"));
        Assert.Equal(["paused", "resumed", "paused"], Query(PausesOfThirdSession));
    }
}
