namespace Harness.EndToEnd;

/// <summary>However a run is ended, its hosts are put back. The file "state" stands for them.</summary>
public sealed class RestoreTests : ProductTest
{
    /// <summary>It waits, with its process id in a file, while a file of that name says so.</summary>
    private const string SwitchScript = """
        echo "switching to $1"
        echo $$ > "began-$1"
        while [ -e "hold-$1" ]; do sleep 0.1; done
        echo "$1" > state
        """;

    /// <summary>
    /// Runs a program on a pseudo-terminal, which it closes once a file exists. It ends with the program's exit code.
    /// </summary>
    private const string TerminalScript = """
        import os, pty, select, sys
        child, terminal = pty.fork()
        if child == 0:
            os.execv(sys.argv[1], sys.argv[1:])
        while not os.path.exists(os.environ["CLOSE_WHEN"]):
            if select.select([terminal], [], [], 0.05)[0]:
                os.write(2, b" ".join(os.read(terminal, 4096).split()) + b"\n")
        os.close(terminal)
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        """;

    private string State => File.ReadAllText(Scratch["state"]).Trim();

    public override void Dispose()
    {
        // A hook that has outlived its controller then ends by itself.
        foreach (var hold in Directory.GetFiles(Scratch.Root, "hold-*"))
            File.Delete(hold);
        base.Dispose();
    }

    [Fact]
    public async Task A_closed_terminal_restores_and_reports_though_it_hangs_up_twice()
    {
        Needs("python3");
        Scratch.Write("hold-original", "");
        var terminal = Start(
            ["python3", "-c", TerminalScript, Cli, "run", Scenario(), "--out", RunFolder, "--set", "ramp.hold=1h"],
            ("CLOSE_WHEN", Scratch["close"]),
            ("TERM", "xterm")
        );
        await terminal.WaitForMessage("launched");
        var controller = Assert.Single(terminal.Children());

        Scratch.Write("close", "");
        await HookOf("original", terminal);
        await TestProcess.Signal("HUP", controller);
        await Logged("Received SIGHUP", times: 2);
        File.Delete(Scratch["hold-original"]);

        await terminal.ExitsWith(130);
        AssertRestoredAndReported();
    }

    [Fact]
    public async Task SIGTERM_restores_and_reports_though_the_disk_of_its_output_is_full()
    {
        var run = Start([
            "sh",
            "-c",
            "exec \"$@\" >/dev/full 2>&1",
            "sh",
            Cli,
            "run",
            Scenario(),
            "--out",
            RunFolder,
            "--set",
            "ramp.hold=1h",
        ]);
        await Wait.Until(() => File.Exists(Path.Combine(RunFolder, "01-a/run.db")), () => "No run began.");
        Assert.Equal("a", State);

        await TestProcess.Signal("TERM", run.Id);

        await run.ExitsWith(130);
        AssertRestoredAndReported();
        Assert.Matches(
            "(?s)restore hook of a starts in .*switch.sh original.*> switching to original.*exited with code 0",
            File.ReadAllText(Path.Combine(RunFolder, "logs/hooks.log"))
        );
    }

    [Fact]
    public async Task After_a_kill_the_next_command_warns_and_restore_puts_a_single_run_back()
    {
        var run = Harness("run", Scenario(), "--configuration", "b", "--out", RunFolder, "--set", "ramp.hold=1h");
        await run.WaitForMessage(" launched");
        Assert.Contains("still running", (await Harness("restore", RunFolder).ExitsWith(3)).Errors);
        await TestProcess.Signal("KILL", run.Id);
        await run.ExitsWith(137);

        var warning = $"'b' is still applied. Put the hosts back with `vdi-harness restore \"{RunFolder}\"`";
        Assert.Contains(warning, (await Harness("check", Scenario(), "--no-logon").ExitsWith(0)).Errors);
        Assert.Contains(warning, (await Harness("size", RunFolder).ExitsWith(2)).Errors);
        Assert.Equal("b", State);

        await Harness("restore", RunFolder).ExitsWith(0);
        Assert.Equal("original", State);
        Assert.True(File.Exists(Path.Combine(RunFolder, "report.html")));
        Assert.Empty(Directory.GetFiles(Scratch["data/vdi-harness/applied"]));
    }

