using CsCheck;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;
using Harness.Protocol;
using Harness.Protocol.Messages;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class SizingTests
{
    private static readonly SizingPlan Plan = new() { Users = 3000 };

    [Theory]
    [InlineData(169, 1, 0, 135, 24)]
    [InlineData(150, 1, 0, 120, 26)]
    [InlineData(150, 0.8, 0.1, 120, 23)]
    public void Hosts_follow_from_users_concurrency_growth_and_spares(
        double capacity,
        double concurrency,
        double growth,
        int density,
        int hosts
    )
    {
        var size = FarmSizing.Size(
            capacity,
            Plan with
            {
                Concurrency = concurrency,
                Growth = growth,
                HostPrice = 15_000,
            }
        );
        Assert.Equal(
            (density, hosts, DensityLimit.Headroom, 5.0 * hosts),
            (size.Density, size.Hosts, size.Limit, size.CostPerUser)
        );
    }

    [Fact]
    public void A_whole_capacity_stays_whole_and_a_large_cost_exact()
    {
        Assert.All(Enumerable.Range(1, 300), sessions =>
            Assert.Equal(sessions, Compare(Given("a", sessions)).Configurations[0].Capacity.Sessions)
        );
        Assert.Contains(
            "\"cost\": 29629608,",
            Harness.Reporting.Data.Json.Of(FarmSizing.Size(169, Plan with { HostPrice = 1_234_567 }))
        );
    }

    [Fact]
    public void A_sizing_repeats_its_runs_warnings()
    {
        var runs = Ramps("a", change: run =>
            run with
            {
                Notes = [Finding.Warning("launcher-overloaded", "It was.", "Add one.")],
            }
        );
        Assert.Contains(FarmSizing.Size(Of(runs), Plan).Findings, finding =>
            finding.Id == "run-warnings" && finding.Message == "In all 3 runs of a (launcher-overloaded): It was."
        );
    }

    [Fact]
    public void The_rate_of_steps_holds_for_a_large_run()
    {
        var run = Synthetic.Ramp();
        double? Rate(int times) =>
            new RunWindow(
                RunAnalysis.Analyze(
                    run with
                    {
                        Steps = [.. Enumerable.Repeat(run.Steps, times).SelectMany(steps => steps)],
                    }
                ),
                99
            ).StepRate();
        Assert.Equal(200 * Rate(1)!.Value, Rate(200)!.Value, 1e-6);
    }

    [Fact]
    public void Three_runs_are_sized_from_the_lower_end_of_their_interval_for_one_physical_host()
    {
        // SciPy gives 176.47 to 226.29 for the three.
        var two = Given("a", 200, 210, 190);
        var farm = FarmSizing
            .Size(Of(two with { Runs = [.. two.Runs.Select(run => run with { PhysicalHosts = 2 })] }), Plan)
            .Configurations[0];
        Assert.Equal(176.47151651 / 2, farm.CapacityUsed, 1e-6);
        Assert.Equal((70, 90, false), (farm.Density, farm.DensityHigh, farm.Provisional));
    }

    [Theory]
    [InlineData(new[] { 100.0, 110 }, "only 2 runs")]
    [InlineData(new[] { -100.0, 110, 111, 112 }, "never saturated")]
    public void Too_few_runs_or_a_lower_bound_are_provisional_and_sized_from_the_lowest(double[] capacities, string why)
    {
        var farm = FarmSizing.Size(Of(Given("a", capacities)), Plan).Configurations[0];
        Assert.Equal(80, farm.Density);
        Assert.Contains(why, farm.ProvisionalBecause);
    }

    [Fact]
    public void A_run_that_does_not_say_how_many_hosts_it_loaded_is_refused() =>
        Assert.Contains(
            "how many physical hosts",
            Assert
                .Throws<BadInputException>(() =>
                    FarmSizing.Size(
                        Of(Ramps("a", change: run => run with { Setup = run.Setup with { PhysicalHosts = null } })),
                        Plan
                    )
                )
                .Message
        );

    [Theory]
    [InlineData(0.85, 0.9, 60, 30, DensityLimit.Headroom)]
    [InlineData(0.46, 0.9, 60, 20, DensityLimit.Cpu)]
    [InlineData(0.85, 0.255, 60, 25, DensityLimit.Memory)]
    [InlineData(0.85, 0.9, 5, 14, DensityLimit.Logon)]
    public void The_limit_that_binds_first_sets_the_density(
        double cpu,
        double memory,
        int logonS,
        int density,
        DensityLimit limit
    )
    {
        // CPU is 90% at the knee of 40, memory 1% for each session, and logons take 8 s from the 16th on.
        var runs = Ramps("a", change: run =>
            run.With(number => number > 15, session => session with { LaunchedMs = session.LaunchedMs - 6000 }) with
            {
                Samples =
                [
                    .. run.Samples,
                    .. run.Samples.Select(sample =>
                        sample with
                        {
                            Metric = Metrics.Memory,
                            Value = 1 + Math.Floor((sample.AtMs - 2000) / Synthetic.GapMs),
                        }
                    ),
                ],
            }
        );
        var size = FarmSizing.Size(
            Of(runs),
            Plan with
            {
                MaxCpu = cpu,
                MaxMemory = memory,
                MaxLogon = TimeSpan.FromSeconds(logonS),
            }
        );
        Assert.Equal((density, limit), (size.Density, size.Limit));
        Assert.Equal(new("CPU", "91% used at capacity"), size.Configurations[0].Bottleneck);
    }

    [Theory]
    [InlineData(5, false)]
    [InlineData(4, true)]
    public void A_logon_rush_faster_than_the_tested_one_is_a_finding(int minutes, bool tooFast) =>
        Assert.Equal(
            tooFast,
            FarmSizing
                .Size(Of(Ramps("a")), Plan with { LogonWindow = TimeSpan.FromMinutes(minutes) })
                .Findings.Any(finding => finding.Id == "rush-not-tested")
        );

    [Fact]
    public void An_experiment_gives_each_configuration_s_cost_in_hosts_and_money_and_the_command_to_confirm_it()
    {
        var farm = FarmSizing
            .Size(
                Of(Ramps("a"), Ramps("it's b", knee: 20)) with
                {
                    IsExperiment = true,
                },
                Plan with
                {
                    HostPrice = 1000,
                }
            )
            .Configurations[1];
        Assert.Equal((14, 216, 115, 115_000), (farm.Density, farm.Hosts, farm.ExtraHosts, farm.ExtraCost));
        Assert.Equal(
            @"vdi-harness run 'my farm.yaml' --configuration 'it'\''s b' --set test=steady --set ramp.sessions=14 --set ramp.over=140s --set ramp.hold=1h --set gates.min_capacity=14",
            farm.Confirm
        );
    }

    [Fact]
    public void The_hosts_always_suffice_and_one_fewer_never_does() =>
        Gen.Select(Gen.Int[10, 500], Gen.Int[1, 50_000], Gen.Int[0, 50])
            .Check(given =>
            {
                var (capacity, users, headroom) = given;
                var size = FarmSizing.Size(
                    capacity,
                    new SizingPlan
                    {
                        Users = users,
                        Headroom = headroom / 100.0,
                        Spares = 0,
                    }
                );
                Assert.Equal(capacity * (100 - headroom) / 100, size.Density);
                Assert.InRange(users, ((size.Hosts!.Value - 1) * size.Density) + 1, size.Hosts.Value * size.Density);
            });
}
