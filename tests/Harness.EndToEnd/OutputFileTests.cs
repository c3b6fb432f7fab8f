namespace Harness.EndToEnd;

/// <summary>An output is replaced whole or not at all.</summary>
public sealed class OutputFileTests : ProductTest
{
    private const int KilledBySIGXFSZ = 128 + 25;

    private static readonly string Responses = Repository.PathOf("tests/cases/answers/clean.csv");

    [Theory]
    [InlineData("report.html", "report")]
    [InlineData("data.xlsx", "export", "--format", "xlsx")]
    public async Task A_write_that_fails_or_is_killed_leaves_the_earlier_file_whole(
        string name,
        params string[] command
    )
    {
        var file = Scratch.Write($"out/{name}", "earlier");
        string[] arguments = [.. command, Responses, "--out", file];

        var refused = await WithSmallFiles("trap '' XFSZ", arguments).ExitsWith(2);
        Assert.Contains($"{file} could not be written.", refused.Errors);
        await WithSmallFiles("true", arguments).ExitsWith(KilledBySIGXFSZ);
        Assert.Equal("earlier", File.ReadAllText(file));

        await Harness(arguments).ExitsWith(0);
        Assert.NotEqual("earlier", File.ReadAllText(file));
        Assert.Equal([file], Directory.GetFiles(Scratch["out"]));
    }

    [Fact]
    public async Task An_export_says_what_it_replaces_and_removes()
    {
        var results = Repository.PathOf("tests/cases/answers/unlike-host-counts.csv");
        var mine = Scratch.Write("out/results.csv", "configuration,capacity\nmine,80\n");
        TestProcess Export(string source) => Harness("export", source, "--format", "csv", "--out", Scratch["out"]);

        Assert.Contains($"would replace {mine}", (await Export(results).ExitsWith(2)).Errors);
        File.Move(mine, Scratch["out/mine.csv"]);
        await Export(results).ExitsWith(0);
        Assert.Contains("results.csv, replacing an earlier export's", (await Export(results).ExitsWith(0)).Output);
        Assert.Contains($"Removed {mine}", (await Export(Responses).ExitsWith(0)).Output);
        Assert.Equal(
            ["mine.csv", "responses.csv"],
            Directory.GetFiles(Scratch["out"]).Select(Path.GetFileName).Order()
        );
    }

    /// <summary>
    /// A limit on the size of files stands in for a full disk. It kills the process, unless its signal is ignored.
    /// </summary>
    private TestProcess WithSmallFiles(string before, string[] arguments) =>
        Start(
            ["bash", "-c", $"{before}; ulimit -c 0 -f 2; exec \"$@\"", "bash", Cli, .. arguments],
            // The runtime would otherwise map its code through a large file.
            ("DOTNET_EnableWriteXorExecute", "0")
        );
}
