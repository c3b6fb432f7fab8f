using Harness.Analysis.Planning;
using Harness.Control.Planning;
using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class PlannerTests : IDisposable
{
    private const string Night = """
        test: dwell
        dwell: { guess: 110 }
        target: { connector: model }
        model: { cores: 10, reset: 27m }
        ramp: { sessions: 200, over: 46m }
        repeats: auto
        experiment: { within: 12h, margin: 0.03 }
        configurations: { A: , B: }
        """;

    private static readonly PlanOptions Usual = new() { Between = TimeSpan.FromMinutes(27) };
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void A_night_of_dwells_falls_one_round_short()
    {
        var outlook = Outlook(Usual);

        Assert.Equal((8, 7), (outlook.Rounds, outlook.PlannedRounds));
        Assert.Equal(8 * 2 * 50 / 60.0, outlook.Hours, 1e-9);
        Assert.Equal(0.87, outlook.Power, 0.015);
        Assert.Matches(
            @"^A budget of 12 h has room for 7 rounds\. That finds a loss of 5% with a chance of 8\d%\. A chance of 90% needs 8 rounds and 13\.4 h\.$",
            outlook.Answer
        );
        Assert.Equal(["shorter-reset", "wider-margin", "longer-budget"], outlook.Improvements.Select(each => each.Id));
        Assert.Equal("Set experiment.within: 13.4h", outlook.Improvements[^1].Change);
    }

    [Fact]
    public void The_budget_that_it_advises_is_enough()
    {
        var longer = Load("experiment.within=13.7h");

        Assert.EndsWith("13.7h", Outlook(new()).Improvements[^1].Change);
        Assert.True(ExperimentPlanner.Outlook(longer, new()).Enough);
        Assert.Empty(ExperimentPlanner.Shortfall(longer));
        Assert.Equal(Outlook(new()).Lines(), ExperimentPlanner.Shortfall(Load()));
    }

    [Fact]
    public void A_night_of_ramps_finds_the_loss_half_the_time_and_dwells_help_most()
    {
        var outlook = Outlook(Usual, "test=ramp", "dwell=null");

        Assert.Equal(4, outlook.PlannedRounds);
        Assert.Equal(0.5, outlook.Power, 0.04);
        Assert.Equal("dwells", outlook.Improvements[0].Id);
    }

    [Fact]
    public void Short_ramps_with_no_reset_are_told_neither_to_dwell_nor_to_reset_faster()
    {
        var plan = ScenarioFile.Load(Repository.PathOf("scenarios/ab-cpus.yaml"), []);

        var outlook = ExperimentPlanner.Outlook(plan, new PlanOptions());

        Assert.Equal(["wider-margin", "longer-budget"], outlook.Improvements.Select(each => each.Id));
    }

    [Fact]
    public void The_hours_in_the_answer_are_enough_as_a_budget()
    {
        // 8 rounds take 13.52 h.
        var options = Usual with { Between = TimeSpan.FromMinutes(27.7) };

        Assert.EndsWith("needs 8 rounds and 13.6 h.", Outlook(options).Answer);
        Assert.True(Outlook(options, "experiment.within=13.6h").Enough);
    }

    [Fact]
    public void The_ramp_that_finds_the_guess_is_counted_once()
    {
        var outlook = Outlook(Usual, "dwell=null");

        Assert.Equal(Outlook(Usual).Hours + ((48 + 27) / 60.0), outlook.Hours, 1e-9);
        Assert.Contains(outlook.Improvements, each => each.Id == "guess");
    }

    [Fact]
    public void Several_contenders_need_more_and_longer_rounds()
    {
        var outlook = Outlook(Usual, "configurations={ A: , B: , C: , D: }");

        Assert.Equal((11, 3), (outlook.Rounds, outlook.PlannedRounds));
        Assert.Equal("fewer-contenders", outlook.Improvements[0].Id);
        Assert.Equal(Outlook(Usual).Power, outlook.Improvements[0].Power);
    }

    [Fact]
    public void Fixed_repeats_are_made_whatever_the_budget_and_that_is_said()
    {
        var plan = Load("repeats=10");

        Assert.Equal(10, ExperimentPlanner.Outlook(plan, Usual).PlannedRounds);
        Assert.Contains(ExperimentPlanner.Shortfall(plan), line => line.Contains("more than experiment.within"));
        Assert.Empty(ExperimentPlanner.Shortfall(Load("repeats=3")));
    }

    [Fact]
    public void A_budget_for_two_rounds_gives_no_verdict()
    {
        var outlook = Outlook(Usual, "experiment.within=4h");

        Assert.Equal(0, outlook.Power);
        Assert.Contains("That gives no verdict, which needs 3 rounds.", outlook.Answer);
    }

    [Fact]
    public void A_spread_from_five_runs_is_raised_and_that_is_said()
    {
        var outlook = Outlook(Usual with { Spread = 0.02, SpreadRuns = 5 });

        Assert.Equal(0.0311, outlook.Spread, 0.0001);
        Assert.Contains("your 2% times 1.56", outlook.Assumptions[0]);
    }

    [Fact]
    public void A_real_hosts_restore_is_counted_and_no_password_is_needed()
    {
        var plan = ScenarioFile.Load(
            Repository.PathOf("scenarios/esxi-scheduler.yaml"),
            ["vsphere.allow_reboot=true", "accounts.password={ env: UNSET_1 }", "vsphere.password={ env: UNSET_2 }"]
        );

        var outlook = ExperimentPlanner.Outlook(plan, Usual);

        var runs = outlook.PlannedRounds * outlook.Configurations;
        Assert.Equal(((runs * (outlook.RunMinutes + 27)) + 27) / 60, outlook.PlannedHours, 1e-9);
    }

    [Theory]
    [InlineData(
        "seed=1",
        "Up to 7 rounds of 2 runs, until there is a verdict. They are simulated. On real hosts they would take up to 11.9 h."
    )]
    [InlineData("repeats=3", "6 runs. They are simulated. On real hosts they would take up to 5.1 h.")]
    public void The_duration_is_that_of_dwells(string change, string duration) =>
        Assert.Equal(duration, ExperimentPlanner.Duration(Load(change)));

    [Fact]
    public void A_steady_test_has_no_comparison_to_plan()
    {
        var error = Assert.Throws<BadInputException>(() => Outlook(Usual, "test=steady", "dwell=null", "repeats=3"));

        Assert.StartsWith("Steady and storm tests look for no capacity", error.Message);
    }

    [Theory]
    [InlineData("27")]
    [InlineData("-5m")]
    [InlineData("1000h")]
    public void A_bad_time_names_its_flag(string text) =>
        Assert.StartsWith(
            "--between must be",
            Assert.Throws<BadInputException>(() => PlanOptions.ReadTime("--between", text)).Message
        );

    private Outlook Outlook(PlanOptions options, params string[] changes) =>
        ExperimentPlanner.Outlook(Load(changes), options);

    private Plan Load(params string[] changes)
    {
        File.WriteAllText(_scratch["night.yaml"], Night);
        return ScenarioFile.Load(_scratch["night.yaml"], changes);
    }
}
