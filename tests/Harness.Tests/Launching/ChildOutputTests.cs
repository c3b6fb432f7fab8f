using Harness.Launching.Processes;

namespace Harness.Tests.Launching;

public sealed class ChildOutputTests
{
    [Fact]
    public async Task Lines_of_the_two_streams_are_heard_one_at_a_time()
    {
        var (heard, both) = (0, new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously));
        var calls = 0;
        await using var child = new ChildProcess(
            ["sh", "-c", "sleep 0.2; echo a; echo b >&2"],
            new Dictionary<string, string?>(),
            _ =>
            {
                var before = heard;
                Thread.Sleep(100);
                heard = before + 1;
                if (Interlocked.Increment(ref calls) == 2)
                    both.SetResult();
            }
        );

        await both.Task.WaitAsync(TimeSpan.FromMinutes(1));

        Assert.Equal(2, heard);
    }
}
