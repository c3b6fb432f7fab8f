namespace Harness.EndToEnd;

public sealed class ExperimentTests : ProductTest
{
    private string[] HookCalls => File.Exists(Scratch["hooks.log"]) ? File.ReadAllLines(Scratch["hooks.log"]) : [];

    private string[] Folders =>
        [.. Directory.GetDirectories(RunFolder, "0*").Select(folder => Path.GetFileName(folder)).Order()];

    [Fact]
    public async Task An_experiment_killed_in_its_third_run_resumes_without_repeating_the_first_two()
    {
        var first = Experiment();
        await first.WaitForMessage("Run 3 of 4");
        Assert.Matches("(?m)^4 runs into .* Expected duration: ", first.Errors);
        Assert.Contains("Another controller", (await Experiment().ExitsWith(3)).Errors);
        await Wait.Until(() => File.Exists(Path.Combine(RunFolder, "03-b/run.db")), () => first.Errors);
        await TestProcess.Signal("KILL", first.Id);
        await first.ExitsWith(137);
        byte[][] Kept() =>
            [.. Folders.Take(2).Select(folder => File.ReadAllBytes(Path.Combine(RunFolder, folder, "run.db")))];
        var kept = Kept();
        Assert.Contains("incomplete", Findings((await Harness("compare", RunFolder, "--json").ExitsWith(0)).Json));
        Assert.Contains(
            "differs from this scenario in ramp.sessions",
            (await Experiment("ramp.sessions=3").ExitsWith(2)).Errors
        );

        var resumed = await Experiment().ExitsWith(0);
        Assert.Matches(
            "^warning not-restored: .*'b' is still applied.*\nLive page: .*\nResuming with 2 of 4 runs",
            resumed.Errors
        );
        Assert.Equal(["01-a", "02-b", "03-b", "03-b-try2", "04-a"], Folders);
        Assert.Equal(kept, Kept());
        Assert.Equal(
            "apply a,reset a,verify a,apply b,reset b,verify b,reset b,verify b,"
                + "apply b,reset b,verify b,apply a,reset a,verify a,restore a",
            string.Join(',', HookCalls)
        );
        Assert.Equal(
            (2, 2, "it was never finished"),
            (
                resumed.Json.Number("configurations.0.valid_runs"),
                resumed.Json.Number("configurations.1.valid_runs"),
                resumed.Json.Text("configurations.1.runs.1.left_out")
            )
        );
        Assert.Equal(resumed.Output, (await Harness("compare", RunFolder, "--json").ExitsWith(0)).Output);

        var hooks = HookCalls.Length;
        Assert.Equal(resumed.Output, (await Experiment().ExitsWith(0)).Output);
        Assert.Equal(hooks, HookCalls.Length);
    }

