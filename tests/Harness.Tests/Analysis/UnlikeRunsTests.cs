using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Analysis.Sizing;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class UnlikeRunsTests
{
    private static readonly SizingPlan Plan = new() { Users = 3000 };
    private static readonly Configuration Reference = Ramps("a", knee: 20);

    private static readonly Dictionary<string, Func<Run, Run>> Unlike = new()
    {
        ["probe"] = run => run.WithSetting("probe.scale", "0.5"),
        ["workload"] = run => run.WithSetting("workload.steps.1.think.min", "9s"),
        ["test"] = run => run with { Setup = run.Setup with { Test = TestKind.Storm } },
    };

    [Fact]
    public void Figures_of_two_tools_get_no_ratio_and_no_verdict()
    {
        var comparison = StudyAnalysis.Compare(Case("two-tools.csv"));

        var figure = Assert.Single(comparison.Comparisons);
        Assert.Equal((null, null, "last-year"), (figure.Ratio, figure.Verdict, comparison.Recommended));
        Assert.Contains(
            "(Login VSI 4, vdi-harness)",
            comparison.Findings.Single(each => each.Id == "different-tool").Message
        );
        Assert.Contains("measured by different tools", comparison.Configurations[1].Answer);
    }

    [Theory]
    [InlineData("Login Enterprise", null, "different-tool")]
    [InlineData("VDI-Harness", Verdict.Better, null)]
    [InlineData(null, Verdict.Better, "unknown-tool")]
    public void Given_figures_are_judged_against_recorded_runs_by_their_tool(string? tool, Verdict? verdict, string? id)
    {
        var given = Given("b", 60, 61, 62).Each(run => run with { Tool = tool });

        var comparison = Compare(Reference, given);

        Assert.Equal(verdict, comparison.Configurations[1].CapacityVerdict);
        Assert.Equal(
            id,
            comparison.Findings.SingleOrDefault(each => each.Id.EndsWith("-tool", StringComparison.Ordinal))?.Id
        );
        Assert.Equal(id == "unknown-tool", comparison.Recommendation.Provisional);
    }

    [Theory]
    [InlineData("probe")]
    [InlineData("workload")]
    [InlineData("test")]
    public void A_configuration_that_was_tested_in_another_way_is_neither_judged_nor_recommended(string way)
    {
        var other = Ramps("b", firstHour: 1, change: Unlike[way]);

        var size = FarmSizing.Size(Of(Reference, other), Plan);

        Assert.Null(Compare(Reference, other).Configurations[1].CapacityVerdict);
        Assert.Equal("a", size.Recommended);
        Assert.Contains(size.Findings, finding => finding.Id == $"different-{way}");
    }

    [Fact]
    public void An_experiment_on_the_workload_has_a_verdict_that_recommends_nothing()
    {
        var study = Of(Reference, Ramps("b", firstHour: 1, change: Unlike["workload"])) with { IsExperiment = true };

        var comparison = StudyAnalysis.Compare(study);

        Assert.Equal((Verdict.Better, "a"), (comparison.Configurations[1].CapacityVerdict, comparison.Recommended));
        Assert.Contains("but the two ran different workloads", comparison.Recommendation.Answer);
    }

    [Theory]
    [InlineData("probe")]
    [InlineData("workload")]
    public void Unlike_runs_of_one_configuration_are_not_pooled(string way)
    {
        var runs = Ramps("a", change: run => run.Started!.Value.Hour == 18 ? Unlike[way](run) : run);

        var capacity = Compare(runs).Configurations[0].Capacity;
        var farm = FarmSizing.Size(Of(runs), Plan).Configurations[0];

        Assert.Equal((runs.Runs[0].Capacity.Sessions, null), (capacity.Sessions, capacity.Low));
        Assert.Equal(($"the runs ran different {way}s", null), (farm.ProvisionalBecause, farm.DensityHigh));
    }
}
