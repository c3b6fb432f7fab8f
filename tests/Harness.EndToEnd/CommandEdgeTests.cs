namespace Harness.EndToEnd;

/// <summary>How a command ends when it cannot print, or has a fault of its own.</summary>
public sealed class CommandEdgeTests : ProductTest
{
    private static readonly string StoredRun = Repository.PathOf("tests/compatibility/1/run");

    [Fact]
    public async Task A_result_that_cannot_be_printed_is_one_line_and_no_gates_exit_code_and_leaves_no_log()
    {
        var analyze = Start(["sh", "-c", "exec \"$@\" >/dev/full", "sh", Cli, "analyze", StoredRun, "--json"]);

        await analyze.ExitsWith(2);

        Assert.Matches("^The result could not be written to standard output: No space left.*\n$", analyze.Errors);
        Assert.False(Directory.Exists(Scratch["data/vdi-harness/logs"]));
    }

    [Fact]
    public async Task A_fault_on_another_thread_restores_the_hosts_and_gives_one_line_and_the_log()
    {
        const string Hooks = "hooks={ apply: [sh, -c, 'touch applied; sleep 600'], restore: [rm, applied] }";
        var run = Start(
            [Cli, "run", LightScenario(), "--out", RunFolder, "--json", "--set", Hooks],
            ("DOTNET_STARTUP_HOOKS", typeof(StartupHook).Assembly.Location),
            (StartupHook.TriggerVariable, Scratch["applied"])
        );

        await run.ExitsWith(4);

        Assert.False(File.Exists(Scratch["applied"]));
        var log = run.Json.Text("log");
        var line = Assert.Single(run.Errors.Split('\n'), each => each.Contains("InvalidOperationException"));
        Assert.Contains($"A fault for the test). The details are in {log}.", line);
        Assert.Matches(@"(?s)Arguments: run .* at StartupHook.*ends with exit code 4", File.ReadAllText(log));
    }
}
