using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

/// <summary>Ramps that fill a real CPU. They run alone, since other work would be in their baseline.</summary>
[Collection(nameof(SaturationTests)), CollectionDefinition(nameof(SaturationTests), DisableParallelization = true)]
public sealed class SaturationTests(Lab lab) : ProductTest, IClassFixture<Lab>
{
    protected override bool TimesTheAgent => true;

    [Fact]
    public async Task The_quickstart_saturates_one_CPU_and_its_results_can_be_made_again_from_the_database()
    {
        Needs("chromium", "pdftotext");
        var run = RunScenario(Repository.PathOf("scenarios/quickstart.yaml"));
        await run.WaitForMessage(" ramp ");
        var children = run.Children();
        Assert.NotEmpty(children);
        Assert.All(children, child =>
            Assert.Matches(@"Cpus_allowed_list:\t\d+\n", TestProcess.ReadOrEmpty($"/proc/{child}/status"))
        );
        Assert.Equal(
            ["127.0.0.1", "127.0.0.1"],
            Regex
                .Matches(await TestProcess.OutputOf("ss", "-Hltnp"), $@"(\S+):\d+ .*pid={run.Id},")
                .Select(listener => listener.Groups[1].Value)
        );

        var result = (await run.ExitsWith(0)).Json;
        Assert.Equal(
            ("false", "true", "response", "saturated"),
            (
                result.Text("simulated"),
                result.Text("capacity.reached"),
                result.Text("capacity.limit"),
                result.Text("end")
            )
        );
        Assert.Equal(result.Number("sessions.started"), result.Number("sessions.logged_off"));
        Assert.Equal("cpu.utilization", result.Text("hosts.0.counters.0.metric"));
        Assert.InRange(result.Number("hosts.0.counters.0.max"), 95, 100);
        Assert.InRange(result.Number("agent.memory_mb"), 1, 200);
        Assert.DoesNotContain("controller-busy", Findings(result));
        Assert.DoesNotContain('\u001b', run.Errors);
        Assert.Equal(
            ["report.html", "run.db", "summary.json"],
            Directory.GetFiles(RunFolder).Select(Path.GetFileName).Order()
        );
        Assert.Contains("quickstart", File.ReadAllText(Path.Combine(RunFolder, "logs/controller.log")));
        Assert.Empty(Directory.GetDirectories(Scratch["tmp"]));
        Assert.Equal(run.Output, File.ReadAllText(Path.Combine(RunFolder, "summary.json")));

        await AssertResultsCanBeMadeAgain(run);

        var (printed, pictures) = await Browser.Print(Path.Combine(RunFolder, "report.html"));
        Assert.All(
            [
                result.Text("answer")[..20],
                "Response against load",
                "Logon time",
                "recalculate",
                "Findings",
                "Environment",
                "Method",
            ],
            part => Assert.Contains(part, printed)
        );
        Assert.InRange(pictures, 7, 11);
    }

    [Fact]
    public async Task Real_logons_saturate_the_confined_host_on_loopback_and_all_are_logged_off()
    {
        await lab.Up();
        var password = File.ReadAllText("/var/lib/vdi-harness-lab/password").Trim();
        var run = RunScenario(
            Lab.Scenario,
            "target.connector=freerdp",
            "target.client=[xfreerdp3]",
            "ramp.over=2m",
            "workload.steps.4.compute=250"
        );
        await run.WaitForMessage(" ramp ");

        Assert.Contains("vdilab001", await Lab.Tool("sessions"));
        Assert.Equal("127.0.0.1:33891\n[::ffff:127.0.0.1]:33501\n", await Lab.Tool("listeners"));
        Assert.DoesNotMatch(@":(?!7444)7[4-9]\d\d |:6[0-2]\d\d ", await TestProcess.OutputOf("ss", "-Hltn"));
        Assert.DoesNotContain(password, await TestProcess.OutputOf("ps", "-eww", "-o", "args"));
        var children = run.Children();

        var result = (await run.ExitsWith(0)).Json;
        Assert.Equal(
            ("true", "saturated", 0),
            (result.Text("capacity.reached"), result.Text("end"), result.Number("sessions.failed"))
        );
        Assert.Equal(result.Number("sessions.launched"), result.Number("sessions.logged_off"));
        Assert.Equal(result.Number("logons.total_ms.count"), result.Number("logons.connect_ms.count"));
        Assert.InRange(result.Number("hosts.0.counters.0.max"), 95, 100);
        Assert.DoesNotContain(children, TestProcess.IsAlive);
        AssertNoTraceOf(password, run);
        await Lab.NoSessionIsLeft();
    }

    private async Task AssertResultsCanBeMadeAgain(TestProcess run)
    {
        var result = run.Json;
        // The page's title has the name of the run's folder.
        var copy = Directory.CreateDirectory(Scratch["copy/run"]).FullName;
        File.Copy(Path.Combine(RunFolder, "run.db"), Path.Combine(copy, "run.db"));
        Assert.Equal(run.Output, (await Harness("analyze", copy, "--json").ExitsWith(0)).Output);
        await Harness("report", copy).ExitsWith(0);
        Assert.Equal(
            File.ReadAllText(Path.Combine(RunFolder, "report.html")),
            File.ReadAllText(Path.Combine(copy, "report.html"))
        );

        await Harness("export", RunFolder, "--format", "csv", "--out", Scratch["csv"]).ExitsWith(0);
        var fromCsv = (
            await Harness(
                    "analyze",
                    Scratch["csv/responses.csv"],
                    "--threshold-ms",
                    result.Text("threshold_ms"),
                    "--json"
                )
                .ExitsWith(0)
        ).Json;
        Assert.Equal(result.Number("capacity.sessions"), fromCsv.Number("capacity.sessions"), 0.01);
    }
}
