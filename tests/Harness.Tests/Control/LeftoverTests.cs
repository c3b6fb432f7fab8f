using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Tests.Control;

public sealed class LeftoverTests
{
    private static readonly AccountReport Left = new(@"LAB\ann") { Session = new("disconnected", null, false) };

    private readonly WatchedTime _time = new();

    [Fact]
    public async Task Without_the_flag_a_leftover_is_named_and_left_alone()
    {
        var (leftovers, monitor) = Begin(logOff: false, Left);

        var error = await Assert.ThrowsAsync<RunFailedException>(() => Clear(leftovers, monitor));

        Assert.Contains(@"LAB\ann on rdsh01 (disconnected). Log it off, or add --log-off-leftovers.", error.Message);
        Assert.NotEmpty(monitor.Asked);
        Assert.All(monitor.Asked, question => Assert.Equal(QuestionKind.List, question.Kind));
    }

    [Fact]
    public async Task The_flag_logs_off_the_scenario_s_accounts_by_their_full_names()
    {
        var stranger = Left with { Account = @"OTHER\ann" };
        var (leftovers, monitor) = Begin(logOff: true, Left, stranger);

        await Clear(leftovers, monitor);

        Assert.Equal([stranger], monitor.Reports);
        Assert.Equal([@"logged off LAB\ann on rdsh01 (disconnected)"], leftovers.Remarks);
    }

    [Fact]
    public async Task A_refusal_by_the_monitor_stops_the_command_with_its_reason()
    {
        var (leftovers, monitor) = Begin(logOff: true, Left with { Refusal = "it is an administrator" });

        var error = await Assert.ThrowsAsync<RunFailedException>(() => Clear(leftovers, monitor));

        Assert.Contains("(it is an administrator)", error.Message);
    }

    [Fact]
    public async Task A_logoff_that_hangs_meets_its_deadline()
    {
        var (leftovers, monitor) = Begin(logOff: true, Left);
        monitor.LogoffHangs = true;

        var error = await Assert.ThrowsAsync<RunFailedException>(() => Clear(leftovers, monitor));

        Assert.Contains("did not end within 5,000 ms (timeouts.logoff)", error.Message);
    }

    [Fact]
    public async Task A_monitor_of_the_first_release_does_not_stop_the_command_and_is_named()
    {
        var (leftovers, monitor) = Begin(logOff: true, Left);
        _ = new FakeMonitor(leftovers.Handler, _time, "old01", isOld: true);

        await Clear(leftovers, monitor);

        Assert.Contains("the monitor on old01 is too old", leftovers.Remarks[0]);
    }

    private (HostLeftovers, FakeMonitor) Begin(bool logOff, params AccountReport[] sessions)
    {
        string[] settings = ["experiment.session_hosts=1", "timeouts.logoff=5s"];
        var scenario = ScenarioFile.Load(Repository.PathOf("scenarios/xrdp-lab.yaml"), settings).Scenario;
        var leftovers = new HostLeftovers(scenario, [new(@"LAB\ann", null), new(@"LAB\bob", null)], logOff, _time);
        var monitor = new FakeMonitor(leftovers.Handler, _time);
        monitor.Reports.AddRange(sessions);
        return (leftovers, monitor);
    }

    /// <summary>Each answer takes a second.</summary>
    private async Task Clear(HostLeftovers leftovers, FakeMonitor monitor)
    {
        var clearing = leftovers.ClearAsync(CancellationToken.None);
        await WatchedTime.UntilAsync(
            () => clearing.IsCompleted,
            () =>
            {
                var before = monitor.Asked.Count;
                monitor.Send();
                _time.Advance(TimeSpan.FromSeconds(monitor.Asked.Count - before));
            }
        );
        await clearing;
    }
}
