using Harness.Analysis.Lists;

namespace Harness.Analysis.Results;

public static class LoadBands
{
    /// <summary>Groups items into at most so many bands of load, of equal width and in order.</summary>
    public static IEnumerable<IReadOnlyList<T>> Of<T>(IReadOnlyCollection<T> items, Func<T, int> load, int most)
    {
        var (lowest, highest) = items.Count == 0 ? (0, 0) : (items.Min(load), items.Max(load));
        var width = 1 + ((highest - lowest) / most);
        var all = items as IReadOnlyList<T> ?? [.. items];
        return Enumerable
            .Range(0, all.Count)
            .GroupBy(place => (load(all[place]) - lowest) / width)
            .OrderBy(band => band.Key)
            .Select(band => all.At([.. band]));
    }
}