    [Fact]
    public async Task Invalid_runs_are_retried_a_bounded_number_of_times_and_stay_visible()
    {
        var run = await Experiment(
                "repeats=1",
                "configurations.b.hooks.verify=[sh, -c, 'echo not in effect; exit 4']",
                "configurations.c={ hooks: { apply: { command: [sleep, '600'], timeout: 200ms } }, "
                    + "experiment: { retries: 0 } }",
                "configurations.d={ workload: { steps: [think: 100ms, run: ['false']] }, experiment: { retries: 0 } }"
            )
            .ExitsWith(3);
        string[] Reasons(int configuration) =>
            [
                .. run
                    .Json.At($"configurations.{configuration}.runs")
                    .EnumerateArray()
                    .Select(attempt => attempt.Text("left_out")),
            ];

        Assert.Equal(["null"], Reasons(0));
        Assert.Equal(Enumerable.Repeat("The verify hook of b exited with code 4: not in effect.", 2), Reasons(1));
        Assert.Equal(["The apply hook of c did not finish within 0.2 s."], Reasons(2));
        Assert.Contains("steps failed", Assert.Single(Reasons(3)));
        Assert.Equal(0, run.Json.At("comparisons").GetArrayLength());
        Assert.Equal((2, "restore d"), (HookCalls.Count(line => line == "apply b"), HookCalls[^1]));
        Assert.Contains("not in effect", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
    }

    [Fact]
    public async Task Ctrl_C_restores_the_hosts_and_a_restore_that_fails_is_an_error_until_it_works()
    {
        var run = Experiment("configurations={ a: }", "repeats=1", "hooks.reset=[sleep, '600']");
        await run.WaitForMessage("reset a");
        await Wait.Until(() => run.Children("sleep 600").Count > 0, () => run.Errors);
        var hook = run.Children("sleep 600");
        await TestProcess.Signal("INT", -run.Id);
        await run.ExitsWith(130);
        Assert.Equal(["apply a", "restore a"], HookCalls);
        Assert.DoesNotContain(hook, TestProcess.IsAlive);

        Assert.Contains(
            "not-restored",
            Findings(
                (await Experiment("configurations={ a: }", "repeats=1", "hooks.restore=['false']").ExitsWith(3)).Json
            )
        );
        await Experiment("configurations={ a: }", "repeats=1").ExitsWith(0);
        Assert.Equal(["verify a", "restore a"], HookCalls[^2..]);
    }

    [Fact]
    public async Task A_rejected_password_stops_the_experiment_after_one_attempt()
    {
        var run = await Experiment(
                "target={ connector: command, client: [sh, -c, 'exit 5'], password_via: stdin, rejected_codes: [5] }",
                "accounts={ pattern: 'u{n}', password: { env: VDI_PASSWORD } }",
                "hooks.reset=[sh, -c, 'echo \"$VDI_PASSWORD\"']"
            )
            .ExitsWith(3);
        Assert.Contains("experiment-stopped", Findings(run.Json));
        Assert.Equal(["01-a"], Folders);
        Assert.Equal("restore a", HookCalls[^1]);
        AssertNoTraceOf(Password, run);
    }

    [Fact]
    public async Task Runs_wait_for_their_hosts_and_a_missing_hook_is_found_before_anything_changes()
    {
        Assert.Contains("hook program", (await Experiment("hooks.restore=[./missing.sh]").ExitsWith(2)).Errors);
        Assert.Empty(HookCalls);
        var run = await Experiment("experiment={ session_hosts: 2, ready_timeout: 1s, settle: 0s, retries: 0 }")
            .ExitsWith(3);
        Assert.Matches(
            "were not ready within .* of 2 session hosts report",
            run.Json.Text("configurations.0.runs.0.left_out")
        );
    }

    [Fact]
    public async Task One_configuration_runs_alone_between_its_hooks()
    {
        var result = (
            await Harness(
                    "run",
                    Scenario(),
                    "--configuration",
                    "b",
                    "--out",
                    RunFolder,
                    "--json",
                    "--set",
                    "gates.min_capacity=1"
                )
                .ExitsWith(0)
        ).Json;
        Assert.Equal(("ab: b", "true"), (result.Text("name"), result.Text("gates.0.passed")));
        Assert.Equal(["apply b", "reset b", "verify b", "restore b"], HookCalls);
    }

    [Fact]
    public async Task The_density_report_prints_with_its_answer_and_with_names_as_text()
    {
        Needs("chromium", "pdftotext");
        var csv = Scratch.Write(
            "synthetic.csv",
            "Synthetic\nConfiguration;Run;Capacity\n=cmd();1;200\n=cmd();2;210\n=cmd();3;190\n"
                + "<script>;1;100,5\n<script>;2;99\n<script>;3;103\n"
        );
        string[] farm = ["--users", "3000", "--host-price", "20000", "--physical-hosts", "1"];
        var written = (
            await Harness(["report", csv, "--out", Scratch["r.html"], "--charts", Scratch["charts"], "--json", .. farm])
                .ExitsWith(0)
        ).Json;
        var (printed, pictures) = await Browser.Print(Scratch["r.html"]);
        Assert.Contains("With =cmd(), plan for 141 users per host", printed);
        Assert.Matches(@"<script> carries \d+% fewer users than =cmd\(\)", printed);
        Assert.Equal((2, 2), (pictures, written.At("charts").GetArrayLength()));

        var size = (await Harness(["size", csv, "--json", .. farm]).ExitsWith(0)).Json;
        Assert.Equal(
            (141, 23, 18),
            (size.Number("density"), size.Number("hosts"), size.Number("configurations.1.extra_hosts"))
        );
        size = (
            await Harness(
                    "size",
                    "--capacity",
                    "169",
                    "--users",
                    "3000",
                    "--headroom",
                    "0.2",
                    "--spares",
                    "1",
                    "--json"
                )
                .ExitsWith(0)
        ).Json;
        Assert.Equal((135, 24, "headroom"), (size.Number("density"), size.Number("hosts"), size.Text("limit")));
    }

    [Theory]
    [InlineData(2, 0)]
    [InlineData(8, 1)]
    public async Task In_print_the_evidence_starts_on_the_second_page_wherever_the_first_chart_falls(
        int configurations,
        int pageOfChart
    )
    {
        Needs("chromium", "pdftotext");
        var rows =
            from configuration in Enumerable.Range(1, configurations)
            from run in Enumerable.Range(1, 3)
            select $"c{configuration},{run},{200 - (10 * configuration) + run}\n";
        await Harness(
                "report",
                Scratch.Write("synthetic.csv", $"configuration,run,capacity\n{string.Concat(rows)}"),
                "--out",
                Scratch["r.html"],
                "--users",
                "3000",
                "--physical-hosts",
                "1"
            )
            .ExitsWith(0);

        var pages = (await Browser.Print(Scratch["r.html"])).Pages;
        Assert.Equal(
            (pageOfChart, 1),
            (
                pages.FindIndex(page => page.Contains("Where each configuration saturates")),
                pages.FindIndex(page => page.Contains("Requirements and assumptions"))
            )
        );
    }

    private TestProcess Experiment(params string[] overrides) => RunScenario(Scenario(), overrides);

    private string Scenario()
    {
        // A controller may be running it, and would find it empty while it is written again.
        if (!File.Exists(Scratch["hook.sh"]))
            Scratch.Write("hook.sh", "echo \"$1 $2\" >> hooks.log; [ \"$2\" = \"$VDI_HARNESS_CONFIGURATION\" ]");
        var oneSession = File.ReadAllText(LightScenario())
            .Replace("sessions: 3, over: 2s, hold: 3s", "sessions: 1, over: 1s, hold: 1s");
        return Scratch.Write(
            "ab.yaml",
            $$"""
            {{oneSession}}
            repeats: 2
            configurations: { a: , b: { seed: 2 } }
            experiment: { settle: 0s, idle_cpu: 1 }
            hooks:
              apply: [sh, hook.sh, apply, '{configuration}']
              reset: [sh, hook.sh, reset, '{configuration}']
              verify: [sh, hook.sh, verify, '{configuration}']
              restore: [sh, hook.sh, restore, '{configuration}']
            """
        );
    }
}
