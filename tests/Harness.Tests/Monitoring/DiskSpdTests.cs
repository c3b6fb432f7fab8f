using Harness.Analysis.Comparisons;
using Harness.Analysis.Imports;
using Harness.Control.Studies;

namespace Harness.Tests.Monitoring;

public sealed class DiskSpdTests : ImportTest
{
    [Theory]
    [InlineData("diskspd-readwrite.txt", "4K random, 30% writes, Q1 T1", 1189.03, 0.84, 2.752)]
    [InlineData("diskspd-2.2.0-writeonly.txt", "4K random, 100% writes, Q16 T4", 508.09, 125.8, 158.48)]
    [InlineData("diskspd-2.0.21a-pkb.xml", "64K sequential, 0% writes, Q2 T4", 3030.31, null, null)]
    public void Real_results_give_their_figures(string name, string profile, double iops, double? latency, double? p95)
    {
        var series = Read(Repository.Sample($"diskspd/{name}")).Series.ToDictionary(each => each.Metric);

        Assert.Equal((profile, iops), (series["diskspd.iops"].Instance, Math.Round(series["diskspd.iops"].Mean, 2)));
        Assert.Equal(iops, series["diskspd.read_iops"].Mean + series["diskspd.write_iops"].Mean, 0.02);
        Assert.Equal(
            (latency, p95),
            (series.GetValueOrDefault("diskspd.latency")?.Mean, series.GetValueOrDefault("diskspd.latency_p95")?.Mean)
        );
    }

    [Theory]
    [InlineData("diskspd-readwrite.txt")]
    [InlineData("diskspd-2.0.21a-pkb.xml")]
    public void Damage_is_survived(string name) =>
        AssertSurvivesDamage(File.ReadAllText(Repository.Sample($"diskspd/{name}")), least: 20);

    [Fact]
    public void XML_of_any_depth_is_refused_in_words() =>
        Assert.Contains(
            "over 64 levels",
            Refusal(
                $"<Results><System><Tool/></System><Profile><TimeSpans></TimeSpans></Profile><TimeSpan><TestTimeSeconds>{string.Concat(Enumerable.Repeat("<a>", 200_000))}{string.Concat(Enumerable.Repeat("</a>", 200_000))}</TestTimeSeconds></TimeSpan></Results>"
            )
        );

    [Fact]
    public void Other_line_endings_and_no_break_spaces_give_the_same_figures()
    {
        var file = Repository.Sample("diskspd/diskspd-readwrite.txt");
        var changed = Read(
            Scratch.Write(
                "changed.txt",
                File.ReadAllText(file)
                    .ReplaceLineEndings("\r")
                    .Replace("  ", "\u00A0 ")
                    .Replace("Total IO", "Total\u00A0IO")
            )
        );
        Assert.Equal(
            Read(file).Series.Select(series => (series.Instance, series.Mean)),
            changed.Series.Select(series => (series.Instance, series.Mean))
        );
    }

    [Theory]
    [InlineData("per thread: 16", "per thread: 32")]
    [InlineData("thread count:\t\t4", "thread count:\t\t8")]
    public void Tests_with_another_queue_depth_or_other_threads_are_not_compared(string was, string becomes)
    {
        var file = Repository.Sample("diskspd/diskspd-2.2.0-writeonly.txt");
        var comparison = StudyAnalysis.Compare(
            StudySource.Open([file, Scratch.Write("other.txt", File.ReadAllText(file).Replace(was, becomes))], new())
        );

        Assert.DoesNotContain(comparison.Comparisons, figure => figure.Ratio is not null);
        Assert.Contains(
            "the same flags",
            comparison.Findings.Single(finding => finding.Id == "nothing-to-compare").Remedy
        );
    }

    [Fact]
    public void Each_test_is_a_run_and_fewer_IOPS_are_worse()
    {
        foreach (var iops in "1000 1010 990 900 905 895".Split(' ').Select((figure, i) => (Text: figure, Side: i / 3)))
        {
            Scratch.Write(
                $"{iops.Side}/{iops.Text}.txt",
                $"synthetic timespan: 1\nblock size: 4096\nResults for timespan 1:\nTotal IO\nthread | bytes | I/O per s\ntotal: 5 | {iops.Text}\n"
            );
        }

        var figure = Assert.Single(
            StudyAnalysis.Compare(StudySource.Open([Scratch["0"], Scratch["1"]], new())).Comparisons
        );

        Assert.Equal((0.9, Verdict.Worse, 3), (Math.Round(figure.Ratio!.Value, 2), figure.Verdict, figure.Runs));
    }

