using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Analysis.Runs;
using Harness.Analysis.Sizing;
using Harness.Protocol;
using Harness.Protocol.Messages;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class FarmDesignTests
{
    private const string WithFailover = "failover: site\n";

    [Theory]
    [InlineData("shared", "failover: none", 13, 12)]
    [InlineData("separate", "failover: none", 15, 15)]
    [InlineData("shared", "failover: site", 24, 24)]
    [InlineData("shared", "failover: site\nduring_failover: { headroom: 0.1, spares: 0 }", 20, 20)]
    public void The_example_farm_needs_25_30_48_or_40_hosts(string pools, string failover, int east, int west)
    {
        var farm = Farms.Read(
            Farms.TwoSites.Replace("pools: shared", $"pools: {pools}").Replace("failover: none", failover)
        );

        Assert.Equal([east, west], farm.Sites.Select(site => site.Hosts));
        Assert.Equal(18_000.0 * (east + west), farm.Cost);
        Assert.Equal(farm.Cost + (150.0 * 64 * 3 * (east + west)) + (130.0 * 3000), farm.TotalCost);
        Assert.True(farm.Provisional);
    }

    [Fact]
    public void The_bill_tells_active_spare_and_failover_hosts_apart()
    {
        var farm = Farms.Read(Farms.TwoSites.Replace("failover: none", WithFailover));

        var east = farm.Bill.Where(line => line.Site == "east");

        Assert.Equal(
            [
                ("2U two-socket", 12, 1, 11, 432_000),
                ("Hypervisor", 768, 64, 704, 691_200),
                ("RDS CAL", 1600, 0, 0, 208_000),
            ],
            east.Select(line => (line.Item, (int)line.Active, (int)line.Spare, (int)line.Failover, (int)line.Total!))
        );
    }

    [Fact]
    public void A_lost_site_is_shared_in_proportion_to_the_users_of_the_others()
    {
        var farm = Farms.Read(
            """
            personas: { p: { capacity: 125 } }
            sites: { a: { users: { p: 1200 } }, b: { users: { p: 300 } }, c: { users: { p: 100 } } }
            spares: 0
            failover: site
            """
        );

        // Without a, b takes 900 and c takes 300. Without b, a takes 277.
        Assert.Equal([15, 12, 4], farm.Sites.Select(site => site.Hosts));
        Assert.Equal(900, farm.Sites[1].Cases.Single(each => each.Lost == "a").Storm!.Logons);
    }

    [Fact]
    public void A_standby_site_gets_the_hosts_for_all_users_of_the_other()
    {
        var farm = Farms.Read(
            $"{WithFailover}personas: {{ p: {{ capacity: 125 }} }}\nsites: {{ a: {{ users: {{ p: 1000 }} }}, b: {{}} }}"
        );

        Assert.Equal((0, 0, 11), (farm.Sites[1].Active, farm.Sites[1].Spare, farm.Sites[1].Failover));
    }

    [Fact]
    public void The_loads_are_shares_of_the_capacity_of_the_hosts_that_are_up()
    {
        var farm = Farms.Read("personas: { p: { capacity: 100 } }\nsites: { a: { users: { p: 160 } } }\nspares: 0");

        var cases = farm.Sites[0].Cases.Select(each => (each.Situation, each.Load, each.State));

        Assert.Equal(
            [
                (Situation.AllWell, 0.8, LoadState.WithinDensity),
                (Situation.HostDown, 1.6, LoadState.Saturated),
                (Situation.SiteDown, null, LoadState.NoHosts),
            ],
            cases
        );
        Assert.Contains(farm.Findings, finding => finding.Id == "no-spare");
    }

    [Fact]
    public void A_missing_price_gives_no_total_in_place_of_a_low_one()
    {
        var farm = Farms.Read(
            Farms.TwoSites.Replace("host_price: 18000", "").Replace("east: {", "east: { host_price: 5,")
        );

        Assert.Equal((65, null, null), (farm.Sites[0].Cost, farm.Cost, farm.TotalCost));
        Assert.Contains(farm.Findings, finding => finding.Id == "no-host-price");
    }

    [Fact]
    public void Every_farm_carries_its_users_in_each_case_that_it_was_sized_for() =>
        Farms.Any.Check(plan =>
        {
            var farm = Farms.Design(plan);

            var promised = farm
                .Sites.SelectMany(site => site.Cases)
                .Where(each =>
                    each.Situation == Situation.AllWell
                    || each.Lost is not null
                    || (each.Situation == Situation.HostDown && plan.Spares > 0)
                );
            Assert.NotEmpty(promised);
            Assert.All(promised, each => Assert.Equal(LoadState.WithinDensity, each.State));
            Assert.True(Farms.Design(plan with { Pools = Pooling.Separate }).Hosts >= farm.Hosts);
            Assert.True(Farms.Design(plan with { Failover = Failover.None }).Hosts <= farm.Hosts);
            Assert.Equal(farm.TotalCost!.Value, farm.Sites.Sum(site => site.TotalCost!.Value), 0.001);
        });

    [Fact]
    public void A_measured_persona_has_the_density_that_size_gives_its_runs()
    {
        var source = Compare(Ramps("light"), Ramps("heavy", knee: 20, firstHour: 1));

        var farm = Measured(new PersonaPlan { From = "runs", Configuration = "HEAVY" }, source);

        var alone = FarmSizing.Size(source.Study, new SizingPlan { Users = 1000 }).Configurations[1];
        Assert.Equal((Basis.Measured, alone.Density), (farm.Personas[0].Basis, farm.Personas[0].Density));
        Assert.Equal((long?)alone.Hosts, farm.Hosts);
        Assert.Equal(alone.Provisional, farm.Provisional);
    }

    [Fact]
    public void A_persona_without_a_configuration_takes_the_recommended_one_and_says_so()
    {
        var farm = Measured(
            new PersonaPlan { From = "runs" },
            Compare(Given("a", 100, 101, 102), Given("b", 200, 201, 202))
        );

        Assert.Equal("b", farm.Personas[0].Configuration);
        Assert.Contains("no configuration was named, so b was taken", farm.ProvisionalBecause);
    }

    [Fact]
    public void An_unknown_configuration_is_refused_with_those_that_exist()
    {
        var plan = new PersonaPlan { From = "runs", Configuration = "c" };

        var error = Assert.Throws<BadInputException>(() => Measured(plan, Compare(Given("a", 100), Given("b", 200))));

        Assert.Contains("has no configuration 'c'. It has a, b.", error.Message);
    }

    [Fact]
    public void A_doubt_about_one_persona_makes_the_farm_provisional()
    {
        var farm = Measured(new PersonaPlan { From = "runs" }, Compare(Given("a", 100)));

        Assert.StartsWith("Plan provisionally", farm.Answer);
        Assert.Contains("for office, it rests on only 1 run", farm.Answer);
    }

    [Theory]
    [InlineData(15, StormCheck.WithinTestedRate)]
    [InlineData(0.1, StormCheck.FasterThanTested)]
    public void The_storm_after_a_failure_is_held_against_the_rate_of_the_ramps(double minutes, StormCheck expected)
    {
        var farm = Measured(new PersonaPlan { From = "runs" }, Compare(Ramps("a")), plan =>
            plan with
            {
                ReconnectWindow = TimeSpan.FromMinutes(minutes),
            }
        );

        var storm = farm.Sites[0].Cases.Single(each => each.Situation == Situation.HostDown).Storm!;

        // The ramps logged 6 sessions a minute on.
        Assert.Equal(60_000 * 1000.0 / farm.Hosts / (farm.Hosts - 1) / 6, storm.AtTestedRateMs!.Value, 0.01);
        Assert.Equal(expected, storm.Check);
        Assert.Equal(expected == StormCheck.FasterThanTested, farm.Findings.Any(each => each.Id == "rush-not-tested"));
    }

    [Theory]
    [InlineData(32, 512, 8, null)]
    [InlineData(64, 512, 8, "host-differs")]
    [InlineData(32, 256, 8, "host-differs")]
    [InlineData(32, 512, 4, "vms-differ")]
    [InlineData(32, 500, 8, "memory-does-not-fit")]
    public void Hardware_that_was_not_tested_makes_the_farm_provisional(int cores, long hostGb, int vcpus, string? id)
    {
        static Run OnHardware(Run run) =>
            run with
            {
                Machines =
                [
                    new("vm", MachineRole.SessionHost, 0, new Dictionary<string, string> { [Facts.Cpus] = "8" }),
                    new(
                        "esx",
                        MachineRole.PhysicalHost,
                        0,
                        new Dictionary<string, string> { [Facts.Cores] = "32", [Facts.MemoryMb] = "524000" }
                    ),
                ],
            };
        var vm = new VmModel
        {
            PerHost = 1,
            Vcpus = vcpus,
            Memory = (hostGb == 500 ? 500L : 100L) << 30,
        };

        var farm = Measured(new PersonaPlan { From = "runs", Vm = vm }, Compare(Ramps("a", change: OnHardware)), plan =>
            plan with
            {
                Host = new HostModel { Cores = cores, Memory = hostGb << 30 },
            }
        );

        Assert.Equal(id, farm.Findings.SingleOrDefault(finding => finding.Doubt is not null)?.Id);
        Assert.Equal(id is not null, farm.Provisional);
        Assert.Equal(vcpus == 8 ? Basis.Measured : Basis.Assumed, farm.Personas[0].Vm.Vcpus!.Basis);
        Assert.Equal((double)vcpus / cores, farm.Sites[0].VcpusPerCore!.Value, 1e-9);
    }

    [Theory]
    [InlineData("none", "12")]
    [InlineData("site", "12 (up to 20 with a site down)")]
    public void A_site_s_vms_include_those_for_the_users_that_it_takes_over(string failover, string expected)
    {
        var farm = Farms.Read(
            $$"""
            personas: { office: { capacity: 125, vm: { per_host: 2 } } }
            sites:
              east: { users: { office: 600 } }
              west: { users: { office: 400 } }
            failover: {{failover}}
            """
        );

        Assert.Equal(expected, farm.Sites[0].DescribeVms());
    }

    [Fact]
    public void Vms_that_fit_for_each_persona_alone_may_not_fit_together()
    {
        var farm = Farms.Read(
            """
            personas:
              a: { capacity: 230, vm: { per_host: 6, memory: 84GB } }
              b: { capacity: 230, vm: { per_host: 6, memory: 84GB } }
            sites: { main: { users: { a: 130, b: 40 } } }
            host: { memory: 512GB }
            """
        );

        Assert.Contains(
            "the average host has VMs with 588 GB",
            farm.Findings.Single(each => each.Id == "memory-does-not-fit").Message
        );
    }

    [Fact]
    public void Personas_that_share_hosts_must_have_been_tested_on_the_same()
    {
        static Comparison On(string cores)
        {
            var host = new Machine(
                "esx",
                MachineRole.PhysicalHost,
                0,
                new Dictionary<string, string> { [Facts.Cores] = cores }
            );
            return Compare(Ramps("a", change: run => run with { Machines = [host] }));
        }

        var farm = FarmDesigner.Design(
            TwoPersonas(new PersonaPlan { From = "b" }),
            new Dictionary<string, Comparison> { ["a"] = On("24"), ["b"] = On("32") }
        );

        Assert.Contains(
            "a with 24 cores; b with 32 cores",
            farm.Findings.Single(each => each.Doubt is not null).Message
        );
    }

    [Fact]
    public void A_persona_without_runs_does_not_hide_a_storm_that_is_too_fast()
    {
        var plan = TwoPersonas(new PersonaPlan { Capacity = 100 }) with
        {
            LogonWindow = TimeSpan.FromMinutes(1),
            MaxCpu = 0.5,
        };

        var farm = FarmDesigner.Design(plan, new Dictionary<string, Comparison> { ["a"] = Compare(Ramps("a")) });

        Assert.Contains(
            "At the tested rate, they need at least",
            farm.Findings.Single(each => each.Id == "rush-not-tested").Message
        );
        Assert.Contains(farm.Findings, finding => finding.Id == "limits-need-runs");
    }

    [Fact]
    public void A_load_above_a_lower_bound_is_not_called_saturated()
    {
        var farm = Measured(new PersonaPlan { From = "runs" }, Compare(Given("a", -700, -700, -700)), plan =>
            plan with
            {
                Spares = 0,
            }
        );

        Assert.Equal(
            LoadState.BeyondTested,
            farm.Sites[0].Cases.Single(each => each.Situation == Situation.HostDown).State
        );
        Assert.Equal("at least 700", farm.Personas[0].DescribeCapacity());
    }

    [Fact]
    public void A_host_down_can_pass_a_limit_long_before_the_capacity()
    {
        var persona = Farms.Read("personas: { p: { capacity: 200 } }\nsites: { a: { users: { p: 1 } } }").Personas[
            0
        ] with
        {
            ResourceLimit = 100,
            Density = 100,
        };
        var plan = TwoPersonas(new PersonaPlan()) with { Spares = 0 };
        var arithmetic = new FarmArithmetic(plan, [persona with { Name = "a" }], Variation.None);

        var cases = new LoadCases(arithmetic, "main", arithmetic.Pools("main")[0]).All();

        Assert.Equal(LoadState.PastLimit, cases.Single(each => each.Situation == Situation.HostDown).State);
    }

    private static FarmPlan TwoPersonas(PersonaPlan second) =>
        new()
        {
            Personas = new Dictionary<string, PersonaPlan>
            {
                ["a"] = new() { From = "a" },
                ["b"] = second,
            },
            Sites = new Dictionary<string, SitePlan>
            {
                ["main"] = new()
                {
                    Users = new Dictionary<string, int> { ["a"] = 1000, ["b"] = 1 },
                },
            },
        };

    private static FarmDesign Measured(PersonaPlan persona, Comparison source, Func<FarmPlan, FarmPlan>? change = null)
    {
        var site = new SitePlan { Users = new Dictionary<string, int> { ["office"] = 1000 } };
        var plan = new FarmPlan
        {
            Personas = new Dictionary<string, PersonaPlan> { ["office"] = persona },
            Sites = new Dictionary<string, SitePlan> { ["main"] = site },
        };
        return FarmDesigner.Design(
            change?.Invoke(plan) ?? plan,
            new Dictionary<string, Comparison> { ["office"] = source }
        );
    }
}
