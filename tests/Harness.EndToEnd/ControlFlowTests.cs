namespace Harness.EndToEnd;

public sealed class ControlFlowTests : ProductTest
{
    [Fact]
    public async Task A_run_counts_a_failure_in_a_timed_group_once_and_names_an_unknown_placeholder()
    {
        var workload = Scratch.Write(
            "w.yaml",
            """
            steps:
              - name: order
                steps: [compute: 1, run: [test, '{loop.number}', -ne, '2']]
              - { optional: true, read: '/absent/{usr}' }
              - think: 50ms
            """
        );
        var run = Run($"workload={workload}", "ramp={ sessions: 1, over: 0s, hold: 1h }");
        await run.WaitForMessage(" hold ");

        await Wait.Until(() => Query("SELECT 1 FROM events WHERE name = 'order'").Count > 30, () => run.Errors);
        await TestProcess.Signal("INT", run.Id);
        var result = (await run.ExitsWith(130)).Json;

        var order = result.At("timers").EnumerateArray().Single(timer => timer.Text("name") == "order");
        Assert.Equal(1, order.Number("failed"));
        Assert.Matches(@"Over the whole run, 1 of \d+ steps failed", run.Errors);
        Assert.Contains("unknown-placeholder", Findings(result));
    }
}
