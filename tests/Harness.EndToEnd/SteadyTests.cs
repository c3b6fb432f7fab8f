using System.Runtime.InteropServices;

namespace Harness.EndToEnd;

/// <summary>One steady test with real sessions, left alone and disturbed halfway.</summary>
public sealed class SteadyTests : ProductTest
{
    private const int SIGCONT = 18;
    private const int SIGSTOP = 19;
    private static readonly TimeSpan HalfOfTheHold = TimeSpan.FromSeconds(14);

    [Fact]
    public async Task A_sound_load_is_held_and_the_verdict_comes_first()
    {
        var result = (await Steady().ExitsWith(0)).Json;

        Assert.Equal(("steady", "true", "true"), (result.Text("test"), result.Text("held"), result.Text("passed")));
        Assert.DoesNotContain("not-reached", Findings(result));
        var printed = await Harness("analyze", RunFolder).ExitsWith(0);
        Assert.StartsWith("PASSED 2 gates.\nThe load of 6 sessions was held for ", printed.Output);
        Assert.DoesNotContain("ramp.sessions", printed.Output + printed.Errors);
    }

    [Fact]
    public async Task Sessions_that_are_throttled_halfway_are_not_held()
    {
        var run = Steady();
        await run.WaitForMessage(" hold ");
        await Task.Delay(HalfOfTheHold);
        await ThrottleAsync(run.Children("agent session"), until: () => run.Errors.Contains(" drain "));

        var result = (await run.ExitsWith(1)).Json;

        Assert.Equal("false", result.Text("held"));
        Assert.True(result.Number("hold.not_held_from_ms") > 0, result.Text("answer"));
        Assert.Contains("of the responses took over 1,000 ms", result.Text("answer"));
    }

    [Fact]
    public async Task A_timer_that_slows_alone_fails_by_its_gate()
    {
        var run = Steady();
        await run.WaitForMessage(" hold ");
        await Task.Delay(HalfOfTheHold);
        File.WriteAllText(Scratch["server-is-slow"], "");

        var result = (await run.ExitsWith(1)).Json;

        Assert.Equal("true", result.Text("held"));
        var failed = Assert.Single(result.At("gates").EnumerateArray(), gate => gate.Text("passed") == "false");
        Assert.Equal("timers.erp-search.p95", failed.Text("name"));
        Assert.DoesNotContain("from 0 s to", failed.Text("note"));
    }

    /// <summary>Lets the processes run for a moment twice a second, as a CPU quota does, but without root.</summary>
    private static Task ThrottleAsync(List<int> processes, Func<bool> until) =>
        Task.Factory.StartNew(
            () =>
            {
                const int MostRounds = 240;
                for (var round = 0; round < MostRounds && !until(); round++)
                {
                    processes.ForEach(id => _ = Kill(id, SIGSTOP));
                    Thread.Sleep(500);
                    processes.ForEach(id => _ = Kill(id, SIGCONT));
                    Thread.Sleep(10);
                }
            },
            TaskCreationOptions.LongRunning
        );

    [DllImport("libc", EntryPoint = "kill")]
    private static extern int Kill(int process, int signal);

    private TestProcess Steady() =>
        Run(
            "test=steady",
            "ramp={ sessions: 6, over: 3s, hold: 32s }",
            "probe={ scale: 0.05, every: 1s }",
            "limits.threshold.absolute=1s",
            "workload.steps.2={ name: erp-search, "
                + $"run: [sh, -c, 'test ! -e \"$0\" || sleep 3', '{Scratch["server-is-slow"]}'] }}",
            "gates.timers={ erp-search: { p95: 2s } }"
        );
}
