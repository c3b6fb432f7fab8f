using System.IO.Compression;
using System.Reflection.PortableExecutable;
using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

/// <summary>The Windows package under Wine, which checks the logic and says nothing of Windows' times.</summary>
public sealed class WineTests(WineHost host, Packages packages) : ProductTest, IClassFixture<WineHost>
{
    [Fact]
    public async Task Under_Wine_the_Win32_driver_passes_the_self_test_but_for_menus_and_bench_measures_the_registry()
    {
        var selfTest = await (await Wine("agent/vdi-harness-agent.exe", "selftest")).ExitsWith(3);
        Assert.True(Regex.Count(selfTest.Output, "ok +Win32") == 13, selfTest.Output);
        Assert.Matches("ok +the marker", selfTest.Output);
        // Unlike Windows, Wine shows a menu to its own process alone.
        Assert.Matches("FAILED Win32 .* no classic menu with 'File'", selfTest.Output);

        var bench = await (
            await Wine(
                "vdi-harness.exe",
                "bench",
                "--only",
                "registry",
                "syscall",
                "--repeats",
                "1",
                "--seconds",
                "0.05",
                "--out",
                $"Z:{Scratch["b.csv"]}",
                "--json"
            )
        ).ExitsWith(0);
        Assert.Contains("bench.registry_hkcu_write_ms", bench.Output);
    }

    [Fact]
    public async Task Under_Wine_sessions_use_Notepad_and_the_registry_and_the_Windows_build_reports_on_them()
    {
        var workload = Scratch.Write(
            "w.yaml",
            Regex
                .Replace(
                    File.ReadAllText(Repository.PathOf("scenarios/workloads/windows-basic.yaml")),
                    "think: .*",
                    "think: 300ms"
                )
                .Replace("type: Notes on the meeting", "type: { text: Notes on the meeting, per_minute: 2000 }")
        );

        var result = (await (await RunOnWine(workload, "ramp={ sessions: 2, over: 2s, hold: 25s }")).ExitsWith(0)).Json;

        var timers = result.At("timers").EnumerateArray().ToList();
        Assert.Superset(
            new HashSet<string>
            {
                "notepad-start",
                "open-dialog",
                "read-back",
                "registry-write",
                "probe.editor-start",
                "probe.file-dialog",
                "logon.shell",
            },
            timers.Select(timer => timer.Text("name")).ToHashSet()
        );
        Assert.All(timers, timer => Assert.Equal(0, timer.Number("failed") + timer.Number("timed_out")));
        Assert.Equal(2, result.Number("sessions.logged_off"));
        Assert.Equal(["2 with desktop"], Query("SELECT DISTINCT detail FROM events WHERE name = 'probe version'"));
        Assert.DoesNotContain("vdi-harness", await host.OutputOf("reg", "query", @"HKCU\Software"));
        Assert.DoesNotContain("notepad", await host.OutputOf("tasklist"));

        var analyzed = await (await Wine("vdi-harness.exe", "analyze", $"Z:{RunFolder}", "--json")).ExitsWith(0);
        await (
            await Wine("vdi-harness.exe", "report", $"Z:{RunFolder}", "--out", $"Z:{Scratch["wine.html"]}")
        ).ExitsWith(0);
        Assert.Equal(result.Number("baseline_ms"), analyzed.Json.Number("baseline_ms"));
        Assert.Contains("open-dialog", File.ReadAllText(Scratch["wine.html"]));
    }

    [Fact]
    public async Task Under_Wine_a_failed_step_leaves_a_screenshot_and_no_window_and_spoils_the_run()
    {
        var workload = Scratch.Write(
            "w.yaml",
            "steps: [start: [notepad], { find: { name: Absent }, timeout: 300ms }, think: 100ms]"
        );

        var result = (
            await (
                await RunOnWine(workload, "ramp={ sessions: 1, over: 0s, hold: 8s }", "probe.desktop=false")
            ).ExitsWith(3)
        ).Json;

        Assert.Contains("(see screenshots/01-session-1.png)", result.Text("answer"));
        Assert.StartsWith(
            "\u0089PNG",
            File.ReadAllText(Path.Combine(RunFolder, "screenshots/01-session-1.png"), Encoding.Latin1),
            StringComparison.Ordinal
        );
        Assert.InRange(Query("SELECT 1 FROM events WHERE name = 'step 1 (start)'").Count, 2, 100);
        Assert.DoesNotContain("notepad", await host.OutputOf("tasklist"));
    }

