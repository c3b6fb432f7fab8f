using Harness.Analysis.Runs;
using Harness.Control;
using Harness.Control.Running;
using Harness.Control.Scenarios;

namespace Harness.Tests.Control.Running;

public sealed class OpenSessionsTests : IDisposable
{
    private readonly PacedTime _time = new();
    private readonly CancellationTokenSource _abandon = new();
    private readonly RunTasks _tasks;
    private readonly OpenSessions _sessions;
    private readonly LiveSession _session;

    public OpenSessionsTests()
    {
        var scenario = new Scenario { Timeouts = new() { Logoff = TimeSpan.FromSeconds(10) } };
        var parts = new RunParts(scenario, null!, null!, null!, new RunClock(_time));
        _tasks = new RunTasks(new CleanUp(_time));
        _sessions = new OpenSessions(parts, _tasks, _abandon.Token);
        _session = new LiveSession(new Session(7, "ann", "", 0, 0), parts);
    }

    public void Dispose()
    {
        _sessions.Dispose();
        _abandon.Dispose();
    }

    [Fact]
    public void A_logon_that_outlasts_all_its_limits_is_our_own_fault()
    {
        _sessions.Add(_session, new TaskCompletionSource().Task);

        _time.Advance(TimeSpan.FromMinutes(30));
        _sessions.FailIfOverdue();
        Assert.Null(_tasks.Failure);

        _time.Advance(TimeSpan.FromHours(1));
        _sessions.FailIfOverdue();
        Assert.Contains("following session 7: its logon had no end after", _tasks.Failure?.Message);
    }

    [Fact]
    public void A_task_that_ends_without_ending_its_session_is_our_own_fault()
    {
        _sessions.Add(_session, Task.CompletedTask);

        Assert.Contains("left the session open", _tasks.Failure?.Message);
    }

    [Theory]
    [InlineData(false, 49)]
    [InlineData(true, 40)]
    public async Task The_drain_gives_up_on_a_task_that_never_ends(bool isAbandoned, int seconds)
    {
        _sessions.Add(_session, new TaskCompletionSource().Task);
        if (isAbandoned)
            await _abandon.CancelAsync();
        var ticks = 0;

        await _time.PassUntilAsync(_sessions.DrainAsync(() => ticks++));

        Assert.InRange(ticks, seconds, seconds + 1);
        Assert.Equal(["The clean-up gave up waiting for the session or the client of ann."], _tasks.CleanUp.Problems);
    }
}
