using Harness.Launching.Processes;
using Harness.Logging;

namespace Harness.Tests.Launching;

public sealed class ChildOutputTests
{
    [Fact]
    public async Task Lines_of_the_two_streams_are_heard_one_at_a_time()
    {
        var heard = 0;
        var both = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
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

    [Fact]
    public async Task A_listener_that_throws_does_not_stop_the_reading()
    {
        var last = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        // That is more than a pipe holds.
        await using var child = new ChildProcess(["seq", "20000"], new Dictionary<string, string?>(), line =>
        {
            if (line == "1")
                throw new IOException("The terminal is gone.");
            if (line == "20000")
                last.SetResult();
        });

        await last.Task.WaitAsync(TimeSpan.FromMinutes(1));

        Assert.Equal(0, await child.Exited);
    }

    [Fact]
    public async Task A_process_may_be_ended_twice_and_written_to_afterwards()
    {
        var child = new ChildProcess(["sleep", "600"], new Dictionary<string, string?>());

        await child.DisposeAsync();
        await child.DisposeAsync();
        child.WriteLine("late");

        Assert.False(Directory.Exists($"/proc/{child.Id}"));
    }

    [Fact]
    public void Last_words_are_bounded_and_hold_no_part_of_a_secret()
    {
        Secrets.Add("known-to-the-process");
        var tail = new OutputTail(["ticket-of-this-client"]);

        for (var line = 1; line <= 1000; line++)
            tail.Add($"line {line} ticket-of-this-client");
        tail.Add($"{new string('x', OutputTail.LongestLine - 5)}known-to-the-process and more");

        var lines = tail.Text.Split('\n');
        Assert.Equal(OutputTail.MostLines, lines.Length);
        Assert.Equal("line 1000 ***", lines[^2]);
        Assert.EndsWith("x*** a", lines[^1]);
    }
}
