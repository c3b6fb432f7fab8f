using System.Text.Json.Nodes;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Imports;
using Harness.Control.Studies;
using Harness.Monitoring.Importing;

namespace Harness.EndToEnd;

/// <summary>Reads what the installed fio really writes.</summary>
public sealed class FioTests : ProductTest
{
    [Fact]
    public async Task A_real_run_of_fio_is_read_right()
    {
        var file = await RunFio("--name=a --rw=randread --bs=8k --iodepth=4 --rate_iops=500 --runtime=1 --time_based");
        var text = File.ReadAllText(file);
        var reads = JsonNode.Parse(text[text.IndexOf('{')..])!["jobs"]![0]!["read"]!;

        var study = StudySource.Open([file], new StudyOptions());

        var run = Assert.Single(Assert.Single(study.Configurations).Runs);
        const string Profile = "(8K random, 0% writes, Q1 T1, psync, cached, rate_iops=500)";
        var iops = ValueOf(run, $"fio.iops {Profile}");
        Assert.Equal((double)reads["iops"]!, iops, 0.001);
        Assert.InRange(iops, 1, 550);
        Assert.Equal(iops * 8 / 1024, ValueOf(run, $"fio.throughput {Profile}"), 0.01);
        Assert.Equal((double)reads["lat_ns"]!["mean"]! / 1e6, ValueOf(run, $"fio.latency {Profile}"), 1e-5);
        var percentile = (double)reads["clat_ns"]!["percentile"]!["95.000000"]!;
        Assert.Equal(percentile / 1e6, ValueOf(run, $"fio.latency_p95 {Profile}"), 1e-5);
        Assert.DoesNotContain(run.Given, reading => reading.Figure.Metric.StartsWith("fio.write"));
        Assert.InRange(DateTimeOffset.UtcNow - run.Date!.Value, TimeSpan.Zero, TimeSpan.FromMinutes(5));
    }

    [Theory]
    [InlineData("")]
    [InlineData("--group_reporting")]
    public async Task Real_jobs_that_ran_together_are_one_test_and_the_next_group_another(string grouping)
    {
        var file = await RunFio(
            $"--runtime=500ms --time_based {grouping} --name=a --rw=read --numjobs=2 --name=b --stonewall --rw=write"
        );

        var tests = Read(file).Tests;

        Assert.Equal(2, tests.Count);
        Assert.Equal("4K sequential, 0% writes, Q1 T2, psync, cached", tests[0].Profile);
        Assert.Equal("4K sequential, 100% writes, Q1 T1, psync, cached", tests[1].Profile);
    }

    [Fact]
    public async Task A_real_group_of_unlike_jobs_has_no_known_profile()
    {
        var file = await RunFio(
            "--runtime=200ms --time_based --group_reporting --name=a --rw=read --name=b --rw=write"
        );

        Assert.Contains(Read(file).Findings, finding => finding.Id == "unknown-profile");
    }

    private static FileSummary Read(string file)
    {
        var imports = new ImportSet(Importer.Read([file], new ImportOptions()));
        return Assert.Single(ImportSummary.Of(imports).Files);
    }

    private static double ValueOf(Replicate run, string metric) =>
        Assert.Single(run.Given, reading => reading.Figure.Metric == metric).Value;

    private async Task<string> RunFio(string jobs)
    {
        Needs("fio");
        var arguments = $"--filename=data --size=1M --ioengine=psync --output-format=json {jobs}".Split(
            ' ',
            StringSplitOptions.RemoveEmptyEntries
        );
        var output = await TestProcess.OutputOf(["env", "-C", Scratch.Root, "fio", .. arguments]);
        return Scratch.Write("fio.json", output);
    }
}