    [Fact]
    public async Task A_resume_ends_the_hook_of_a_killed_controller_first()
    {
        Scratch.Write("hold-a", "");
        var run = RunScenario(Scenario());
        var oldHook = await HookOf("a", run);
        await HookIsRecorded(oldHook);
        await TestProcess.Signal("KILL", run.Id);

        var resumed = await RunScenario(Scenario(), "hooks.apply=['false']", "experiment.retries=0").ExitsWith(3);

        Assert.Contains($"a hook still runs as process {oldHook}", resumed.Errors);
        Assert.False(TestProcess.IsAlive(oldHook));
        Assert.Equal("original", State);
    }

    /// <summary>This is the command that a closed console starts on Windows.</summary>
    [Fact]
    public async Task A_restore_that_was_handed_over_waits_for_the_controller_and_reports()
    {
        Scratch.Write("hold-a", "");
        var run = RunScenario(Scenario());
        var oldHook = await HookOf("a", run);
        await HookIsRecorded(oldHook);
        var restore = Harness("restore", RunFolder, "--after-process", $"{run.Id}", "--verbose");
        await restore.WaitForMessage("Waiting for process");

        await TestProcess.Signal("KILL", run.Id);

        await restore.ExitsWith(0);
        Assert.False(TestProcess.IsAlive(oldHook));
        Assert.Equal("original", State);
        Assert.True(File.Exists(Path.Combine(RunFolder, "report.html")));
        Assert.Contains("\"applied\":[]", File.ReadAllText(Path.Combine(RunFolder, "experiment.json")));
    }

    /// <summary>
    /// A limit on the size of files stands in for a full disk: the run fits under it, and its report does not.
    /// </summary>
    [Fact]
    public async Task A_report_that_cannot_be_written_is_exit_code_3_and_the_resume_writes_it()
    {
        var scenario = Scratch.Write(
            "model.yaml",
            "{ target: { connector: model }, configurations: { a: }, repeats: 1, ramp: { sessions: 20, over: 5m } }"
        );
        var report = Path.Combine(RunFolder, "01-a/report.html");
        var full = Start(
            [
                "bash",
                "-c",
                "trap '' XFSZ; ulimit -f 300; exec \"$@\"",
                "bash",
                Cli,
                "run",
                scenario,
                "--out",
                RunFolder,
            ],
            // The runtime would otherwise map its code through a large file.
            ("DOTNET_EnableWriteXorExecute", "0")
        );

        Assert.Contains($"{report} could not be written", (await full.ExitsWith(3)).Errors);
        Assert.False(File.Exists(report));

        await RunScenario(scenario).ExitsWith(0);
        Assert.True(File.Exists(report));
    }

    private void AssertRestoredAndReported()
    {
        Assert.Equal("original", State);
        Assert.Contains("it was interrupted", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
        Assert.True(File.Exists(Path.Combine(RunFolder, "01-a/report.html")));
        Assert.Empty(Directory.GetFiles(Scratch["data/vdi-harness/applied"]));
    }

    private async Task<int> HookOf(string configuration, TestProcess run)
    {
        var id = 0;
        await Wait.Until(
            () => int.TryParse(TestProcess.ReadOrEmpty(Scratch[$"began-{configuration}"]), out id),
            () => run.Errors
        );
        return id;
    }

    private Task HookIsRecorded(int hook) =>
        Wait.Until(
            () =>
                Directory
                    .GetFiles(Scratch["data/vdi-harness/applied"], "*.json")
                    .Any(file => TestProcess.ReadOrEmpty(file).Contains($"\"id\":{hook},")),
            () => "The hook was never recorded."
        );

    private Task Logged(string text, int times)
    {
        string Log() =>
            string.Concat(
                Directory.GetFiles(RunFolder, "controller.log", SearchOption.AllDirectories).Select(File.ReadAllText)
            );
        return Wait.Until(() => Log().Split(text).Length > times, Log);
    }

    private string Scenario()
    {
        if (File.Exists(Scratch["ab.yaml"]))
            return Scratch["ab.yaml"];
        Scratch.Write("switch.sh", SwitchScript);
        var oneSession = File.ReadAllText(LightScenario())
            .Replace("sessions: 3, over: 2s, hold: 3s", "sessions: 1, over: 1s, hold: 2s");
        return Scratch.Write(
            "ab.yaml",
            $$"""
            {{oneSession}}
            repeats: 1
            configurations: { a: , b: }
            experiment: { settle: 0s, idle_cpu: 1 }
            hooks:
              apply: [sh, switch.sh, '{configuration}']
              restore: [sh, switch.sh, original]
            """
        );
    }
}
