using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class PlanTests
{
    private static readonly string AbCpus = Repository.PathOf("scenarios/ab-cpus.yaml");

    [Theory]
    [InlineData("{ A: , B: {} }", 3, "ABBAAB")]
    [InlineData("{ A: , B: , C: }", 3, "ABCBCACAB")]
    [InlineData("{ A: , B: { repeats: 1 } }", 2, "ABA")]
    public void Runs_are_interleaved_and_each_configuration_takes_each_place(
        string configurations,
        int repeats,
        string order
    ) =>
        Assert.Equal(
            order,
            string.Concat(
                ScenarioFile
                    .Load(AbCpus, [$"configurations={configurations}", $"repeats={repeats}"])
                    .Order()
                    .Select(variant => variant.Name)
            )
        );

    [Fact]
    public void A_configuration_overrides_any_key_and_keeps_the_rest()
    {
        var plan = ScenarioFile.Load(
            AbCpus,
            [
                "ramp.sessions=9",
                "configurations.one-cpu={ ramp: { sessions: 7 }, physical_hosts: 2, workload: { name: other } }",
            ]
        );
        var reference = plan.Variants[0].Scenario;
        var other = plan.Variants[1].Scenario;
        Assert.Equal(
            (9, 2, 7, 2, "other"),
            (
                reference.Ramp.Sessions,
                reference.Target.Cpus,
                other.Ramp.Sessions,
                other.PhysicalHosts,
                other.Workload.Name
            )
        );
        Assert.Equal(
            (reference.Ramp.Over, reference.Workload.Steps.Count),
            (other.Ramp.Over, other.Workload.Steps.Count)
        );
    }

    [Fact]
    public void One_configuration_runs_once_and_overrides_then_win()
    {
        var plan = ScenarioFile.Load(AbCpus, ["target.cpus=4"], only: "one-cpu");
        Assert.Equal((false, 4), (plan.IsExperiment, plan.Order().Single().Scenario.Target.Cpus));
        Assert.Contains(
            "Did you mean 'one-cpu'?",
            Assert.Throws<BadInputException>(() => ScenarioFile.Load(AbCpus, [], only: "one-cpus")).Message
        );
    }

    [Fact]
    public void Repeats_alone_make_an_experiment_of_one_configuration() =>
        Assert.Equal(
            ["quickstart", "quickstart"],
            ScenarioFile
                .Load(Repository.PathOf("scenarios/quickstart.yaml"), ["repeats=2"])
                .Order()
                .Select(variant => variant.Name)
        );

    [Fact]
    public void Automatic_repeats_have_a_budget_and_a_margin_and_a_single_configuration_still_runs_once()
    {
        string[] automatic = ["repeats=auto", "experiment.within=12h"];

        var plan = ScenarioFile.Load(AbCpus, automatic);

        Assert.Equal((true, TimeSpan.FromHours(12), 0.05), (plan.IsAutomatic, plan.Budget, plan.Margin));
        Assert.Null(plan.Scenario.Repeats);
        Assert.False(ScenarioFile.Load(AbCpus, [.. automatic, "test=steady", "ramp.hold=1h"], "one-cpu").IsAutomatic);
    }

    [Theory]
    [InlineData("experiment.within=", "needs the time that it may take")]
    [InlineData("configurations=", "needs two or more configurations")]
    [InlineData("test=storm", "a storm test finds none")]
    [InlineData("configurations.one-cpu.repeats=3", "holds for a whole experiment")]
    [InlineData("configurations.one-cpu.experiment.margin=0.1", "experiment.margin must be the same")]
    [InlineData("configurations.one-cpu.probe.scale=7", "probe.scale must be the same")]
    [InlineData("configurations.one-cpu.test=dwell", "a dwell is compared only with dwells")]
    [InlineData("repeats=automatic", "a whole number, or auto.")]
    public void An_experiment_that_could_give_no_verdict_is_refused(string setting, string expected)
    {
        var error = Assert.Throws<BadInputException>(() =>
            ScenarioFile.Load(AbCpus, ["repeats=auto", "experiment.within=12h", setting])
        );

        Assert.Contains(expected, Assert.Single(error.Problems));
    }

    [Theory]
    [InlineData("gates.max_logon_p95=30s", "log on at half of the load")]
    [InlineData("gates.all_ready_within=5m", "logs on as many sessions as it needs")]
    [InlineData("gates.max_drift=0.1", "keeps its responses level")]
    [InlineData("gates.max_slow_share=0.1", "are meant to be slow")]
    [InlineData("dwell.guess=100", "ramp.sessions lets only 72 log on")]
    [InlineData("dwell.settle=4s", "set controller.heartbeat to 1s or less")]
    public void What_a_dwell_cannot_judge_or_do_is_refused(string setting, string expected)
    {
        var error = Assert.Throws<BadInputException>(() => ScenarioFile.Load(AbCpus, ["test=dwell", setting]));

        Assert.Contains(expected, Assert.Single(error.Problems));
    }

    [Fact]
    public void Only_a_dwell_does_without_the_length_of_the_ramp()
    {
        var dwell = ScenarioFile.Load(AbCpus, ["test=dwell", "ramp.over="]).Scenario;

        Assert.Equal(TimeSpan.FromMinutes(23), dwell.GuessRamp().Ramp.Over);
        Assert.Contains(
            "ramp.over is missing",
            Assert.Throws<BadInputException>(() => ScenarioFile.Load(AbCpus, ["ramp.over="])).Message
        );
    }

    [Theory]
    [InlineData("ramp.hold=soon", "ramp.hold must be a time")]
    [InlineData("configurations.one-cpu.target.cpu=1", "Did you mean 'cpus'?")]
    [InlineData("configurations=[a, b]", "configurations must hold")]
    [InlineData("configurations.ONE-CPU={}", "a name of its own")]
    [InlineData("configurations.one-cpu.configurations.x=1", "no configurations of its own")]
    [InlineData("hooks.apply=./switch.sh on", "must be a list")]
    public void A_mistake_is_reported_once_however_many_configurations_share_it(string setting, string expected) =>
        Assert.Contains(
            expected,
            Assert.Single(Assert.Throws<BadInputException>(() => ScenarioFile.Load(AbCpus, [setting])).Problems)
        );
}
