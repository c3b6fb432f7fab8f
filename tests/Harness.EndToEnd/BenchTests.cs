namespace Harness.EndToEnd;

public sealed class BenchTests : ProductTest
{
    [Fact]
    public async Task Bench_gives_every_figure_adds_repeats_to_its_file_and_leaves_nothing_else()
    {
        // The temporary folder may be in memory.
        var folder = Directory.CreateDirectory(Path.Combine(AppContext.BaseDirectory, $"bench-{Guid.NewGuid():N}"));
        TestProcess Bench(string name, params string[] more) =>
            Harness([
                "bench",
                "--seconds",
                "0.01",
                "--file-mb",
                "2",
                "--folder",
                folder.FullName,
                "--out",
                Scratch[name],
                "--json",
                .. more,
            ]);
        await Bench("a.csv", "--repeats", "2").ExitsWith(0);

        var result = (await Bench("a.csv", "--repeats", "1").ExitsWith(0)).Json;
        await Bench("b.csv", "--repeats", "1", "--only", "cpu", "disk").ExitsWith(0);
        var beside = (
            await Bench("c.csv", "--repeats", "1", "--only", "process", "--beside", "disk").ExitsWith(0)
        ).Json;

        Assert.Equal(24, result.At("figures").GetArrayLength());
        Assert.All(
            result.At("figures").EnumerateArray().Where(figure => !figure.Text("metric").Contains("privileged")),
            figure =>
            {
                Assert.InRange(figure.Number("value"), figure.Number("low"), figure.Number("high"));
                Assert.Equal(
                    (3, figure.Text("metric").EndsWith("_ms", StringComparison.Ordinal) ? "lower" : "higher"),
                    (figure.Number("repeats"), figure.Text("better"))
                );
            }
        );
        Assert.Equal("bench.beside_disk.process_start_ms", beside.Text("figures.0.metric"));
        Assert.Equal(
            20,
            (await Harness("compare", Scratch["a.csv"], Scratch["b.csv"], "--json").ExitsWith(0))
                .Json.At("comparisons")
                .GetArrayLength()
        );
        Assert.Empty(folder.GetFileSystemInfos());
        folder.Delete();

        var other = Scratch.Write("other.csv", "configuration,run,capacity\na,1,5\n");
        Assert.Contains("other data", (await Harness("bench", "--out", other).ExitsWith(2)).Errors);
    }
}