    [Fact]
    public async Task Under_Wine_a_workload_made_of_the_lines_that_inspect_prints_passes_try()
    {
        await host.Installed();
        var notepad = Start([host.Sessions[0].Wine, "notepad"]);
        var listed = "";
        while (!listed.Contains("- click:"))
        {
            var inspected = await (
                await Wine("vdi-harness.exe", "inspect", "--window", "notepad", "--wait", "1")
            ).ExitsWith(0);
            listed = inspected.Output;
            Assert.True(TestProcess.IsAlive(notepad.Id), listed);
        }
        await host.Sessions[0].OutputOf("taskkill", "/f", "/im", "notepad.exe");
        var field = Regex.Match(listed, @"click: (\{ control: Edit.*?) \}").Groups[1].Value;
        var steps = $"  - click: {field} }}\n  - type: hello\n  - assert: {field}, text: hello }}\n  - think: 1s";
        var workload = Scratch.Write("w.yaml", listed + steps);

        var tried = await (await Wine("vdi-harness.exe", "try", $"Z:{workload}")).ExitsWith(0);

        Assert.Matches(@"\d passed, 0 failed", tried.Output);
    }

    [Fact]
    public async Task Under_Wine_the_first_probe_still_times_Notepad()
    {
        var workload = Scratch.Write("w.yaml", "steps: [think: 200ms]");

        var run = await (
            await RunOnWine(
                workload,
                "ramp={ sessions: 1, over: 0s, hold: 1s }",
                "probe.version=1",
                "baseline={ probes: 1, warm_up: 0 }"
            )
        ).ExitsWith(0);

        Assert.Equal(["1 with desktop"], Query("SELECT detail FROM events WHERE name = 'probe version'"));
        Assert.Equal(["ok"], Query("SELECT outcome FROM events WHERE kind = 'baseline-response'"));
        Assert.Equal(1, run.Json.Number("sessions.logged_off"));
    }

    [Fact]
    public async Task Under_Wine_each_bad_habit_of_an_application_is_timed_or_named_and_the_workload_recovers()
    {
        var program = $"Z:{await host.BadApp()}/bad-app.exe";
        var workload = Scratch.Write("w.yaml", File.ReadAllText(BadAppWorkload.File).Replace("%BAD_APP%", program));

        BadAppWorkload.AssertEachFaultIsTimedOrNamed(await TryOnWine(workload));

        Assert.DoesNotContain("bad-app", await host.OutputOf("tasklist"));
    }

    [Fact]
    public async Task Under_Wine_killing_a_stand_in_for_Word_clears_what_would_offer_safe_mode()
    {
        const string Resiliency = @"HKCU\Software\Microsoft\Office\16.0\Word\Resiliency";
        var folder = await host.BadApp();
        await host.Installed();
        File.Copy($"{folder}/bad-app.exe", $"{folder}/winword.exe", overwrite: true);
        foreach (var key in "StartupItems DocumentRecovery DisabledItems".Split(' '))
            await host.Sessions[0].OutputOf("reg", "add", $@"{Resiliency}\{key}", "/f");
        var word = $"'Z:{folder}/winword.exe'";
        var workload = Scratch.Write(
            "w.yaml",
            $"steps: [start: [{word}], run: [{word}, tell, hang], {{ close: winword, timeout: 1s }}, think: 1s]"
        );

        await TryOnWine(workload);

        var left = await host.Sessions[0].OutputOf("reg", "query", Resiliency);
        Assert.Contains("DisabledItems", left);
        Assert.DoesNotMatch("StartupItems|DocumentRecovery", left);
    }

