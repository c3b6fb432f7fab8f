using Harness.Control.Running;
using Harness.Logging;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Control.Running;

public sealed class CleanUpTests
{
    private readonly FakeTimeProvider _time = new();

    [Fact]
    public async Task Steps_that_throw_or_hang_are_named_and_the_next_is_still_tried()
    {
        var cleanUp = new CleanUp(_time);
        var wasReached = false;

        await cleanUp.TryAsync("closing the door", () => Task.FromException(new IOException("It is stuck.")));
        var hanging = cleanUp.TryAsync("waiting", () => new TaskCompletionSource().Task, TimeSpan.FromSeconds(30));
        _time.Advance(TimeSpan.FromSeconds(30));
        await hanging;
        await cleanUp.TryAsync("leaving", () => wasReached = true);

        Assert.True(wasReached);
        Assert.Equal(
            ["The clean-up failed while closing the door: It is stuck.", "The clean-up gave up waiting after 30 s."],
            cleanUp.Problems
        );
    }

    [Fact]
    public void The_first_fault_is_the_cause_and_holds_no_secret()
    {
        Secrets.Add("clean-up-Secret-4711");
        var tasks = new RunTasks(new CleanUp(_time));

        tasks.Fail("logging on", new FormatException("'clean-up-Secret-4711' is no number."));
        tasks.Fail("logging off", new FormatException("A consequence."));

        Assert.Equal("The controller failed while logging on: '***' is no number.", tasks.Failure?.Message);
    }
}
