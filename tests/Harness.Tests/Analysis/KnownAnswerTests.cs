using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Saturation;
using Harness.Monitoring;
using MathNet.Numerics.Statistics;

namespace Harness.Tests.Analysis;

public sealed class KnownAnswerTests(ITestOutputHelper output)
{
    private const int Ramps = 100;
    private static readonly Lazy<List<RunResult>> Usual = new(() => Analyze(new QueueingModel()));

    /// <summary>Where the median of many other ramps, pooled, passes the threshold. It does not use the estimator.</summary>
    private static readonly Lazy<double> Truth = new(() =>
    {
        var pooled = Analyze(new QueueingModel(), firstSeed: 10_000).SelectMany(result => result.ByLoad).ToList();
        var threshold = pooled.Where(response => response.Load <= 20).Select(response => response.Ms).Median() + 1000;
        var medians = pooled
            .GroupBy(response => response.Load)
            .OrderBy(level => level.Key)
            .Select(level => (Load: level.Key, Ms: level.Select(r => r.Ms).Median()))
            .ToList();
        var above = medians.FindIndex(level => level.Ms > threshold);
        return medians[above - 1].Load
            + ((threshold - medians[above - 1].Ms) / (medians[above].Ms - medians[above - 1].Ms));
    });

    [Fact]
    public void Capacity_is_unbiased_and_steady_on_a_noisy_host()
    {
        var (mean, deviation) = Capacities(Usual.Value).MeanStandardDeviation();
        var coverage =
            Usual.Value.Count(result => result.Capacity.Low <= Truth.Value && Truth.Value <= result.Capacity.High)
            / (double)Ramps;
        output.WriteLine(
            $"truth {Truth.Value:0.0}, bias {(mean / Truth.Value) - 1:0.0%}, spread {deviation / mean:0.0%}, coverage {coverage:0%}"
        );

        // The cores alone give 7.58 x (10 + 1.8) / 0.8 = 112 users at the threshold.
        Assert.InRange(Truth.Value, 107, 115);
        Assert.All(Usual.Value, result => Assert.Equal(Limit.Response, result.Capacity.Limit));
        Assert.InRange(mean / Truth.Value, 0.97, 1.03);
        Assert.InRange(deviation / mean, 0, 0.04);
        Assert.InRange(coverage, 0.95, 1);
    }

    [Theory(Explicit = true)]
    [InlineData(0.04, 120, 0.027)]
    [InlineData(0.028, 900, 0)]
    public void One_runs_interval_holds_the_truth_when_boots_differ_or_speed_drifts_but_not_without_its_allowance(
        double wander,
        double wanderS,
        double bootSpread
    )
    {
        var model = new QueueingModel
        {
            Wander = wander,
            WanderS = wanderS,
            BootSpread = bootSpread,
        };
        var capacities = Analyze(model).ConvertAll(result => result.Capacity);

        var held = capacities.Count(capacity => capacity.Low <= Truth.Value && Truth.Value <= capacity.High);
        var heldWithout = capacities.Count(capacity =>
            Math.Abs(capacity.Sessions!.Value - Truth.Value) <= capacity.HalfWidthWithinRun
        );
        output.WriteLine($"{held} of {Ramps} intervals hold the truth, and {heldWithout} without the allowance");

        Assert.InRange(held, 92, Ramps);
        Assert.InRange(heldWithout, 50, 80);
    }

    [Theory(Explicit = true)]
    [InlineData(1 / 18.0)]
    [InlineData(1 / 2.0)]
    public void Capacity_does_not_depend_on_how_often_the_probe_runs(double probeShare)
    {
        var ratio =
            Capacities(Analyze(new QueueingModel { ProbeShare = probeShare })).Mean() / Capacities(Usual.Value).Mean();
        output.WriteLine($"moved by {ratio - 1:0.0%}");
        Assert.InRange(ratio, 0.97, 1.03);
    }

    [Theory]
    [InlineData(0.00001)]
    [InlineData(0.00005)]
    [InlineData(0.0004)]
    public void Sessions_that_freeze_never_make_the_host_look_better(double rate)
    {
        var results = Analyze(new QueueingModel { Freezes = users => rate * Math.Max(0, users - 80) }, count: 40);
        output.WriteLine(
            $"capacity {Capacities(results).Mean():0.0} with {results.Average(result => result.Sessions.Stuck):0} stuck"
        );
        Assert.All(results, result => Assert.True(result.Capacity.Reached));
        Assert.InRange(Capacities(results).Mean(), 80, 1.01 * Truth.Value);
    }

    [Theory]
    [InlineData(0, 0.2)]
    [InlineData(60, 0.3)]
    [InlineData(100, 0.5)]
    public void Many_steps_that_fail_leave_no_capacity(int fromUsers, double share)
    {
        var results = Analyze(new QueueingModel { Fails = users => users > fromUsers ? share : 0 }, count: 15);

        Assert.All(results, result => Assert.False(result.Valid));
        Assert.All(results, result => Assert.Null(result.Capacity.Sessions));
    }

    [Fact]
    public void Steps_that_fail_never_make_the_host_look_better()
    {
        const int FailsAbove = 100;

        var results = Analyze(new QueueingModel { Fails = users => users > FailsAbove ? 0.1 : 0 }, count: 15);

        Assert.All(Capacities(results), capacity => Assert.InRange(capacity, FailsAbove - 5, Truth.Value));
    }

    [Fact]
    public void A_flaky_workload_is_not_taken_for_a_limit() =>
        Assert.All(Analyze(new QueueingModel { Fails = _ => 0.01 }, count: 15), result =>
            Assert.Equal(Limit.Response, result.Capacity.Limit)
        );

    [Fact]
    public void A_ramp_that_never_saturates_says_at_least() =>
        Assert.All(Analyze(new QueueingModel { Users = 70 }, count: 15), result =>
        {
            Assert.False(result.Capacity.Reached);
            Assert.InRange(result.Capacity.Sessions!.Value, 68, 70);
            Assert.Contains($"at least {result.Capacity.Sessions} sessions", result.Answer);
            Assert.Contains(result.Findings, finding => finding.Id == "not-reached");
        });

    [Theory]
    [InlineData("loginvsi-curve-222.csv", 1674, 222)]
    [InlineData("loginvsi-curve-117.csv", 4589, 117)]
    public void Curves_digitised_by_a_model_from_Login_VSI_charts_give_their_printed_capacity(
        string file,
        double thresholdMs,
        int printed
    )
    {
        var run = ResponsesCsv.Read(Repository.Sample($"published/{file}"));
        var capacity = RunAnalysis.Analyze(run with { Setup = run.Setup.WithThreshold(thresholdMs) }).Capacity;
        output.WriteLine($"{capacity}");
        Assert.True(capacity.Reached);
        Assert.InRange(capacity.Sessions!.Value, printed - 5, printed + 5);
    }

    private static List<RunResult> Analyze(QueueingModel model, int firstSeed = 0, int count = Ramps) =>
        [
            .. Enumerable
                .Range(firstSeed, count)
                .Select(seed => RunAnalysis.Analyze(model.Ramp(seed)) with { Run = new() { Name = "" } }),
        ];

    private static IEnumerable<double> Capacities(List<RunResult> results) =>
        results.Select(result => result.Capacity.Sessions!.Value);
}
