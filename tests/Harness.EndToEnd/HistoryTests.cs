using System.Xml.Linq;

namespace Harness.EndToEnd;

/// <summary>A monthly pipeline, on the model.</summary>
public sealed class HistoryTests : ProductTest
{
    private const string Monthly = """
        name: image
        target: { connector: model }
        model: { cores: 8, vms: 2 }
        ramp: { sessions: 110, over: 48m }
        gates: { min_capacity: 40 }
        hooks: { finished: [sh, -c, 'echo "$1 $2 $VDI_HARNESS_EXIT_CODE" >> ends.txt', sh, '{outcome}', '{report}'] }
        """;

    [Fact]
    public async Task An_image_whose_logon_doubles_fails_until_that_is_accepted()
    {
        var scenario = Scratch.Write("monthly.yaml", Monthly);
        var runs = Enumerable.Range(1, 6).Select(month => Scratch[$"runs/2026-0{month}"]).ToList();
        foreach (var (run, month) in runs.Select((run, i) => (run, i + 1)))
        {
            var policy = month > 3 ? "model.logon.group_policy=13s" : "model.logon.group_policy=3s";
            await Harness(
                    "run",
                    scenario,
                    "--out",
                    run,
                    "--set",
                    $"tags.image=<v{month}>",
                    "--set",
                    $"seed={month}",
                    "--set",
                    policy
                )
                .ExitsWith(0);
        }
        Assert.Equal($"finished {runs[5]}/report.html 0", File.ReadLines(Scratch["ends.txt"]).Last());

        string[] sides = [$"old={string.Join(',', runs[..3])}", $"new={string.Join(',', runs[3..])}"];
        var compared = await Harness(["compare", .. sides, "--fail-on", "worse"]).ExitsWith(1);
        Assert.Contains("FAILED 1 of 3 checks: logon.equal_load.", compared.Output);
        await Harness(["compare", .. sides, "--fail-on", "capacity:0.1"]).ExitsWith(0);

        string[] files =
        [
            "--out",
            Scratch["history.html"],
            "--junit",
            Scratch["junit.xml"],
            "--markdown",
            Scratch["summary.md"],
        ];
        var history = await Harness(["history", Scratch["runs"], "--fail-on", "worse", "--json", .. files])
            .ExitsWith(1);
        var step = history.Json.At("changes").EnumerateArray().Single(change => change.Text("metric") == "logon");
        Assert.Equal(history.Json.Text("points.3.at"), step.Text("at"));
        Assert.InRange(step.Number("ratio"), 1.8, 2.2);
        Assert.Equal(
            "logon",
            XDocument.Load(Scratch["junit.xml"]).Descendants("failure").Single().Parent!.Attribute("name")!.Value
        );
        Assert.Contains("| **FAILED** | image | logon |", File.ReadAllText(Scratch["summary.md"]));

        await Harness("history", Scratch["none"], "--junit", Scratch["junit.xml"]).ExitsWith(2);
        Assert.Contains("ended without a result", File.ReadAllText(Scratch["junit.xml"]));

        await using var browser = await ReaderBrowser.StartAsync();
        var page = await browser.OpenAsync(Scratch["history.html"]);
        Assert.Contains("image (<v3> to <v4>)", await page.InnerTextAsync("main"));
        Assert.Equal(3, await page.Locator("figure").CountAsync());
        await page.Locator("td a").Last.ClickAsync();
        Assert.Equal("image, run 2026-06", await page.InnerTextAsync("h1"));

        await Harness("history", Scratch["runs"], "--accept", "A new policy").ExitsWith(0);
        Assert.Contains(
            "Accepted: A new policy",
            (await Harness("history", Scratch["runs"], "--fail-on", "worse").ExitsWith(0)).Output
        );
    }

    [Theory]
    [InlineData("gates.min_capacity=500", 1, "gate-failed")]
    [InlineData(
        "target.connector=command|target.client=[no-such-client]|model=|workload.steps=[think: 1s]",
        3,
        "invalid"
    )]
    public async Task The_finished_hook_and_the_pipeline_hear_of_every_end(
        string settings,
        int exitCode,
        string outcome
    )
    {
        var overrides = settings.Split('|').SelectMany(setting => new[] { "--set", setting });

        await Harness([
                "run",
                Scratch.Write("monthly.yaml", Monthly),
                "--out",
                RunFolder,
                "--junit",
                Scratch["junit.xml"],
                .. overrides,
            ])
            .ExitsWith(exitCode);

        Assert.Matches($"^{outcome} .* {exitCode}$", File.ReadAllText(Scratch["ends.txt"]).Trim());
        Assert.Single(XDocument.Load(Scratch["junit.xml"]).Descendants("failure"));
    }
}
