using System.Runtime.CompilerServices;

namespace Harness.Analysis.Load;

/// <summary>How many spans cover each moment. A span includes its start and not its end.</summary>
public sealed class CountOverTime
{
    private readonly double[] _times;
    private readonly int[] _counts;

    internal CountOverTime(IEnumerable<(double From, double To)> spans)
    {
        var changes = spans
            .Where(span => span.From < span.To)
            .SelectMany(span => new[] { (Time: span.From, By: 1), (Time: span.To, By: -1) })
            .Where(change => double.IsFinite(change.Time))
            .GroupBy(change => change.Time, change => change.By)
            .OrderBy(group => group.Key)
            .ToList();

        _times = [.. changes.Select(group => group.Key)];
        _counts = new int[changes.Count];
        var count = 0;
        for (var i = 0; i < changes.Count; i++)
        {
            count += changes[i].Sum();
            _counts[i] = count;
        }
    }

    private CountOverTime(double[] times, int[] counts)
    {
        _times = times;
        _counts = counts;
    }

    public IEnumerable<(double AtMs, int Count)> Changes => _times.Zip(_counts);

    public int Peak => _counts.DefaultIfEmpty().Max();

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public int At(double ms)
    {
        // Without an exact match, the search gives the complement of the next index. The change before that applies.
        var found = _times.AsSpan().BinarySearch(ms);
        var index = found >= 0 ? found : ~found - 1;
        return index < 0 ? 0 : _counts[index];
    }

    /// <param name="steps">In order of time. Each count lasts until the next.</param>
    internal static CountOverTime OfSteps(IEnumerable<(double AtMs, int Count)> steps) =>
        new([.. steps.Select(step => step.AtMs)], [.. steps.Select(step => step.Count)]);

    internal double MeanBetween(double fromMs, double toMs)
    {
        var starts = _times.Where(ms => ms > fromMs && ms < toMs).Prepend(fromMs).ToList();
        var ends = starts.Skip(1).Append(toMs);
        return starts.Zip(ends, (start, end) => At(start) * (end - start)).Sum() / (toMs - fromMs);
    }

    internal int JustBefore(double ms) => At(Math.BitDecrement(ms));

    internal double? FirstAbove(double count)
    {
        var index = Array.FindIndex(_counts, value => value > count);
        return index < 0 ? null : _times[index];
    }
}
