using Harness.Analysis.Comparisons;

namespace Harness.Tests.Monitoring;

public sealed class BenchmarkResultTests : ToolTest
{
    private const string FioProfile = "4K random, 25% writes, Q8 T1, libaio";

    [Fact]
    public void Reads_and_writes_of_fio_add_up_and_weigh_the_latency()
    {
        var run = Assert.Single(RunsOf(Synthetic("fio.json")));

        Assert.Equal(2560, ValueOf(run, $"fio.iops ({FioProfile})"));
        Assert.Equal(10, ValueOf(run, $"fio.throughput ({FioProfile})"));
        Assert.Equal(1.5, ValueOf(run, $"fio.latency ({FioProfile})"));
    }

    [Theory]
    [InlineData("fio.json", "\"error\": 0", "\"error\": 28", "error 28")]
    [InlineData("fio.json", "\"iops\": 640", "\"ops\": 640", "missing")]
    [InlineData("iometer.csv", "6.250000,0,", "6.250000,7,", "7 of its I/Os failed")]
    [InlineData("iometer.csv", "5120.000000", "512.000000", "do not add up")]
    public void A_failed_test_is_left_out_with_the_reason(string name, string text, string replacement, string why)
    {
        var file = Changed(name, text, replacement);

        Assert.Contains(why, RunsOf(file)[0].LeftOut);
        Assert.Contains(why, Message(Read(file), "tests-unfinished"));
    }

    [Fact]
    public void Several_reports_of_fio_in_one_file_are_refused() =>
        Assert.Contains("--status-interval", Refusal(TextOf("fio.json") + TextOf("fio.json")));

    [Theory]
    [InlineData("MiBps (Binary)")]
    [InlineData("MBps (Binary)")]
    [InlineData("MBps")]
    public void Each_table_of_Iometer_is_a_test_with_its_own_profile(string throughputColumn)
    {
        var runs = RunsOf(Changed("iometer.csv", "MiBps (Binary)", throughputColumn));

        Assert.Equal(2, runs.Count);
        Assert.Equal(5120, ValueOf(runs[0], "iometer.iops (4K 80% random, 80% writes, Q16 T2)"));
        Assert.Equal(6.25, ValueOf(runs[0], "iometer.latency (4K 80% random, 80% writes, Q16 T2)"));
        Assert.Equal(200, ValueOf(runs[1], "iometer.throughput (64K sequential, 0% writes, Q4 T2)"));
        Assert.Equal(new DateTimeOffset(2026, 3, 14, 9, 10, 0, 456, TimeSpan.Zero), runs[1].Date);
    }

    [Fact]
    public void A_test_that_a_later_copy_of_the_file_holds_again_counts_once()
    {
        Scratch.Write("all/march.csv", TextOf("iometer.csv"));
        Scratch.Write("all/may.csv", TextOf("iometer.csv") + TextOf("iometer.csv").Replace("2026-03", "2026-05"));

        Assert.Equal(4, Open(Scratch["all"]).Configurations[0].Valid.Count);
    }

    [Theory]
    [InlineData("passmark.csv", "passmark.memory_latency")]
    [InlineData("passmark.txt", "passmark.memory_latency")]
    [InlineData("passmark.yml", "passmark.me_latency")]
    public void PassMark_gives_the_scores_of_this_computer_that_were_measured(string name, string latency)
    {
        var run = Assert.Single(RunsOf(Synthetic(name)));

        Assert.Equal(7400.5, ValueOf(run, "passmark.cpu_mark"));
        Assert.Equal(Direction.Lower, ReadingOf(run, latency).Figure.Better);
        Assert.All(run.Given, reading => Assert.True(reading.Value > 0));
    }

    [Fact]
    public void PassMark_with_only_other_computers_is_refused() =>
        Assert.Contains("no row 'This Computer'", Refusal(TextOf("passmark.csv").Replace("This Computer", "PC 2")));
}
