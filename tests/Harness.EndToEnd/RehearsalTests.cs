namespace Harness.EndToEnd;

[Collection(TestQueues.Rehearsal)]
public sealed class RehearsalTests(RehearsalReports reports) : ProductTest
{
    [Fact]
    public void The_rehearsal_orders_the_schedulers_as_the_studies_did()
    {
        var result = reports.Result;

        var figures = result.At("comparisons").EnumerateArray().ToLookup(figure => figure.Text("metric"));
        double OfScav1(string metric) =>
            figures[metric].Single(figure => figure.Text("configuration") == "scav1").Number("ratio");
        Assert.Equal(
            ["mitigated", "scav2", "scav1-4-vms", "scav1"],
            figures["capacity"]
                .OrderByDescending(figure => figure.Number("ratio"))
                .Select(figure => figure.Text("configuration"))
        );
        Assert.All(figures["capacity"], figure =>
            Assert.Equal(("worse", 5), (figure.Text("verdict"), figure.Number("runs")))
        );
        Assert.InRange(OfScav1("logon.equal_load"), 1, 1.2);
        Assert.InRange(OfScav1("logon"), 1.7, 4);
        Assert.Equal("true", result.Text("simulated"));
    }

    [Fact]
    public async Task A_real_scenario_rehearses_without_touching_anything_and_every_output_says_simulated()
    {
        string[] scenario =
        [
            Repository.PathOf("scenarios/esxi-scheduler.yaml"),
            "--set",
            "target={ connector: model }",
            "--set",
            "hooks.apply=['false']",
        ];
        var run = await Harness([
                "run",
                .. scenario,
                "--configuration",
                "scav1",
                "--set",
                "ramp.stop_early=true",
                "--out",
                RunFolder,
                "--json",
            ])
            .ExitsWith(0);
        Assert.Equal(("saturated", 0), (run.Json.Text("end"), run.Json.Number("sessions.stuck")));

        await Harness("export", RunFolder, "--format", "csv").ExitsWith(0);
        await Harness("export", RunFolder, "--format", "controlup").ExitsWith(0);
        string[][] commands =
        [
            ["check", .. scenario],
            ["analyze", RunFolder],
            ["analyze", $"{RunFolder}/export/responses.csv"],
            ["size", RunFolder],
            ["compare", RunFolder],
            ["import", $"{RunFolder}/controlup"],
        ];
        foreach (var command in commands)
        {
            Assert.Contains(
                "simulated",
                (await Harness(command).ExitsWith(0)).Output,
                StringComparison.OrdinalIgnoreCase
            );
        }

        Assert.All(Directory.GetFiles(RunFolder, "*", SearchOption.AllDirectories), file =>
            Assert.Contains("simulated", File.ReadAllText(file), StringComparison.OrdinalIgnoreCase)
        );

        var measured = Scratch.Write("results.csv", "configuration,run,capacity\nreal,1,200\n");
        Assert.Contains(
            "simulated-and-measured",
            Findings((await Harness("compare", measured, RunFolder, "--json").ExitsWith(0)).Json)
        );
        Assert.Contains(
            "simulated-and-measured",
            Findings(
                (
                    await Harness("size", measured, RunFolder, "--users", "100", "--physical-hosts", "1", "--json")
                        .ExitsWith(0)
                ).Json
            )
        );
    }
}
