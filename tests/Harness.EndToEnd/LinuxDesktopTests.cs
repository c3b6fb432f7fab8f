using System.Text;

namespace Harness.EndToEnd;

/// <summary>Desktop steps on a display of the test's own, with a real window manager, GTK and AT-SPI.</summary>
public sealed class LinuxDesktopTests : ProductTest
{
    private const string WithDesktopStep = "workload={ steps: [start: [true], think: 1s] }";

    private const string SayReady = "echo ready";
    private const string Openbox = $"openbox --startup '{SayReady}'";

    /// <summary>As on a saturated host, it holds each click back for a moment.</summary>
    private const string StarvedWindowManager =
        $"{Openbox} & while kill -STOP $!; do sleep 0.3; kill -CONT $!; sleep 0.05; done";

    private static readonly string InSession =
        $"target={{ connector: command, client: ['{Agent}', --user, '{{user}}', --settings, '{{settings}}'] }}";

    private static readonly string BadApp = Path.Combine(AppContext.BaseDirectory, "bad-app");

    /// <summary>AT-SPI puts its socket here, and cannot spell a path with a space.</summary>
    private readonly DirectoryInfo _runtimeFolder = Directory.CreateTempSubdirectory("vdi-runtime-");

    public override void Dispose()
    {
        base.Dispose();
        _runtimeFolder.Delete(recursive: true);
    }

    [Fact]
    public async Task The_self_test_passes_with_its_menu_step_though_the_window_manager_is_starved()
    {
        // GTK counts two clicks as one double click only if they reach it within this time, which is usually 400 ms.
        Scratch.Write("gtk-3.0/settings.ini", "[Settings]\ngtk-double-click-time=1000\n");
        string[] command = ["env", $"XDG_CONFIG_HOME={Scratch.Root}", Agent, "selftest"];

        var selfTest = await (await OnDesktop(command, StarvedWindowManager)).ExitsWith(0);

        Assert.Matches("ok +Atspi .* choose File, Open\n12 passed, 0 failed", selfTest.Output);
    }

    [Fact]
    public async Task Without_a_display_the_self_test_and_try_say_so()
    {
        Assert.Contains("DISPLAY is not set", (await Start([Agent, "selftest"]).ExitsWith(2)).Errors);
        Assert.Contains("DISPLAY is not set", (await Harness("try", BadAppWorkload.File).ExitsWith(2)).Errors);
    }

    [Fact]
    public async Task Each_bad_habit_of_an_application_is_timed_or_named_and_the_workload_recovers()
    {
        var tried = await (await OnDesktop([Cli, "try", BadAppWorkload.File, "--json"])).ExitsWith(3);

        BadAppWorkload.AssertEachFaultIsTimedOrNamed(tried.Json);
        Assert.Equal(3, Directory.GetFiles(Scratch.Root, "failure-*.png").Length);
    }

    [Fact]
    public async Task A_workload_made_of_the_lines_that_inspect_prints_passes_try()
    {
        const string Script = """
            evince &
            until "$0" inspect --window 'Recent Documents' >listed.yaml && grep -q 'name: Open' listed.yaml; do
              sleep 0.5
            done
            kill $! && wait
            grep -E '^(driver|steps)|- (start|find):|Button, name: Open }' listed.yaml >w.yaml
            echo '  - wait: Open Document' >>w.yaml
            echo '  - think: 1s' >>w.yaml
            exec "$0" try w.yaml
            """;

        var tried = await (await OnDesktop(["sh", "-c", Script, Cli])).ExitsWith(0);

        Assert.Contains("4 passed, 0 failed", tried.Output);
    }

    [Fact]
    public async Task A_session_without_a_shell_fails_its_logon_and_shows_its_screen()
    {
        var run = await (
            await OnDesktop(RunCommand(InSession, WithDesktopStep, "timeouts.shell=1s"), windowManager: SayReady)
        ).ExitsWith(3);

        Assert.Contains(
            "(timeouts.shell), no window manager was running (see screenshots/01-session-1.png)",
            run.Json.Text("answer")
        );
        AssertIsPicture(Path.Combine(RunFolder, "screenshots/01-session-1.png"));
    }

