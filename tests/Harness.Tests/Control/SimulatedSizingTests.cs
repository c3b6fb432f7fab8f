using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Analysis.Sizing;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Protocol.Messages;
using Harness.Tests.Analysis;

namespace Harness.Tests.Control;

/// <summary>A pool from its scenario, through the model and the stored run, to its density.</summary>
public sealed class SimulatedSizingTests : IDisposable
{
    private static readonly SizingPlan Plan = new() { Users = 3000 };
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData(40, 60, 32)]
    [InlineData(25, 25, 20)]
    public void A_pool_that_ran_out_is_no_capacity_and_more_sessions_are_not_advised(
        int desktops,
        int sessions,
        int density
    )
    {
        var study = Pool(desktops, "host: 512GB, vm: 2GB, user: 1GB", $"ramp.sessions={sessions}");

        var size = FarmSizing.Size(study, Plan);
        var comparison = StudyAnalysis.Compare(study);

        Assert.Equal((density, false), (size.Density, comparison.Configurations[0].Capacity.Reached));
        Assert.Contains(
            "the pool ran out of desktops, so the capacity is only a lower bound",
            size.Recommendation!.Answer
        );
        Assert.DoesNotContain(size.Findings.Concat(comparison.Findings), finding =>
            finding.Remedy.Contains("ramp.sessions")
        );
    }

    /// <summary>60 desktops of 1 GB leave 30 GB, or 55.2, below 90% of the host. A desktop in use takes 3 GB in all.</summary>
    [Theory]
    [InlineData(100, 15, 30)]
    [InlineData(128, 27, 38)]
    public void The_physical_hosts_memory_limits_the_density_and_idle_desktops_are_named(
        int hostGb,
        int density,
        int fit
    )
    {
        var study = Pool(60, $"host: {hostGb}GB, vm: 1GB, user: 2GB");

        var size = FarmSizing.Size(study, Plan);

        Assert.InRange(size.Density, density - 1, density + 1);
        Assert.Equal((DensityLimit.Memory, "memory"), (size.Limit, size.Configurations[0].Bottleneck!.Resource));
        Assert.Contains("set by the physical host's memory at 90%", size.Recommendation!.Answer);
        Assert.Contains("desktops with no user", size.Recommendation.ProvisionalBecause);
        var advised = size.Findings.Single(finding => finding.Id == "idle-desktops").Remedy;
        Assert.InRange(int.Parse(advised.Split(' ')[3]), fit - 1, fit);
    }

    [Fact]
    public void Without_a_limit_on_memory_ballooning_still_sets_one()
    {
        var size = FarmSizing.Size(Pool(60, "host: 100GB, vm: 1GB, user: 2GB"), Plan with { MaxMemory = 1 });

        Assert.InRange(size.Density, 19, 20);
        Assert.Contains("set by the start of ballooning or swapping", size.Recommendation!.Answer);
    }

    /// <summary>A desktop in use takes its idle memory and 1 GB, and 90 GB may be used.</summary>
    [Theory]
    [InlineData("3GB", 22)]
    [InlineData("1.4GB", 37)]
    public void A_pool_that_fills_the_memory_before_any_logon_is_sized_in_proportion(string idle, int fit)
    {
        var study = Pool(60, $"host: 100GB, vm: {idle}, user: 1GB");
        var result = study.Configurations[0].Results[0];
        var facts = new Dictionary<string, string> { [Facts.MemoryMb] = "102400" };
        var host = result.Run.Machines.Single(machine => machine.Role == MachineRole.PhysicalHost) with
        {
            Facts = facts,
        };
        var run = Replicate.Of("1", result with { Run = result.Run with { Machines = [host] } });

        var size = FarmSizing.Size(Studies.Of(new Configuration("pool", [run])), Plan);

        Assert.Contains(
            $"about {fit} desktops fit",
            size.Findings.Single(each => each.Id == "memory-high-from-start").Message
        );
        Assert.Contains("short of memory before the load began", size.Configurations[0].ProvisionalBecause);
        Assert.Equal(DensityLimit.Memory, size.Limit);
        Assert.InRange(size.Density, 15, fit);
    }

    private Study Pool(int desktops, string memory, params string[] more)
    {
        string[] overrides =
        [
            "target={ connector: model }",
            $"desktops={desktops}",
            $"ramp={{ sessions: {desktops}, over: 20m, hold: 1m }}",
            $"model={{ cores: 32, vcpus: 2, memory: {{ {memory} }} }}",
            .. more,
        ];
        var scenario = ScenarioFile.Load(Repository.PathOf("scenarios/vdi.yaml"), overrides).Scenario;
        var run = SimulatedRun.Record(new PlannedRun(scenario, _scratch["run"], []), TimeProvider.System, default);
        return Studies.Of(new Configuration("pool", [Replicate.Of("1", RunAnalysis.Analyze(run))]));
    }
}
