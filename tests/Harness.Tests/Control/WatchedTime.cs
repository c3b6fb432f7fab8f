using System.Diagnostics;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Control;

/// <summary>Fake time that knows what is being waited for, so that a test never moves it before the wait has begun.</summary>
internal sealed class WatchedTime : FakeTimeProvider
{
    /// <summary>Only keeps a broken build from hanging.</summary>
    public static readonly TimeSpan RealLimit = TimeSpan.FromMinutes(1);

    private readonly List<DateTimeOffset> _due = [];

    public static async Task UntilAsync(Func<bool> isDone, Action? meanwhile = null)
    {
        var waited = Stopwatch.StartNew();
        while (!isDone())
        {
            Assert.True(waited.Elapsed < RealLimit, "What the test waits for did not happen.");
            meanwhile?.Invoke();
            await Task.Delay(2);
        }
    }

    public override ITimer CreateTimer(TimerCallback callback, object? state, TimeSpan dueTime, TimeSpan period)
    {
        var timer = base.CreateTimer(callback, state, dueTime, period);
        lock (_due)
            _due.Add(GetUtcNow() + dueTime);
        return timer;
    }

    public Task WaitsForAsync(TimeSpan length) =>
        UntilAsync(() =>
        {
            lock (_due)
                return _due.Contains(GetUtcNow() + length);
        });

    public async Task PassAsync(TimeSpan length)
    {
        await WaitsForAsync(length);
        Advance(length);
    }
}