    [Fact]
    public void Appended_tests_each_keep_their_profile()
    {
        var file = Read(Case("diskspd-appended.txt"));

        Assert.Equal(
            [
                ("4K random, 0% writes, Q8 T1", 4000),
                ("4K random, 100% writes, Q8 T1", 1000),
                ("4K sequential, 0% writes, Q8 T1", 9000),
            ],
            Iops(file)
        );
        Assert.Equal((3, 0), (file.Rows, file.Findings.Count));
    }

    [Fact]
    public void Text_and_XML_may_follow_one_another_and_a_stopped_test_is_counted()
    {
        var text = File.ReadAllText(Repository.Sample("diskspd/diskspd-readwrite.txt"));
        var xml = File.ReadAllText(Repository.Sample("diskspd/diskspd-2.0.21a-pkb.xml"));
        var stopped = text[..text.IndexOf("System information", StringComparison.Ordinal)].Replace("4096", "512");

        var file = ReadText(stopped + text + xml + xml.Replace("65536", "8192"));

        Assert.Equal(
            [
                ("4K random, 30% writes, Q1 T1", 1189),
                ("64K sequential, 0% writes, Q2 T4", 3030),
                ("8K sequential, 0% writes, Q2 T4", 3030),
            ],
            Iops(file)
        );
        Assert.Contains("1 of 4 tests gave no result, and did not count: number 1.", Message(file, "tests-unfinished"));
    }

    [Fact]
    public void Results_without_their_parameters_have_an_unknown_profile()
    {
        var file = Read(Case("diskspd-no-parameters.txt"));
        var whole = File.ReadAllText(Case("diskspd-uncached.txt"));
        var afterAnother = ReadText(
            whole + whole[whole.IndexOf("Results for", StringComparison.Ordinal)..].Replace("4000.00", "700.00")
        );

        Assert.Equal([("unknown profile (-b4K -r -w100 -o8 -t1 -d10)", 1000)], Iops(file));
        Assert.Equal(["unknown-profile"], Ids(file));
        Assert.Equal([("4K random, 0% writes, Q8 T1", 4000), ("unknown profile", 700)], Iops(afterAnother));
    }

    [Fact]
    public void A_mix_of_random_and_sequential_gives_its_share() =>
        Assert.Equal([("4K 80% random, 0% writes, Q8 T1", 4000)], Iops(Read(Case("diskspd-mixed-random.txt"))));

    [Theory]
    [InlineData(
        "2.0.21a-pkb.xml",
        "<StrideSize>65536</StrideSize>",
        "<Random>4096</Random><RandomRatio>35</RandomRatio>",
        "64K 35% random, 0% writes, Q2 T4"
    )]
    [InlineData(
        "2.0.21a-pkb.xml",
        "<DisableOSCache>true</DisableOSCache>",
        "",
        "64K sequential, 0% writes, Q2 T4, cached"
    )]
    [InlineData(
        "2.0.21a-pkb.xml",
        "<Throughput>0<",
        "<Throughput>80<",
        "64K sequential, 0% writes, Q2 T4, rate-limited"
    )]
    [InlineData(
        "readwrite.txt",
        "cache disabled, writethrough on",
        "cache, writethrough off",
        "4K random, 30% writes, Q1 T1, no write-through"
    )]
    [InlineData(
        "readwrite.txt",
        "IO priority: normal",
        "path: 'log'\nperforming write test\nblock size: 65536\nusing sequential I/O\nnumber of outstanding I/O operations: 2",
        "4K random, 30% writes, Q1 T1 + 64K sequential, 100% writes, Q2 T1"
    )]
    public void Whatever_changes_the_work_is_in_the_profile(string sample, string was, string becomes, string profile)
    {
        var text = File.ReadAllText(Repository.Sample($"diskspd/diskspd-{sample}")).Replace(was, becomes);

        Assert.Equal(profile, Assert.Single(Iops(ReadText(text))).Profile);
    }

    [Fact]
    public void A_cached_test_is_not_compared_with_an_uncached_one()
    {
        string[] files = [Case("diskspd-cached.txt"), Case("diskspd-uncached.txt")];

        var comparison = StudyAnalysis.Compare(StudySource.Open(files, new()));

        Assert.Equal([("4K random, 0% writes, Q8 T1, cached", 200_000)], Iops(Read(files[0])));
        Assert.DoesNotContain(comparison.Comparisons, figure => figure.Ratio is not null);
        Assert.Contains(comparison.Findings, finding => finding.Id == "nothing-to-compare");
        Assert.EndsWith("they have no figure in common.", comparison.Configurations[1].Answer);
    }

    private static IEnumerable<(string Profile, int Iops)> Iops(FileSummary file) =>
        file
            .Series.Where(series => series.Metric == "diskspd.iops")
            .Select(series => (series.Instance!, (int)series.Mean));
}