    [Fact]
    public async Task Under_Wine_a_shell_that_does_not_respond_fails_the_logon_with_a_screenshot()
    {
        var shell = $"'Z:{await host.BadApp()}/bad-app.exe', hung-shell, ";

        var run = await Run(await WineTarget(shell), "timeouts.shell=2s").ExitsWith(3);

        Assert.Contains(
            "(timeouts.shell), the shell did not respond (see screenshots/01-session-1.png)",
            run.Json.Text("answer")
        );
        Assert.Equal(["timed-out"], Query("SELECT ending FROM sessions WHERE ready_ms IS NULL"));
    }

    [Theory]
    [InlineData("vdi-harness-agentw.exe", Subsystem.WindowsGui)]
    [InlineData("vdi-harness-agent.exe", Subsystem.WindowsCui)]
    public async Task The_agent_that_sessions_start_gets_no_console(string program, Subsystem expected)
    {
        using var file = File.OpenRead(Path.Combine(await host.Installed(), "agent", program));

        Assert.Equal(expected, new PEHeaders(file).PEHeader?.Subsystem);
    }

    [Fact]
    public async Task Under_Wine_the_agents_own_zip_runs_a_script_and_names_the_zip_that_a_browser_needs()
    {
        await host.Installed();
        ZipFile.ExtractToDirectory(await packages.Zip("vdi-harness-agent", "win-x64"), Scratch.Root);
        var agent = $"Z:{Scratch["vdi-harness-agent/agent/vdi-harness-agentw.exe"]}";
        var client = $"[sh, '{host.Sessions[0].Wine}', '{agent}', --user, '{{user}}', --settings, 'Z:{{settings}}']";
        Scratch.Write("s.cs", "class S : Script { public override void Run() => throw new Exception(\"ran\"); }");
        var workload = Scratch.Write(
            "w.yaml",
            "steps: [{ script: s.cs, optional: true }, { browser: { goto: 'http://127.0.0.1:1' } }, think: 1s]"
        );

        await Run(
                $"target={{ connector: command, detaches: true, client: {client} }}",
                $"workload={workload}",
                "baseline.probes=0",
                "timeouts.shell=0s",
                "ramp={ sessions: 1, over: 1s, hold: 2s }"
            )
            .ExitsWith(3);

        var details = Query("SELECT detail FROM events WHERE detail IS NOT NULL");
        Assert.Contains(details, detail => Regex.IsMatch(detail, @"s\.cs:1\b.* ran"));
        Assert.Contains(details, detail => Regex.IsMatch(detail, @"Unzip vdi-harness-agent-browser-\S+-win-x64\.zip"));
    }

    private async Task<TestProcess> Wine(string program, params string[] arguments)
    {
        var folder = await host.Installed();
        return Start(["env", "-C", Scratch.Root, host.Sessions[0].Wine, Path.Combine(folder, program), .. arguments]);
    }

    /// <summary>Each of these workloads has a step that must fail.</summary>
    private async Task<JsonElement> TryOnWine(string workloadFile) =>
        (await (await Wine("vdi-harness.exe", "try", $"Z:{workloadFile}", "--json")).ExitsWith(3)).Json;

    private async Task<TestProcess> RunOnWine(string workload, params string[] overrides) =>
        Run([await WineTarget(), $"workload={workload}", "probe.every=4s", .. overrides]);

    /// <param name="starter">Goes before the agent in its command.</param>
    private async Task<string> WineTarget(string starter = "")
    {
        var folder = await host.Installed();
        var wine = host.Sessions[0].Wine.Replace("session1", "session{session}");
        var agent = $"'Z:{folder}/agent/vdi-harness-agentw.exe', --user, '{{user}}', --settings, 'Z:{{settings}}'";
        var client = $"[sh, '{wine}', explorer, '/desktop=session,1024x768', {starter}{agent}]";
        return $"target={{ connector: command, detaches: true, client: {client} }}";
    }
}
