namespace Harness.EndToEnd;

/// <summary>The packages as users get them, outside the checkout.</summary>
[Collection(Turns.Packages)]
public sealed class PackageTests(Packages packages) : ProductTest
{
    private static readonly string[] Short =
    [
        "--set",
        "ramp={ sessions: 2, over: 1s, hold: 2s }",
        "--set",
        "baseline.probes=3",
    ];

    [Theory]
    [InlineData("archive")]
    [InlineData("tool")]
    public async Task Once_installed_init_and_run_give_a_report(string kind)
    {
        var folder = await packages.Published();
        if (kind == "archive")
        {
            await Started.OutputOf("tar", "-C", Scratch.Root, "-xf", Directory.GetFiles(folder, "*.tar.gz").Single());
        }
        else
        {
            await Start([
                    "dotnet",
                    "tool",
                    "install",
                    "vdi-harness",
                    "--tool-path",
                    Scratch["vdi-harness"],
                    "--configfile",
                    Scratch.Write(
                        "nuget.config",
                        $"<configuration><packageSources><clear/><add key='a' value='{folder}'/></packageSources></configuration>"
                    ),
                ])
                .ExitsWith(0);
        }

        var program = Scratch["vdi-harness/vdi-harness"];

        await Start([program, "init", "local", "--out", Scratch["s.yaml"]]).ExitsWith(0);
        await Start([program, "run", Scratch["s.yaml"], "--out", RunFolder, .. Short]).ExitsWith(0);

        Assert.Contains("data:image/png", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
        string[] Find(string name) =>
            Directory.GetFiles(
                Scratch["vdi-harness"],
                name,
                new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = 0 }
            );
        Assert.All(["vdi-harness-agent.exe", "vdi-harness-agentw.exe", "Install-Agent.ps1"], name =>
            Assert.NotEmpty(Find(name))
        );
        await Start([program, "try", Find("browser-worker.yaml").Single()]).ExitsWith(0);
    }
}
