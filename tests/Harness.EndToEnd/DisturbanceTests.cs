namespace Harness.EndToEnd;

/// <summary>What happens around a run ends in a true result or a clear error.</summary>
public sealed class DisturbanceTests : ProductTest
{
    [Fact]
    public async Task A_clock_that_jumps_both_ways_is_in_no_figure()
    {
        Needs("faketime");
        var offset = Scratch.Write("offset", "+0");
        var run = Start(
            [Cli, "run", LightScenario(), "--out", RunFolder, "--json", "--set", "ramp.hold=8s"],
            ("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1"),
            ("FAKETIME_TIMESTAMP_FILE", offset),
            ("FAKETIME_CACHE_DURATION", "1"),
            ("DONT_FAKE_MONOTONIC", "1"),
            ("FAKETIME_FORCE_MONOTONIC_FIX", "0")
        );
        await run.WaitForMessage(" baseline ");
        File.WriteAllText(offset, "-5h");
        await run.WaitForMessage(" hold ");
        await Task.Delay(2000);
        File.WriteAllText(offset, "+3d");

        var result = (await run.ExitsWith(0)).Json;

        Assert.DoesNotContain("LD_PRELOAD", run.Errors);
        Assert.Equal(
            ("completed", 3, 0),
            (result.Text("end"), result.Number("sessions.logged_off"), result.Number("sessions.silent"))
        );
        Assert.Empty(
            Query(
                "SELECT 1 FROM events WHERE at_ms NOT BETWEEN 0 AND 300000 "
                    + "OR (kind <> 'counter' AND value NOT BETWEEN 0 AND 300000)"
            )
        );
    }

    [Fact]
    public async Task A_killed_monitor_is_named_and_the_run_goes_on()
    {
        var run = Run("ramp.hold=10s");
        await run.WaitForMessage(" hold ");
        await TestProcess.Signal("KILL", Assert.Single(run.Children("agent monitor")));

        var result = (await run.ExitsWith(0)).Json;

        Assert.Equal(3, result.Number("sessions.logged_off"));
        Assert.Contains("monitor-stopped", Findings(result));
    }

    [Theory]
    [InlineData("controller.listen=127.0.0.1:0")]
    [InlineData("target={ connector: command, client: ['{agent}', --user, '{user}', --settings, '{settings}'] }")]
    public async Task A_second_run_on_the_same_hosts_is_refused_before_its_hooks(string setting)
    {
        string[] settings = [$"controller.listen=127.0.0.1:{FreePort()}", setting, "ramp.hold=1h"];
        var first = Run(settings);
        await first.WaitForMessage(" hold ");

        var second = Harness([
            "run",
            LightScenario(),
            "--out",
            Scratch["second"],
            .. settings
                .Append($"hooks.apply=[touch, '{Scratch["applied"]}']")
                .SelectMany(each => new[] { "--set", each }),
        ]);

        Assert.Matches("^Live page: .*\nAnother controller", (await second.ExitsWith(3)).Errors);
        Assert.False(Path.Exists(Scratch["applied"]) || Path.Exists(Scratch["second"]));
        await TestProcess.Signal("INT", first.Id);
        Assert.Equal("true", (await first.ExitsWith(130)).Json.Text("valid"));
    }

    [Fact]
    public async Task A_locale_changes_no_output()
    {
        var expected = await OutputIn("C.UTF-8");

        Assert.Equal(expected, await OutputIn("de_DE.UTF-8"));
        Assert.Equal(expected, await OutputIn("tr_TR.UTF-8"));
    }

    private async Task<string> OutputIn(string locale)
    {
        var scenario = Repository.PathOf("tests/compatibility/1/experiment.yaml");
        var folder = Scratch[locale];
        Task<TestProcess> InLocale(params string[] arguments) =>
            Start([Cli, .. arguments], ("LC_ALL", locale), ("LANG", locale)).ExitsWith(0);

        var run = await InLocale("run", scenario, "--configuration", "LIGHT", "--out", folder, "--json");
        await InLocale("export", folder, "--format", "csv");

        var rows = File.ReadLines(Path.Combine(folder, "export/responses.csv"));
        var afterFirstColumn = string.Concat(rows.Select(row => row[row.IndexOf(',')..]));
        return $"{run.Json.At("capacity")}{run.Json.At("answer")}{afterFirstColumn}";
    }
}
