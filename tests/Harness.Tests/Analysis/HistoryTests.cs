using Harness.Analysis.Comparisons;
using Harness.Analysis.Gating;
using Harness.Analysis.Runs;
using Harness.Analysis.Trends;
using Harness.Protocol;
using Harness.Protocol.Messages;
using MathNet.Numerics.Distributions;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class HistoryTests
{
    private const int Histories = 1000;
    private const int Months = 12;

    private static readonly DateTimeOffset January = new(2026, 1, 15, 0, 0, 0, TimeSpan.Zero);
    private static readonly Figure Logon = new("logon_ms", "logon", "ms", Direction.Lower);
    private static readonly Figure Baseline = new("baseline_ms", "baseline", "ms", Direction.Lower);

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void At_most_5_percent_of_flat_histories_fail(bool hasMoreFigures)
    {
        var failed = Seeded(hasMoreFigures, (_, _) => 1).Count(each => Fails(each.History));

        TestContext.Current.TestOutputHelper?.WriteLine($"{failed} of {Histories} failed");
        Assert.InRange(failed, 1, Histories * 0.05);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_step_of_10_percent_is_found_at_its_month(bool hasMoreFigures)
    {
        static int StepOf(int history) => 1 + (history % (Months - 1));

        var found = Seeded(hasMoreFigures, (history, month) => month >= StepOf(history) ? 0.9 : 1)
            .Count(each =>
                Fails(each.History)
                && each.History.Changes.Any(change =>
                    change is { Metric: "capacity", Kind: ChangeKind.Step, Open: true }
                    && change.At == January.AddMonths(StepOf(each.Number))
                )
            );

        TestContext.Current.TestOutputHelper?.WriteLine($"{found} of {Histories} found");
        Assert.InRange(found, Histories * 0.9, Histories);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_drift_of_1_percent_a_month_is_found_by_the_end(bool hasMoreFigures)
    {
        var histories = Seeded(hasMoreFigures, (_, month) => Math.Pow(0.99, month)).ToList();

        var found = histories.Count(each =>
            Fails(each.History) && each.History.Changes.Any(change => change is { Metric: "capacity", Open: true })
        );
        var asDrift = histories.Count(each =>
            each.History.Changes.Any(change => change is { Metric: "capacity", Kind: ChangeKind.Drift })
        );

        TestContext.Current.TestOutputHelper?.WriteLine($"{found} of {Histories} found, {asDrift} as a drift");
        Assert.InRange(found, Histories * 0.9, Histories);
        Assert.InRange(asDrift, Histories * 0.75, Histories);
    }

    [Fact]
    public void A_noisy_figure_raises_no_more_false_alarms()
    {
        var failed = Seeded(hasMoreFigures: false, (_, _) => 1, spread: 0.15).Count(each => Fails(each.History));

        TestContext.Current.TestOutputHelper?.WriteLine($"{failed} of {Histories} failed");
        Assert.InRange(failed, 1, Histories * 0.05);
    }

    [Fact]
    public void A_bad_month_that_was_made_good_is_told_and_does_not_fail()
    {
        var history = Of([200, 201, 199, 200, 160, 200, 202, 199, 201, 200]);

        Assert.Equal(
            [(true, true), (false, false)],
            history.Changes.Select(change => (change.Worse!.Value, change.MadeGood))
        );
        Assert.False(Fails(history));
    }

    [Fact]
    public void One_good_month_is_no_standard() =>
        Assert.False(Fails(Of([200, 201, 199, 200, 250, 200, 202, 199, 201, 200])));

    [Fact]
    public void A_loss_after_a_gain_fails_although_it_is_above_the_start() =>
        Assert.True(Fails(Of([200, 201, 199, 260, 261, 259, 260, 230, 231, 229])));

    [Fact]
    public void An_accepted_step_stops_failing_and_the_next_one_fails()
    {
        double[] capacities = [200, 201, 199, 200, 180, 181];
        var accepted = HistoryGates.ToAccept(Of(capacities), [], "New antivirus");

        var history = Of(capacities, new HistoryOptions("2026-01", accepted));

        Assert.False(Fails(history));
        Assert.EndsWith("Accepted: New antivirus", Assert.Single(history.Changes).Sentence);
        Assert.True(Fails(Of([.. capacities, 160], new HistoryOptions("2026-01", accepted))));
    }

    [Fact]
    public void An_accepted_drift_fails_again_if_it_goes_on()
    {
        double[] capacities = [.. Enumerable.Range(0, 20).Select(month => (200 * Math.Pow(0.99, month)) + (month % 2))];
        var options = new HistoryOptions(null, HistoryGates.ToAccept(Of(capacities[..12]), [], "Known"));

        Assert.False(Fails(Of(capacities[..13], options)));
        Assert.True(Fails(Of(capacities, options)));
    }

    [Fact]
    public void The_newest_point_is_set_against_the_pinned_one()
    {
        var history = Of([210, 200, 201, 199, 200, 189], new HistoryOptions("2026-02", []));

        Assert.Equal(189 / 200.0, history.Trends[0].ReferenceRatio!.Value, 1e-9);
        Assert.Contains(
            "No point has '2025'",
            Assert.Throws<BadInputException>(() => Of([1, 2], new HistoryOptions("2025", []))).Message
        );
    }

    [Fact]
    public void A_host_that_saturates_below_what_it_once_carried_fails()
    {
        Assert.True(Fails(Of([-300, -300, -300, 200])));
        Assert.False(Fails(Of([300, 301, 299, -100])));
    }

    [Theory]
    [InlineData("worse", 150, true)]
    [InlineData("worse", 190, false)]
    [InlineData("capacity:0.04", 190, true)]
    [InlineData("capacity:30%", 150, false)]
    public void A_second_point_is_judged_by_the_assumed_spread_or_by_the_limit(
        string failOn,
        double second,
        bool fails
    ) => Assert.Equal(fails, Fails(Of([200, second]), failOn));

    [Fact]
    public void A_first_point_passes() => Assert.False(Fails(Of([200])));

    [Fact]
    public void A_step_names_the_tag_the_update_and_the_setting_that_came_with_it()
    {
        static Run Image(Run run, string image, string revision) =>
            run.WithSetting("tags.image", image).WithSetting("timeouts.shell", revision) with
            {
                Machines =
                [
                    run.Machines[0] with
                    {
                        Facts = new Dictionary<string, string> { [Facts.UpdateRevision] = revision },
                    },
                ],
            };
        var before = Ramps("a", change: run => Image(run, "old", "1"));
        var after = Ramps("a", knee: 25, firstHour: 100, change: run => Image(run, "new", "2"));

        var step = OfRuns(before, after).Changes.Single(change => change.Metric == "capacity");

        Assert.Equal(after.Results[0].Started, step.At);
        Assert.EndsWith(
            "Also changed at that time: image (old to new), update revision (1 to 2), timeouts.shell (1 to 2).",
            step.Sentence
        );
    }

    [Theory]
    [InlineData("probe.scale", "probe")]
    [InlineData("workload.steps.1.name", "workload")]
    [InlineData("limits.threshold.margin", "threshold")]
    public void Unlike_tests_are_separate_series(string key, string word)
    {
        var other = Ramps("a", knee: 20, firstHour: 100, change: run => run.WithSetting(key, "2"));

        var history = OfRuns(Ramps("a"), other);

        Assert.Equal([3, 3], history.Series.Select(series => series.Points.Count));
        Assert.Contains($"(another {word}, from", history.Series[1].Name);
        Assert.Empty(history.Changes);
    }

    private static bool Fails(History history, string failOn = "worse") =>
        HistoryGates.Of(history, FailOn.Parse(failOn)).Exists(check => check.Result == CheckResult.Failed);

    private static History OfRuns(params Configuration[] configurations)
    {
        var runs = configurations.SelectMany(configuration => configuration.Runs);
        var sources = runs.Select(run => new HistorySource(
            new Study("farm", [new Configuration("", [run])]),
            run.Name
        ));
        return HistoryAnalysis.Analyze("h", [.. sources], new HistoryOptions(null, []));
    }

    /// <summary>A negative capacity stands for "at least" that many.</summary>
    private static History Of(double[] capacities, HistoryOptions? options = null) =>
        Of(capacities.Select(value => new[] { new Reading(CapacityFigure, Math.Abs(value), value < 0) }), options);

    private static History Of(IEnumerable<Reading[]> months, HistoryOptions? options = null)
    {
        var runs = months.Select(
            (readings, month) => new Replicate($"{month + 1}") { Given = readings, Date = January.AddMonths(month) }
        );
        var study = new Study("monthly", [new Configuration("image", [.. runs])]);
        return HistoryAnalysis.Analyze(
            "h",
            [new HistorySource(study, "monthly")],
            options ?? new HistoryOptions(null, [])
        );
    }

    /// <param name="factor">On the capacity, by the number of the history and the month.</param>
    private static IEnumerable<(int Number, History History)> Seeded(
        bool hasMoreFigures,
        Func<int, int, double> factor,
        double spread = 0.02
    )
    {
        var noise = new LogNormal(0, spread, new Random(19));
        Reading[] Month(int history, int month)
        {
            var capacity = new Reading(CapacityFigure, Math.Round(200 * factor(history, month) * noise.Sample()));
            return hasMoreFigures
                ? [capacity, new(Baseline, 700 * noise.Sample()), new(Logon, 9000 * noise.Sample())]
                : [capacity];
        }

        for (var number = 0; number < Histories; number++)
            yield return (number, Of([.. Enumerable.Range(0, Months).Select(month => Month(number, month))]));
    }
}
