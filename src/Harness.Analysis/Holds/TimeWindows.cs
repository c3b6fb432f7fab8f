namespace Harness.Analysis.Holds;

/// <summary>
/// A stretch of a run, cut into windows that are judged one by one. The last takes what is left over.
/// </summary>
internal sealed record TimeWindows(double FromMs, double ToMs, double LengthMs, int Count)
{
    public static readonly TimeSpan UsualLength = TimeSpan.FromMinutes(15);

    private const int Fewest = 4;

    /// <summary>A file's times can span years by mistake.</summary>
    public const int Most = 2000;

    /// <param name="length">A stretch that is too short for four of these gets four shorter ones.</param>
    public static TimeWindows Of(double fromMs, double toMs, TimeSpan? length)
    {
        var stretchMs = toMs - fromMs;
        if (stretchMs <= 0)
            return new TimeWindows(fromMs, fromMs, LengthMs: 1, Count: 1);

        var lengthMs = Math.Clamp((length ?? UsualLength).TotalMilliseconds, stretchMs / Most, stretchMs / Fewest);
        return new TimeWindows(fromMs, toMs, lengthMs, (int)Math.Round(stretchMs / lengthMs));
    }

    public IEnumerable<int> All => Enumerable.Range(0, Count);

    public bool Covers(double atMs) => atMs >= FromMs && atMs <= ToMs;

    public int IndexOf(double atMs) => Math.Clamp((int)((atMs - FromMs) / LengthMs), 0, Count - 1);

    public double StartOf(int window) => FromMs + (window * LengthMs);

    public double EndOf(int window) => window == Count - 1 ? ToMs : StartOf(window + 1);
}
