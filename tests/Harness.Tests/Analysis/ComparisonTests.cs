using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class ComparisonTests
{
    private static readonly Configuration Reference = Ramps("a");

    private static readonly Dictionary<string, Func<Run, Run>> Unlike = new()
    {
        ["different-probe"] = run => run.WithSetting("probe.scale", "0.5"),
        ["different-workload"] = run => run.WithSetting("workload.steps.1.think.min", "9s"),
        ["different-threshold"] = run => run with { Setup = run.Setup.WithThreshold(2000) },
        ["different-launch-rate"] = run => run with { Setup = run.Setup with { LaunchesPerMinute = 4.5 } },
        ["different-host-count"] = run => run with { Setup = run.Setup with { PhysicalHosts = 2 } },
        ["different-step-rate"] = run => run with { Steps = [.. run.Steps.Where((_, i) => i % 4 > 0)] },
        ["different-ramps"] = run => run with { Timeline = run.Timeline! with { End = RunEnd.Saturated } },
        ["settings-differ"] = run => run.WithSetting("target.cpus", "1"),
        ["mixed-configuration"] = run => run.WithSetting("target.cpus", $"{run.Started!.Value.Hour}"),
        ["environment-differs"] = run =>
            run with
            {
                Machines =
                [
                    run.Machines[0] with
                    {
                        Facts = new Dictionary<string, string> { [Facts.MemoryMb] = "8000" },
                    },
                ],
            },
        ["simulated-and-measured"] = run => run with { Simulated = true },
        ["run-warnings"] = run => run.With(number => number == 9, session => session.FrozenAt(460_000)),
        ["no-valid-run"] = run => run with { Setup = run.Setup.WithThreshold(1) },
        ["runs-left-out"] = run => run with { Setup = run.Setup.WithThreshold(1) },
    };

    public static TheoryData<string> FindingIds => [.. Unlike.Keys];

    [Theory]
    [InlineData(
        20,
        1.0,
        Cost.Capacity,
        "b carries 49% fewer users than a (20 against 40). Without load, its response is as fast"
    )]
    [InlineData(40, 1.5, Cost.Speed, "Without load, its response takes 50% longer")]
    [InlineData(20, 1.5, Cost.Both, "49% fewer users")]
    [InlineData(47, 1.0, Cost.Neither, "b carries 17% more users than a")]
    public void It_says_whether_a_change_costs_speed_capacity_or_both(int knee, double scale, Cost cost, string answer)
    {
        var other = Compare(Reference, Ramps("b", knee, scale, firstHour: 1)).Configurations[1];
        Assert.Equal(cost, other.WorseIn);
        Assert.Contains(answer, other.Answer);
    }

    [Fact]
    public void A_benchmark_is_told_by_the_figure_that_moved_most()
    {
        static Configuration Marks(string name, double disk, double cpu)
        {
            static Reading Mark(string label, double value) =>
                new(new Figure(label, label, "", Direction.Higher), value);
            return new(name, [new Replicate("1") { Given = [Mark("CPU Mark", cpu), Mark("Disk Mark", disk)] }]);
        }

        var answer = Compare(Marks("pre", 1000, 500), Marks("post", 840, 490)).Configurations[1].Answer;

        Assert.Equal(
            "Disk Mark is 16% lower in post than in pre (840 against 1,000). With 1 run on a side, that may be chance.",
            answer
        );
    }

    [Fact]
    public void Whole_runs_exaggerate_what_equal_load_does_not()
    {
        var comparison = Compare(Reference, Ramps("b", knee: 20, firstHour: 1));
        var ratios = comparison.Comparisons.ToDictionary(figure => figure.Metric, figure => figure.Ratio!.Value);
        Assert.Equal(16, comparison.EqualLoad);
        Assert.Empty(comparison.Findings);
        Assert.Equal(1, ratios["response.equal_load"], 0.001);
        Assert.Equal(6, ratios["response"], 0.01);
        Assert.Equal(2, ratios["cpu.utilization.equal_load"], 0.01);
        Assert.Superset(
            new HashSet<string>
            {
                "capacity",
                "vsimax",
                "baseline",
                "timer.save",
                "timer.save.equal_load",
                "logon",
                "logon.connect.equal_load",
            },
            ratios.Keys.ToHashSet()
        );
    }

    [Theory]
    [MemberData(nameof(FindingIds))]
    public void Each_unfair_difference_gets_its_finding(string id) =>
        Assert.Contains(id, Ids(Compare(Reference, Ramps("b", firstHour: 1, change: Unlike[id]))));

    [Fact]
    public void Ramps_that_differ_are_compared_only_at_equal_load() =>
        Assert.DoesNotContain(
            Compare(
                Reference,
                Ramps("b", firstHour: 1, change: run => run.WithSetting("ramp.sessions", "40"))
            ).Comparisons,
            figure => figure.Window == Window.WholeRun
        );

    [Fact]
    public void Different_probes_give_no_ratio_for_what_rests_on_the_probe()
    {
        var figures = Compare(Reference, Ramps("b", knee: 20, firstHour: 1, change: Unlike["different-probe"]))
            .Comparisons.ToDictionary(figure => figure.Metric);
        Assert.Equal((null, null), (figures["capacity"].Ratio, figures["capacity"].Verdict));
        Assert.NotNull(figures["timer.save"].Ratio);
    }

    [Fact]
    public void What_an_experiment_changes_on_purpose_is_no_finding()
    {
        var one = Ramps("b", firstHour: 1, change: run =>
            run.WithSetting("target.cpus", "1") with
            {
                Machines = [run.Machines[0] with { Facts = new Dictionary<string, string> { [Facts.Cpus] = "1" } }],
            }
        );
        var comparison = StudyAnalysis.Compare(Of(Reference, one) with { IsExperiment = true });
        Assert.Empty(comparison.Findings);
        Assert.Equal(["target.cpus", Facts.Cpus], comparison.Differences.Select(difference => difference.Key));
    }

    [Fact]
    public void One_side_after_the_other_is_not_interleaved() =>
        Assert.Equal(["not-interleaved"], Ids(Compare(Reference, Ramps("b", firstHour: 9))));

    [Fact]
    public void The_same_runs_on_both_sides_get_no_verdict()
    {
        var comparison = Compare(Reference, Reference with { Name = "b" });
        Assert.Contains("identical-data", Ids(comparison));
        Assert.NotEmpty(comparison.Comparisons);
        Assert.All(comparison.Comparisons, figure => Assert.Null(figure.Verdict));
    }

    private static IEnumerable<string> Ids(Comparison comparison) => comparison.Findings.Select(finding => finding.Id);
}
