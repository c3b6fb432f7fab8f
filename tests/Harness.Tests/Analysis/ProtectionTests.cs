using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Analysis;

public sealed class ProtectionTests
{
    [Fact]
    public void The_recommendation_names_the_densest_configuration_that_has_what_it_lacks()
    {
        var comparison = Compare(Under("default", knee: 40, hour: 0), Under("scav1", 20, 1), Under("scav2", 30, 2));

        Assert.Matches(
            @"default has no side-channel protection from the scheduler.*If you need that, scav2 comes to \d+ users",
            comparison.Recommendation.Answer
        );
    }

    [Theory]
    [InlineData("scav2")]
    [InlineData("unknown")]
    public void Nothing_is_said_to_be_given_up_unless_the_host_showed_it(string scheduler) =>
        Assert.Null(Compare(Under(scheduler, knee: 40, hour: 0), Under("scav1", 20, 1)).Recommendation.GivesUp);

    private static Configuration Under(string scheduler, int knee, int hour)
    {
        var facts = new Dictionary<string, string> { [Facts.EffectiveScheduler] = scheduler };
        var host = new Machine("esx", MachineRole.PhysicalHost, 0, facts);
        return Ramps(scheduler, knee, firstHour: hour, apartHours: 3, change: run =>
            run with
            {
                Machines = [.. run.Machines, host],
            }
        );
    }
}
