using Harness.Analysis.Comparisons;
using Harness.Control.Storage;
using Harness.Control.Studies;
using MathNet.Numerics.Distributions;

namespace Harness.Tests.Control;

/// <summary>Whole experiments as journals only, with runs of 50 minutes.</summary>
public sealed class RoundsTests
{
    private static readonly TimeSpan Run = TimeSpan.FromMinutes(50);

    [Fact]
    public void Three_contenders_together_give_a_false_verdict_in_under_one_experiment_of_twenty()
    {
        const int Nights = 2000;
        var random = new Random(1);

        var misled = Enumerable
            .Range(0, Nights)
            .Select(_ => Night("ABCD", hours: 24, (_, _) => 100 * Math.Exp(Normal.Sample(random, 0, 0.0275))))
            .Count(night =>
                StoppingVerdicts.Of(night)!.Decisions.Any(each => each.Verdict is Verdict.Better or Verdict.Worse)
            );

        Assert.InRange(misled, 0.02 * Nights, 0.05 * Nights);
    }

    [Fact]
    public void A_settled_contender_keeps_its_verdict_and_leaves_its_time_to_the_others()
    {
        var night = Night("ABC", hours: 12, (name, run) => name switch
            {
                "A" => 100 + run,
                "B" => 50 + run,
                _ => Scattered(run),
            });

        Assert.Equal("ABC BCA CAB CA AC".Replace(" ", ""), string.Concat(night.Order));
        Assert.Equal(
            [("B", Verdict.Worse, 3, 0.0025), ("C", Verdict.Inconclusive, 5, 0.023)],
            StoppingVerdicts
                .Of(night)!
                .Decisions.Select(each => (each.Configuration, each.Verdict, each.Round, each.Level))
        );
    }

    [Theory]
    [InlineData(12, 0, 7)]
    [InlineData(12, 27, 6)]
    [InlineData(4, 0, 2)]
    [InlineData(100, 0, 20)]
    public void The_last_round_leaves_time_for_the_restore(double hours, int resetMinutes, int rounds)
    {
        var night = Night("AB", hours, (_, run) => Scattered(run), TimeSpan.FromMinutes(resetMinutes));

        var decision = Assert.Single(StoppingVerdicts.Of(night)!.Decisions);
        Assert.Equal((Verdict.Inconclusive, rounds), (decision.Verdict, decision.Round));
        Assert.True(decision.Needed!.Hours > night.Used.TotalHours);
        Assert.Contains("A new experiment would need about", decision.Sentence);
    }

    [Fact]
    public void An_invalid_run_delays_the_first_verdict_and_is_not_made_up_later()
    {
        var night = Night("AB", hours: 12, (name, run) => (name, run) switch
            {
                ("B", 1) => null,
                ("B", _) => 50 + run,
                _ => 100 + run,
            });

        var look = Assert.Single(StoppingVerdicts.Of(night)!.Decisions).Look;
        Assert.Equal((Verdict.Worse, 4, 3, 4), (look.Verdict, look.Round, look.Runs, look.ReferenceRuns));
        Assert.Empty(night.OpenPlaces());
    }

    [Theory]
    [InlineData(false, 2, true)]
    [InlineData(true, 2, false)]
    [InlineData(false, 11, false)]
    public void A_round_without_a_valid_run_stays_open_while_there_is_time(bool oneIsValid, int hours, bool isBroken)
    {
        var second = oneIsValid ? AttemptEnd.Valid : AttemptEnd.Invalid;
        var journal = Begun("AB", hours: 12) with
        {
            Attempts = [new(1, "A", "", AttemptEnd.Invalid) { Took = Run }, new(2, "B", "", second) { Took = Run }],
        };

        Assert.Equal(isBroken, Rounds.IsBroken(journal, TimeSpan.FromHours(hours)));
    }

    private static Journal Begun(string names, double hours) =>
        new(
            Journal.Version,
            "night",
            [.. names.Select(name => $"{name}")],
            new Dictionary<string, Dictionary<string, string>>()
        )
        {
            Automatic = new AutomaticRepeats(Margin: 0.03, TimeSpan.FromHours(hours)),
        };

    private static double Scattered(int run) => run % 2 == 0 ? 90 : 110;

    /// <param name="capacity">Of a configuration's run, counted from 0. Null makes it invalid.</param>
    private static Journal Night(
        string names,
        double hours,
        Func<string, int, double?> capacity,
        TimeSpan reset = default
    )
    {
        var journal = Begun(names, hours);
        Attempt Make(int place)
        {
            var name = journal.Order[place - 1];
            var sessions = capacity(name, journal.Automatic!.Rounds.Count);
            return new Attempt(place, name, "", sessions is null ? AttemptEnd.Invalid : AttemptEnd.Valid)
            {
                Capacity = sessions,
                Reached = true,
                Took = Run,
                Reset = reset,
            };
        }

        while (!journal.IsFinished)
        {
            journal = journal with { Attempts = [.. journal.Attempts, .. journal.OpenPlaces().Select(Make)] };
            journal = Rounds.Close(journal, journal.Attempts.Count * Run);
        }
        return journal;
    }
}
