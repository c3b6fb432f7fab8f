using System.Net;
using System.Text.RegularExpressions;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Saturation;
using Harness.Analysis.Sizing;
using Harness.Reporting;
using Harness.Reporting.Charts;
using Harness.Tests.Analysis;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Reporting;

/// <summary>What the pages show is what Analysis worked out, rounded in one way.</summary>
public sealed class ShownFigureTests
{
    private static readonly SizingPlan Plan = new() { Users = 3000 };

    [Theory]
    [InlineData("outlier.csv", "123 sessions 78 without run 3")]
    [InlineData("outlier.csv", "3 a far from the others")]
    [InlineData("scattered.csv", "14 provisional; ")]
    [InlineData("unlike-host-counts.csv", "one recommended 3 120 sessions 94")]
    public void The_page_has_the_answer_that_size_gives(string file, string words)
    {
        var study = Case(file);

        var page = TextOf(Report.Of(StudyAnalysis.Compare(study), Plan));

        Assert.Contains(FarmSizing.Size(study, Plan).Recommendation!.Answer, page);
        Assert.Contains(words, page);
    }

    [Fact]
    public void A_lower_bound_has_its_place_in_the_table_of_figures() =>
        Assert.Contains(
            "capacity 85 at least 130 no verdict",
            TextOf(Report.Of(Compare(Given("a", 83, 87, 88), Given("b", -130, -130, -130)), Plan))
        );

    [Theory]
    [InlineData(39.7, 39)]
    [InlineData(139.5, 139)]
    public void A_run_shows_one_capacity_in_its_own_report_and_in_the_appendix(double capacity, int shown)
    {
        var result = RunAnalysis.Analyze(Synthetic.Ramp()) with { Capacity = new Capacity(capacity, Reached: true) };
        var run = Replicate.Of("only", result) with { PhysicalHosts = 1 };

        var own = TextOf(Report.Of(result));
        var study = TextOf(Report.Of(Compare(new Configuration("a", [run])), Plan));

        Assert.Contains($"Capacity {shown} ", own);
        Assert.Contains($"only a 31 Mar 14:00 {shown} ", study);
    }

    [Theory]
    [InlineData(9.96, "Capacity 9 (rounded down)")]
    [InlineData(139.5, "Capacity 139 (rounded down)")]
    public void The_chart_rounds_a_capacity_as_the_headline_does(double capacity, string legend)
    {
        var result = RunAnalysis.Analyze(Synthetic.Ramp()) with { Capacity = new Capacity(capacity, Reached: true) };

        using var plot = ResponseChart.Of(result, ResponseChart.Bands(result)).Plot;

        Assert.Contains(legend, plot.Legend.GetItems().Select(item => item.LabelText));
    }

    [Theory]
    [InlineData("", 2.09, 2.14, "2.09", "2.14")]
    [InlineData("ms", 12.1, 12.4, "12.1 ms", "12.4 ms")]
    [InlineData("%", 0.011, 0.014, "0.011%", "0.014%")]
    [InlineData("", 2.09, 3.14, "2.1", "3.1")]
    [InlineData("ms", 700.1, 700.4, "700 ms", "700 ms")]
    public void A_table_has_the_digits_that_show_a_difference(
        string unit,
        double a,
        double b,
        string shownA,
        string shownB
    )
    {
        var figure = new Figure("x", "x", unit, Direction.Lower);
        Configuration Side(string name, double value) => new(name, [new("1") { Given = [new Reading(figure, value)] }]);

        var row = Compare(Side("a", a), Side("b", b)).Comparisons[0];

        Assert.Equal((shownA, shownB), (row.SpellReference(), row.SpellValue()));
    }

    [Fact]
    public void A_capacity_has_a_fraction_only_where_a_verdict_rests_on_it()
    {
        var small = Compare(Given("a", 10.11, 10.15, 10.19), Given("b", 10.91, 10.95, 10.99)).Comparisons[0];
        var large = Compare(Given("a", 78.11, 78.15, 78.19), Given("b", 78.91, 78.95, 78.99)).Comparisons[0];

        Assert.Equal(("10.1", "10.9"), (small.SpellReference(), small.SpellValue()));
        Assert.Equal(("78", "78"), (large.SpellReference(), large.SpellValue()));
    }

    [Fact]
    public void The_method_says_how_a_hold_is_judged_where_the_run_has_one()
    {
        var hold = new SyntheticHold(20, Hours: 2) { Gates = new() { MaxSlowShare = 0.05 } };

        var page = TextOf(Report.Of(RunAnalysis.Analyze(hold.Make())));

        Assert.Contains(
            "Hold It is cut into 8 windows. The load is not held from the first in which clearly more than 5%",
            page
        );
        Assert.DoesNotContain("It is cut into", TextOf(Report.Of(RunAnalysis.Analyze(Synthetic.Ramp()))));
    }

    private static string TextOf(Report report) =>
        Regex.Replace(WebUtility.HtmlDecode(Regex.Replace(report.Html(), "<[^>]+>", " ")), @"\s+", " ");
}
