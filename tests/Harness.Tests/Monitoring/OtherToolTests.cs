using CsCheck;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Sizing;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Reporting;
using JsonText = Harness.Reporting.Data.Json;

namespace Harness.Tests.Monitoring;

/// <summary>What holds for the results of every tool.</summary>
public sealed class OtherToolTests : ToolTest
{
    public static TheoryData<string, string> Files { get; } =
        new()
        {
            { "login-enterprise.json", "Login Enterprise" },
            { "login-vsi.csv", "Login VSI 4" },
            { "citrix-monitor.json", "Citrix Monitor" },
            { "fio.json", "fio" },
            { "iometer.csv", "Iometer" },
            { "passmark.txt", "PassMark" },
            { "passmark.yml", "PassMark" },
        };

    [Theory]
    [MemberData(nameof(Files))]
    public void A_file_or_a_folder_gives_runs_with_a_tool_a_date_and_directions(string name, string tool)
    {
        var file = Scratch.Write($"folder/{name}", TextOf(name));

        foreach (var path in new[] { file, Scratch["folder"] })
        {
            var runs = Assert.Single(Open(path).Configurations).Valid;
            Assert.NotEmpty(runs);
            Assert.All(runs, run => Assert.Equal(tool, run.Tool));
            Assert.All(runs, run => Assert.Equal(14, run.Date?.Day));
            Assert.All(runs, run => Assert.NotEmpty(run.Given));
            Assert.All(runs.SelectMany(run => run.Given), reading => Assert.NotNull(reading.Figure.Better));
        }
    }

    [Theory]
    [MemberData(nameof(Files))]
    public void Hidden_names_are_in_no_report(string name, string tool)
    {
        var file = Scratch.Write("synthetic-secret.txt", TextOf(name).Replace("rdsh", "synthetic"));
        var study = StudySource.Open([file], ByDay with { HideNames = true });

        var comparison = StudyAnalysis.Compare(study);
        var page = Report.Of(comparison, new SizingPlan()).Html();

        Assert.Equal(tool, study.Configurations[0].Valid[0].Tool);
        Assert.DoesNotContain("synthetic", JsonText.Of(comparison), StringComparison.OrdinalIgnoreCase);
        Assert.DoesNotContain("synthetic", page, StringComparison.OrdinalIgnoreCase);
    }

    [Theory]
    [InlineData("login-enterprise.json", "login-vsi.csv")]
    [InlineData("fio.json", "iometer.csv")]
    public void Two_tools_get_no_ratio(string one, string other) => AssertNoRatio(Synthetic(one), Synthetic(other));

    [Fact]
    public void Logons_of_two_tools_get_no_ratio()
    {
        var ours = Scratch.Write("ours.csv", "configuration,tool,logon\nours,vdi-harness,12000\n");
        var snapshot = Scratch.Write(
            "Sessions_2026-03-14_10-00-00.csv",
            "User,Machine,Session ID,State,Logon Time,Logon Duration\nann,rds01,2,Active,2026-03-14 09:00:00,12\n"
        );

        AssertNoRatio(Synthetic("citrix-monitor.json"), ours);
        AssertNoRatio(Synthetic("citrix-monitor.json"), snapshot);
        Assert.Throws<BadInputException>(() => Open($"{Synthetic("citrix-monitor.json")},{snapshot}"));
    }

    [Fact]
    public void Two_versions_of_a_score_get_no_ratio() =>
        AssertNoRatio(Synthetic("passmark.txt"), Changed("passmark.txt", "Test 11.0", "Test 9.0"));

    [Theory]
    [InlineData("fio.json", "\"4k\"", "\"8k\"")]
    [InlineData("fio.json", "\"8\"", "\"32\"")]
    [InlineData("fio.json", "randrw", "rw")]
    [InlineData("fio.json", "\"direct\": \"1\"", "\"direct\": \"0\"")]
    [InlineData("iometer.csv", ",1,2,2,", ",1,4,4,")]
    public void Unlike_disk_tests_share_no_figure(string name, string text, string replacement)
    {
        var comparison = StudyAnalysis.Compare(Open(Synthetic(name), Changed(name, text, replacement)));

        Assert.Empty(comparison.Comparisons);
        Assert.Contains(comparison.Findings, finding => finding.Id == "nothing-to-compare");
    }

    [Fact]
    public void Like_disk_tests_get_a_ratio_also_beside_another_tool()
    {
        Scratch.Write("a/fio.json", TextOf("fio.json"));
        Scratch.Write("a/results.csv", TextOf("iometer.csv"));

        var comparison = StudyAnalysis.Compare(Open(Scratch["a"], Changed("fio.json", "\"iops\": 640", "\"iops\": 0")));

        Assert.Contains(comparison.Findings, finding => finding.Id == "single-run");
        var iops = Assert.Single(comparison.Comparisons, figure => figure.Metric.StartsWith("fio.iops"));
        Assert.Equal(0.75, iops.Ratio!.Value, 6);
    }

    [Fact]
    public void One_day_of_counters_is_a_run_with_its_tool_and_date()
    {
        var file = Scratch.Write(
            "synthetic.csv",
            """
            "(PDH-CSV 4.0) (UTC)(0)","\\RDS01\Processor(_Total)\% Processor Time"
            "03/14/2026 09:00:00.000","40.5"

            """
        );

        var run = Assert.Single(RunsOf(file));

        Assert.Null(run.LeftOut);
        Assert.Equal("Perfmon", run.Tool);
        Assert.Equal(new DateTimeOffset(2026, 3, 14, 0, 0, 0, TimeSpan.Zero), run.Date);
    }

    [Theory]
    [InlineData("diskspd-2.0.21a-pkb.xml", 2018)]
    [InlineData("diskspd-2.2.0-writeonly.txt", 2026)]
    public void DiskSpd_says_when_it_ran(string name, int year)
    {
        var run = Assert.Single(RunsOf(Repository.Sample($"diskspd/{name}")));

        Assert.Equal("DiskSpd", run.Tool);
        Assert.Equal(year, run.Date?.Year);
    }

    [Theory(Explicit = true)]
    [InlineData("login-enterprise.json", 40)]
    [InlineData("login-vsi.csv", 100)]
    [InlineData("citrix-monitor.json", 40)]
    [InlineData("fio.json", 40)]
    [InlineData("iometer.csv", 100)]
    [InlineData("passmark.csv", 100)]
    [InlineData("passmark.txt", 100)]
    [InlineData("passmark.yml", 100)]
    public void A_damaged_file_is_read_or_refused_with_a_message(string name, int least)
    {
        var text = TextOf(name);
        var junk = Gen.OneOfConst("", "", "\"", ",", "\n", "-", "9999999999", "e999", "\\ud800", "null", ":", ".");
        var read = 0;

        Gen.Select(Gen.Int[0, text.Length - 5], Gen.Int[0, 4], junk)
            .Check(damage =>
            {
                var (at, length, insert) = damage;
                var file = Scratch.Write(name, text.Remove(at, length).Insert(at, insert));
                var error = Record.Exception(() => JsonText.Of(StudyAnalysis.Compare(Open(file))));
                Assert.True(error is null or BadInputException { Message.Length: > 20 }, $"{error}");
                read += error is null ? 1 : 0;
            });

        Assert.InRange(read, least, 200);
    }

    private static void AssertNoRatio(string one, string other)
    {
        var comparison = StudyAnalysis.Compare(Open($"one={one}", $"other={other}"));

        Assert.All(comparison.Comparisons, figure => Assert.Null(figure.Ratio));
        Assert.Contains(comparison.Findings, finding => finding.Id == "different-tool");
    }
}
