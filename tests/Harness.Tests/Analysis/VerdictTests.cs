using CsCheck;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Statistics;
using Harness.Control.Studies;
using MathNet.Numerics.Distributions;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class VerdictTests(ITestOutputHelper output)
{
    private const int Trials = 1000;

    [Fact]
    public void The_runs_that_a_model_digitised_from_GO_EUC_s_chart_give_the_published_gain_with_the_interval_of_SciPy()
    {
        var figure = StudyAnalysis
            .Compare(StudySource.Open([Repository.Sample("published/go-euc-runs.csv")], new StudyOptions()))
            .Comparisons.Single();
        Assert.Equal(
            ("optimized", "capacity", Verdict.Better, 10, 10),
            (figure.Configuration, figure.Metric, figure.Verdict, figure.Runs, figure.ReferenceRuns)
        );
        Assert.Equal(1.166866105, figure.Ratio!.Value, 1e-8);
        Assert.Equal(1.140665555, figure.Low!.Value, 1e-8);
        Assert.Equal(1.193668468, figure.High!.Value, 1e-8);
    }

    [Fact]
    public void Unequal_sides_agree_with_SciPy()
    {
        var figure = Compare(Given("a", 100, 104, 98), Given("b", 90, 95, 88, 93)).Comparisons.Single();
        Assert.Equal(0.852801299, figure.Low!.Value, 1e-8);
        Assert.Equal(0.968527013, figure.High!.Value, 1e-8);
        Assert.Equal(0.0123149416, figure.PValue!.Value, 1e-8);
    }

    [Fact]
    public void Holm_s_adjustment_steps_down_and_never_falls() =>
        Assert.Equal([0.03, 0.06, 0.06, 0.02], Welch.Holm([0.01, 0.04, 0.03, 0.005]).Select(p => Math.Round(p, 9)));

    [Theory(Explicit = true)]
    [InlineData(1)]
    [InlineData(4)]
    public void Identical_configurations_are_rarely_called_different(int contenders)
    {
        var trials = Simulate(runs: 3, contenders, ratio: 1, otherFigures: 12);
        double Share(bool capacity) =>
            trials.Average(trial =>
                trial.Any(figure =>
                    figure.Metric == "capacity" == capacity && figure.Verdict is Verdict.Better or Verdict.Worse
                )
                    ? 1
                    : 0
            );
        output.WriteLine(
            $"false alarms: {Share(true):0.0%} on capacity, {Share(false):0.0%} on all other figures together"
        );
        Assert.InRange(Share(true), 0.01, 0.06);
        Assert.InRange(Share(false), 0.01, 0.06);
    }

    [Fact]
    public void A_real_loss_of_a_tenth_is_found_with_five_runs_a_side()
    {
        var found = Simulate(runs: 5, contenders: 1, ratio: 0.9, otherFigures: 12)
            .Average(trial => trial[0].Verdict == Verdict.Worse ? 1 : 0);
        output.WriteLine($"found in {found:0.0%}");
        Assert.InRange(found, 0.95, 1);
    }

    [Fact]
    public void The_runs_that_an_inconclusive_result_asks_for_would_usually_settle_it()
    {
        var figure = Compare(Given("a", 97, 100, 103), Given("b", 92.15, 95, 97.85)).Comparisons.Single();
        Assert.Equal(Verdict.Inconclusive, figure.Verdict);
        Assert.InRange(
            Simulate(figure.RunsNeeded!.Value, contenders: 1, ratio: 0.95, otherFigures: 0)
                .Average(trial => trial[0].Verdict == Verdict.Worse ? 1 : 0),
            0.75,
            0.9
        );
    }

    [Theory]
    [InlineData(new[] { 100.0, 100.5, 101 }, new[] { 101.0, 101.5, 102.1 }, Verdict.Equivalent, null)]
    [InlineData(new[] { 100.0 }, new[] { 50.0 }, null, "single-run")]
    [InlineData(new[] { 100.0, 101 }, new[] { 50.0, 51, 52 }, null, "too-few-runs")]
    [InlineData(new[] { 100.0, 100.5, 101 }, new[] { 101.0, 100, 100.5 }, null, "identical-data")]
    [InlineData(new[] { 7.0, 7, 7 }, new[] { 6.0, 6, 6 }, null, "no-spread")]
    [InlineData(new[] { 100.0, 101, 102 }, new[] { 0.0, 50, 51 }, null, "not-positive")]
    [InlineData(new[] { 100.0, 101, 102 }, new[] { -150.0, -150, -150 }, null, "not-reached")]
    [InlineData(new[] { 100.0, 101, 102 }, new[] { 90.0, 91, 92, -150, -150 }, Verdict.Inconclusive, "not-reached")]
    [InlineData(new[] { 100.0, 101, 102 }, new[] { 120.0, 121, 122, -150 }, Verdict.Better, "not-reached")]
    public void A_verdict_is_given_only_where_the_runs_allow_it(
        double[] reference,
        double[] other,
        Verdict? verdict,
        string? finding
    )
    {
        var comparison = Compare(Given("a", reference), Given("b", other));
        Assert.Equal(verdict, comparison.Comparisons.Single().Verdict);
        Assert.Equal(finding, comparison.Findings.SingleOrDefault()?.Id);
        Assert.Equal(
            other.Any(value => value > 0) && !other.Contains(0),
            comparison.Comparisons.Single().Ratio is not null
        );
    }

    [Fact]
    public void Swapping_the_sides_inverts_the_ratio_and_the_verdict()
    {
        var sides = Gen.Select(Gen.Double[90, 110].Array[3, 6], Gen.Double[60, 140].Array[3, 6]);
        var withDifference = 0;

        foreach (var (first, second) in sides.Draw(200))
        {
            var forth = Compare(Given("a", first), Given("b", second)).Comparisons.Single();
            var back = Compare(Given("b", second), Given("a", first)).Comparisons.Single();

            Assert.Equal(1, forth.Ratio!.Value * back.Ratio!.Value, 1e-9);
            Assert.Equal(1, forth.Low!.Value * back.High!.Value, 1e-9);
            if (forth.Verdict is Verdict.Better or Verdict.Worse)
            {
                withDifference++;
                Assert.NotEqual(forth.Verdict, back.Verdict);
            }
        }

        Assert.InRange(withDifference, 5, 100);
    }

    /// <summary>Every figure of every run is lognormal with a spread of 3%.</summary>
    private static List<IReadOnlyList<FigureComparison>> Simulate(
        int runs,
        int contenders,
        double ratio,
        int otherFigures
    )
    {
        var random = new Random(2026);
        Figure[] figures =
        [
            CapacityFigure,
            .. Enumerable.Range(0, otherFigures).Select(i => new Figure($"timer{i}", "", "ms", Direction.Lower)),
        ];
        Configuration Side(int index) =>
            new(
                $"{index}",
                [
                    .. Enumerable
                        .Range(0, runs)
                        .Select(run => new Replicate($"{run}")
                        {
                            Given =
                            [
                                .. figures.Select(figure => new Reading(
                                    figure,
                                    (index == 0 ? 100 : 100 * ratio) * LogNormal.Sample(random, 0, 0.03)
                                )),
                            ],
                        }),
                ]
            );
        return
        [
            .. Enumerable
                .Range(0, Trials)
                .Select(_ => Compare([.. Enumerable.Range(0, contenders + 1).Select(Side)]).Comparisons),
        ];
    }
}
