using MathNet.Numerics;

namespace Harness.Analysis.Holds;

/// <summary>
/// Counts, window by window, how many events were bad, and tells a share that is too high from chance.
/// </summary>
internal sealed class ShareTally(TimeWindows windows)
{
    /// <summary>The chance of a false alarm over all windows, when the true share is right at its limit.</summary>
    private const double FalseAlarm = 0.01;

    private const int BlocksInWindow = 10;

    /// <summary>
    /// One stall of a host makes the events of about this long bad together, so they are one piece of evidence.
    /// </summary>
    private const double StallMs = 15_000;

    private readonly Block[] _blocks = new Block[windows.Count * BlocksInWindow];

    public int Events => _blocks.Sum(block => block.Events);

    public int Bad => _blocks.Sum(block => block.Bad);

    public double? Share => Events == 0 ? null : (double)Bad / Events;

    public void Add(double atMs, bool isBad)
    {
        var window = windows.IndexOf(atMs);
        var lengthMs = Math.Max(1, windows.EndOf(window) - windows.StartOf(window));
        var shareOfWindow = (atMs - windows.StartOf(window)) / lengthMs;
        var blockInWindow = Math.Clamp((int)(shareOfWindow * BlocksInWindow), 0, BlocksInWindow - 1);

        var place = (window * BlocksInWindow) + blockInWindow;
        var block = _blocks[place];
        _blocks[place] = new Block(block.Events + 1, isBad ? block.Bad + 1 : block.Bad);
    }

    public int EventsIn(int window) => BlocksOf(window).Sum(block => block.Events);

    public int BadIn(int window) => BlocksOf(window).Sum(block => block.Bad);

    public double? ShareIn(int window) => EventsIn(window) == 0 ? null : (double)BadIn(window) / EventsIn(window);

    /// <summary>
    /// The windows with clearly more than this share, with their neighbours for as long as those are over it at all, so
    /// that trouble is dated from its start. When only all windows together show it, it is every one that is over.
    /// </summary>
    public IReadOnlyList<int> WindowsClearlyOver(double limit)
    {
        var streaks = StreaksOver(limit);
        var clear = streaks.FindAll(streak =>
            streak.Exists(window => IsClearlyOver(BlocksOf(window), windows.LengthMs, limit))
        );
        var isClearOnlyTogether = clear.Count == 0 && IsClearlyOver(_blocks, windows.ToMs - windows.FromMs, limit);
        return [.. (isClearOnlyTogether ? streaks : clear).SelectMany(streak => streak)];
    }

    /// <summary>The rows of neighbouring windows that are over the limit.</summary>
    private List<List<int>> StreaksOver(double limit)
    {
        List<List<int>> streaks = [];
        foreach (var window in windows.All.Where(window => ShareIn(window) > limit))
        {
            if (streaks.Count == 0 || streaks[^1][^1] != window - 1)
                streaks.Add([]);
            streaks[^1].Add(window);
        }

        return streaks;
    }

    private Block[] BlocksOf(int window) => _blocks[(window * BlocksInWindow)..((window + 1) * BlocksInWindow)];

    /// <summary>A one-sided binomial test, on as many events as count as independent.</summary>
    private bool IsClearlyOver(Block[] blocks, double lengthMs, double limit)
    {
        double events = blocks.Sum(block => block.Events);
        double bad = blocks.Sum(block => block.Bad);
        if (bad <= limit * events)
            return false;

        var eventsInStall = events * StallMs / Math.Max(StallMs, lengthMs);
        var burstSize = Math.Clamp(Dispersion(blocks, bad / events), 1, Math.Max(1, eventsInStall));
        var independentBad = bad / burstSize;
        var independentGood = (events - bad) / burstSize;

        // The chance of at least this many bad events, if the true share were right at the limit.
        var chance = SpecialFunctions.BetaRegularized(independentBad, independentGood + 1, limit);
        return chance < FalseAlarm / (windows.Count + 1);
    }

    /// <summary>
    /// Pearson's dispersion: about 1 when bad events come singly, and about the size of a burst when they come in
    /// bursts.
    /// </summary>
    private static double Dispersion(Block[] blocks, double share)
    {
        var used = Array.FindAll(blocks, block => block.Events > 0);
        if (used.Length < 2 || share >= 1)
            return 1;

        var chiSquare = used.Sum(block =>
            Math.Pow(block.Bad - (block.Events * share), 2) / (block.Events * share * (1 - share))
        );
        return chiSquare / (used.Length - 1);
    }

    private readonly record struct Block(int Events, int Bad);
}
