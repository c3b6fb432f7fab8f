using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

/// <summary>
/// The shipped office scenario over real RDP, with two sessions and short pauses. The whole ramp is a benchmark.
/// </summary>
[Collection(TestQueues.Lab)]
public sealed class OfficeTests(Lab lab) : ProductTest, IClassFixture<Lab>
{
    private static readonly string[] Timers =
    [
        "logon.shell",
        "writer-start",
        "writer-save",
        "writer-switch",
        "pdf-start",
        "calc-start",
        "calc-format-dialog",
        "calc-save",
        "browser-start",
        "orders-page",
        "probe.editor-start",
        "probe.file-dialog",
    ];

    [Fact]
    public async Task Two_office_workers_do_every_step_and_are_seen_measured_and_logged_off()
    {
        await lab.UpWithDesktop();
        var shipped = File.ReadAllText(Repository.PathOf("scenarios/workloads/linux-office.yaml"));
        var workload = Scratch.Write("w.yaml", Regex.Replace(shipped, "think: .*", "think: 2s"));
        var run = RunScenario(
            Repository.PathOf("scenarios/xrdp-office.yaml"),
            $"workload={workload}",
            "baseline={ probes: 2, warm_up: 1, pause: 100ms }",
            "ramp={ sessions: 2, over: 2s, hold: 1h }",
            "limits.threshold={ absolute: 1m }"
        );
        await run.WaitForMessage(" hold ");

        // Between them, the two sessions' first stretches cover the whole loop.
        foreach (var timer in Timers)
            await Wait.Until(() => HasRunOrAnyFailed(timer), () => $"{timer} has not run.\n{run.Errors}");
        Assert.Equal("127.0.0.1:33891\n[::ffff:127.0.0.1]:33501\n", await Lab.Tool("listeners"));
        await TestProcess.Signal("INT", run.Id);
        var result = (await run.ExitsWith(130)).Json;

        var failures = Query("SELECT name || ': ' || detail FROM events WHERE outcome != 'ok'");
        Assert.True(failures.Count == 0, string.Join('\n', failures));
        Assert.Equal(2, result.Number("sessions.logged_off"));
        Assert.Equal(2, Query("SELECT DISTINCT agent FROM events WHERE name = 'client.frames' AND value > 10").Count);
        Assert.InRange(result.Number("per_user.memory_mb.max"), 100, 4000);
        Assert.Contains(
            "soffice.bin",
            result.At("applications").EnumerateArray().Select(application => application.Text("name"))
        );
        await Lab.NoSessionIsLeft();
    }

    [Fact]
    public async Task A_script_works_in_Calc_and_one_that_throws_or_never_returns_fails_only_its_step()
    {
        await lab.UpWithDesktop();
        Scratch.Write("throws.cs", """class Throws : Script { public override void Run() => int.Parse("x"); }""");
        Scratch.Write("endless.cs", "class Endless : Script { public override void Run() { while (true) { } } }");
        var calcScript = Repository.PathOf("scenarios/workloads/calc-script.cs");
        var workload = Scratch.Write(
            "w.yaml",
            $$"""
            driver: atspi
            dismiss: [Tip of the Day]
            setup: [document: { file: figures.xlsx, pages: 1 }]
            steps:
              - { name: throws, script: throws.cs }
              - think: 1s
              - { name: endless, entry: true, timeout: 1s, script: endless.cs }
              - think: 1s
              - { name: calc, entry: true, timeout: 5m, script: '{{calcScript}}' }
              - think: 1h
            """
        );
        var run = RunScenario(
            Repository.PathOf("scenarios/xrdp-office.yaml"),
            $"workload={workload}",
            "baseline={ probes: 0 }",
            "probe.every=1h",
            "ramp={ sessions: 1, over: 0s, hold: 1h }",
            "limits.threshold={ absolute: 1m }"
        );
        await run.WaitForMessage(" hold ");

        await Wait.Until(() => Query("SELECT 1 FROM events WHERE name = 'calc'").Count > 0, () => run.Errors);
        await TestProcess.Signal("INT", run.Id);
        var result = (await run.ExitsWith(130)).Json;

        var steps = Query(
            "SELECT name || ' ' || outcome || ' ' || coalesce(detail, '') FROM events "
                + "WHERE name IN ('throws', 'endless', 'calc') ORDER BY at_ms"
        );
        Assert.Matches(
            "^throws failed throws.cs:1: FormatException.*\nendless timed-out endless.cs:1: .*\ncalc ok $",
            string.Join('\n', steps)
        );
        Assert.Contains("sheet-format", result.At("timers").EnumerateArray().Select(timer => timer.Text("name")));
        Assert.Equal(1, result.Number("sessions.logged_off"));
        await Lab.NoSessionIsLeft();
    }

    private bool HasRunOrAnyFailed(string timer) =>
        Query($"SELECT 1 FROM events WHERE name = '{timer}' OR outcome != 'ok'").Count > 0;
}
