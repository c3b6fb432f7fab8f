using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Control.Running;

/// <summary>
/// Fake time that passes only while something waits for a few seconds at most. So no long deadline lapses merely because
/// real work, such as a hook, is slow.
/// </summary>
internal sealed class PacedTime : FakeTimeProvider
{
    private static readonly TimeSpan Step = TimeSpan.FromMilliseconds(250);
    private static readonly TimeSpan LongestTick = TimeSpan.FromSeconds(5);

    private readonly object _gate = new();
    private DateTimeOffset _wantedUntil;
    private int _holds;

    /// <summary>Gets the length of each wait, on the thread that begins it.</summary>
    public Action<TimeSpan> OnWait { get; set; } = _ => { };

    public override ITimer CreateTimer(TimerCallback callback, object? state, TimeSpan dueTime, TimeSpan period)
    {
        OnWait(dueTime);
        var timer = base.CreateTimer(callback, state, dueTime, period);
        var due = GetUtcNow() + dueTime;
        lock (_gate)
        {
            if (dueTime >= TimeSpan.Zero && dueTime <= LongestTick && due > _wantedUntil)
                _wantedUntil = due;
        }
        return timer;
    }

    /// <summary>No time passes meanwhile.</summary>
    public T Holding<T>(Func<T> work)
    {
        Interlocked.Increment(ref _holds);
        try
        {
            return work();
        }
        finally
        {
            Interlocked.Decrement(ref _holds);
        }
    }

    /// <param name="eachStep">Is called whenever time has passed.</param>
    public async Task PassUntilAsync(Task done, Action? eachStep = null)
    {
        using var patience = new CancellationTokenSource(TimeSpan.FromMinutes(3));
        while (!done.IsCompleted)
        {
            if (IsWanted())
            {
                Advance(Step);
                eachStep?.Invoke();
            }
            await Task.Delay(1, patience.Token);
        }
        await done;
    }

    private bool IsWanted()
    {
        var now = GetUtcNow();
        lock (_gate)
            return Volatile.Read(ref _holds) == 0 && now < _wantedUntil;
    }
}
