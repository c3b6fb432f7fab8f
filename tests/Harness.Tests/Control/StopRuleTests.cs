using Harness.Analysis;
using Harness.Analysis.Steering;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Tests.Analysis;

namespace Harness.Tests.Control;

public sealed class StopRuleTests
{
    [Fact]
    public void Launches_are_evenly_paced() =>
        Assert.Equal(
            [0, 15, 30, 45],
            Enumerable
                .Range(1, 4)
                .Select(session =>
                    new Ramp { Sessions = 4, Over = TimeSpan.FromMinutes(1) }
                        .Due(session)
                        .TotalSeconds
                )
        );

    [Theory]
    [InlineData(40, false)]
    [InlineData(48, false)]
    [InlineData(49, true)]
    public void The_ramp_stops_a_fifth_past_saturation(int sessions, bool stops) =>
        Assert.Equal(stops, StopRules.IsPastSaturation(RunAnalysis.Estimate(Synthetic.Ramp(sessions, knee: 40))));

    [Theory]
    [InlineData(2, false)]
    [InlineData(3, true)]
    public void Three_rejections_stop_the_run(int rejected, bool stops) =>
        Assert.Equal(
            stops,
            StopRules.TooManyRejections(
                Synthetic
                    .Ramp()
                    .With(number => number % 10 == 0 && number <= 10 * rejected, s => s.Failed(SessionEnd.Rejected))
                    .Sessions
            )
                is not null
        );

    [Theory]
    [InlineData(4, false)]
    [InlineData(5, true)]
    public void Five_failed_logons_in_a_row_end_the_launches(int failed, bool stops) =>
        Assert.Equal(
            stops,
            LogonFailures.KeepComing(
                Synthetic.Ramp().With(number => number > 50 - failed, s => s.Failed(SessionEnd.Refused)).Sessions
            )
        );
}
