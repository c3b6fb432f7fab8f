using System.Diagnostics;
using Harness.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>
/// Waits for elements by polling. Playwright's own waiting sleeps up to half a second, which would be in the timers,
/// and stays with one tab.
/// </summary>
/// <param name="page">Gives the tab in use, or throws when there is no point in looking any longer.</param>
/// <param name="frame">The frame to look in. One inside another is written <c>outer => inner</c>.</param>
internal sealed class ElementFinder(Func<IPage> page, string? frame, CancellationToken cancel)
{
    private const double ShortestPauseMs = 20;

    public async Task<ILocator> FindAsync(string selector)
    {
        await BecomesAsync(() => Visible(selector).IsVisibleAsync(), Timeout.InfiniteTimeSpan);
        return Visible(selector);
    }

    /// <summary>For a file field, which pages hide behind a button of their own.</summary>
    public async Task<ILocator> FindEvenHiddenAsync(string selector)
    {
        await BecomesAsync(async () => await All(selector).CountAsync() > 0, Timeout.InfiniteTimeSpan);
        return All(selector).First;
    }

    /// <returns>Whether the element became visible in time; with <paramref name="isGone"/>, whether it went.</returns>
    public Task<bool> ShowsAsync(string selector, string? text, TimeSpan within, bool isGone = false) =>
        BecomesAsync(async () => await Visible(selector, text).IsVisibleAsync() != isGone, within);

    public ILocator All(string selector)
    {
        IFrameLocator? inside = null;
        foreach (var name in frame?.Split(" => ") ?? [])
            inside = (inside?.Locator(name) ?? page().Locator(name)).First.ContentFrame;
        return inside?.Locator(selector) ?? page().Locator(selector);
    }

    public ILocator Visible(string selector, string? text = null) =>
        All(selector).Filter(new() { Visible = true, HasText = text }).First;

    private async Task<bool> BecomesAsync(Func<Task<bool>> isSo, TimeSpan within)
    {
        var start = Stopwatch.GetTimestamp();
        while (!await isSo())
        {
            if (within != Timeout.InfiniteTimeSpan && Stopwatch.GetElapsedTime(start) >= within)
                return false;
            var pauseMs = Math.Max(ShortestPauseMs, Polling.PauseMs(start));
            await Task.Delay((int)pauseMs, cancel);
        }
        return true;
    }
}
