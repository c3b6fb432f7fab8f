using System.Text.Json;
using CsCheck;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Sizing;
using static Harness.Tests.Analysis.Studies;
using Output = Harness.Reporting.Data.Json;

namespace Harness.Tests.Analysis;

public sealed class RecommendationTests
{
    private static readonly SizingPlan Plan = new() { Users = 3000 };

    /// <summary>Three to six runs within a few percent of one level. Now and then one is a lower bound, or mistyped.</summary>
    private static readonly Gen<double[]> Capacities = Gen.Int[80, 130]
        .SelectMany(level =>
            Gen.Select(Gen.Double[0.96, 1.04], Gen.Int[0, 30], (noise, luck) => level * noise * Accident(luck)).Array[
                3,
                6
            ]
        );

    private static readonly Gen<Configuration[]> Configurations = Capacities
        .Array[2, 4]
        .Select(all => all.Select((capacities, i) => Given($"c{i}", capacities)).ToArray());

    [Fact]
    public void Of_unlike_host_counts_the_one_that_carries_more_on_each_is_recommended()
    {
        var study = Case("unlike-host-counts.csv");

        var size = FarmSizing.Size(study, Plan);
        var comparison = StudyAnalysis.Compare(study);

        Assert.Equal(("one", 94, 33), (size.Recommended, size.Recommendation!.Density, size.Recommendation.Hosts));
        Assert.Equal("one", comparison.Recommended);
        Assert.Contains(
            "carries 120 sessions on each physical host where two carries 90",
            comparison.Configurations[1].Answer
        );
    }

    [Fact]
    public void A_larger_total_on_more_hosts_is_no_gain() =>
        Assert.Equal(
            "small",
            Recommend(Given("small", 60, 61, 62), Given("large", 200, 204, 202).OnHosts(4)).Configuration
        );

    [Theory]
    [InlineData(new[] { 83.0, 87, 88 }, new[] { -130.0, -130, -130 }, "b", "Even its lower bound is above")]
    [InlineData(new[] { 200.0, 204, 202 }, new[] { -210.0, 230 }, "b", "1 of 2 runs never saturated")]
    [InlineData(new[] { 83.0, 87, 88 }, new[] { -87.0, -87, -87 }, "a", "No other configuration was shown")]
    [InlineData(
        new[] { -100.0, -100, -100 },
        new[] { 150.0, 151, 152 },
        "a",
        "a never saturated, and may carry as much"
    )]
    [InlineData(new[] { -100.0, -100, -100 }, new[] { -150.0, -150, -150 }, "a", "a never saturated")]
    public void A_lower_bound_wins_only_above_a_reference_that_saturated(
        double[] a,
        double[] b,
        string name,
        string words
    )
    {
        var recommendation = Recommend(Given("a", a), Given("b", b));

        Assert.Equal(name, recommendation.Configuration);
        Assert.Contains(words, recommendation.Answer);
    }

    [Theory]
    [InlineData(-160, "bound", true)]
    [InlineData(-110, "better", false)]
    public void Of_several_that_carry_more_the_densest_wins(double bound, string name, bool provisional)
    {
        var recommendation = Recommend(
            Given("a", 100, 101, 102),
            Given("better", 130, 131, 132),
            Given("bound", bound, bound, bound)
        );

        Assert.Equal((name, provisional), (recommendation.Configuration, recommendation.Provisional));
    }

    [Fact]
    public void A_gain_within_the_margin_is_no_reason_to_leave_the_reference()
    {
        var study = Of(Given("a", 200, 200.5, 201), Given("b", 208, 208.5, 209));

        Assert.Equal("b", FarmSizing.Size(study, Plan).Recommended);
        Assert.Equal("a", FarmSizing.Size(study, Plan, margin: 0.1).Recommended);
    }

    [Fact]
    public void The_json_names_the_recommended_and_keeps_the_first_configurations_figures_at_its_top()
    {
        var size = FarmSizing.Size(Case("unlike-host-counts.csv"), Plan);

        var json = JsonDocument.Parse(Output.Of(size)).RootElement;

        Assert.Equal("one", json.GetProperty("recommended").GetString());
        Assert.Equal((71, 44), (json.GetProperty("density").GetInt32(), json.GetProperty("hosts").GetInt32()));
        Assert.Equal(33, json.GetProperty("recommendation").GetProperty("hosts").GetInt32());
    }

    [Theory]
    [InlineData(10, "A growth of 10 is 1,000%, so the farm is sized for 33,000 users")]
    [InlineData(2.5, "A growth of 2.5 is 250%, so the farm is sized for 10,500 users")]
    public void A_growth_that_looks_like_a_percentage_is_spelled_out(double growth, string message)
    {
        var plan = Plan with { Growth = growth };

        FarmSize[] sizes = [FarmSizing.Size(169, plan), FarmSizing.Size(Of(Given("a", 168, 169, 170)), plan)];

        Assert.All(sizes, size =>
            Assert.StartsWith(message, size.Findings.Single(each => each.Id == "large-growth").Message)
        );
    }

    [Fact]
    public void A_usual_growth_is_stated_without_a_warning()
    {
        var size = FarmSizing.Size(169, Plan with { Growth = 0.1 });

        Assert.Contains("10% growth: 3,300 users at the peak", size.Recommendation!.Assumptions);
        Assert.DoesNotContain(size.Findings, finding => finding.Id == "large-growth");
    }

    [Fact]
    public void Among_like_runs_a_better_configuration_is_never_passed_over_for_the_reference()
    {
        var withBetter = 0;
        Configurations.Check(configurations =>
        {
            var comparison = Compare(configurations);
            if (comparison.Configurations.All(each => each.CapacityVerdict != Verdict.Better))
                return;
            withBetter++;
            Assert.Contains(comparison.Recommended, configurations.Skip(1).Select(each => each.Name));
            Assert.Equal(comparison.Recommended, FarmSizing.Size(Of(configurations), Plan).Recommended);
        });

        Assert.InRange(withBetter, 50, 150);
    }

    [Fact]
    public void The_order_of_the_runs_changes_no_figure() =>
        Gen.Select(Configurations, Gen.Int)
            .Check(given =>
            {
                var (configurations, seed) = given;
                var shuffled = Array.ConvertAll(configurations, each => Shuffle(each, new Random(seed)));
                Assert.Equal(Figures(configurations), Figures(shuffled));
            });

    [Fact]
    public void Nor_does_the_order_of_recorded_runs()
    {
        Configuration[] configurations = [Ramps("a"), Ramps("b", knee: 20, firstHour: 1)];

        var reversed = Array.ConvertAll(configurations, each => each with { Runs = [.. each.Runs.Reverse()] });

        Assert.Equal(Figures(configurations), Figures(reversed));
    }

    private static double Accident(int luck) =>
        luck switch
        {
            0 => -1,
            1 => 10,
            _ => 1,
        };

    private static Recommendation Recommend(params Configuration[] configurations) =>
        FarmSizing.Size(Of(configurations), Plan).Recommendation!;

    private static Configuration Shuffle(Configuration configuration, Random random)
    {
        var runs = configuration.Runs.ToArray();
        random.Shuffle(runs);
        return configuration with { Runs = runs };
    }

    private static string Figures(Configuration[] configurations)
    {
        var comparison = Compare(configurations);
        Assert.NotEmpty(comparison.Comparisons);
        var summaries = comparison.Configurations.Select(each => each with { Runs = [] });
        return Output.Of(new object[] { FarmSizing.Size(Of(configurations), Plan), comparison.Comparisons, summaries });
    }
}
