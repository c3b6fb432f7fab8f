using Harness.Analysis.Comparisons;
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
}
