using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Sizing;
using Harness.Monitoring;
using Harness.Protocol;
using Harness.Reporting;
using Harness.Reporting.Pages;
using Harness.Tests.Analysis;

namespace Harness.Tests.Reporting;

public sealed class DwellReportTests
{
    private static readonly string[] RampWords =
    [
        "VSImax",
        "Onset",
        "against load",
        "up to capacity",
        "jackknife",
        "Response limit",
    ];

    [Fact]
    public void The_page_shows_the_load_over_time_and_nothing_that_only_a_ramp_has()
    {
        var report = Report.Of(RunAnalysis.Analyze(ShownDwell.Make()));
        var html = report.Html();

        Assert.Contains(
            "The capacity is 100 sessions: with that many working, half of the responses take over 1,500 ms",
            html
        );
        Assert.Contains("94 to 106 if runs spread by 3%", html);
        Assert.Contains("Load over time", html);
        Assert.Contains("Responses over time", html);
        Assert.All(RampWords, word => Assert.DoesNotContain(word, html, StringComparison.Ordinal));
    }

    [Fact]
    public void A_rejected_dwell_says_why_and_what_to_do_and_draws_no_capacity()
    {
        var page = RunPage.Of(RunAnalysis.Analyze(ShownDwell.Make(loggedOn: 150)));

        Assert.StartsWith("This dwell was rejected, and gives no capacity. Only 100 of the 150 sessions", page.Answer);
        var remedy = page.Sections.First(section => section.Blocks.Count > 0).Blocks[0];
        Assert.StartsWith("Run again with dwell.guess set to 100.", Assert.IsType<Paragraph>(remedy).Text);
        Assert.Equal(["Counted", "Logged on", "Working", "Target"], Legend(page));
    }

    [Theory]
    [InlineData(30, "baseline", "One session is measuring the unloaded host.")]
    [InlineData(200, "logons", "The sessions are logging on. Those that are not needed yet wait, paused.")]
    [InlineData(700, "settle", "The load is moving towards the capacity, and is not counted yet.")]
    [InlineData(1080, "count", "The load has been counted for 5 min of 10 min.")]
    public void The_live_page_says_what_the_dwell_is_doing(int seconds, string stage, string answer)
    {
        var soFar = RunAnalysis.Analyze(ShownDwell.Make().Until(1000.0 * seconds));

        var page = LivePage.Of("dwell", soFar);

        Assert.StartsWith(stage, page.Subtitle);
        Assert.Equal(answer, page.Answer);
        if (stage != "baseline")
            Assert.NotEmpty(page.Charts());
        Assert.All(page.Charts(), chart => Assert.Contains("<svg", chart.Svg()));
    }

    [Fact]
    public void The_export_has_the_target_and_marks_the_count_and_can_be_replaced()
    {
        using var scratch = new Scratch();
        Export.Of(RunAnalysis.Analyze(ShownDwell.Make())).WriteCsv(scratch.Root);
        var lines = File.ReadAllLines(scratch["dwell.csv"]);

        Assert.Equal("time,target,active_sessions,paused_sessions,logged_on_sessions,counted", lines[0]);
        Assert.Equal(
            120,
            lines.Count(line => line.EndsWith(",100,100,15,115,true", StringComparison.OrdinalIgnoreCase))
        );

        Export.Of(RunAnalysis.Analyze(Synthetic.Ramp())).WriteCsv(scratch.Root);
        Assert.False(File.Exists(scratch["dwell.csv"]));
    }

    [Fact]
    public void The_exported_responses_are_not_read_back_as_a_ramp()
    {
        using var scratch = new Scratch();
        Export.Of(RunAnalysis.Analyze(ShownDwell.Make())).WriteCsv(scratch.Root);

        var error = Assert.Throws<BadInputException>(() => ResponsesCsv.Read(scratch["responses.csv"]));

        Assert.Contains("the responses of a dwell", error.Message);
        Assert.Equal(120, File.ReadLines(scratch["responses.csv"]).Count(line => line.Contains(",dwell-count,")));
    }

    /// <summary>The line meets 85% with 87 users.</summary>
    [Theory]
    [InlineData(0.2, false)]
    [InlineData(0.1, true)]
    public void A_density_near_the_estimated_limit_on_CPU_is_warned_of(double headroom, bool isWarned)
    {
        var size = Size(new() { Headroom = headroom });

        Assert.Equal(DensityLimit.Headroom, size.Limit);
        Assert.Equal(isWarned, size.Findings.Any(finding => finding.Id == "cpu-limit-estimated"));
    }

    /// <summary>Memory is 10% and 0.7% for each session that is logged on. CPU is 2% and 0.95% for each that works.</summary>
    [Theory]
    [InlineData(0.85, 0.9, 75, DensityLimit.Headroom)]
    [InlineData(0.85, 0.525, 60, DensityLimit.Memory)]
    [InlineData(0.5, 0.9, 50, DensityLimit.Cpu)]
    public void Sizing_sets_memory_against_all_sessions_and_CPU_against_those_that_work(
        double maxCpu,
        double maxMemory,
        int density,
        DensityLimit limit
    )
    {
        var farm = Size(new() { MaxCpu = maxCpu, MaxMemory = maxMemory }).Configurations[0];

        Assert.Equal(limit, farm.Limit);
        Assert.InRange(farm.Density, density - 1, density);
        Assert.StartsWith("it rests on only 1 run", farm.ProvisionalBecause);
        Assert.Equal(limit == DensityLimit.Cpu, farm.ProvisionalBecause!.Contains("dwells only estimate"));
        Assert.Contains("ramp.over=2880s", farm.Confirm);
        // The 115 sessions take 90.5% of the memory, but the 100 that work would take 80%.
        Assert.Equal("CPU", farm.Bottleneck!.Resource);
    }

    [Fact]
    public void A_dwell_does_not_vouch_for_logons()
    {
        var size = Size(
            new()
            {
                Users = 1000,
                MaxLogon = TimeSpan.FromSeconds(1),
                LogonWindow = TimeSpan.FromHours(1),
            }
        );

        Assert.Equal(DensityLimit.Headroom, size.Limit);
        Assert.Contains(size.Findings, finding => finding.Id == "logon-limit-not-checked");
        Assert.Contains(size.Findings, finding => finding.Id == "rush-not-tested");
    }

    [Fact]
    public void A_rejected_dwell_is_not_sized_and_that_says_why()
    {
        var error = Assert.Throws<BadInputException>(() => Size(new(), loggedOn: 150));

        Assert.Contains("Run run was left out: Only 100 of the 150 sessions", error.Message);
    }

    private static FarmSize Size(SizingPlan plan, int loggedOn = 115)
    {
        var run = Replicate.Of("run", RunAnalysis.Analyze(ShownDwell.Make(loggedOn)));
        return FarmSizing.Size(new Study("study", [new Configuration("host", [run])]), plan);
    }

    private static IEnumerable<string> Legend(Page page) =>
        page.Charts()
            .First()
            .Plot.GetPlottables()
            .SelectMany(each => each.LegendItems)
            .Select(item => item.LabelText)
            .Where(label => label != "");
}
