namespace Harness.Control;

/// <summary>The run's timeline. It is monotonic, so a change to the time of day does not move it.</summary>
internal sealed class RunClock(TimeProvider time)
{
    private readonly long _origin = time.GetTimestamp();

    public TimeProvider Time => time;

    public DateTimeOffset Started { get; } = time.GetUtcNow();

    public double NowMs => time.GetElapsedTime(_origin).TotalMilliseconds;

    /// <returns>Whether the task finished within the limit.</returns>
    public async Task<bool> WaitAsync(Task task, TimeSpan limit, CancellationToken giveUp)
    {
        await task.WaitAsync(limit, time, giveUp).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        return task.IsCompleted;
    }
}
