using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Analysis.Sizing;
using Harness.Protocol.Messages;
using MathNet.Numerics.Distributions;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class DoubtfulDensityTests
{
    private static readonly SizingPlan Plan = new() { Users = 3000 };

    [Fact]
    public void An_outlying_run_is_named_and_the_answer_is_given_without_it_too()
    {
        var size = FarmSizing.Size(Case("outlier.csv"), Plan);

        var without = size.Configurations[0].WithoutOutlier!;
        Assert.Equal((61, 51, true), (size.Density, size.Hosts, size.Provisional));
        Assert.Equal(("3", 61, 51), (without.Run, without.Density, without.Hosts));
        Assert.Contains("run 3 lies far from the others (770 against 77 to 80)", size.Recommendation!.Answer);
        Assert.Equal(Severity.Warning, size.Findings.Single(finding => finding.Id == "outlying-run").Severity);
    }

    [Fact]
    public void A_low_outlier_sets_the_density_until_it_is_cleared_up()
    {
        var runs = Given("a", 200, 20.2, 204, 202);

        var answer = FarmSizing.Size(Of(runs), Plan).Recommendation!.Answer;

        Assert.StartsWith("Plan provisionally for 16 users per host", answer);
        Assert.EndsWith("Without run 2, it is 157 users per host and 21 hosts.", answer);
        Assert.EndsWith("Without run 2, a carries 201 sessions.", Compare(runs).Configurations[0].Answer);
    }

    [Fact]
    public void Runs_that_scatter_make_their_own_density_provisional_and_no_other()
    {
        var size = FarmSizing.Size(Case("scattered.csv"), Plan);

        Assert.Equal(
            ["the runs scatter from 40 to 120 sessions", null],
            size.Configurations.Select(farm => farm.ProvisionalBecause)
        );
        Assert.Contains("provisional, because the runs scatter", size.Recommendation!.Answer);
    }

    [Fact]
    public void A_choice_is_provisional_when_the_configuration_that_it_beat_is_doubtful()
    {
        var size = FarmSizing.Size(Of(Given("a", 150, 180, 210, 165, 195), Given("b", 400, 404, 408)), Plan);

        Assert.Equal(("b", false), (size.Recommended, size.Configurations[1].Provisional));
        Assert.Equal("for a, the runs scatter from 150 to 210 sessions", size.Recommendation!.ProvisionalBecause);
    }

    [Theory]
    [InlineData(3, 150, 0.03)]
    [InlineData(5, 150, 0.03)]
    [InlineData(10, 150, 0.03)]
    [InlineData(5, 12, 0.06)]
    public void Sound_runs_are_seldom_doubted(int runs, double capacity, double spread)
    {
        var noise = new LogNormal(Math.Log(capacity), spread, new Random(14));

        var doubted = Enumerable
            .Range(0, 1000)
            .Count(_ => RunAgreement.Check(Given("a", [.. noise.Samples().Take(runs)])).Any());

        Assert.InRange(doubted, 0, 20);
    }

    [Fact]
    public void A_doubt_about_one_run_stands_beside_every_figure_that_rests_on_it()
    {
        var sick = Finding.Warning("sick", "rdsh0 took 20 s.", "Mend it.") with { Doubt = "one host was slow" };
        var runs = Ramps("a", change: run => run.Started!.Value.Hour == 16 ? run with { Notes = [sick] } : run);

        var size = FarmSizing.Size(Of(runs), Plan);

        Assert.Equal("one host was slow (run a-2)", size.Configurations[0].ProvisionalBecause);
        Assert.Equal(
            "In run a-2 of a: rdsh0 took 20 s.",
            size.Findings.Single(finding => finding.Id == "sick").Message
        );
        Assert.Contains("provisional, because one host was slow", Compare(runs).Configurations[0].Answer);
    }

    [Fact]
    public void A_warning_without_a_doubt_leaves_the_density_firm()
    {
        var note = Finding.Warning("wrong-key", "A request was refused.", "Look for it.");

        Assert.False(FarmSizing.Size(Of(Ramps("a", change: run => run with { Notes = [note] })), Plan).Provisional);
    }

    [Theory]
    [InlineData(Facts.Cpus, "8", "(4 or 8)")]
    [InlineData(Facts.MemoryMb, "64000", "(16000 or 64000)")]
    public void A_sizing_of_runs_on_unlike_hosts_warns_as_a_comparison_does(string fact, string value, string values)
    {
        Run Upgrade(Run run)
        {
            var facts = new Dictionary<string, string>(run.Machines[0].Facts) { [fact] = value };
            return run with { Machines = [run.Machines[0] with { Facts = facts }] };
        }

        var runs = Ramps("a", change: run => run.Started!.Value.Hour == 18 ? Upgrade(run) : run);

        var size = FarmSizing.Size(Of(runs), Plan);

        var finding = size.Findings.Single(each => each.Id == "mixed-configuration");
        Assert.Contains($"{fact} {values}", finding.Message);
        Assert.Contains(finding, Compare(runs).Findings);
        Assert.Equal($"the runs differ in {fact}", size.Configurations[0].ProvisionalBecause);
    }

    [Theory]
    [InlineData(25, 3000, "steady test proof did not hold 25 users on a host")]
    [InlineData(25, 800, null)]
    [InlineData(38, 3000, null)]
    public void A_steady_test_that_failed_within_the_density_makes_it_provisional(int sessions, double ms, string? why)
    {
        var hold = new SyntheticHold(sessions, Hours: 1)
        {
            ResponseMs = atMs => atMs > SyntheticHold.HourMs / 2 ? ms : 800,
        };
        var ramps = Ramps("a");
        var runs = ramps with { Runs = [.. ramps.Runs, Replicate.Of("proof", RunAnalysis.Analyze(hold.Make()))] };

        var size = FarmSizing.Size(Of(runs), Plan);

        Assert.Equal((30, why), (size.Density, size.Configurations[0].ProvisionalBecause));
        Assert.Contains("proof: it is a steady test", size.Findings.Single(each => each.Id == "runs-left-out").Message);
    }
}
