using Harness.Control;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Launching;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Control;

public sealed class ControllerStallDetectorTests
{
    [Theory]
    [InlineData(ConnectorKind.Local, 2, true, null)]
    [InlineData(ConnectorKind.Local, 8, false, "controller-stalled")]
    [InlineData(ConnectorKind.Local, 35, false, "controller-paused")]
    [InlineData(ConnectorKind.Rdp, 35, true, "controller-stalled")]
    [InlineData(ConnectorKind.Rdp, 70, true, "controller-paused")]
    [InlineData(ConnectorKind.Rdp, 70, false, "controller-stalled")]
    [InlineData(ConnectorKind.Rdp, 140, false, "controller-paused")]
    public void A_pause_spoils_a_run_when_logons_or_agents_cannot_outlast_it(
        ConnectorKind connector,
        int seconds,
        bool areLogonsDue,
        string? finding
    )
    {
        var time = new FakeTimeProvider();
        var watch = new ControllerStallDetector(
            new Scenario { Target = new() { Connector = connector } },
            new RunClock(time)
        );

        time.Advance(TimeSpan.FromSeconds(seconds));

        Assert.Equal(finding, watch.Look(areLogonsDue)?.Id);
        Assert.Equal(finding is not null, watch.IsCatchingUp);
        Assert.Null(watch.Look(areLogonsDue));
    }
}