    [Fact]
    public async Task A_session_without_a_display_stops_the_run_and_is_not_held_against_the_host()
    {
        var run = await Run(InSession, WithDesktopStep).ExitsWith(3);

        Assert.Contains("DISPLAY is not set", run.Json.Text("answer"));
        Assert.Equal(["agent-unfit"], Query("SELECT ending FROM sessions"));
    }

    [Fact]
    public async Task When_the_probe_s_keys_are_taken_by_the_shell_check_fails_and_a_run_stops_at_its_baseline()
    {
        var config = Scratch.Write(
            "openbox.xml",
            """
            <openbox_config xmlns="http://openbox.org/3.4/rc">
              <keyboard><keybind key="C-o"><action name="Raise" /></keybind></keyboard>
            </openbox_config>
            """
        );
        var windowManager = $"{Openbox} --config-file '{config}'";
        string[] overrides = [WithDesktopStep, "probe.timeout=3s", "baseline={ probes: 3, warm_up: 0, pause: 1s }"];

        var run = await (await OnDesktop(RunCommand(overrides), windowManager)).ExitsWith(3);
        var check = await (
            await OnDesktop([Cli, "check", LightScenario(), .. Settings(overrides)], windowManager)
        ).ExitsWith(3);

        Assert.Contains("baseline-failed", Findings(run.Json));
        Assert.Matches(
            @"probes failed.* Waited .* in front.*\(see screenshots/01-session-1.png\)",
            run.Json.Text("answer").Replace("In front", "in front")
        );
        Assert.Equal(1, run.Json.Number("sessions.launched"));
        AssertIsPicture(Path.Combine(RunFolder, "screenshots/01-session-1.png"));
        var kept = Assert.Single(Directory.GetFiles(Scratch.Root, "failure-*.png"));
        Assert.Matches("FAILED probe .* Waited ", check.Output);
        Assert.Contains(kept, check.Output);
    }

    [Fact]
    public async Task A_session_without_desktop_steps_loads_nothing_for_a_desktop()
    {
        var run = Run("ramp={ sessions: 1, over: 0s, hold: 1h }");
        await run.WaitForMessage(" hold ");

        var loaded = TestProcess.ReadOrEmpty($"/proc/{run.Children("vdi-harness-agent session").Single()}/maps");

        Assert.Contains("Harness.Workloads.dll", loaded);
        Assert.DoesNotMatch("LinuxDesktop|Tmds|libX11|libgtk|Scripting|CodeAnalysis|RegularExpressions", loaded);
        await TestProcess.Signal("INT", run.Id);
        await run.ExitsWith(130);
    }

    private static void AssertIsPicture(string file) =>
        Assert.StartsWith("\u0089PNG", File.ReadAllText(file, Encoding.Latin1), StringComparison.Ordinal);

    private static IEnumerable<string> Settings(string[] overrides) =>
        overrides.SelectMany(setting => new[] { "--set", setting });

    private string[] RunCommand(params string[] overrides) =>
        [Cli, "run", LightScenario(), "--out", RunFolder, "--json", .. Settings(overrides)];

    private async Task<TestProcess> OnDesktop(string[] command, string windowManager = Openbox)
    {
        Needs("Xvfb", "openbox", "dbus-daemon");
        var display = Start(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1024x768x24"]);
        await Wait.Until(() => display.Output.Length > 0, () => display.Errors);
        var environment = new (string, string?)[]
        {
            ("DISPLAY", $":{display.Output.Trim()}"),
            ("XDG_RUNTIME_DIR", _runtimeFolder.FullName),
        };
        var bus = Start(["dbus-daemon", "--session", "--nofork", "--print-address"], environment);
        await Wait.Until(() => bus.Output.Length > 0, () => bus.Errors);
        var address = bus.Output.Split('\n')[0];
        // Openbox may miss a window that appears while it starts. Only a session waits for its shell by itself.
        var manager = Start(["sh", "-c", windowManager], environment);
        await Wait.Until(() => manager.Output.Length > 0, () => manager.Errors);
        return Start(
            ["env", "-C", Scratch.Root, .. command],
            [.. environment, ("DBUS_SESSION_BUS_ADDRESS", address), ("BAD_APP", BadApp)]
        );
    }
}
