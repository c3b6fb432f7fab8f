using System.Xml.Linq;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Gating;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Reporting.Data;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class FailOnTests : IDisposable
{
    /// <summary>The logon doubles, the search takes 15% longer, the disk is slower, and the capacity stays.</summary>
    private const string Images = """
        configuration,run,capacity,Logon (ms),timer.search_ms,iops,cost
        old,1,200,9000,1000,500,1
        old,2,202,9100,1010,505,2
        old,3,198,8900,990,495,3
        new,1,201,18000,1150,300,4
        new,2,199,18200,1160,303,5
        new,3,200,17900,1140,297,6
        """;

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData("worse", "logon_ms timer.search_ms")]
    [InlineData("capacity", "")]
    [InlineData("logon:0.1,timer.*:0.2", "logon_ms")]
    [InlineData("LOGON:150%, timer.*:10%", "timer.search_ms")]
    [InlineData("timer.search-ms:0.2,worse", "logon_ms")]
    [InlineData("worse,iops", "iops logon_ms timer.search_ms")]
    public void It_fails_on_the_figures_that_it_names(string failOn, string failed) =>
        Assert.Equal(failed, Failed(Read(Images), failOn));

    [Theory]
    [InlineData("logn:0.1", "'logn', which fits no figure. There are: capacity, logon_ms")]
    [InlineData("cost", "Give --higher or --lower")]
    [InlineData("logon:fast", "the limit of 'logon' must be")]
    [InlineData("logon:10", "Write 10% or 0.1")]
    public void A_name_or_a_limit_that_cannot_be_meant_is_refused(string failOn, string message) =>
        Assert.Contains(message, Assert.Throws<BadInputException>(() => Failed(Read(Images), failOn)).Message);

    [Theory]
    [InlineData("worse", "something to judge")]
    [InlineData("logon:0.5", "logon_ms")]
    [InlineData("logon:1.5", "")]
    public void One_run_a_side_needs_a_limit_and_never_passes_unjudged(string failOn, string failed) =>
        Assert.Equal(failed, Failed(Read("configuration,logon_ms\nold,9000\nnew,18000"), failOn));

    [Theory]
    [InlineData("b,100,|b,101,|b,99,", "worse", "logon_ms")]
    [InlineData("b,0,9000|b,100,9010|b,101,8990", "worse", "capacity")]
    [InlineData("b,100,10000|b,101,11000|b,99,50000", "logon:0.1", "logon_ms")]
    public void A_figure_that_is_gone_zero_or_wild_fails(string rows, string failOn, string failed)
    {
        var csv = $"configuration,capacity,logon_ms|a,100,9000|a,102,9100|a,98,8900|{rows}".Replace('|', '\n');

        Assert.Equal(failed, Failed(Read(csv), failOn));
    }

    [Fact]
    public void A_side_that_saturates_below_what_the_reference_carried_fails() =>
        Assert.Equal("capacity", Failed(Compare(Given("a", -300, -300, -300), Given("b", 200, 201, 202)), "worse"));

    [Fact]
    public void Recorded_runs_are_judged_at_equal_load()
    {
        var slowLogons = Ramps("b", firstHour: 1, change: run =>
            run.With(_ => true, session => session with { LaunchedMs = session.LaunchedMs - session.LogonMs!.Value })
        );

        Assert.Equal("logon.equal_load", Failed(Compare(Ramps("a"), slowLogons), "worse"));
    }

    [Fact]
    public void Names_stay_text_in_junit_and_markdown()
    {
        const string Name = "<b>|[x](http://y) @all \u0001\n# z";
        var list = new CheckList(
            Name,
            Name,
            Simulated: true,
            [new(Name, "a", CheckResult.Passed, ""), new(Name, Name, CheckResult.Failed, Name)]
        );

        var suites = XDocument.Parse(CheckFiles.JUnit(list)).Root!;
        var lines = CheckFiles.Markdown(list).Split('\n');

        Assert.Equal(("2", "1"), (suites.Attribute("tests")!.Value, suites.Attribute("failures")!.Value));
        Assert.StartsWith("<b>|[x]", suites.Descendants("failure").Single().Value);
        Assert.EndsWith("(simulated)", lines[0]);
        Assert.StartsWith(@"| **FAILED** | \<b\>\|\[x\](http\://y) \@all ", lines[6]);
        Assert.Equal(9, lines.Length);
    }

    private static string Failed(Comparison comparison, string failOn)
    {
        var failed = Regressions
            .Of(comparison, FailOn.Parse(failOn))
            .Where(check => check.Result == CheckResult.Failed);
        return string.Join(' ', failed.Select(check => check.Name).Order());
    }

    private Comparison Read(string csv) =>
        StudyAnalysis.Compare(StudySource.Open([_scratch.Write("results.csv", csv)], new StudyOptions()));
}
