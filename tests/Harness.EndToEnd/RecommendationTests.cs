namespace Harness.EndToEnd;

public sealed class RecommendationTests : ProductTest
{
    [Fact]
    public async Task An_upgrade_that_outlasts_the_ramp_is_recommended_provisionally_in_every_output()
    {
        const string Answer = "With new-host, plan provisionally for 104 users per host, set by 20% headroom: 30 hosts";
        var scenario = Repository.PathOf("tests/cases/answers/upgrade-outlasts-ramp.yaml");

        var run = await Harness("run", scenario, "--out", RunFolder).ExitsWith(0);
        var size = await Harness("size", RunFolder).ExitsWith(0);
        var json = (await Harness("size", RunFolder, "--json").ExitsWith(0)).Json;

        var report = await Harness("report", RunFolder).ExitsWith(0);

        string[] outputs =
        [
            run.Output,
            size.Output,
            report.Output,
            json.Text("recommendation.answer"),
            File.ReadAllText(Path.Combine(RunFolder, "summary.json")),
            File.ReadAllText(Path.Combine(RunFolder, "report.html")),
        ];
        Assert.All(outputs, output => Assert.Contains(Answer, output));
        Assert.Equal(("new-host", 49), (json.Text("recommended"), json.Number("hosts")));
    }

    [Fact]
    public async Task Runs_of_which_one_had_twice_the_cores_give_a_provisional_density()
    {
        var scenario = Scratch.Write(
            "host.yaml",
            "name: host\ntarget: { connector: model }\nramp: { sessions: 100, over: 30m, hold: 0s }\n"
        );
        int[] cores = [4, 4, 8];
        for (var i = 0; i < cores.Length; i++)
        {
            var model = $"model={{ cores: {cores[i]}, vms: 2, vcpus: 8 }}";
            await Harness("run", scenario, "--set", model, "--set", $"seed={i}", "--out", Scratch[$"r{i}"])
                .ExitsWith(0);
        }

        var runs = $"{Scratch["r0"]},{Scratch["r1"]},{Scratch["r2"]}";
        var size = (await Harness("size", runs, "--users", "3000", "--json").ExitsWith(0)).Json;

        Assert.Contains("mixed-configuration", Findings(size));
        Assert.Contains("the runs differ in model.cores", size.Text("configurations.0.provisional_because"));
    }
}
